"""A file of any format, reduced to its text, its headings and where its pages begin."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import NamedTuple

MEGABYTE = 1_000_000
MOST_TEXT = 50 * MEGABYTE

Progress = Callable[[float], None]  # told the share of a file's work that is done


class Unreadable(Exception):
    """A file cannot be added. The message gives the cause, to follow the file's name."""


class Heading(NamedTuple):
    start: int
    end: int
    level: int  # 1 is outermost
    title: str


class Document(NamedTuple):
    text: str  # a blank line parts paragraphs; a table has a row a line
    headings: Sequence[Heading] = ()
    pages: Sequence[tuple[int, str]] = ()  # where each begins, and its label
    has_lines: bool = True  # the text's lines are the file's own
    title: str = ""


class Place(NamedTuple):
    first_line: int | None
    last_line: int | None
    page: str


class Locator:
    """The lines and pages of stretches of a document. Quickest when asked in order."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._offset, self._line = 0, 1

    def place(self, start: int, end: int) -> Place:
        text, pages = self._document.text, self._document.pages
        if pages:
            first, last = (pages[bisect_right(pages, at, key=lambda page: page[0]) - 1][1] for at in (start, end - 1))
            return Place(None, None, f"p. {first}" if first == last else f"pp. {first}-{last}")
        if not self._document.has_lines:
            return Place(None, None, "")
        self._line += text.count("\n", self._offset, start) - text.count("\n", start, self._offset)
        self._offset = start
        return Place(self._line, self._line + text.count("\n", start, end), "")


class Builder:
    """Assembles a document from a format that has no lines of its own."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._length = 0
        self._headings: list[Heading] = []
        self._pages: list[tuple[int, str]] = []

    def write(self, text: str) -> None:
        self._parts.append(text)
        self._length += len(text)
        check_length(self._length)

    def paragraph(self, text: str, heading_level: int = 0) -> None:
        text = text.strip()
        if text and heading_level:
            text = " ".join(text.split())
            self._headings.append(Heading(self._length, self._length + len(text), heading_level, text))
        if text:
            self.write(text + "\n\n")

    def page(self, label: str) -> None:
        self._pages.append((self._length, label))

    def document(self, title: str = "") -> Document:
        return Document("".join(self._parts), self._headings, self._pages, False, " ".join(title.split()))


def check_length(length: int) -> None:
    if length > MOST_TEXT:
        raise Unreadable(f"it holds more than {MOST_TEXT // MEGABYTE} MB of text, the limit for one file; split it")
