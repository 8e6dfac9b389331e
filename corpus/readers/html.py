"""A saved web page, without its menus."""

import re
from html.parser import HTMLParser

from corpus.document import Builder, Document, Unreadable
from corpus.readers.plain import bare_headings

LONGEST_CELL = 200  # a longer one is a page laid out with a table, and its paragraphs count
_UNSEEN = {"script", "style", "noscript", "template", "svg", "nav", "footer", "select", "button", "iframe"}
_CONTAINERS = {"div", "ul", "ol", "table", "section", "aside", "header", "span"}
_FURNITURE = re.compile(
    r"(?i)(site-?|main-?|top-?|page-?)?(nav(bar|igation|box)?|menu|breadcrumbs?|footer|toc|banner|contentinfo)"
    r"|cookie.*|mw-editsection"
)
_BLOCKS = {"p", "div", "li", "dt", "ul", "ol", "dl", "blockquote", "pre", "section", "article", "hr", "caption", "main"}
_HEADINGS = {f"h{level}": level for level in range(1, 7)}


def read(source: str) -> Document:
    page = _Page()
    try:
        # No `close()`: it takes quadratic time over unfinished markup, which a browser would not show anyway.
        page.feed(source + "\n")
    except AssertionError as error:  # how the parser reports a malformed declaration
        raise Unreadable("its HTML is damaged") from error
    page.end_paragraph()
    document = page.builder.document(page.title)
    return document if document.headings else document._replace(headings=list(bare_headings(document.text)))


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.builder = Builder()
        self.title = ""
        self._text: list[str] = []
        self._unlinked = False  # the paragraph has words outside links, so it is not a menu entry
        self._skipped: list[str] = []  # the element being passed over, once for each level of it that is open
        self._open: set[str] = set()
        self._level = 0
        self._cell: int | None = None  # characters so far in the open table cell
        self._numbers: list[int | None] = []  # the last item's number in each open list

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if self._skipped:
            self._skipped += [tag] if tag == self._skipped[0] else []
        elif tag in _UNSEEN or (tag in _CONTAINERS and _is_furniture(dict(attrs))):
            self._skipped = [tag]
        elif tag in ("td", "th"):
            self._text += ["\t"] if self._cell is not None else []
            self._cell = 0
        elif tag in ("tr", "br", "dd"):
            self._cell = None if tag == "tr" else self._cell
            self._text.append(" " if self._in_short_cell() else "\n")
        else:
            self._boundary(tag)
            self._level = _HEADINGS.get(tag, self._level)
            if tag != "a" or dict(attrs).get("href"):
                self._open.add(tag)
            if tag in ("ol", "ul"):
                self._numbers.append(0 if tag == "ol" else None)
            elif tag == "li" and self._numbers and (number := self._numbers[-1]) is not None:
                self._numbers[-1] = number + 1
                self._text.append(f"{number + 1}. ")

    def handle_endtag(self, tag: str) -> None:
        if self._skipped:
            del self._skipped[len(self._skipped) - (tag == self._skipped[0]) :]
            return
        self._boundary(tag)
        self._open.discard(tag)
        if tag in ("ol", "ul") and self._numbers:
            self._numbers.pop()

    def handle_data(self, data: str) -> None:
        if self._skipped:
            return
        if "title" in self._open:
            self.title += data
            return
        self._text.append(data if "pre" in self._open else re.sub(r"\s+", " ", data))
        self._unlinked |= "a" not in self._open and any(map(str.isalnum, data))
        if self._cell is not None:
            self._cell += len(data.strip())

    def _in_short_cell(self) -> bool:
        return self._cell is not None and self._cell < LONGEST_CELL

    def _boundary(self, tag: str) -> None:
        if tag in _BLOCKS and self._in_short_cell():
            self._text.append(" ")
        elif tag in _BLOCKS or tag in _HEADINGS or tag == "table":
            self.end_paragraph()
            self._cell = None if tag == "table" else self._cell

    def end_paragraph(self) -> None:
        text = re.sub(r" ?([\t\n]) ?", r"\1", re.sub(" +", " ", "".join(self._text)))
        if self._unlinked or self._level:
            self.builder.paragraph(text, self._level)
        if text.strip() or not self._open & _HEADINGS.keys():
            self._level = 0
        self._text, self._unlinked = [], False


def _is_furniture(attributes: dict[str, str | None]) -> bool:
    names = " ".join(attributes.get(name) or "" for name in ("id", "class", "role")).split()
    return "hidden" in attributes or any(map(_FURNITURE.fullmatch, names))
