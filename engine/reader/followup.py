"""Whether a line amends the last question, and how."""

from collections.abc import Collection
from typing import Any

from engine.model import ATTACKER, FOE, Rulebook, split_key
from engine.reader.asks import COUNTS, MAY_DO, VALUE, Candidate, factors_of, is_governed
from engine.reader.cast import Cast
from engine.reader.clause import FRAGMENT, YES_NO, Clause
from engine.reader.mentions import other
from engine.reader.pieces import Piece, Row
from engine.reader.reading import Reading, Unread
from engine.reader.statements import SCENE, out_of_range
from engine.tokens import NUMBER, ORDINAL, SIGNED

HOLLOW = (
    "wh",
    "define",
    "asks",
    "be",
    "it",
    "he",
    "me",
    "my",
    "his",
    "article",
    "glue",
    "more",
    "change",
    "in",
    "with",
    "preposition",
    "versus",
    "without",
    "can",
    "uses",
)
ALONE, AMENDS, EITHER = "alone", "amends", "either"


def continuity(row: Row, candidate: Candidate, previous: Reading | None) -> str:
    """For a line that has a question of its own. EITHER: alone if that is enough, else with the earlier facts."""
    if previous is None or any(piece.has("new_subject") for piece in row):
        return ALONE
    if row[0].has("define") and len(row) == len(candidate.claimed) + 1 and not row.followed(row[0], "definite"):
        return ALONE  # "what is THAC0?"
    facts = [piece for piece in row if piece.fact and not piece.is_noun and piece.at not in candidate.claimed]
    newcomers = _newcomers(row, previous)
    marked = row.continues or row[-1].has("correction")
    if not marked and not previous.missing and _is_general(row):
        return ALONE
    hostile = all(piece.fact and piece.fact.names == "monster" for piece in newcomers)
    if newcomers and hostile and not _is_outfitted(facts) and any(piece.has("his", "him") for piece in candidate.core):
        return AMENDS  # "an ogre smashes her shield: what is her AC now?"
    if newcomers and not previous.missing:
        return AMENDS if marked and not facts and not any(piece.saved for piece in newcomers) else ALONE
    if _is_outfitted(facts) and not previous.missing:
        dressed = any(name in previous.slots[previous.subject] for name in _outfits(facts))
        referred = any(piece.has("he", "his") for piece in row) and not dressed and previous.known
        return AMENDS if marked or referred or row[0].has("he", "his") else ALONE
    if marked or not facts or any(p.has("he", "him", "his") or (p.is_noun and p not in newcomers) for p in row):
        return AMENDS
    speaker = any(piece.has("me", "my") for piece in row)
    return AMENDS if speaker and (len(facts) == 1 or not candidate.yes_no) else EITHER


def _is_general(row: Row) -> bool:
    """ "What does a fighter need to hit an orc?" speaks of nobody who has been met."""
    if any(piece.has("me", "my", "he", "him", "his", "its") for piece in row):
        return False
    anyone = [piece for piece in row if piece.has("indefinite")]
    if len(anyone) < 2 or any(p.is_noun and row.preceded(p, "definite") for p in row):
        return False
    return row.preceded(anyone[0], "asks", "define") or any(
        piece.is_noun and piece.at < anyone[1].at and row.followed(piece, "strikes") for piece in row
    )


def _is_outfitted(pieces: Collection[Piece]) -> bool:
    return any(piece.saved or (piece.sets and piece.fact and piece.fact.introduces) for piece in pieces)


def _outfits(pieces: Collection[Piece]) -> list[str]:
    return [piece.fact.name for piece in pieces if piece.fact and piece.fact.introduces]


def _newcomers(row: Row, previous: Reading) -> list[Piece]:
    """Creatures that the conversation has not met, other than as the foe of one that it has."""
    nouns = {pair for creature in previous.known for pair in creature.nouns}
    names = {name for creature in previous.known for name in creature.names}
    found = []
    for piece in (piece for piece in row if piece.is_noun):
        if piece.fact and piece.fact.names:
            label = piece.fact.values[piece.sets[0][1]].label
            met = any(name == piece.fact.name and label in piece.fact.values[value].label for name, value in nouns)
        else:
            met = not piece.has("name") or (piece.saved or piece.tokens[0].key) in names
        another = any(other.has("indefinite") for other in row.before(piece)[:2])
        opposed = any(other.has("versus", "strikes", "by") for other in row.before(piece)) or row.followed(
            piece, "strikes"
        )
        if (another or not met) and not (opposed and not piece.has("name") and len(row) < Row.REACH):
            found.append(piece)
    return found


def amended(row: Row, clause: Clause, book: Rulebook, previous: Reading) -> Candidate | None:
    """The last question again, for a line that only adds or changes facts."""
    ask = previous.ask
    if ask is None or not row or any(piece.has("lookup", "elsewhere") for piece in row):
        return None
    if clause.form != FRAGMENT:
        # "What is it if he charges?", "does it still count?"
        same_form = (clause.form == YES_NO) == (ask.form != VALUE or book.facts[ask.question].type == "flag")
        words = (*HOLLOW, "counts", "gets", "jargon") if ask.form == COUNTS else HOLLOW
        hollow = all(
            piece.rulesets
            or piece.is_noun
            or (piece.fact and is_governed(row, piece))
            or (piece.has(*words) and not piece.fact)
            for piece in clause.core
        )
        if not (same_form and hollow and any(map(_tells, row))):
            return None
        return Candidate(
            ask,
            (),
            frozenset(
                piece.at for piece in clause.core if not (piece.fact or piece.is_noun or piece.has("not", "without"))
            ),
            (),
            clause.form == YES_NO,
        )
    doubtful = any(piece.is_unknown for piece in row) and (row.continues or row[0].has("with", "not", "he", "me"))
    if not (any(map(_tells, row)) or doubtful):
        return None
    free = [piece for piece in row if not is_governed(row, piece) and not piece.is_noun]
    focus: list[Piece] = []
    if ask.form == MAY_DO and not row[0].has("he", "me"):
        offered = {piece: piece.fact.name for piece in free if piece.fact and piece.fact.action}
        # "What about full defense?" changes a circumstance; "and cast?" asks about another deed.
        if any(name not in previous.slots[previous.subject] or name in ask.deeds for name in offered.values()):
            focus = [piece for piece in offered if not any(p.has("if", "has", "be") for p in row.before(piece))]
    elif ask.form == COUNTS:
        focus = [
            piece for piece in free if factors_of(piece, book) and (piece.named or (piece.fact and piece.fact.gear))
        ][:1]
        ask = ask._replace(factor=factors_of(focus[0], book)[0], deeds=(), claim=None) if focus else ask
    general = ask.form in (MAY_DO, COUNTS)
    # A bare word may be another deed ("and climb?"), so in such a follow-up every word must be known.
    core = list(row) if general and row[-1].asking and not any(piece.has("if") for piece in row) else []
    return Candidate(ask, core, frozenset(), focus, general or book.facts[ask.question].type == "flag")


def only_a_modifier(row: Row) -> bool:
    """ "+1 bonus" says what something is worth; it does not ask for a bonus."""
    signed = any(piece.has("figure") and piece.tokens[0].slot == SIGNED for piece in row)
    return signed and not row[-1].asking and not any(piece.has("wh", "define") for piece in row)


def _tells(piece: Piece) -> bool:
    stated = piece.fact or piece.extra or piece.option or piece.rulesets or piece.factor
    return bool(stated) or piece.is_noun or piece.has("ignore", "thing", "figure", "compare")


def starting_point(row: Row, previous: Reading) -> Reading | None:
    """For a line with no question: a bare class is swapped in, while a character with gear starts clean."""
    if any(piece.has("new_subject") for piece in row):
        return None
    newcomer = any(not piece.fact or piece.fact.names != "monster" for piece in _newcomers(row, previous))
    if previous.missing or not (newcomer and _is_outfitted(row)):
        return previous
    slots = tuple({} if slot == previous.subject else facts for slot, facts in enumerate(previous.slots))
    known = tuple(creature for creature in previous.known if creature.side != previous.subject)
    return Reading(previous.ask, slots, previous.subject, options=previous.options, known=known)


def carried_facts(
    row: Row, book: Rulebook, previous: Reading, cast: Cast, candidate: Candidate, inherited: bool
) -> list[dict[str, Any]]:
    """What is still so from the lines before."""
    slots = [dict(facts) for facts in previous.slots]
    dropped: set[str] = set()
    if (
        previous.ask
        and previous.ask.form == MAY_DO
        and (candidate.focus or not inherited)
        and not any(piece.has("rather") for piece in row)
    ):
        dropped |= {*previous.ask.deeds, *previous.supposed}  # asked about, not done
    acts = [piece.fact for piece in row if piece.fact and not piece.is_noun]
    rival = inherited and len(acts) == 1 and acts[0].action and acts[0].type == "flag" and not acts[0].role
    # "And swimming?" and "I shoot at it" each take the place of the last deed.
    bare = all(piece.fact or piece.has("more", "if") for piece in row)
    stated = (p for p in row if p.has("strikes") and p.fact and not p.fact.plain and row.preceded(p, "me"))
    new_turn = not (inherited or candidate.yes_no or row.continues) and any(stated)
    if new_turn or (rival and bare and not row[-1].has("more")):
        dropped |= {name for name in slots[previous.subject] if book.facts[name].action and not book.facts[name].role}
    if any(piece.has("instead") for piece in row) and any(piece.fact and piece.fact.action for piece in row):
        dropped |= {name for name in slots[previous.subject] if book.facts[name].action}
    if any(piece.has("strikes") and piece.fact and not piece.fact.plain and piece.fact.role for piece in row):
        for facts in slots:  # "and if I shoot him?" is another kind of attack
            for name in [name for name in facts if book.facts[name].always and book.facts[name].role == ATTACKER]:
                if book.facts[name].type == "choice":
                    del facts[name]
    for facts in (slots[previous.subject], slots[SCENE]):
        for name in [name for name in dropped if facts.get(name) is True]:
            del facts[name]
    for gone in cast.replaced:
        for name in gone.nouns:
            slots[gone.side or 0].pop(name, None)
    return slots


def carried_unread(row: Row, previous: Reading, negated: Collection[int]) -> list[Unread]:
    """An unknown word keeps stopping the answer until it is dismissed, or a known one takes its place."""
    awaited = {split_key(key)[1] for key in previous.missing} & {name for _, name in previous.wanted}
    supplied = len(previous.unread) == 1 and any(key in awaited for piece in row for key, _ in piece.sets)
    if supplied or any(piece.has("ignore") for piece in row):
        return []
    dismissed = {row[at].text.lower() for at in negated}
    return [
        word._replace(start=-1, end=-1) for word in previous.unread if dismissed.isdisjoint(word.text.lower().split())
    ]


def bare_answer(row: Row, book: Rulebook, previous: Reading) -> Reading | None:
    """ "16" or "yes", to the fact that was just asked for; or "and at 11?", when only one number could be meant."""
    filler = (
        "glue",
        "more",
        "he",
        "me",
        "change",
        "reaches",
        "it",
        "its",
        "supposing",
        "be",
        "article",
        "at",
        "correction",
        "for",
    )
    said = [piece for piece in row if piece.figure or not piece.has(*filler) or piece.has("yes", "no")]
    if len(said) != 1 or said[0].fact or previous.ask is None:
        return None
    figure = said[0].figure if len(said[0].tokens) == 1 else None
    value: bool | int = figure.numbers[0] if figure else said[0].has("yes")
    if previous.missing:
        side, name = split_key(previous.missing[0])
        fact = book.facts[(figure and book.facts[name].figure) or name]
        places = [(SCENE if fact.scene else other(previous.subject) if side == FOE else previous.subject, fact)]
    else:
        places = [(slot, book.facts[name]) for slot, facts in enumerate(previous.slots) for name in facts]
        places = [(slot, fact) for slot, fact in places if fact.range and fact.range[0] <= value <= fact.range[1]]
    suits = (
        "number" if figure and figure.slot in (NUMBER, SIGNED, ORDINAL) else "flag" if said[0].has("yes", "no") else ""
    )
    if figure and figure.slot == SIGNED and not previous.missing:
        # "What if it's a +3?" is about the one item with a plus; a bare "+3" is a new modifier.
        pluses = {fact.plus for fact in book.facts.values()}
        places = [pair for pair in places if pair[1].name in pluses and any(p.has("it", "its") for p in row)]
    if len(places) != 1 or places[0][1].type != suits:
        return None
    slot, fact = places[0]
    if problem := out_of_range(fact, value, said[0].text):
        return previous._replace(problems=(problem,), continued=True)
    slots = tuple({**facts, fact.name: value} if at == slot else facts for at, facts in enumerate(previous.slots))
    unread = tuple(word._replace(start=-1, end=-1) for word in previous.unread)
    return previous._replace(slots=slots, unread=unread, problems=(), wanted=(), missing=(), continued=True)
