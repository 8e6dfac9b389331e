"""One module for each family of commands. `repl.registry` lists them and imports each only when it is used."""
