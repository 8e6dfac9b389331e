"""Adding, linking and removing books. Each change to a book is one transaction."""

import json
import os
import re
import sqlite3
import zlib
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from corpus import readers
from corpus.document import Document, Locator, Progress
from corpus.fingerprint import Fingerprint, digest
from corpus.index import tags
from corpus.linking import Link, link
from corpus.passages import split
from corpus.store import Store
from corpus.words import joined, stem, terms, words

LINKED_SHARE = 0.85  # a passage with more than this inside links is left to them in a search


class Book(NamedTuple):
    name: str
    title: str
    path: Path
    ruleset: str | None
    passages: int
    links: tuple[str, ...]  # the fingerprinted passages that it holds
    approximate: tuple[str, ...]  # those of them that are not word for word


class Added(NamedTuple):
    book: Book
    outcome: str  # added, updated, unchanged


class Books:
    def __init__(self, store: Store, fingerprints: Sequence[Fingerprint], stamp: str, reserved: Collection[str]):
        """The stamp changes when the fingerprints do. No book is given a reserved name."""
        self._store = store
        self._fingerprints = fingerprints
        self._stamp = stamp
        self._reserved = reserved

    def all(self) -> list[Book]:
        return [self._book(row) for row in self._store.rows("SELECT * FROM books ORDER BY name")]

    def _book(self, row: sqlite3.Row) -> Book:
        links = self._store.rows("SELECT ref, likeness FROM links WHERE book = ?", row["id"])
        exact, rough = tuple(ref for ref, _ in links), tuple(ref for ref, likeness in links if likeness < 1)
        path = Path(os.fsdecode(row["path"]))
        return Book(row["name"], row["title"], path, row["ruleset"], row["passages"], exact, rough)

    def add(self, path: Path, ruleset: str | None = None, progress: Progress = lambda share: None) -> Added:
        """A file at a known path, or with a known text, is that book again. It keeps its ruleset unless given one."""
        self._store.rows("SELECT 1")  # a damaged library is refused before the long work
        document = readers.read(path, lambda share: progress(share * 0.3))
        where = os.fsencode(path.resolve())
        content = digest(document.text.encode())
        known = "SELECT * FROM books WHERE path = ? OR digest = ? ORDER BY path = ? DESC LIMIT 1"
        for old in self._store.rows(known, where, content, where):
            if old["digest"] == content and ruleset in (None, old["ruleset"]) and os.path.exists(old["path"]):
                return Added(self._book(old), "unchanged")
        links = link(document.text, self._fingerprints, lambda share: progress(0.3 + share * 0.2))
        stem_of_name = os.fsencode(path.stem).decode("utf-8", "replace")
        with self._store.transaction() as database:
            # Asked again, as another process may have added it meanwhile.
            previous = database.execute(known, (where, content, where)).fetchone()
            if previous:
                _delete(database, previous["id"])
            name = previous["name"] if previous else self._free_name(database, stem_of_name)
            ruleset = ruleset or (previous["ruleset"] if previous else None)
            title = (document.title or stem_of_name)[:100]
            values = (name, title, where, ruleset, content)
            book = database.execute("INSERT INTO books VALUES (NULL, ?, ?, ?, ?, ?, 0, '')", values).lastrowid
            assert book
            kept = (book, document.has_lines, json.dumps(document.pages), zlib.compress(document.text.encode(), 1))
            database.execute("INSERT INTO documents VALUES (?, ?, ?, ?)", kept)
            _index(database, book, document, tags([name], [ruleset] if ruleset else []), progress)
            self._store_links(database, book, document, links)
            row = database.execute("SELECT * FROM books WHERE id = ?", (book,)).fetchone()
        return Added(self._book(row), "updated" if previous else "added")

    def _free_name(self, database: sqlite3.Connection, title: str) -> str:
        base = "-".join(re.findall(r"[^\W_]+", title.lower()))[:40].strip("-") or "book"
        taken = {*self._reserved, *(name for (name,) in database.execute("SELECT name FROM books"))}
        return next(name for name in (base, *(f"{base}-{n}" for n in range(2, len(taken) + 3))) if name not in taken)

    def remove(self, name: str) -> None:
        with self._store.transaction() as database:
            for (book,) in database.execute("SELECT id FROM books WHERE name = ?", (name,)).fetchall():
                _delete(database, book)

    def relink(self) -> None:
        """Bring links up to date with new fingerprints, from the text kept in the library."""
        for (book,) in self._store.rows("SELECT id FROM books WHERE linked_with != ?", self._stamp):
            with self._store.transaction(patience=0) as database:
                for row in database.execute("SELECT * FROM documents WHERE book = ?", (book,)).fetchall():
                    try:
                        text, pages = zlib.decompress(row["text"]).decode(), json.loads(row["pages"])
                    except (zlib.error, ValueError) as error:
                        raise sqlite3.DatabaseError("a book's text is unreadable") from error
                    document = Document(text, (), pages, row["has_lines"])
                    self._store_links(database, book, document, link(text, self._fingerprints))

    def _store_links(self, database: sqlite3.Connection, book: int, document: Document, links: list[Link]) -> None:
        database.execute("DELETE FROM links WHERE book = ?", (book,))
        database.execute("UPDATE passages SET ref = NULL WHERE book = ? AND ref IS NOT NULL", (book,))
        database.execute("UPDATE books SET linked_with = ? WHERE id = ?", (self._stamp, book))
        if not links:
            return
        locator = Locator(document)
        for each in links:
            text, place = document.text[each.start : each.end], locator.place(each.start, each.end)
            changed = "\n".join(map(" ".join, each.differences))
            values = (each.ref, book, each.likeness, *place, changed, text, terms(text))
            database.execute("INSERT INTO links VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", values)
        within = "SELECT id, start, stop FROM passages WHERE book = ? AND stop > ? AND start < ?"
        for passage, start, stop in database.execute(within, (book, links[0].start, links[-1].end)).fetchall():
            shared = {each.ref: min(stop, each.end) - max(start, each.start) for each in links}
            if sum(max(0, length) for length in shared.values()) >= (stop - start) * LINKED_SHARE:
                ref = max(shared, key=shared.__getitem__)
                database.execute("UPDATE passages SET ref = ? WHERE id = ?", (ref, passage))


def _index(database: sqlite3.Connection, book: int, document: Document, tagged: Sequence[str], told: Progress) -> None:
    locator = Locator(document)
    spread: Counter[str] = Counter()  # in how many passages each word occurs
    number, section, heading = 0, "", list[str]()
    for number, passage in enumerate(split(document), 1):
        text = document.text[passage.start : passage.end]
        if passage.section != section:
            section, heading = passage.section, words(passage.section)
        body = words(text)
        spread.update({*heading, *body})
        values = (book, number, *passage, *locator.place(passage.start, passage.end), text)
        row = database.execute("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, NULL, ?)", values).lastrowid
        entry = (row, joined(heading), joined(body), *tagged)
        database.execute("INSERT INTO search (rowid, heading, body, source, ruleset) VALUES (?, ?, ?, ?, ?)", entry)
        if number % 500 == 0:
            told((1 + passage.end / len(document.text)) / 2)
    database.executemany(
        "INSERT INTO vocabulary VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET passages = passages + excluded.passages",
        # In the order of the table, or a large library has each of its pages written many times over.
        sorted(((stem(word), book, word, count) for word, count in spread.most_common()), key=lambda row: row[0]),
    )
    database.execute("UPDATE books SET passages = ? WHERE id = ?", (number, book))


def _delete(database: sqlite3.Connection, book: int) -> None:
    database.execute("DELETE FROM search WHERE rowid IN (SELECT id FROM passages WHERE book = ?)", (book,))
    for table in ("passages", "links", "vocabulary", "documents"):
        database.execute(f"DELETE FROM {table} WHERE book = ?", (book,))
    database.execute("DELETE FROM books WHERE id = ?", (book,))
