"""The library's database: opening it safely, and the quick reads that an answer needs."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from corpus.errors import LibraryError

VERSION = 1
APPLICATION = 0x524C4C42  # tells this program's database from any other
PATIENCE = 120  # seconds to wait for another process to finish adding a file

# Terms are made by `corpus.words`, so the tokenizer only has to part them at spaces.
INDEX = "CREATE VIRTUAL TABLE search USING fts5(heading, body, source, ruleset, tokenize = \"ascii tokenchars '+-/&'\")"
_SCHEMA = (
    """CREATE TABLE books (id INTEGER PRIMARY KEY, name TEXT UNIQUE, title TEXT, path BLOB, ruleset TEXT, digest TEXT,
       passages INTEGER, linked_with TEXT)""",
    "CREATE TABLE documents (book INTEGER PRIMARY KEY, has_lines INTEGER, pages TEXT, text BLOB)",
    """CREATE TABLE passages (id INTEGER PRIMARY KEY, book INTEGER, number INTEGER, start INTEGER, stop INTEGER,
       section TEXT, first_line INTEGER, last_line INTEGER, page TEXT, ref TEXT, text TEXT, UNIQUE (book, number))""",
    "CREATE INDEX linked_passages ON passages (book) WHERE ref IS NOT NULL",
    """CREATE TABLE links (ref TEXT, book INTEGER, likeness REAL, first_line INTEGER, last_line INTEGER, page TEXT,
       differences TEXT, text TEXT, terms TEXT, PRIMARY KEY (ref, book))""",
    """CREATE TABLE vocabulary (term TEXT, book INTEGER, word TEXT, passages INTEGER, PRIMARY KEY (term, book))
       WITHOUT ROWID""",
    INDEX,
    f"PRAGMA application_id = {APPLICATION}",
    f"PRAGMA user_version = {VERSION}",
)


class Copy(NamedTuple):
    """A fingerprinted passage as it stands in one of the user's books."""

    book: str
    text: str
    lines: tuple[int, int] | None
    page: str
    approximate: bool
    differences: list[list[str]]  # the copy's figure, then the expected one


class Store:
    """Nothing is created until something is written. Every method raises `LibraryError` and nothing else."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._connection: sqlite3.Connection | None = None
        self._ready = False

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection, self._ready = None, False

    def __del__(self) -> None:
        self.close()

    def rows(self, query: str, *values: object) -> list[sqlite3.Row]:
        with self._explained():
            if not self._ready and not (self.path.exists() and self._check()):
                return []
            return self._connect().execute(query, values).fetchall()

    @contextmanager
    def transaction(self, patience: float = PATIENCE) -> Iterator[sqlite3.Connection]:
        """All or nothing, even if the process is killed. Readers are not held up meanwhile."""
        with self._explained():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._begin(patience)
            connection = self._connect()
            try:
                if not self._check():
                    for statement in _SCHEMA:
                        connection.execute(statement)
                yield connection
                connection.execute("COMMIT")
            finally:
                if connection.in_transaction:
                    connection.execute("ROLLBACK")
                self._ready = False

    def _begin(self, patience: float) -> None:
        # Waiting here rather than inside SQLite lets Ctrl-C through.
        deadline = time.monotonic() + patience
        self._check()
        connection = self._connect()
        connection.execute("PRAGMA busy_timeout = 100")
        try:
            while not connection.in_transaction:
                try:
                    connection.execute("PRAGMA journal_mode = WAL")
                    connection.execute("BEGIN IMMEDIATE")
                except sqlite3.OperationalError as error:
                    if "BUSY" not in error.sqlite_errorname or time.monotonic() > deadline:
                        raise
                    time.sleep(0.05)
        finally:
            connection.execute("PRAGMA busy_timeout = 5000")

    def _connect(self, options: str = "") -> sqlite3.Connection:
        if self._connection is None:
            target = self.path.absolute().as_uri() + options if options else self.path
            self._connection = sqlite3.connect(target, isolation_level=None, check_same_thread=False, uri=bool(options))
            self._connection.row_factory = sqlite3.Row
        return self._connection

    def _check(self) -> bool:
        """Whether the tables exist yet. Refuses a database that is not one that this version wrote."""
        query = "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        try:
            application, version, tables = self._connect().execute(query).fetchone()
        except sqlite3.OperationalError as error:
            if "READONLY" not in error.sqlite_errorname and "CANTOPEN" not in error.sqlite_errorname:
                raise
            self.close()  # in a read-only folder there can be no lock file, and no writer either
            application, version, tables = self._connect("?mode=ro&immutable=1").execute(query).fetchone()
        if version > VERSION:
            raise LibraryError(
                f"The library {self.path} was written by a newer rules-lawyer (format {version}; this one reads "
                f"{VERSION}). Upgrade the program, or move that file away and add your books again."
            )
        if tables and (application, version) != (APPLICATION, VERSION):
            raise sqlite3.DatabaseError("it is not a rules-lawyer library")
        self._ready = bool(tables)
        return self._ready

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise LibraryError(f"The library {self.path} cannot be used: {error.strerror}.") from error
        except sqlite3.Error as error:
            name = getattr(error, "sqlite_errorname", "")
            if "BUSY" in name:
                raise LibraryError("Another rules-lawyer is changing the library. Try again when it ends.") from error
            if any(cause in name for cause in ("READONLY", "CANTOPEN", "FULL", "IOERR", "PERM")):
                raise LibraryError(f"The library {self.path} cannot be used: {error}.") from error
            raise LibraryError(
                f"The library {self.path} is damaged ({error}). Move that file away and add your books again."
            ) from error

    def copy_of(self, ref: str) -> Copy | None:
        """From the truest of the books that hold the passage, and of equals, one with lines, then the latest."""
        query = """SELECT name, links.* FROM links JOIN books ON books.id = book
                   WHERE ref = ? ORDER BY likeness DESC, first_line IS NULL, book DESC LIMIT 1"""
        for row in self.rows(query, ref):
            changed = [pair.split() for pair in row["differences"].splitlines()]
            return Copy(row["name"], row["text"], lines_of(row), row["page"], row["likeness"] < 1, changed)
        return None

    def has_stale_links(self, stamp: str) -> bool:
        return bool(self.rows("SELECT 1 FROM books WHERE linked_with != ? LIMIT 1", stamp))


def lines_of(row: sqlite3.Row) -> tuple[int, int] | None:
    return (row["first_line"], row["last_line"]) if row["first_line"] else None
