"""Whether a line amends the last question, and how."""

from engine.model import FOE, Rulebook, split_key
from engine.reader.asks import COUNTS, MAY_DO, Candidate, factors_of, is_governed
from engine.reader.clause import FRAGMENT, Clause
from engine.reader.mentions import other
from engine.reader.pieces import Piece, Row
from engine.reader.reading import Reading
from engine.reader.statements import SCENE, out_of_range
from engine.tokens import NUMBER, ORDINAL, SIGNED

ALONE, AMENDS, EITHER, NEW_CREATURE = "alone", "amends", "either", "new creature"


def continuity(row: Row, book: Rulebook, candidate: Candidate, previous: Reading | None) -> str:
    """For a line that has a question of its own. EITHER: alone if that is enough, else with the earlier facts."""
    if previous is None or any(piece.has("new_subject") for piece in row):
        return ALONE
    facts = [p for p in row if p.fact and not p.is_noun and p.at not in candidate.claimed]
    newcomers = _newcomers(row, previous)
    outfitted = any(p.fact and p.fact.introduces and p.sets for p in facts)
    marked = any(piece.has("more", "correction", "supposing") for piece in row[:2]) or row[-1].has("too", "correction")
    referred = any(piece.has("he", "him", "his") or (piece.is_noun and piece not in newcomers) for piece in row)
    if newcomers and not previous.missing:
        return AMENDS if marked and not facts and not any(piece.saved for piece in newcomers) else ALONE
    if outfitted and not previous.missing:
        return AMENDS if marked or row[0].has("he", "his") else ALONE
    if row[0].has("define") and len(row) == len(candidate.claimed) + 1:
        return ALONE  # "what is THAC0?"
    if marked or referred or not facts:
        return AMENDS
    speaker = any(piece.has("me", "my") for piece in row)
    return AMENDS if speaker and (len(facts) == 1 or not candidate.yes_no) else EITHER


def _newcomers(row: Row, previous: Reading) -> list[Piece]:
    """Creatures that the conversation has not met, other than as the foe of one that it has."""
    nouns = {pair for creature in previous.known for pair in creature.nouns}
    names = {name for creature in previous.known for name in creature.names}
    found = []
    for piece in row:
        if piece.fact and piece.fact.names and piece.sets:
            label = piece.fact.values[piece.sets[0][1]].label
            met = any(name == piece.fact.name and label in piece.fact.values[value].label for name, value in nouns)
        else:
            met = not piece.has("name") or (piece.saved or piece.tokens[0].key) in names
        met = met and not any(p.has("indefinite") for p in list(row.before(piece))[:2])
        opposed = any(p.has("versus", "strikes", "by") for p in row.before(piece)) or row.followed(piece, "strikes")
        if piece.is_noun and not met and not (opposed and not piece.has("name") and len(row) < Row.REACH):
            found.append(piece)
    return found


def introduces(row: Row, book: Rulebook, previous: Reading) -> str:
    """For a line with no question: a bare class is swapped in, while a character with gear starts clean."""
    if any(piece.has("new_subject") for piece in row):
        return ALONE
    outfitted = any(piece.saved or (piece.fact and piece.fact.introduces and piece.sets) for piece in row)
    newcomer = any(not piece.fact or piece.fact.names != "monster" for piece in _newcomers(row, previous))
    return NEW_CREATURE if outfitted and newcomer and not previous.missing else AMENDS


def amended(row: Row, clause: Clause, book: Rulebook, previous: Reading) -> Candidate | None:
    """The last question again, for a line that only adds or changes facts."""
    ask = previous.ask
    if ask is None or clause.form != FRAGMENT or any(piece.has("lookup", "elsewhere") for piece in row):
        return None
    telling = [
        p
        for p in row
        if p.fact
        or p.extra
        or p.option
        or p.rulesets
        or p.factor
        or p.has("ignore", "thing", "figure", "name", "compare")
    ]
    if not telling and not (row and row[0].has("more", "with", "not", "he", "me")):
        return None
    held = previous.slots[previous.subject]
    focus: list[Piece] = []
    if ask.form == MAY_DO:
        offered = [p for p in row if p.fact and p.fact.action and not is_governed(row, p)]
        # "What about full defense?" changes a circumstance; "and cast?" asks about another deed.
        if any(p.fact and (p.fact.name not in held or p.fact.name in ask.deeds) for p in offered) and not row[0].has(
            "he", "me"
        ):
            focus = [p for p in offered if not any(q.has("supposing", "has", "be") for q in row.before(p))]
    elif ask.form == COUNTS:
        focus = [
            p
            for p in row
            if factors_of(p, book)
            and not is_governed(row, p)
            and not p.is_noun
            and (p.named or (p.fact and p.fact.gear))
        ][:1]
        if focus:
            ask = ask._replace(factor=factors_of(focus[0], book)[0], deeds=())
    yes_no = ask.form in (MAY_DO, COUNTS) or book.facts[ask.question].type == "flag"
    # A bare word may be another deed ("and climb?"), so in a yes/no follow-up every word must be known.
    core = list(row) if yes_no and ask.form in (MAY_DO, COUNTS) and row[-1].asking else []
    return Candidate(ask, core, frozenset(), focus, yes_no)


def bare_answer(row: Row, book: Rulebook, previous: Reading) -> Reading | None:
    """ "16" or "yes", to the fact that was just asked for; or "and at 11?", when only one number could be meant."""
    filler = ("glue", "more", "it", "be", "article", "at", "correction", "for")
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
    if len(places) != 1 or places[0][1].type != suits or (figure and figure.slot == SIGNED and not previous.missing):
        return None
    slot, fact = places[0]
    if problem := out_of_range(fact, value, said[0].text):
        return previous._replace(problems=(problem,), continued=True)
    slots = tuple({**facts, fact.name: value} if at == slot else facts for at, facts in enumerate(previous.slots))
    return previous._replace(slots=slots, problems=(), wanted=(), missing=(), continued=True)
