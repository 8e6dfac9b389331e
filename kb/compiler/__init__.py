"""Pack files to a rulebook. Imported only when the compiled cache is missing or stale."""
