"""Cutting a document into passages: a paragraph, a list item or a table, under its section."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from corpus.document import Document, Heading

LONGEST = 1200
LONGEST_SECTION = 120
_BREAK = re.compile(r"\n[^\S\n]*\n|\n(?=[ \t]*(?:[•·▪◦—*]|-|\d{1,3}[.)])[ \t]+[^\W\d])")
_CONTENT = re.compile(r"[^\W_]")


class Passage(NamedTuple):
    start: int
    end: int
    section: str


def split(document: Document) -> Iterator[Passage]:
    above: list[Heading] = []
    start = 0
    for heading in [*document.headings, None]:
        titles = [each.title for each in above if each.title != document.title] or [each.title for each in above]
        section = ": ".join(titles[-2:])[:LONGEST_SECTION]
        spans = list(_paragraphs(document.text, start, heading.start if heading else len(document.text)))
        if not spans and above and (heading is None or heading.level <= above[-1].level):
            # With nothing under it, it may be no heading at all, and its words must still be found.
            spans = list(_paragraphs(document.text, above[-1].start, above[-1].end))
        yield from (Passage(first, last, section) for first, last in spans)
        if heading:
            above = [*(each for each in above if each.level < heading.level), heading]
            start = heading.end


def _paragraphs(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while start < end:
        found = _BREAK.search(text, start, end)
        stop = found.start() if found else end
        while start < stop:
            cut = _cut(text, start, stop)
            piece = text[start:cut]
            if _CONTENT.search(piece):
                yield cut - len(piece.lstrip()), start + len(piece.rstrip())
            start = cut
        start = found.end() if found else end


def _cut(text: str, start: int, stop: int) -> int:
    """The end of a passage of readable length: after a sentence if possible, else after a line or a word."""
    if stop - start <= LONGEST:
        return stop
    for mark in (".\n", ". ", "\n", " "):
        at = text.rfind(mark, start + LONGEST // 3, start + LONGEST)
        if at > 0:
            return at + len(mark)
    return start + LONGEST
