"""Which of the packs' questions a line's words ask."""

from collections.abc import Collection
from typing import NamedTuple

from engine.model import Cue, Rulebook, split_key
from engine.reader.match import find
from engine.reader.pieces import Piece
from engine.reader.scan import Scan


class Asked(NamedTuple):
    cue: Cue
    claimed: frozenset[int]  # the pieces whose words it used up
    tagged: frozenset[int]  # the pieces that it needed as facts
    rank: tuple[int, ...]
    remembers: bool


class _Place(NamedTuple):
    tokens: frozenset[int]
    pieces: frozenset[int]
    is_tag: bool


def matching_cues(scanned: Scan, book: Rulebook, core: Collection[int], remembered: Collection[str]) -> list[Asked]:
    """Best first, and each question once for each polarity."""
    places = _places(scanned, book)
    for tag in remembered:
        if tag in book.lexicon.cue_phrases:
            places.setdefault(tag, [_Place(frozenset([-1]), frozenset(), True)])
    found = []
    said = set(places)
    for number in sorted({n for phrase in places for n in book.lexicon.cue_phrases[phrase]}):
        cue = book.lexicon.cues[number]
        fits = said.isdisjoint(cue.unless) and not any(map(said.isdisjoint, cue.groups))
        if fits and (asked := _fit(cue, places, scanned, core)):
            found.append(asked)
    best: dict[tuple[str, bool, bool], Asked] = {}
    for asked in sorted(found, key=lambda asked: asked.rank, reverse=True):
        key = asked.cue.question, asked.cue.positive, asked.cue.weak
        # Another cue for the same question explains more of its words, but takes no fact away.
        also = {at for at in asked.claimed if not _is_solid(scanned.row[at])}
        first = best.setdefault(key, asked)
        best[key] = first._replace(claimed=first.claimed | also)
    return list(best.values())


def _places(scanned: Scan, book: Rulebook) -> dict[str, list[_Place]]:
    lexicon, places = book.lexicon, dict[str, list[_Place]]()
    owner = {at: piece for piece in scanned.row for at in range(piece.first, piece.last + 1)}
    for start, first in owner.items():
        for match in find(scanned.tokens, start, lexicon, lexicon.cue_phrases):
            last = owner.get(match.end - 1, first)
            splits = (_is_solid(first) and start != first.first) or (_is_solid(last) and match.end <= last.last)
            if not splits and not last.has("denial"):
                pieces = frozenset(range(first.at, last.at + 1))
                places.setdefault(match.key, []).append(_Place(frozenset(range(start, match.end)), pieces, False))
    for piece in scanned.row:
        tags = [f"@{piece.fact.name}"] if piece.fact and piece.named else []
        for key, value in piece.sets:
            name = split_key(key)[1]
            tags += [f"@{name}", *(f"@{name}={item}" for item in (value if type(value) is tuple else [value]))]
        for tag in tags:
            if tag in lexicon.cue_phrases:
                places.setdefault(tag, []).append(_Place(frozenset([piece.first]), frozenset([piece.at]), True))
    return places


def _is_solid(piece: Piece) -> bool:
    return bool(piece.fact or piece.extra or piece.option or piece.rulesets)


def _fit(cue: Cue, places: dict[str, list[_Place]], scanned: Scan, core: Collection[int]) -> Asked | None:
    def in_core(place: _Place) -> bool:
        return not place.pieces.isdisjoint(core)

    choices = [[place for phrase in places if phrase in group for place in places[phrase]] for group in cue.groups]
    chosen: list[_Place] = []
    spare = [[place for phrase in places if phrase in group for place in places[phrase]] for group in cue.optional]
    for options in (*sorted(choices, key=len), *spare):
        free = [place for place in options if all(place.tokens.isdisjoint(other.tokens) for other in chosen)]
        if free:
            chosen.append(max(free, key=lambda place: (in_core(place), len(place.tokens), max(place.tokens))))
        elif len(chosen) < len(choices):
            return None
    remembers = any(not place.pieces for place in chosen[: len(choices)])
    if not any(place.pieces and not place.is_tag for place in chosen) and remembers:
        return None
    words = [place for place in chosen if not place.is_tag]
    claimed = frozenset(at for place in words for at in place.pieces)
    tagged = frozenset(at for place in chosen if place.is_tag for at in place.pieces)
    # With no asking clause, the words nearest the end are the question, and words far apart do not belong together.
    last = max(scanned.row[at].segment for at in claimed or tagged)
    near = [p for p in chosen if p.is_tag or (in_core(p) if core else scanned.row[max(p.pieces)].segment == last)]
    inside = any(map(in_core, [place for place in chosen[: len(choices)] if not place.is_tag] or chosen))
    # In "what AC does it have to hit", the word after "what" is the thing asked for.
    pointed = any(
        at in core and scanned.row[at].has("jargon") and scanned.row.preceded(scanned.row[at], "wh") for at in claimed
    )
    score = sum(len(place.tokens) for place in near)
    rank = (not remembers, not cue.weak, inside, pointed, 0 if inside else last, score, len(near) - len(chosen))
    return Asked(cue, claimed, tagged, rank, remembers)
