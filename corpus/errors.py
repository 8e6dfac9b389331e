"""Apart from the store, so that catching its error does not load SQLite."""


class LibraryError(Exception):
    """The library cannot do what was asked. The message is for the user, and gives the way out."""
