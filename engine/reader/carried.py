"""What a follow-up keeps from the lines before it."""

from collections.abc import Collection
from typing import Any

from engine.model import ATTACKER, Rulebook, split_key
from engine.reader.asks import MAY_DO, Candidate
from engine.reader.cast import Cast
from engine.reader.pieces import Row
from engine.reader.reading import Reading, Unread
from engine.reader.statements import SCENE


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
