"""A PDF's text in reading order, without its running heads."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import pypdfium2 as pdfium

from corpus.document import Builder, Document, Heading, Progress, Unreadable, check_length
from corpus.readers.columns import Piece, in_reading_order
from corpus.readers.plain import LONGEST_HEADING, bare_headings

HEADING_SIZE = 1.15  # times the size of the body text
PIECE_GAP = 0.8  # in heights of the text; a wider space may be a gutter
_WORD = re.compile(r"[^\s\x00\x02\ufffe]+[\x02\ufffe]?")  # PDFium marks a hyphen at a line's end with either


def read(path: Path, progress: Progress) -> Document:
    pages: list[tuple[str, list[Piece]]] = []
    length = 0
    try:
        pdf = pdfium.PdfDocument(path)
        try:
            for number in range(len(pdf)):
                lines = _lines(pdf[number])
                length += sum(len(line.text) for line in lines)
                check_length(length)
                pages.append((pdf.get_page_label(number) or str(number + 1), lines))
                progress(number / len(pdf))
        finally:
            pdf.close()
    except pdfium.PdfiumError as error:
        locked = "password" in str(error).lower() or "security" in str(error).lower()
        raise Unreadable(
            "it has a password; save a copy without" if locked else "it is damaged or cut short"
        ) from error
    if not length:
        raise Unreadable("its pages are pictures with no text; run it through OCR first")
    return _assemble(_without_running_heads(pages))


def _lines(page: pdfium.PdfPage) -> list[Piece]:
    sheet = page.get_textpage()
    try:
        text = sheet.get_text_range()
        if len(text) != sheet.count_chars():  # then its indexes are not the page's
            codes = (pdfium.raw.FPDFText_GetUnicode(sheet, index) for index in range(sheet.count_chars()))
            text = "".join(chr(code) if code < 0xD800 or 0xE000 <= code < 0x110000 else " " for code in codes)
        _, bottom, _, top = page.get_bbox()
        pieces = _pieces(sheet, text, top)
        if sum(piece.right - piece.left < piece.size for piece in pieces) > len(pieces) / 2:
            # The text runs up the page, so the order in which it was drawn is the best guide.
            return [Piece(line, 0, 0, 0, 0) for line in text.splitlines() if line.strip()]
        return in_reading_order(pieces, top - bottom)
    finally:
        sheet.close()
        page.close()


def _pieces(sheet: pdfium.PdfTextPage, text: str, page_top: float) -> list[Piece]:
    pieces: list[Piece] = []
    for found in _WORD.finditer(text):
        left = sheet.get_charbox(found.start(), loose=True)[0]
        _, bottom, right, top = sheet.get_charbox(found.end() - 1, loose=True)
        word = Piece(re.sub("[\x02\ufffe]", "-", found[0]), left, right, page_top - bottom, top - bottom)
        last = pieces[-1] if pieces else None
        if last and abs(last.y - word.y) < word.size / 2 and abs(left - last.right) < word.size * PIECE_GAP:
            pieces[-1] = Piece(f"{last.text} {word.text}", last.left, right, word.y, min(last.size, word.size))
        else:
            pieces.append(word)
    return pieces


def _without_running_heads(pages: list[tuple[str, list[Piece]]]) -> list[tuple[str, list[Piece]]]:
    def shapes(line: Piece) -> list[str]:
        return re.sub(r"\d+", "#", line.text).split("\t") if line.marginal else []

    seen = Counter(shape for _, lines in pages for shape in {shape for line in lines for shape in shapes(line)})
    often = 2 if len(pages) < 6 else 3

    def is_running(line: Piece) -> bool:
        return line.marginal and all(seen[shape] >= often or shape == "#" for shape in shapes(line))

    return [(label, [line for line in lines if not is_running(line)]) for label, lines in pages]


def _assemble(pages: list[tuple[str, list[Piece]]]) -> Document:
    sizes: Counter[float] = Counter()
    for _, lines in pages:
        for line in lines:
            sizes[round(line.size, 1)] += len(line.text)
    body = max(sizes, key=sizes.__getitem__, default=0)
    builder = Builder()
    for label, lines in pages:
        builder.page(label)
        for line, ends_paragraph in zip(lines, _paragraph_ends(lines), strict=True):
            if line.size > body * HEADING_SIZE and 2 < len(line.text) <= LONGEST_HEADING:
                builder.write("\n")
                builder.paragraph(line.text, 1 if line.size > body * 1.5 else 2)
            else:
                builder.write(line.text + ("\n\n" if ends_paragraph else "\n"))
    document = builder.document()
    return document._replace(headings=sorted({*document.headings, *_unmarked(document)}))


def _unmarked(document: Document) -> Iterator[Heading]:
    """Headings in type no larger than the text's."""
    known = {heading.start for heading in document.headings}
    return (heading._replace(level=3) for heading in bare_headings(document.text) if heading.start not in known)


def _paragraph_ends(lines: list[Piece]) -> Iterator[bool]:
    drops = sorted(after.y - line.y for line, after in pairwise(lines) if after.y > line.y)
    pitch = drops[len(drops) // 4] if drops else 0
    for line, after in zip(lines, [*lines[1:], None], strict=False):
        finished = line.text.rstrip('"”’)').endswith((".", "!", "?"))
        if after is None or after.y <= line.y:  # the foot of a column
            yield finished and line.size > 0
        else:
            yield after.y - line.y > pitch * 1.35 or (finished and after.left - line.left > line.size / 2)
