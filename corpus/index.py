"""Fetching the stored passages that may answer a query, for `corpus.ranking` to put in order."""

import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from typing import NamedTuple

from corpus.ranking import Entry, Idea
from corpus.store import INDEX, Store, lines_of

EVERY = "any"  # a tag on every passage: FTS5 has no NOT without something to take away from
CANDIDATES = 30
BUDGET = 4000  # passages worth scoring when none holds every word


class Stored(NamedTuple):
    """A passage of one of the user's books."""

    book: str
    title: str
    number: int
    section: str
    text: str
    lines: tuple[int, int] | None
    page: str


def tags(sources: Iterable[str], rulesets: Iterable[str]) -> tuple[str, str]:
    return " ".join(sources), " ".join([EVERY, *rulesets])


def quoted(term: str) -> str:
    return '"' + term.replace('"', '""') + '"'


def any_of(forms: Iterable[str]) -> str:
    return "{heading body}: (" + " OR ".join(map(quoted, forms)) + ")"


def matching(expression: str, entries: Sequence[Entry], tagged: Sequence[tuple[str, str]]) -> list[Entry]:
    """Those of some entries held in memory that an FTS5 expression matches."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(INDEX)
        rows = [(entry.heading, entry.body, *pair) for entry, pair in zip(entries, tagged, strict=True)]
        database.executemany("INSERT INTO search VALUES (?, ?, ?, ?)", rows)
        return [entries[row - 1] for (row,) in database.execute("SELECT rowid FROM search(?)", (expression,))]


class Index:
    def __init__(self, store: Store) -> None:
        self._store = store

    def size(self) -> int:
        return sum(count for (count,) in self._store.rows("SELECT passages FROM books"))

    def spread(self, term: str) -> int:
        """About how many passages hold the term."""
        return sum(count for (count,) in self._store.rows("SELECT passages FROM vocabulary WHERE term = ?", term))

    def words_like(self, word: str) -> list[str]:
        query = """SELECT word FROM vocabulary WHERE term >= ? AND term < ? AND abs(length(word) - ?) <= 2
                   GROUP BY term ORDER BY sum(passages) DESC"""
        return [found for (found,) in self._store.rows(query, word[0], chr(ord(word[0]) + 1), len(word))]

    def linked_terms(self) -> dict[str, str]:
        rows = self._store.rows("SELECT ref, terms FROM links ORDER BY likeness, first_line IS NOT NULL, book")
        return {row["ref"]: row["terms"] for row in rows}

    def candidates(self, ideas: Sequence[Idea], ruleset: str | None) -> list[Entry]:
        """Passages with every idea, or failing that with the rarer ones. Linked passages are left to their links."""
        known = []
        for idea in ideas:
            spreads = {form: min(map(self.spread, form.split())) for form in idea.forms}
            if any(spreads.values()):
                known.append((sum(spreads.values()), any_of(form for form in spreads if spreads[form])))
        if not known:
            return []
        known.sort()
        groups = [group for _, group in known]
        found = self.search(" AND ".join(groups), ruleset, linked=False)
        if len(found) >= CANDIDATES // 3 or len(groups) == 1:
            return found
        # Scoring every passage with a common word is what makes a plain OR slow, and they would not come first.
        rare = [group for at, group in enumerate(groups) if sum(count for count, _ in known[: at + 1]) <= BUDGET]
        wider = " OR ".join(groups)
        if len(rare) < len(groups):
            wider = f"({' OR '.join(rare or groups[:1])}) AND ({' OR '.join(groups[not rare :])})"
        return list(dict.fromkeys(found + self.search(wider, ruleset, linked=False)))

    def search(self, expression: str, ruleset: str | None, linked: bool = True) -> list[Entry]:
        others = self._store.rows("SELECT DISTINCT ruleset FROM books WHERE ruleset != ?", ruleset)
        expression = f"({expression})" + "".join(f" NOT ruleset: {quoted(other)}" for (other,) in others)
        unlinked = "" if linked else "WHERE +rowid NOT IN (SELECT id FROM passages WHERE ref IS NOT NULL)"
        query = f"""SELECT coalesce(ref, name || '#' || number), heading, body FROM
                    (SELECT rowid AS id, bm25(search, 3, 1, 0, 0) AS score FROM search(?) {unlinked}
                     ORDER BY score LIMIT {CANDIDATES}) AS best
                    CROSS JOIN search ON search.rowid = best.id JOIN passages ON passages.id = best.id
                    JOIN books ON books.id = book ORDER BY score"""
        return [Entry(ref, f" {heading} ", f" {body} ") for ref, heading, body in self._store.rows(query, expression)]

    def passages(self, book: str, first: int, last: int) -> list[Stored]:
        query = """SELECT name, title, passages.* FROM books JOIN passages ON book = books.id
                   WHERE name = ? AND number BETWEEN ? AND ? ORDER BY number"""
        return [
            Stored(book, row["title"], row["number"], row["section"], row["text"], lines_of(row), row["page"])
            for row in self._store.rows(query, book, first, last)
        ]
