"""The questions that a line could be asking, most likely first."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from engine.model import ATTACKER, Rulebook
from engine.reader.clause import FRAGMENT, OPEN, YES_NO, Clause
from engine.reader.cues import Asked, matching_cues
from engine.reader.pieces import BEFORE_A_NOUN, Piece, Row
from engine.reader.scan import Scan
from engine.tokens import SIGNED

VALUE, MAY_DO, COUNTS, EQUALS, NEEDS = "value", "may", "counts", "equals", "needs"
GOVERNORS = ("with", "in", "preposition", "while", "versus", "by", "clause", "relative", "not")


class Ask(NamedTuple):
    form: str
    question: str = ""
    positive: bool = True
    deeds: tuple[str, ...] = ()
    mentioned: tuple[str, ...] = ()
    factor: str = ""
    direction: int = 0  # the factor was asked about as a bonus (1) or a penalty (-1)
    claim: Any = None


class Candidate(NamedTuple):
    ask: Ask
    core: Sequence[Piece]  # the words that must all be understood
    claimed: frozenset[int] = frozenset()  # pieces used up by the question, which state nothing
    focus: Sequence[Piece] = ()  # facts that the question is about: deeds, a factor, a cue's @facts
    yes_no: bool = False
    of_foe: bool = False
    weak: bool = False


def candidates(scanned: Scan, clause: Clause, book: Rulebook) -> Iterator[Candidate]:
    row = scanned.row
    cues = matching_cues(scanned, book, {piece.at for piece in clause.core})
    flags = [asked for asked in cues if book.facts[asked.cue.question].type == "flag"]
    figures = [asked for asked in cues if asked not in flags]
    explaining = any(piece.has("lookup") for piece in clause.core or row) or (
        len(row) < 6 and clause.form == FRAGMENT and bool(row) and row[-1].has("topic")
    )
    if clause.form == OPEN and not explaining:
        for asked in ([asked for asked in figures if not asked.cue.weak] or figures)[:3]:
            candidate = _cued(asked, clause.core, row, False)
            # A cue from another clause says little about what this one asks.
            yield candidate._replace(weak=candidate.weak or all(row[at] not in clause.core for at in asked.claimed))
    elif clause.form == YES_NO:
        yield from _yes_no(row, clause, flags, figures, book)
    elif clause.form == FRAGMENT and not explaining:
        last = row.segment_of(row[-1]) if row else []
        verbs = [p for p in row if p.has("allowed", "forbidden", "can") and (p is row[-1] or not p.has("more"))]
        verdict = verbs[-1] if verbs and (verbs[-1] in last or verbs[-1].asking) else None
        strong = [asked for asked in cues if not asked.cue.weak]
        for asked in strong[:4]:
            core = row.segment_of(row[max(asked.claimed or asked.tagged)])
            if asked in flags:
                yield _with_polarity(_cued(asked, core, row, True), row, clause)
            elif not (verdict and verdict.at > core[-1].at):
                yield _cued(asked, [p for p in core if abs(p.at - max(asked.claimed, default=0)) <= 2], row, False)
        if verdict or (row and row[-1].asking):
            yield from _general(row, clause._replace(core=row.segment_of(verdict) if verdict else last), [], book)
        yield from (
            _cued(asked, [], row, asked in flags)
            for asked in cues
            if asked.cue.weak and all(a in flags for a in strong)
        )
        counted = any(piece.figure and piece.sets and not piece.is_noun for piece in row)
        if row and row[-1].asking and not (verdict or strong or counted):  # "move and shoot in one round?"
            yield from filter(None, [_may(row, clause._replace(core=last), bare=True)])


def _cued(asked: Asked, core: Sequence[Piece], row: Row, yes_no: bool) -> Candidate:
    ask = Ask(VALUE, asked.cue.question, asked.cue.positive)
    focus = [row[at] for at in sorted(asked.tagged)]
    return Candidate(ask, core, asked.claimed, focus, yes_no, asked.cue.of_foe, asked.cue.weak)


def _yes_no(row: Row, clause: Clause, flags: list[Asked], figures: list[Asked], book: Rulebook) -> Iterator[Candidate]:
    inside = {piece.at for piece in clause.core}
    for asked in flags[:6]:
        if asked.cue.weak or not inside.isdisjoint(asked.claimed | asked.tagged):
            yield _with_polarity(_cued(asked, clause.core, row, True), row, clause)
    if not (clause.head and clause.head.has("can")):
        yield from _comparisons(row, clause, figures, book)
    yield from _general(row, clause, figures, book)


def _general(row: Row, clause: Clause, figures: list[Asked], book: Rulebook) -> Iterator[Candidate]:
    for candidate in (_may(row, clause, False), _needs(row, clause), *_counts(row, clause, figures, book)):
        if candidate:
            yield _with_polarity(candidate, row, clause)


def is_governed(row: Row, piece: Piece) -> bool:
    """ "On full defense" and "with a shield" are circumstances; "use full defense" is what is asked about."""
    previous = row.previous(piece, "glue")
    if piece.fact and piece.fact.type == "flag" and previous and previous.fact and previous.fact.type != "flag":
        return False  # "can a fighter with a sword charge": the sword ended the circumstance
    for other in row.before(piece):
        if other.has("uses", "can", "allowed", "forbidden", "asks") and not other.fact:
            return False
        if other.has(*GOVERNORS) and not other.fact:
            leads = other.has("in", "to") and row.preceded(other, "uses", "change", skipping=("glue",))
            infinitive = other.has("to") and not row.preceded(other, "stacks", "counts")
            return not (leads or infinitive)
        if other.has("me", "he", "it") or other.is_noun or (other.has("and") and piece.has("strikes")):
            return False
    return False


def _may(row: Row, clause: Clause, bare: bool) -> Candidate | None:
    core = clause.core
    verbs = [piece for piece in core if piece.has("can", "allowed", "forbidden")]
    if not verbs and not bare:
        return None
    if not any(piece.fact and not piece.is_noun for piece in core):
        # "..., is that allowed?" asks about what came before it.
        earlier = [p for p in row[: core[0].at] if p.fact and p.fact.action] if core else []
        core = [p for p in row[: core[-1].at + 1] if earlier and p.sentence >= earlier[-1].sentence]
    actions = [piece for piece in core if piece.fact and piece.fact.action]
    deeds = [piece for piece in actions if not is_governed(row, piece) or _is_refused(row, piece)]
    deeds = [piece for piece in deeds if not row.preceded(piece, "loses", skipping=tuple(BEFORE_A_NOUN))]
    deeds = [piece for piece in deeds if not _is_adjective(row, piece)]
    if not deeds and (core is not clause.core or not (clause.head and clause.head.has("can"))):
        deeds = actions
    if not deeds or (not verbs and sum(bool(piece.fact) for piece in core) < 2):
        return None
    positive = sum(piece.has("forbidden") for piece in verbs) % 2 == 0
    claimed = frozenset(piece.at for piece in core if piece in verbs or piece.has("stacks"))
    return Candidate(Ask(MAY_DO, positive=positive), core, claimed, deeds, True, weak=not verbs)


def _is_refused(row: Row, piece: Piece) -> bool:
    """ "Can't attack" and "prevented from attacking" are still about attacking."""
    previous = row.previous(piece, *BEFORE_A_NOUN, "glue", "me", "he", "him", "it")
    if previous is None or not previous.has("not", "from"):
        return False
    return row.preceded(previous, "can", "forbidden", skipping=("me", "he", "him", "it", "glue"))


def _is_adjective(row: Row, piece: Piece) -> bool:
    following = row.following(piece)
    return bool(following and following.is_noun and row.preceded(piece, *BEFORE_A_NOUN))


def _needs(row: Row, clause: Clause) -> Candidate | None:
    """ "Do I need a shield for full defense?" asks whether it is barred without one."""
    verb = next((piece for piece in clause.core if piece.has("needs")), None)
    facts = [piece for piece in clause.core if piece.fact and not piece.is_noun]
    if verb is None or len(facts) != 2:
        return None
    needed = next((piece for piece in facts if piece.at > verb.at), facts[0])
    deed = facts[1] if needed is facts[0] else facts[0]
    if not (deed.fact and deed.fact.action and needed.fact and (needed.fact.type == "flag" or needed.fact.none)):
        return None
    ask = Ask(NEEDS, needed.fact.name)
    return Candidate(ask, clause.core, frozenset((verb.at, needed.at)), [deed], True)


def factors_of(piece: Piece, book: Rulebook) -> list[str]:
    if piece.factor:
        return [piece.factor]
    names = [piece.fact.name] if piece.fact else []
    return [factor.name for name in names for factor in book.factors.values() if name in factor.facts]


def _counts(row: Row, clause: Clause, figures: list[Asked], book: Rulebook) -> Iterator[Candidate]:
    core = clause.core
    verbs = [p for p in core if p.has("counts", "gets", "cancels", "void", "stacks") and not p.fact]
    nouns = [piece for piece in core if piece.has("bonus", "penalty")]
    claims = [p for p in core if (p.extra or p.has("figure")) and p.figure and p.figure.slot == SIGNED]
    if not (verbs or nouns or claims) or len(claims) > 1:
        return
    verb = next((piece for piece in verbs if not piece.has("gets")), (verbs or nouns or claims)[0])
    chosen = _things_counted(row, core, verb, bool(nouns or claims), book)
    if not chosen or (verb.has("stacks") and len(chosen) < 2 and not figures):
        return
    direction = 0 if verb.has("stacks") else sum({1 if piece.has("bonus") else -1 for piece in nouns})
    positive = sum(p.has("cancels", "void") and not p.has("counts") for p in verbs) % 2 == 0
    claimed = frozenset(p.at for p in core if p in verbs or p in nouns or p in claims or p.has("modifier"))
    # "Does it give +2?" asks about the figure; "do I get the +2?" only names it.
    claim = (
        claims[0].figure.numbers[0] if claims and claims[0].figure and not row.preceded(claims[0], "definite") else None
    )
    others = tuple(factors_of(piece, book)[0] for piece in chosen[1:])
    for factor in factors_of(chosen[0], book):
        for question, words in _quantities_meant(row, core, figures, book.factors[factor].quantities, book):
            ask = Ask(COUNTS, question, positive, others, factor=factor, direction=direction, claim=claim)
            yield Candidate(ask, core, claimed | (words - {piece.at for piece in chosen}), chosen, True)


def _things_counted(row: Row, core: list[Piece], verb: Piece, figure_named: bool, book: Rulebook) -> list[Piece]:
    things = [piece for piece in core if factors_of(piece, book)]
    if verb.has("stacks"):
        return things[:2]
    free = [piece for piece in things if not is_governed(row, piece) and not piece.is_noun]
    earlier, later = [p for p in free if p.at < verb.at], [p for p in free if p.at > verb.at]
    takes_object = verb.has("gets", "cancels") and not (verb.has("counts", "void") and earlier)
    if takes_object or (verb.has("gets") and later):
        chosen = later[:1] or (earlier[-1:] if not verb.has("cancels") or len(things) == 1 else [])
    else:
        chosen = earlier[-1:] or later[:1]
    if not chosen and figure_named:  # "a bonus for high ground", "does a dwarf get his bonus"
        chosen = [piece for piece in things if not piece.is_noun][:1] or things[:1]
    if not chosen and any(piece.has("it", "article") for piece in core):  # "do I keep it?"
        chosen = [piece for piece in row[: core[0].at] if factors_of(piece, book) and not piece.is_noun]
        chosen = [piece for piece in chosen if piece.named or (piece.fact and piece.fact.gear)] or chosen
        return chosen[:1] if len({factors_of(piece, book)[0] for piece in chosen}) == 1 else []
    return chosen


def _quantities_meant(
    row: Row, core: list[Piece], figures: list[Asked], usual: Sequence[str], book: Rulebook
) -> list[tuple[str, frozenset[int]]]:
    """What the thing is asked to count for, and the words that say so."""
    inside = {piece.at for piece in core}
    named = [
        (asked.cue.question, asked.claimed)
        for asked in figures
        if asked.claimed <= inside and not all(row[at].has("bonus", "penalty", "modifier") for at in asked.claimed)
    ]
    named = [(piece.extra, frozenset[int]()) for piece in core if piece.extra] or named
    attack_roll = book.features.get("reader", {}).get("attack_roll")
    blows = (p for p in core if p.fact and p.fact.role == ATTACKER and not p.is_noun)
    if not named and attack_roll and any(row.preceded(p, "to", "for", skipping=("colour", "my", "his")) for p in blows):
        return [(attack_roll, frozenset())]  # "does Dex add to melee attacks?"
    hinted = [asked.cue.question for asked in figures if asked.cue.question in usual and asked.tagged]
    return [pair for pair in named if pair[0] in usual][:1] or named[:2] or [(q, frozenset()) for q in hinted or usual]


def _comparisons(row: Row, clause: Clause, figures: list[Asked], book: Rulebook) -> Iterator[Candidate]:
    """ "Is the penalty -2?", "is my AC 0?"."""
    core = clause.core
    claims = [p for p in core if p.has("figure") or p.extra or (p.sets and p.fact and p.fact.states)]
    verbs = frozenset(piece.at for piece in core if piece.has("counts", "gets", "bonus", "penalty") and not piece.fact)
    if len(claims) != 1 or not (figure := claims[0].figure) or len(figure.numbers) != 1:
        return
    piece, claim = claims[0], figure.numbers[0]
    if figure.slot != SIGNED and any(other.has("penalty") for other in core):
        claim = -claim
    if piece.extra and book.facts[piece.extra].signed:
        questions = [(piece.extra, frozenset[int]())]
    elif piece.fact and not any(other.has("strikes") for other in core):
        questions = [(piece.fact.states, frozenset())]
    else:
        questions = [(a.cue.question, a.claimed) for a in figures[:1] if piece.has("figure")]
    for question, words in questions:
        candidate = Candidate(Ask(EQUALS, question, claim=claim), core, words | verbs | {piece.at}, (), True)
        yield _with_polarity(candidate, row, clause)


def _with_polarity(candidate: Candidate, row: Row, clause: Clause) -> Candidate:
    """ "I can't attack, right?" asks the opposite; "can't I attack?" does not."""
    ask, claimed = candidate.ask, set(candidate.claimed)
    for piece in candidate.core:
        if not piece.has("not") or piece.has("without") or piece.at in claimed:
            continue
        previous, following = row.previous(piece), row.following(piece, "glue", "uses", "be", *BEFORE_A_NOUN)
        if previous is not None and previous is clause.head:
            claimed.add(piece.at)
        elif (
            (previous and previous.has("can"))
            or following is None
            or following.at in claimed
            or (following in candidate.focus and not row.preceded(piece, "with", "has", "relative", skipping=("be",)))
        ):
            claimed.add(piece.at)
            ask = ask._replace(positive=not ask.positive)
    return candidate._replace(ask=ask, claimed=frozenset(claimed))
