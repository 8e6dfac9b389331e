"""Reads a question into facts and evaluates rules over them. No I/O, and no game's numbers or words."""
