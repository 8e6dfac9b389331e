"""A line to a row of pieces, cut into sentences and segments, with its names and counts marked."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from engine.lexicon import NOTHING
from engine.model import Rulebook
from engine.reader.match import Match, cover, find, values
from engine.reader.names import mark_names
from engine.reader.pieces import POSSESSIVES, English, Piece, Row
from engine.reader.repair import completed, repaired
from engine.tokens import NUMBER, ORDINAL, SIGNED, Token, tokenize

SENTENCE_ENDS = frozenset(".?!;…")
SEGMENT_ENDS = frozenset(",:()[]-|>")
OF_THE_GAME = frozenset({"facts", "name", "ruleset", "extra", "factor", "option"})  # the other senses are grammar
OUTRANKED_BY_THE_GAME = frozenset({"glue", "colour", "thing", "stranger", "jargon", "elsewhere"})


class Scan(NamedTuple):
    found: list[list[Match]]  # what begins at each token
    row: Row
    repairs: list[str]


def scan(
    line: str,
    tokens: list[Token],
    book: Rulebook,
    english: English,
    saved: Collection[str] = (),
    recent: Sequence[str] = (),
) -> Scan:
    """`saved` are the names of saved characters, and `recent` the phrases of the line before."""
    tokens, names = _with_names(tokens, saved, book)
    tokens, repairs = repaired(tokens, book.lexicon, english, names)
    row, start = Row(), 0
    segment, sentence, opener, sentence_start = 0, 0, "", 0
    found = [find(tokens, at, book.lexicon) for at in range(len(tokens))]
    for match in cover(tokens, found, book):
        piece = Piece(tokens[start : match.end], start, line)
        start, mark = match.end, piece.tokens[0].text
        if match.phrase is NOTHING and not piece.figure and not mark[0].isalnum() and mark not in names:
            if mark in SENTENCE_ENDS:
                for earlier in row[sentence_start:]:
                    earlier.asking = mark == "?"
                sentence, sentence_start = sentence + 1, len(row)
            if mark in SENTENCE_ENDS or mark in SEGMENT_ENDS:
                segment, opener = segment + 1, mark
            continue
        if match.phrase is not NOTHING:
            _explain(piece, match, book)
        elif mark in names:
            piece.saved = names[mark]
            piece.parts.add("name")
        else:
            piece.parts.add("figure" if piece.figure else "unknown")
        following = tokens[start].key if "like" in piece.parts and start < len(tokens) else ""
        if following and book.lexicon.phrases[following].kinds & {"he", "it", "subject_only"}:
            piece.parts = {"while"}  # "as it retreats"
        if piece.has("clause", "while") and row and row[-1].segment == segment:
            segment, opener = segment + 1, ""
        piece.at, piece.segment, piece.sentence, piece.opener = len(row), segment, sentence, opener
        row.append(piece)
    row.mark_reaches()
    _complete_clipped(row, book, recent)
    mark_names(row, english)
    _settle_behind(row)
    _mark_counts(row, book)
    _mark_singled_out(row, book)
    _join_loose_figure(row, book)
    _mark_ordinal(row, book)
    return Scan(found, row, repairs)


def _with_names(tokens: list[Token], saved: Collection[str], book: Rulebook) -> tuple[list[Token], dict[str, str]]:
    """A saved name becomes one token that no phrase can match, even if the character is called Wolf."""
    names: dict[str, str] = {}
    for name in sorted(saved, key=len, reverse=True):
        words = [token.text for token in tokenize(name, book.lexicon.spellings)]
        for at in range(len(tokens) - len(words), -1, -1) if words else ():
            if [token.text for token in tokens[at : at + len(words)]] == words:
                key = f"\0{name}"
                names[key] = name
                tokens[at : at + len(words)] = [Token(key, key, tokens[at].start, tokens[at + len(words) - 1].end)]
    return tokens, names


def _explain(piece: Piece, match: Match, book: Rulebook) -> None:
    phrase = match.phrase
    piece.key = phrase.key
    piece.parts |= phrase.kinds
    if phrase.kinds.isdisjoint(OF_THE_GAME):
        if "thing" in phrase.kinds or "stranger" in phrase.kinds:
            _prefer_grammar(piece)
        return
    piece.parts -= OF_THE_GAME
    for sense in phrase.senses:
        if sense.kind == "facts":
            for key, value in values(sense, match.figures) or ():
                piece.take(book, key, value)
        elif sense.kind == "ruleset":
            piece.rulesets.append(sense.target)
        elif sense.kind in ("extra", "factor", "option"):
            setattr(piece, sense.kind, sense.target)
    if piece.sets:
        piece.extra = ""
    elif name := next((sense.target for sense in phrase.senses if sense.kind == "name"), ""):
        piece.fact, piece.named = book.facts[name], True
    if match.plus is not None:
        piece.take(book, phrase.plus, match.plus)
    _prefer_grammar(piece)
    if piece.fact or piece.option or piece.factor or piece.rulesets:
        piece.parts -= OUTRANKED_BY_THE_GAME
    for token in piece.tokens[:-1] if piece.fact else ():
        if token.key in book.lexicon.skippable and not piece.possessive:
            piece.possessive = min(book.lexicon.phrases[token.key].kinds & POSSESSIVES, default="")


def _prefer_grammar(piece: Piece) -> None:
    """A word that has a part to play in the sentence is no mere thing or creature."""
    if not piece.parts <= {"thing", "stranger", "glue", "enchanted", "part"}:
        piece.parts -= {"thing", "stranger"}


def _complete_clipped(row: Row, book: Rulebook, recent: Sequence[str]) -> None:
    nearby = dict.fromkeys([*(piece.key for piece in row if piece.sets and " " in piece.key), *recent])
    for piece in row if nearby else ():
        alone = (piece.is_unknown or (piece.parts == {"colour"} and piece is row[-1])) and not any(
            other.fact or other.is_unknown or other.parts == {"colour"} for other in row.after(piece)[:1]
        )
        if alone and (phrase := completed(piece.tokens[0].key, nearby, book.lexicon)) and "#" not in phrase.key:
            piece.parts.clear()
            _explain(piece, Match(0, phrase), book)


def _settle_behind(row: Row) -> None:
    """ "Behind the orc" is a position in the fight; "behind a shield" is only a preposition."""
    for piece in row:
        if (
            piece.has("defender")
            and row.followed(piece, "article")
            and row.preceded(piece, "uses", "to", "can", "me", "he") | bool(piece.at and row[piece.at - 1].is_noun)
        ):
            piece.parts = {"strikes", "glue"}  # "can he target an orc?"
        elif piece.has("before_a_creature") and (following := row.following(piece, "article", "colour", *POSSESSIVES)):
            noun = next((other for other in row.after(piece) if other.is_noun or other.has("me", "him", "it")), None)
            between = row[following.at : noun.at] if noun else []
            if noun and all(other.fact and other.fact.type == "flag" for other in between):
                piece.parts.add("strikes")
            elif row.followed(piece, "article", *POSSESSIVES):
                piece.sets, piece.fact, piece.parts = [], None, {"preposition"}


def _mark_counts(row: Row, book: Rulebook) -> None:
    """ "7 hobgoblins", "3 of us"."""
    fact = book.features.get("reader", {}).get("count")
    for piece in row if fact else ():
        if piece.has("figure") and piece.tokens[0].slot == NUMBER:
            for other in row.after(piece):
                if other.is_noun or other.has("me", "it"):
                    piece.parts = {"count"}
                    piece.take(book, fact, piece.tokens[0].numbers[0])
                if piece.sets or not (
                    other.has("colour", "of", "article", "glue") or (other.fact and not other.has("strikes"))
                ):
                    break


def _mark_ordinal(row: Row, book: Rulebook) -> None:
    """ "My paladin just made 8th"."""
    fact = book.features.get("reader", {}).get("ordinal")
    if fact and not any(fact in dict(piece.sets) for piece in row) and any(piece.is_noun for piece in row):
        lone = [
            p
            for p in row
            if p.has("figure") and p.tokens[0].slot == ORDINAL and p.tokens[0].numbers[0] > 2 and not row.following(p)
        ]
        for piece in lone if len(lone) == 1 and not row.preceded(lone[0], "article") else ():
            piece.parts = set()
            piece.take(book, fact, piece.tokens[0].numbers[0])


def _mark_singled_out(row: Row, book: Rulebook) -> None:
    """ "Only the barbarian is on full attack" says that the others are not."""
    fact = book.features.get("reader", {}).get("singled_out")
    for piece in row if fact else ():
        following = row.following(piece, "article", "my") if piece.has("only") else None
        if (
            following
            and (following.is_noun or following.has("me", "he"))
            and row.previous(piece, "and", "clause") is None
        ):
            piece.parts -= {"glue"}
            piece.take(book, fact, True)


def _join_loose_figure(row: Row, book: Rulebook) -> None:
    """ "My dex went up to 17": one name that wants a number, and one number that nothing else took."""
    for piece in row:  # "the shield is a +2"
        gear = row.previous(piece, "be", "owner", "article", "glue", "correction") if piece.has("figure") else None
        if (
            gear
            and gear.fact
            and gear.fact.plus
            and gear.sets
            and piece.tokens[0].slot == SIGNED
            and row.following(piece, "glue") is None
        ):
            gear.take(book, gear.fact.plus, piece.tokens[0].numbers[0])
            piece.parts = {"glue"}
    for piece in row:  # "my move is really 60"
        name = row.previous(piece, "be", "glue", "change", "correction") if piece.has("figure") else None
        if name and name.key and not name.figure and row.followed(name, "be") and row.following(piece, "glue") is None:
            phrase = book.lexicon.phrases[f"{name.key} {piece.tokens[0].slot}"]
            if "facts" in phrase.kinds and not name.is_noun:
                name.sets, name.fact, name.named, name.parts, piece.parts = [], None, False, set(), {"glue"}
                _explain(name, Match(0, phrase, piece.tokens[0].numbers), book)
    names = [piece for piece in row if piece.named and piece.fact and piece.fact.type == "number"]
    figures = [
        p
        for p in row
        if p.has("figure") and p.tokens[0].slot in (NUMBER, ORDINAL) and row.following(p, "glue", "change") is None
    ]
    if len(names) == len(figures) == 1 and 0 < figures[0].at - names[0].at < 6 and (fact := names[0].fact):
        names[0].named = False
        names[0].take(book, fact.name, figures[0].tokens[0].numbers[0])
        figures[0].parts = {"glue"}
