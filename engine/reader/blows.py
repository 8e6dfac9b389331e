"""Who strikes whom, as each verb of striking has it."""

from collections.abc import Collection
from typing import NamedTuple

from engine.reader.mentions import THIRD, Mentions, other
from engine.reader.pieces import POSSESSIVES, PRONOUNS, Piece


class Blow(NamedTuple):
    piece: Piece
    attacker: int | None  # None: the foe of whoever the line is about
    aimed: bool  # both ends were named, or the verb was passive


def find_blows(mentions: Mentions, claimed: Collection[int]) -> dict[int, Blow]:
    verbs = (piece for piece in mentions.row if piece.has("strikes"))
    return {verb.at: blow for verb in verbs if (blow := _blow(mentions, verb, verb.at in claimed))}


def _blow(mentions: Mentions, verb: Piece, names_the_question: bool) -> Blow | None:
    row = mentions.row
    actor = mentions.subject_before(verb)
    near = actor if actor and actor.first.segment == verb.segment else None
    later = [mentions.at[piece.at] for piece in row.after(verb) if piece.at in mentions.at]
    target = next((mention for mention in later if mention.verb is verb and mention.side != THIRD), None)
    agent = next((mention for mention in later if mention.verb and mention.verb.has("by")), None)
    if agent:
        return Blow(verb, agent.side, True)
    if verb.has("struck") and target is None:
        told = row.preceded(verb, "be", skipping=("glue", "not", "me", "he", "it"))
        if told or (near and not near.first.has(*PRONOUNS) and not verb.has("deed_too")):
            return Blow(verb, other(actor.side) if actor and actor.side is not None else None, True)
    if target and target.side is not None:
        return Blow(verb, other(target.side), True)
    following = row.following(verb)
    if following and following.is_noun and later:  # "a charging horseman"
        return Blow(verb, later[0].side, False)
    if (
        near
        and not names_the_question
        and not row.preceded(verb, "article", "versus", "with", "in", skipping=("colour",))
    ):
        return Blow(verb, near.side, row.followed(verb, *POSSESSIVES) or bool(following and following.possessive))
    return None
