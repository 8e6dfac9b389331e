"""Files to passages to a search index. Knows no game."""
