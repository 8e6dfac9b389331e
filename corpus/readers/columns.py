"""Putting the pieces of text on a printed page into reading order."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

MARGIN = 0.12  # of the page's height: where running heads and page numbers stand
CELL_GAP = 1.5  # in heights of the text
FEWEST_LINES = 3
WORDS_IN_PROSE = 3


class Piece(NamedTuple):
    """Words that stand close together on one line."""

    text: str
    left: float
    right: float
    y: float  # from the top of the page
    size: float
    marginal: bool = False


def in_reading_order(pieces: list[Piece], page_height: float) -> list[Piece]:
    """One piece a line, column after column, with a table's cells parted by tabs."""
    rows = _rows(pieces)
    for inward in (rows, rows[::-1]):
        for row, following in pairwise(inward[:3]):
            y, size = row[0].y, row[0].size
            if min(y, page_height - y) > page_height * MARGIN or abs(following[0].y - y) < size * 1.4:
                break
            row[:] = [piece._replace(marginal=True) for piece in row]
    return list(_read([piece for row in rows for piece in row]))


def _rows(pieces: list[Piece]) -> list[list[Piece]]:
    rows: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: piece.y):
        if rows and piece.y - rows[-1][0].y < piece.size / 2:
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return [sorted(row, key=lambda piece: piece.left) for row in rows]


def _read(pieces: list[Piece]) -> Iterator[Piece]:
    gutter = _gutter(pieces)
    if gutter is None:
        yield from map(_line, _rows(pieces))
        return
    # A title or table across the gutter ends the columns above it.
    band: list[Piece] = []
    for row in [*_rows(pieces), []]:
        if row and not any(piece.left < gutter < piece.right for piece in row):
            band += row
            continue
        yield from _read([piece for piece in band if piece.right <= gutter])
        yield from _read([piece for piece in band if piece.right > gutter])
        yield from [_line(row)] if row else []
        band = []


def _gutter(pieces: list[Piece]) -> float | None:
    """Where two columns of prose part. A table's short cells do not make one."""
    prose = [piece for piece in pieces if piece.text.count(" ") + 1 >= WORDS_IN_PROSE]
    mid_sentence = sum(piece.text[0].islower() for piece in pieces) >= len(pieces) / 6
    best, fewest = None, len(prose) / 2
    for x in sorted({int(piece.left) - 1 for piece in prose}):
        before = [piece for piece in prose if piece.right <= x]
        after = [piece for piece in prose if piece.left >= x]
        crossing = len(prose) - len(before) - len(after)
        if crossing >= fewest or len(before) < FEWEST_LINES or not after:
            continue
        width = x - min(piece.left for piece in before)
        short = sum(piece.right <= x for piece in pieces) - len(before)
        wrapped = mid_sentence or median(piece.text.count(" ") + 1 for piece in before) >= 2 * WORDS_IN_PROSE
        if wrapped and len(before) > short / 2 and median(piece.right - piece.left for piece in before) > width / 2:
            best, fewest = x, crossing
    return best


def _line(row: list[Piece]) -> Piece:
    text = row[0].text
    for before, piece in pairwise(row):
        apart = piece.left - before.right > piece.size * CELL_GAP and len(before.text.strip("•·-–—")) > 0
        text += ("\t" if apart else " ") + piece.text
    return row[0]._replace(text=text, right=row[-1].right, size=min(piece.size for piece in row))
