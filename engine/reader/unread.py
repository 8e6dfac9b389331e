"""Which words were not understood and could change the answer. Position tells them from story-telling."""

from collections.abc import Callable, Collection

from engine.model import Rulebook
from engine.reader.asks import MAY_DO, Candidate, is_governed
from engine.reader.pieces import BEFORE_A_NOUN, POSSESSIVES, PRONOUNS, Piece, Row
from engine.tokens import SIGNED

# Words that ask something of their own. In a yes/no question, one left over means it was another question.
PREDICATES = (
    "jargon",
    "narrow",
    "counts",
    "cancels",
    "void",
    "stacks",
    "allowed",
    "forbidden",
    "bonus",
    "penalty",
    "needs",
)
STRUCTURE = (
    "article", "me", "my", "he", "him", "his", "it", "its", "owner", "with", "in", "preposition", "and", "be", "has", "asks",
    "can", "uses", "versus", "by", "clause", "while", "relative", "wh", "define", "claim", "change", "past", "more", "not",
    "correction", "tag", "count", "glue", "to",
)  # fmt: skip


def strays(row: Row, candidate: Candidate, accounted: Collection[int], consulted: Collection[str]) -> list[Piece]:
    """Words of the asking clause that the question does not explain."""
    found = []
    for piece in candidate.core:
        if candidate.yes_no and piece.has("narrow") and piece.at not in accounted and piece not in candidate.focus:
            found.append(piece)
        if piece.at in accounted or piece in candidate.focus or piece.is_noun or piece.rulesets or piece.option:
            continue
        if piece.fact:
            bystander = (
                piece.fact.plain or piece.has("count") or is_governed(row, piece) or candidate.ask.form == MAY_DO
            )
            if piece.named and candidate.yes_no and not is_governed(row, piece):
                found.append(piece)
            elif candidate.yes_no and not bystander and piece.fact.name not in consulted:
                found.append(piece)
        elif piece.has("unknown", "thing", "figure"):
            if not _is_harmless_figure(row, piece):
                found.append(piece)
        elif candidate.yes_no or candidate.weak:
            scenery = piece.has("colour") and (
                is_governed(row, piece) or row.preceded(piece, *BEFORE_A_NOUN) or _qualifies(row, piece)
            )
            if piece.has("jargon") or not (scenery or piece.has(*STRUCTURE)):
                found.append(piece)
    return found


def _qualifies(row: Row, piece: Piece) -> bool:
    following = row.following(piece, "colour")
    return bool(following and (following.is_noun or (following.fact and following.fact.gear)))


def _is_harmless_figure(row: Row, piece: Piece) -> bool:
    """A number that counts or orders something of no account: "3 rounds", "the second swing"."""
    figure, following = piece.figure, row.following(piece)
    if not piece.has("figure") or figure is None or figure.slot == SIGNED or following is None:
        return False
    if following.fact:
        return following.has("strikes") or following.fact.role == "attacker"
    return following.has("colour", "unit") or (following.has("of") and len(figure.numbers) == 1)


class Blockers:
    """Outside the asking clause, an unknown word stops the answer only where gear, a spell or a condition would stand."""

    def __init__(self, row: Row, book: Rulebook, accounted: Collection[int], is_english: Callable[[str], bool]) -> None:
        self.row, self.book, self.accounted, self.is_english = row, book, accounted, is_english
        self.listing = {piece.sentence for piece in row if piece.fact and not piece.is_noun}

    def blocks(self, piece: Piece) -> bool:
        if piece.at in self.accounted:
            return False
        if piece.has("thing") or piece.factor:
            return not piece.factor or not piece.fact
        if piece.has("figure"):
            return not self._is_colour(piece)
        return piece.is_unknown and not self._is_story(piece)

    def _is_colour(self, piece: Piece) -> bool:
        row, figure = self.row, piece.figure
        if figure is None or figure.slot == SIGNED:
            return False
        if _is_harmless_figure(row, piece) or row.followed(piece, "unknown"):
            return True
        told = row.preceded(piece, "unknown", "colour", "glue", skipping=("article", "preposition"))
        return told and not any(other.fact and not other.is_noun for other in row.segment_of(piece))

    def _is_story(self, piece: Piece) -> bool:
        row, word = self.row, piece.tokens[0].text
        segment = row.segment_of(piece)
        following = row.following(piece, "unknown", "colour")
        neighbours = (row.previous(piece), row.following(piece))
        if any(p and p.has("figure") and p.tokens[0].slot == SIGNED for p in neighbours):
            return False
        if following and (
            following.has("thing") or (following.fact and (following.fact.gear or following.fact.takes_name))
        ):
            return False
        if self._befalls_gear(piece) or any(p.has("jargon") and p.at not in self.accounted for p in segment):
            return False
        lead = next(
            (p for p in row.before(piece) if p.fact or not p.has("unknown", "glue", "figure", "of", *BEFORE_A_NOUN)),
            None,
        )
        if lead and lead.has("and"):  # as the thing before it
            lead = next((p for p in row.before(lead) if p.fact or p.has("with", "in", "has", "be") or p.is_noun), None)
            if (
                lead
                and lead.fact
                and not lead.is_noun
                and not (self._is_verb(piece) and row.followed(piece, "article", "preposition", *PRONOUNS))
            ):
                return False
        if lead and lead.fact and lead.fact.takes_name:
            return False
        if lead and lead.has("with", "in", "while", "has", "be", "versus", "by") and not lead.fact:
            acts = word.endswith("ing") and row.followed(piece, "article", "preposition", "in", *PRONOUNS, *POSSESSIVES)
            narrated = lead.has("be", "has") and not lead.has("in") and not self._is_of_a_creature(lead)
            return (acts or narrated or self._in_pure_story(piece, lead)) and self.is_english(word)
        if not self.is_english(word):
            return False
        subject = next((p for p in segment if p.is_noun or p.has(*PRONOUNS)), None)
        if subject and subject.at < piece.at:
            last = row.following(piece) is None
            return not (last and word.endswith("ed") and subject.is_noun) and not (
                lead and lead.fact and lead.fact.gear and last
            )
        if subject or any(p.has("be", "has") for p in segment):
            return True
        # With no verb and no creature, it is an item in a list, unless the whole sentence is story.
        if piece.sentence not in self.listing:
            return len(segment) > 2 or piece.at == 0 or row.preceded(piece, "article")
        return False

    def _is_verb(self, piece: Piece) -> bool:
        return piece.tokens[0].text.endswith(("s", "ing", "ed"))

    def _is_of_a_creature(self, verb: Piece) -> bool:
        """ "He is seasick" describes him; "the corridor is narrow" does not."""
        subject = self.row.previous(verb, "glue", "not", "asks", "relative", "owner", "and", "has")
        return subject is None or subject.is_noun or subject.has(*PRONOUNS) or subject.fact is not None

    def _in_pure_story(self, piece: Piece, lead: Piece) -> bool:
        """A place, in a sentence that states no fact: "we are in the catacombs"."""
        return (
            lead.has("in")
            and self.row.preceded(piece, "article", skipping=("unknown", "colour"))
            and (piece.sentence not in self.listing)
        )

    def _befalls_gear(self, piece: Piece) -> bool:
        """ "It ate his shield", "his shield melted": the gear may be no more."""
        row = self.row
        after = row.following(piece, *BEFORE_A_NOUN) if row.followed(piece, "article", *POSSESSIVES) else None
        before = row.previous(piece, "be", "has", "glue", "owner")
        return any(p and p.fact and p.fact.gear and p.fact.leans == "defender" for p in (after, before))
