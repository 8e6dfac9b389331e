"""Finding the packs' phrases among a line's tokens, and choosing the set that explains the line best."""

from collections.abc import Container, Iterator, Sequence
from typing import Any, NamedTuple

from engine.formula import ArithmeticFault, Scope, work_out
from engine.model import Lexicon, Rulebook, Sense, split_key
from engine.tokens import NUMBER, SIGNED, Token
from engine.values import is_number

# The cheapest cover of the line wins, so that "str 18 dex 16" never becomes "str", "18 dex", "16".
PHRASE, STRAINED, BARE_NAME, UNKNOWN_WORD, LOOSE_FIGURE = 10, 30, 50, 100, 120
LARGEST_PLUS = 6  # "+ 16 dex" joins a list; it is not a plus


class Match(NamedTuple):
    end: int
    key: str
    figures: tuple[int, ...] = ()
    cost: int = PHRASE
    plus: int | None = None


def find(tokens: Sequence[Token], start: int, lexicon: Lexicon, among: Container[str]) -> list[Match]:
    found: list[Match] = []
    skippable, count = lexicon.skippable, len(tokens)
    growing: list[tuple[int, str, tuple[int, ...], int, Container[str]]] = [(start, "", (), PHRASE, ())]
    while growing:
        end, key, figures, cost, beginnings = growing.pop()
        if end == count:
            continue
        token = tokens[end]
        ways = _ways(token, tokens[end - 1] if end else None) if token.slot else ((token.key, (), 0),)
        for word, numbers, strain in ways:
            longer = f"{key} {word}" if key else word
            if longer in among:
                found.append(Match(end + 1, longer, figures + numbers, cost + strain))
            if not key:
                beginnings = lexicon.beginnings[word]
            if longer in beginnings:
                growing.append((end + 1, longer, figures + numbers, cost + strain, beginnings))
        if key and token.key in skippable and tokens[end - 1].key not in skippable:
            before_figure = end + 1 < count and tokens[end + 1].slot == NUMBER  # "THAC0 of a 4 HD monster"
            growing.append((end + 1, key, figures, cost + STRAINED * before_figure, beginnings))
    return found


def _ways(token: Token, previous: Token | None) -> Iterator[tuple[str, tuple[int, ...], int]]:
    yield token.key, (), -1  # a phrase that spells its figure out is the more exact
    yield token.slot, token.numbers, 0
    if token.slot == SIGNED:
        hyphenated = token.text[0] == "-" and previous is not None and previous.end == token.start  # level-7
        if hyphenated or token.numbers[0] > LARGEST_PLUS:
            yield NUMBER, (abs(token.numbers[0]),), STRAINED


def values(sense: Sense, figures: Sequence[int]) -> list[tuple[str, Any]] | None:
    """None when the figures make no sense, as in 3/0."""
    scope = Scope({f"n{place}": figure for place, figure in enumerate(figures, 1)}, {})
    try:
        found = [(key, work_out(formula, scope)) for key, formula in sense.sets]
    except ArithmeticFault:
        return None
    return found if all(isinstance(v, bool | str | tuple) or is_number(v) for _, v in found) else None


def cover(tokens: Sequence[Token], book: Rulebook) -> list[Match]:
    """Ties go to the longest first phrase."""
    best: list[tuple[int, Match]] = [(0, Match(0, ""))] * (len(tokens) + 1)
    found: list[list[Match]] = [[] for _ in range(len(tokens) + 1)]
    pluses = {at for at, token in enumerate(tokens) if token.slot == SIGNED}
    for start in range(len(tokens) - 1, -1, -1):
        token = tokens[start]
        matches = find(tokens, start, book.lexicon, book.lexicon.phrases)
        found[start] = [priced for match in matches if (priced := _priced(match, book))]
        if start and _is(tokens[start - 1], "with", book):
            # In "toe to toe with our dwarf and I shoot", the "I" starts a clause of its own.
            found[start] = [
                m for m in found[start] if m.end == start + 1 or not _is(tokens[m.end - 1], "subject_only", book)
            ]
        only_a_cue = token.key in book.lexicon.cue_phrases and token.key not in book.lexicon.phrases
        known = only_a_cue or not token.text[0].isalnum()
        alone = Match(start + 1, "", (), LOOSE_FIGURE if token.slot else PHRASE if known else UNKNOWN_WORD)
        options = [*found[start], alone]
        for match in found[start] if pluses else ():
            sign = match.end + (_key(tokens, match.end) == "(")
            if sign in pluses and _takes_plus(match, book):
                end = sign + 1 + (sign > match.end and _key(tokens, sign + 1) == ")")
                options.append(match._replace(end=end, plus=tokens[sign].numbers[0]))
        if start in pluses and not _is_joined_to_an_item(tokens, start, book):
            # "chain +1 shield": the plus goes with what follows, if it can go either way.
            items = [match for match in found[start + 1] if _takes_plus(match, book)]
            options += [
                match._replace(plus=token.numbers[0], cost=match.cost - 1 - PHRASE * (token.numbers[0] > 0))
                for match in items
            ]
        choice = min(options, key=lambda match: (match.cost + best[match.end][0], -match.end))
        best[start] = choice.cost + best[choice.end][0], choice
    chosen, at = [], 0
    while at < len(tokens):
        chosen.append(best[at][1])
        at = chosen[-1].end
    return chosen


def _is_joined_to_an_item(tokens: Sequence[Token], plus: int, book: Rulebook) -> bool:
    """In "plate+1 shield" the plus touches the plate, and is the plate's."""
    if not plus or tokens[plus - 1].end != tokens[plus].start:
        return False
    starts = range(max(plus - 3, 0), plus)
    matches = (match for start in starts for match in find(tokens, start, book.lexicon, book.lexicon.phrases))
    return any(match.end == plus and _takes_plus(match, book) for match in matches)


def _is(token: Token, part: str, book: Rulebook) -> bool:
    return any(sense.kind == part for sense in book.lexicon.phrases.get(token.key, ()))


def _key(tokens: Sequence[Token], at: int) -> str:
    return tokens[at].key if at < len(tokens) else ""


def plus_of(senses: Sequence[Sense], book: Rulebook) -> str:
    """The fact that takes a plus written beside this phrase."""
    keys = (key for sense in senses for key in ([sense.target] if sense.kind == "name" else dict(sense.sets)))
    return next((fact.plus for key in keys if (fact := book.facts[split_key(key)[1]]).plus), "")


def _takes_plus(match: Match, book: Rulebook) -> bool:
    return bool(plus_of(book.lexicon.phrases[match.key], book))


def _priced(match: Match, book: Rulebook) -> Match | None:
    # "A 14" is a roll only if the 14 belongs to nothing else.
    cost = match.cost + STRAINED * (match.key.endswith(f" {NUMBER}") and match.key[:-2] in book.lexicon.skippable)
    for sense in book.lexicon.phrases[match.key]:
        if sense.kind == "name" and book.facts[sense.target].type == "number":
            cues = book.lexicon.cue_phrases.get(match.key, ())
            cost += 0 if any(book.lexicon.cues[cue].question == sense.target for cue in cues) else BARE_NAME
        elif sense.sets and match.figures:
            stated = values(sense, match.figures)
            if stated is None:
                return None
            for key, value in stated:
                limits = book.facts[split_key(key)[1]].range
                cost += STRAINED if limits and is_number(value) and not limits[0] <= value <= limits[1] else 0
    return match if cost == match.cost else Match(match.end, match.key, match.figures, cost)
