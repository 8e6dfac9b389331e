"""Which words were not understood and could change the answer. Position tells them from story-telling."""

from collections.abc import Collection

from engine.model import Rulebook
from engine.reader.asks import COUNTS, EQUALS, MAY_DO, VALUE, Candidate, is_governed
from engine.reader.clause import Clause
from engine.reader.pieces import BEFORE_A_NOUN, COMMON, POSSESSIVES, PRONOUNS, English, Piece, Row
from engine.reader.reading import Unread
from engine.tokens import DICE, ORDINAL, SIGNED

STRUCTURE = (
    *PRONOUNS, *POSSESSIVES, "article", "owner", "with", "in", "preposition", "and", "be", "has", "asks", "can",
    "uses", "versus", "by", "clause", "while", "relative", "wh", "define", "claim", "change", "past", "more", "not",
    "correction", "tag", "count", "glue", "to",
)  # fmt: skip
VERB_ENDINGS = ("s", "ing", "ed")


class Audit:
    def __init__(
        self,
        row: Row,
        book: Rulebook,
        clause: Clause,
        candidate: Candidate,
        accounted: Collection[int],
        consulted: Collection[str],
        english: English,
    ) -> None:
        """`consulted` are the facts that the question's rules read."""
        self.row, self.clause, self.candidate, self.english = row, clause, candidate, english
        self.accounted = {*accounted, *(piece.at for piece in candidate.focus)}
        self.consulted, self.ruled_on = consulted, book.consulted
        self.stating = {piece.segment for piece in row if piece.fact and not piece.is_noun}
        self.listing = {piece.sentence for piece in row if piece.segment in self.stating}

    def unread(self) -> list[Unread]:
        """Every word of the asking clause must be explained, or it may ask something else. Elsewhere, an unknown word
        stops the answer only where gear, a spell or a condition would stand."""
        candidate, rest = self.candidate, [piece for piece in self.row if piece.at not in self.accounted]
        strays = [piece for piece in rest if piece in candidate.core and self._strays(piece)]
        blockers = [piece for piece in rest if piece not in candidate.core and self._blocks(piece)]
        # "How much gold ...": the unknown word is the thing asked for.
        another = candidate.yes_no or candidate.weak or any(self.row.preceded(piece, "wh") for piece in strays)
        return [*self._runs(strays, another), *self._runs(blockers, False)]

    def passed_over(self) -> tuple[str, ...]:
        """The story words of the last sentence."""
        last = (
            piece for piece in self.row if piece.sentence == self.row[-1].sentence and piece.at not in self.accounted
        )
        return tuple(piece.text for piece in last if piece.is_unknown)

    def _runs(self, pieces: list[Piece], asking: bool) -> list[Unread]:
        """Neighbouring unread words are one thing: "Amulet of Vorn"."""
        runs: list[list[Piece]] = []
        for piece in pieces:
            between = self.row[runs[-1][-1].at + 1 : piece.at] if runs else []
            if (
                runs
                and runs[-1][-1].segment == piece.segment
                and all(p.has("of", "article", "name", "unknown") for p in between)
            ):
                runs[-1] += [*between, piece]
            else:
                runs.append([piece])
        return [
            Unread(
                " ".join(p.text for p in run),
                run[0].tokens[0].start,
                run[-1].tokens[-1].end,
                asking,
                all(map(self._is_aside, run)),
            )
            for run in runs
        ]

    def _is_aside(self, piece: Piece) -> bool:
        """Plain English that is not the thing asked about."""
        row = self.row
        if piece.has("thing", "figure") or not (piece.key or self.english(piece.tokens[0].text)):
            return False
        if piece.has("penalty") and row.preceded(piece, "indefinite"):
            return True  # "even at a penalty?"
        if piece.has("order") or piece not in self._asking_words():
            return piece.has("order") or not piece.has("narrow")
        if any(other.is_noun and row.followed(other, "article", "relative") for other in row.before(piece)):
            return True  # "an orc that I can hear"
        lead = next(
            (other for other in row.before(piece) if other.has("with", "in", "preposition", "uses", "can")), None
        )
        return lead is not None and not lead.has("to", "uses", "can") and not piece.has("narrow")

    def _strays(self, piece: Piece) -> bool:
        row, yes_no = self.row, self.candidate.yes_no
        if yes_no and not piece.fact and self._is_widened_to(piece):
            # "He ducks behind the barrels and wants to shoot. Can he?": only a verb there could be another deed.
            verb = piece.is_unknown and row.preceded(piece, "to", "and", "uses", skipping=("glue",))
            return verb or (piece.has("narrow") and not piece.has("order", "only")) or self._blocks(piece)
        if yes_no and piece.has("narrow"):
            return True
        if piece.is_noun or piece.rulesets or piece.option:
            return False
        if piece.fact:
            if self.row.preceded(piece, "wh") and piece.fact.name not in self.ruled_on:
                return True  # "how much experience ..."
            if self.candidate.weak and not yes_no and piece.has("strikes") and piece.fact.plain and piece is row[-1]:
                return True  # "still a hit?"
            if not yes_no or is_governed(row, piece) or piece.has("count"):
                return False
            if (
                self.candidate.ask.form == COUNTS
                and piece.fact.type == "flag"
                and len(piece.tokens) == 1
                and not row.following(piece)
            ):
                return not (piece.fact.role or row.preceded(piece, "be", "me", "he"))  # "is the penalty doubled?"
            weighed = piece.fact.plain or piece.fact.name in self.consulted or self.candidate.ask.form == MAY_DO
            return piece.named or not weighed
        if piece.has("thing", "figure"):
            return not (self._is_idle_figure(piece))
        if piece.is_unknown:
            return self._blocks(piece) or not (self._is_scenery(piece) or (not yes_no and self._adds_nothing(piece)))
        if not yes_no and (
            not self.candidate.weak
            or piece.has("counts", "gets")
            or (piece.has("jargon") and row.preceded(piece, "my", "his"))
        ):
            return False
        if piece.has("verb_only") and row.followed(piece, "subject_only", "he"):
            return False  # "does that mean I ..."
        if piece.has("bonus", "modifier") and self.candidate.ask.form == MAY_DO:  # "the active attack bonus"
            return not any(other.fact for other in row.before(piece)[:1])
        if piece.has("die_roll") and self.candidate.ask.form == MAY_DO and row.preceded(piece, "strikes"):
            return False  # "do I get an attack roll?"
        cued = self.candidate.ask.form == VALUE and len(self.candidate.claimed) + len(self.candidate.focus) > 2
        scenery = piece.has("colour") and (cued or is_governed(row, piece) or row.preceded(piece, *BEFORE_A_NOUN))
        if piece.has("jargon") and self.candidate.ask.form == EQUALS and self.row.preceded(piece, "definite"):
            return False  # "does our roll get +1?"
        return piece.has("jargon") or not (scenery or self._qualifies(piece) or piece.has(*STRUCTURE))

    def _asking_words(self) -> Collection[Piece]:
        claimed = self.candidate.claimed
        return self.clause.core or (self.row.segment_of(self.row[max(claimed)]) if claimed else self.row)

    def _is_widened_to(self, piece: Piece) -> bool:
        deeds = {deed.segment for deed in self.candidate.focus}
        doing = piece.segment in deeds or not piece.tokens[0].text.endswith("ing")
        return self.candidate.ask.form == MAY_DO and doing and piece not in self._asking_words()

    def _qualifies(self, piece: Piece) -> bool:
        following = self.row.following(piece, "colour", "unknown")
        return bool(
            following
            and piece.has("colour", "unknown")
            and (following.is_noun or (following.fact and following.fact.gear))
        )

    def _is_scenery(self, piece: Piece) -> bool:
        """ "In the crypt", "the snarling orc". Never after "to" or "for", which may name what the roll is for."""
        row = self.row
        if not row.preceded(piece, "article", *POSSESSIVES, skipping=("colour", "unknown")):
            return False
        lead = row.previous(piece, "unknown", *BEFORE_A_NOUN)
        following = row.following(piece, "unknown")
        if following and following.at in self.accounted and not following.is_noun:
            return False
        placed = lead is not None and lead.has("in", "at", "preposition") and not lead.has("to", "for", "of", "from")
        return self._qualifies(piece) or (
            placed and not piece.has("die_roll") and not row.preceded(lead or piece, "jargon")
        )

    def _adds_nothing(self, piece: Piece) -> bool:
        """ "What AC does that leave him?": the thing asked for is named, and the word does not qualify it."""
        row = self.row
        named = [other for other in self.candidate.core if other.at in self.accounted and other.has("jargon")]
        touches = any(
            other.at == piece.at + 1 or (other.at == piece.at - 1 and row.following(piece) is None) for other in named
        )
        purpose = row.preceded(piece, "to", "for", "of", "wh", "needs", skipping=("unknown", *BEFORE_A_NOUN))
        purpose = (
            purpose
            or piece.tokens[0].text.endswith("ing")
            or row.preceded(piece, "in", skipping=("unknown", *BEFORE_A_NOUN))
        )
        return bool(named) and not (touches or purpose) and self.english(piece.tokens[0].text) == COMMON

    def _is_idle_figure(self, piece: Piece) -> bool:
        """A number that counts or orders something of no account: "3 rounds", "the second swing"."""
        figure, following = piece.figure, self.row.following(piece)
        if not piece.has("figure") or figure is None:
            return False
        if figure.slot == SIGNED:  # "wants full attack for the +2"
            return self.candidate.ask.form == MAY_DO or (
                self.candidate.yes_no and self.row.preceded(piece, "for", skipping=("article", "glue"))
            )
        if figure.slot == DICE and figure.numbers[::2] == (1, 0) and self.row.preceded(piece, "definite"):
            return True  # "our d6"
        if following is None or following.has("in", "preposition", "and"):
            return (
                (figure.slot == ORDINAL and self.row.preceded(piece, "article"))
                or self.row.preceded(piece, "order")
                or (bool(following) and self.row.followed(piece, "of"))
            )
        if following.fact:
            return following.has("strikes") or "attacker" in (following.fact.role, following.fact.leans)
        return following.has("colour", "unit") or (
            figure.slot == ORDINAL and (following.has("part") or following.is_noun)
        )

    def _blocks(self, piece: Piece) -> bool:
        if piece.has("thing") or (piece.factor and not piece.fact):
            if piece.has("part") and self.row.preceded(piece, "figure", "order"):
                return False  # "the first half"
            following = self.row.following(piece)  # "magic chain +1" says how magic it is
            plus = following.fact.plus if following and following.fact else ""
            return not (piece.is_noun or (piece.has("enchanted") and following and plus in dict(following.sets)))
        if piece.has("figure"):
            return not self._is_colour(piece)
        return piece.is_unknown and not self._is_story(piece)

    def _is_colour(self, piece: Piece) -> bool:
        """A number in a piece of story. One that stands alone in a list, or beside a fact, may be meant as a score."""
        row, figure = self.row, piece.figure
        if self._is_idle_figure(piece) or row.preceded(piece, "reported", skipping=("article", "be", "it", "glue")):
            return True
        if (
            figure is None
            or figure.slot == SIGNED
            or not (self.candidate.claimed or self.candidate.core or self.stating - {piece.segment})
        ):
            return False  # in a follow-up that says nothing else, the number is the news
        beside = (row.previous(piece, "be", "at", "of", "article"), row.following(piece))
        if any(other and other.fact and not other.is_noun and (other.named or other.fact.gear) for other in beside):
            return False
        return any(
            not other.fact and other.has("unknown", "colour", "glue", "has", "jargon", "counts", "for")
            for other in row.segment_of(piece)
        )

    def _is_story(self, piece: Piece) -> bool:
        row, word = self.row, piece.tokens[0].text
        familiar = self.english(word) or (word.endswith("in") and self.english(word + "g"))  # "chillin"
        lead = row.previous(piece, "unknown", "glue", "figure", "of", *BEFORE_A_NOUN)
        if not familiar and not self._is_jargon_of_the_day(piece, lead):
            return False
        if self._stands_as_gear(piece, lead) or self._befalls_gear(piece):
            return False
        segment = row.segment_of(piece)
        if self.candidate.yes_no and any(p.has("jargon") and p.at not in self.accounted for p in segment):
            return False  # something was said about initiative or a roll, and we do not know what
        acts = word.endswith(VERB_ENDINGS) and row.followed(
            piece, "article", "preposition", "in", "with", "by", *PRONOUNS, *POSSESSIVES
        )
        if all(other.has("unknown", "colour", "and", "article", "of") for other in segment) and not acts:
            # With no verb and no creature, it is an item in a list.
            return piece.sentence not in self.listing or (
                piece.segment == 0 and len(segment) > 1 and (familiar == COMMON or segment[0].has("colour"))
            )
        if familiar == COMMON or acts or word.endswith("ly"):
            return True
        describes = lead is not None and lead.has("with", "in", "while", "has", "be", "versus", "by") and not lead.fact
        # "Under the gatehouse" is a place, however rare the word.
        placed = lead is not None and lead.has("in", "under") and row.preceded(piece, "definite")
        return placed or (not describes and not word.endswith("ed"))

    def _is_jargon_of_the_day(self, piece: Piece, lead: Piece | None) -> bool:
        """ "The VTT said miss", "pbp question": no English word, but in a stretch that states nothing."""
        governed = lead is not None and lead.has("with", "in", "while", "has", "be", "versus", "by", "and")
        segment = self.row.segment_of(piece)
        told = any(other.rulesets or other.has("reported") for other in segment)
        return told and not governed and piece.segment not in self.stating

    def _stands_as_gear(self, piece: Piece, lead: Piece | None) -> bool:
        """The places where even an everyday word is taken for a thing."""
        row, word = self.row, piece.tokens[0]
        if word.text.endswith("ly") and not row.followed(piece, "thing") and self.english(word.text[:-2]):
            return False
        if any(
            p and p.has("figure") and p.tokens[0].slot == SIGNED for p in (row.previous(piece), row.following(piece))
        ):
            return True
        after = row.following(piece)
        if (
            word.hyphen
            and after
            and (
                (after.fact and not after.is_noun)
                or (after.tokens[0].text.endswith("ed") and lead and lead.has("be", "while"))
            )
        ):
            return True  # "marrow-cursed" is not "cursed"
        if lead and lead.tokens[-1].hyphen and lead.at == piece.at - 1 and word.text.endswith("ed"):
            return len(lead.tokens[-1].text) > 1  # "raven-touched", but not "L-sized"
        if word.capital and row.preceded(piece, "owner", skipping=("unknown",)):
            return True
        following = row.following(piece, "unknown", "colour")
        if (
            following
            and following.fact
            and following.fact.plus in dict(following.sets)
            and self.english(word.text) == COMMON
        ):
            return False  # "a lovely +3 sword" says what it is worth
        is_verb = word.text.endswith(VERB_ENDINGS) and bool(lead and (lead.is_noun or lead.has(*PRONOUNS, "be")))
        if following and following.has("thing"):
            return not is_verb
        if (
            following
            and following.fact
            and (
                following.fact.takes_name
                or (
                    following.fact.gear
                    and (following.fact.name in self.consulted or row.preceded(piece, "article", "and") or lead is None)
                )
            )
        ):
            return not is_verb
        if lead and lead.has("and"):  # it is whatever the thing before it is
            listed = row.previous(lead)
            bare = row.following(piece, "unknown") is None or row.followed(
                piece, "of", "and", "in", "jargon", "wh", "define"
            )
            return bool(
                listed and listed.fact and listed.fact.gear and bare and not word.text.endswith(VERB_ENDINGS[1:])
            )
        if lead is None:
            return False
        if lead.fact:
            titled = (
                not (lead.is_noun or lead.fact.scene or lead.fact.action or lead.fact.always)
                or lead.fact.gear
                or (len(lead.tokens) > 2 and not lead.fact.always)
            )  # "the curse of winter"
            return lead.fact.takes_name or (titled and row.preceded(piece, "of", skipping=("article", "unknown")))
        named = word.capital and lead.has("with", "in", "has", "by") and not lead.tokens[0].capital
        bare = lead.has("with", "has") and not row.preceded(
            piece, "article", *POSSESSIVES, "figure", skipping=("unknown", "colour")
        )
        place = lead.has("under") and row.preceded(piece, "definite")  # "under the bridge"
        return (
            (lead.has("wears") and not place)
            or named
            or (bare and not (lead.has("has") and word.text.endswith(("ed", "en", "t"))))
        )

    def _befalls_gear(self, piece: Piece) -> bool:
        """ "It ate his shield", "his shield melted": the gear may be no more."""
        row = self.row
        after = row.following(piece, *BEFORE_A_NOUN) if row.followed(piece, *POSSESSIVES, "article") else None
        before = row.previous(piece, "be", "has", "glue", "owner")
        if before and (row.following(piece) is not None and not row.preceded(piece, "be", "has")):
            before = None  # "a fighter in chain stands guard"
        return any(
            p and p.fact and p.fact.gear and p.fact.leans == "defender" and p.fact.name in self.consulted
            for p in (after, before)
        )
