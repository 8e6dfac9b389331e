"""A Word file, read as a stream so that one that unpacks to something huge is refused in bounded memory."""

import re
import zlib
from collections.abc import Callable
from pathlib import Path
from xml.parsers import expat
from zipfile import BadZipFile, ZipFile

from corpus.document import MEGABYTE, Builder, Document, Unreadable, check_length
from corpus.readers.plain import bare_headings

MOST_MARKUP = 200 * MEGABYTE
BODY, STYLES = "word/document.xml", "word/styles.xml"
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def read(path: Path) -> Document:
    body = _Body()
    try:
        with ZipFile(path) as archive:
            if BODY not in archive.namelist():
                raise Unreadable("it is an archive, not a .docx; unpack it, or save the book as PDF or text")
            if STYLES in archive.namelist():
                _parse(archive, STYLES, body.style)
            _parse(archive, BODY, body.start, body.end, body.characters)
    except (BadZipFile, zlib.error, EOFError, expat.ExpatError, NotImplementedError) as error:
        raise Unreadable("it is damaged or cut short") from error
    except RuntimeError as error:
        raise Unreadable("it has a password") from error
    document = body.builder.document()
    return document if document.headings else document._replace(headings=list(bare_headings(document.text)))


def _parse(
    archive: ZipFile,
    name: str,
    start: Callable[[str, dict[str, str]], None],
    end: Callable[[str], None] = lambda tag: None,
    characters: Callable[[str], None] | None = None,
) -> None:
    if archive.getinfo(name).file_size > MOST_MARKUP:
        raise Unreadable(f"it unpacks to more than {MOST_MARKUP // MEGABYTE} MB, the limit for one .docx; split it")

    def refuse_entities(*declaration: object) -> None:
        raise expat.ExpatError

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = refuse_entities
    parser.StartElementHandler = lambda tag, values: start(_local(tag), {_local(k): v for k, v in values.items()})
    parser.EndElementHandler = lambda tag: end(_local(tag))
    parser.CharacterDataHandler = characters
    with archive.open(name) as part:
        parser.ParseFile(part)


def _local(name: str) -> str:
    return name.rpartition(":")[2]


class _Body:
    def __init__(self) -> None:
        self.builder = Builder()
        self._style_names: dict[str, str] = {}  # a style's id is in the writer's language; its name is in English
        self._style = ""
        self._text: list[str] = []
        self._length = 0
        self._level = 0
        self._open = {"t": 0, "r": 0, "tbl": 0, "Fallback": 0}

    def style(self, tag: str, values: dict[str, str]) -> None:
        if tag == "style":
            self._style = values.get("styleId", "")
        elif tag == "name":
            self._style_names[self._style] = values.get("val", "")

    def start(self, tag: str, values: dict[str, str]) -> None:
        if tag in self._open:
            self._open[tag] += 1
        elif tag in _CHARACTERS and self._open["r"]:
            self._text.append(" " if self._open["tbl"] else _CHARACTERS[tag])
        elif tag == "pStyle" and not self._open["tbl"]:
            style = values.get("val", "")
            if found := re.fullmatch(r"(?i)heading ?([1-9])|title", self._style_names.get(style, style)):
                self._level = int(found[1] or 1)

    def characters(self, text: str) -> None:
        if self._open["t"] and not self._open["Fallback"]:  # a text box is stored twice, once for older readers
            self._length += len(text)
            check_length(self._length)
            self._text.append(text)

    def end(self, tag: str) -> None:
        if tag in self._open:
            self._open[tag] -= 1
        if self._open["tbl"]:
            self._text += {"p": " ", "tc": "\t", "tr": "\n"}.get(tag, "")
        elif tag in ("p", "tbl"):
            text = "".join(self._text).replace(" \t", "\t").replace("\t\n", "\n")
            self.builder.paragraph(text, self._level)
            self._text, self._level = [], 0
