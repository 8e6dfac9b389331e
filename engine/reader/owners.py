"""Whose each fact is, and whom the question is about."""

from collections.abc import Collection
from typing import NamedTuple

from engine.model import ATTACKER, BOTH, DEFENDER, FOE, Rulebook, split_key
from engine.reader.asks import COUNTS, MAY_DO, NEEDS, Candidate
from engine.reader.cast import Cast
from engine.reader.mentions import OURS, THEIRS, THIRD, Mention, other
from engine.reader.pieces import BEFORE_A_NOUN, POSSESSIVES, PRONOUNS, Piece, Row

# How a fact stands to the last creature named, from the surest tie to the weakest.
FIRM = "firm"  # "the orc has a shield", "his shield", "a prone orc"
LISTED = "listed"  # "a ranger, chain, shield"
TRAILING = "trailing"  # "hit the orc with a sword"
OPPOSED = "opposed"  # "vs arrows"
LOOSE = "loose"  # no creature in sight


class Tie(NamedTuple):
    how: str
    side: int | None = None


class Blow(NamedTuple):
    """Who strikes whom, as one verb has it."""

    piece: Piece
    attacker: int | None  # None: the foe of whoever the line is about
    aimed: bool  # both ends were named, or the verb was passive


class Owners:
    def __init__(
        self, row: Row, book: Rulebook, cast: Cast, candidate: Candidate, inherited: bool, consulted: Collection[str]
    ) -> None:
        self.consulted = consulted
        self.row, self.book, self.cast, self.candidate = row, book, cast, candidate
        asked = book.facts.get(candidate.ask.question)
        role = asked.asked_of if asked and candidate.ask.form != NEEDS else ATTACKER
        self.is_duel, self.role = role == BOTH, ATTACKER if role == BOTH else role
        self.blows = {piece.at: blow for piece in row if piece.has("strikes") and (blow := self._blow(piece))}
        self.ties = self._ties()
        self.subject = cast.last if inherited and cast.last is not None else self._subject()
        self.described = {
            tie.side if tie.side is not None else self.subject
            for at, tie in self.ties.items()
            if tie.how in (FIRM, LOOSE) and self._leaning(row[at]) == DEFENDER
        }

    def side_of(self, piece: Piece) -> int:
        side, fact = self._by_position(piece), piece.fact
        # People mention what matters: a loosely tied fact that could only matter for the subject is the subject's.
        unsure = self.ties[piece.at].how in (LISTED, TRAILING) and side == other(self.subject)
        if (
            unsure
            and fact
            and fact.type == "flag"
            and not (fact.plain or fact.gear or fact.always or piece.at in self.blows)
        ):
            return self.subject if fact.name in self.consulted and FOE + fact.name not in self.consulted else side
        return side

    def _by_position(self, piece: Piece) -> int:
        how, side = self.ties[piece.at]
        side = self.subject if side is None else side
        facts = [self.book.facts[split_key(key)[1]] for key, _ in piece.sets] or [piece.fact] if piece.fact else []
        fixed = next((fact for fact in facts if fact.always), None) if piece.fact and not piece.is_noun else None
        role = fixed.role if fixed else piece.fact.role if piece.fact else ""
        if fixed and role and side != THIRD and (fixed is piece.fact or how != FIRM):
            return self._playing(role, piece)
        if piece.at in self.blows and not (how == FIRM and not self.blows[piece.at].aimed):
            return self._striker(self.blows[piece.at])
        if how == FIRM or side == THIRD:
            return side
        if how == OPPOSED:
            return other(side)
        if self.is_duel:  # each strikes the other, so a weapon or an AC tells nothing about whose it is
            return self._listed_after(piece) if how == LOOSE else side
        leaning = self._leaning(piece)
        if how == LISTED:
            foe_follows = any(m.first.at > piece.at and m.side == other(side) and m.verb for m in self.cast.mentions)
            if role and not foe_follows:
                return self._playing(role, piece)
            strikes_later = any(b.attacker == side and b.piece.at > piece.at for b in self.blows.values())
            misplaced = leaning == self.role and (leaning == ATTACKER or self.subject not in self.described)
            return (
                self.subject
                if misplaced and not strikes_later and self.row.previous(piece, "article") is None
                else side
            )
        if how == TRAILING:
            from_where = self.row.preceded(piece, "from", skipping=BEFORE_A_NOUN) or self.row.opens_with(
                piece, "from", self.book
            )
            if from_where and not leaning:
                return self._playing(ATTACKER, piece)
            if leaning == ATTACKER or (leaning == DEFENDER and self._playing(DEFENDER, piece) not in self.described):
                return self._playing(leaning, piece)
            if leaning == DEFENDER and piece.fact and not piece.fact.gear:
                return self._playing(DEFENDER, piece)
            means = self.row.preceded(piece, "with", skipping=("article",)) and not leaning
            return other(side) if means and piece.fact and piece.fact.action else side
        if leaning and any(blow.aimed and blow.piece.at < piece.at for blow in self.blows.values()):
            return self._playing(leaning, piece)
        # Gear listed before anyone is named is not the gear of a foe who is then described in full.
        first = self.cast.mentions[0].first.at if self.cast.mentions else 0
        if (
            side == THEIRS
            and piece.at < first
            and any(t.side == THEIRS and self._wears(at, t) for at, t in self.ties.items())
        ):
            return OURS
        return other(side) if role and role != self.role else side

    def side_for(self, figure: Piece, quantity: str) -> int:
        """Whose quantity a stated modifier changes."""
        how, side = self.ties[figure.at]
        if side is not None and (how == FIRM or side == THIRD):
            return side
        return self.subject if self.book.facts[quantity].asked_of == self.role else other(self.subject)

    def _listed_after(self, piece: Piece) -> int:
        """The creature last named in the piece's own sentence; else the one asked about."""
        earlier = (m for m in reversed(self.cast.mentions) if m.first.at < piece.at and m.side in (OURS, THEIRS))
        last = next((m for m in earlier if m.first.sentence == piece.sentence), None)
        return self.subject if last is None or last.side is None else last.side

    def _leaning(self, piece: Piece) -> str:
        if piece.fact is None:
            return ""
        value = piece.sets[0][1] if piece.sets else None
        choice = piece.fact.values.get(value) if isinstance(value, str) else None
        return (choice and choice.leans) or piece.fact.role or piece.fact.leans

    def _striker(self, blow: Blow) -> int:
        return other(self.subject) if blow.attacker is None else blow.attacker

    def _playing(self, role: str, piece: Piece) -> int:
        """The attacker or defender of the blow that this piece describes, else of the one asked about."""
        near = [blow for blow in self.blows.values() if blow.piece.segment == piece.segment and self._is_real(blow)]
        if not near and self.candidate.ask.form in (MAY_DO, NEEDS):
            near = [blow for blow in self.blows.values() if blow.aimed]
        if near:
            attacker = self._striker(min(near, key=lambda blow: abs(blow.piece.at - piece.at)))
        else:
            attacker = self.subject if self.role == ATTACKER else other(self.subject)
        return attacker if role == ATTACKER else other(attacker)

    def _is_real(self, blow: Blow) -> bool:
        """In "fighter in chain attack from behind, AC?" the fighter is not attacking."""
        unlikely = self.role == DEFENDER and blow.attacker == self.subject
        speaker = self.cast.mentions.subject_before(blow.piece)
        return blow.aimed or not unlikely or bool(speaker and speaker.first.has("me", "he"))

    def _blow(self, piece: Piece) -> Blow | None:
        row = self.row
        actor = self.cast.mentions.subject_before(piece)
        near = actor is not None and actor.first.segment == piece.segment
        target = next((m for m in self.cast.mentions if m.verb is piece and m.side != THIRD), None)
        agent = next(
            (m for m in self.cast.mentions if m.verb and m.verb.has("by") and m.verb in row.after(piece)), None
        )
        if agent and agent.side is not None:
            return Blow(piece, agent.side, True)
        if piece.has("struck") and target is None:
            told = row.preceded(piece, "be", skipping=("glue", "not", "me", "he", "it"))
            if told or (near and actor and not actor.first.has(*PRONOUNS) and not piece.has("deed_too")):
                return Blow(piece, other(actor.side) if actor and actor.side is not None else None, True)
        if target and target.side is not None:
            return Blow(piece, other(target.side), True)
        following = row.following(piece)
        if following and following.is_noun and following.at in self.cast.at:  # "a charging horseman"
            return Blow(piece, self.cast.at[following.at].side, False)
        is_noun = row.preceded(piece, "article", "versus", "with", "in", skipping=("colour",))
        if near and actor and not is_noun and piece.at not in self.candidate.claimed:
            return Blow(
                piece, actor.side, row.followed(piece, *POSSESSIVES) or bool(following and following.possessive)
            )
        return None

    def _ties(self) -> dict[int, Tie]:
        ties: dict[int, Tie] = {}
        tie, actor = Tie(LOOSE), Tie(LOOSE)
        held: Tie | None = None  # covers only the run of facts that comes next
        for piece in self.row:
            previous = self.row[piece.at - 1] if piece.at else None
            if previous and previous.segment != piece.segment:
                tie, held = self._after_break(piece, previous, tie, actor), None
            mention = self.cast.at.get(piece.at)
            if mention and mention.owns and not self._owns_question(mention):
                held = Tie(FIRM, mention.side)
                if (
                    mention.verb is None
                    and self.row.previous(mention.first, "article") is None
                    and mention.first.is_noun
                ):
                    tie = actor = held
            elif mention and not self._is_aside(mention):
                tie, held = Tie(TRAILING if mention.verb else FIRM, mention.side), None
                actor = actor if mention.verb else tie
            elif piece.has("relative") or (piece.has("be", "has") and previous and previous.at in self.cast.at):
                tie = Tie(FIRM, tie.side) if tie.how == TRAILING and not piece.fact else tie
            elif piece.has("and") and tie.how == TRAILING and self.row.followed(piece, "be", "has", "uses"):
                tie = actor
            if piece.fact or piece.extra or piece.factor or piece.has("figure"):
                ties[piece.at] = self._closest(piece, mention) or held or tie
            aimed_at = self.row.following(piece, "article") if piece.has("strikes") and tie.how == FIRM else None
            opposes = piece.has("versus") or (piece.has("wrecks") and actor.side == THEIRS)
            if (opposes and not piece.fact) or (aimed_at and aimed_at.fact and aimed_at.fact.introduces):
                held = Tie(OPPOSED, actor.side)
            elif not (mention or piece.fact or piece.has("owner", "and", *BEFORE_A_NOUN)):
                held = None
            if piece.has("strikes") and tie.how == FIRM:
                tie = Tie(LISTED, tie.side)
        return ties

    def _after_break(self, piece: Piece, previous: Piece, tie: Tie, actor: Tie) -> Tie:
        if tie.how == LOOSE:
            return tie
        if piece.opener in ("(", ":") and previous.at in self.cast.at and not self._asked_before(previous):
            return Tie(FIRM, tie.side)
        if piece.has("relative"):
            return Tie(FIRM, tie.side)
        if piece.has("while", "clause") and not piece.opener:
            return Tie(LISTED, actor.side) if actor.side is not None else actor
        struck = any(
            blow.piece.segment == previous.segment and blow.attacker == tie.side for blow in self.blows.values()
        )
        left_parenthesis = piece.opener == ")" and tie.side != actor.side
        if (
            tie.how == TRAILING
            or struck
            or left_parenthesis
            or (tie.side == THIRD and piece.sentence != previous.sentence)
        ):
            return Tie(LOOSE)
        return tie if tie.how == FIRM and self._in_parenthesis(piece) else Tie(LISTED, tie.side)

    def _in_parenthesis(self, piece: Piece) -> bool:
        openers = (earlier.opener for earlier in reversed(self.row[max(piece.at - 30, 0) : piece.at + 1]))
        return next((opener for opener in openers if opener in "()" and opener), "") == "("

    def _asked_before(self, piece: Piece) -> bool:
        """In "AC vs orcs: chain, shield" the list is not the orcs'."""
        return self.cast.at[piece.at].verb is not None and any(
            p.at in self.candidate.claimed for p in self.row.before(piece)
        )

    def _is_aside(self, mention: Mention) -> bool:
        """ "Next to me", "with my friend": named in passing."""
        if mention.side == THIRD:
            return self.row.preceded(mention.first, "preposition", "with", "in", "strikes", skipping=("article",))
        is_object = (
            mention.first.has("me", "him", "it") and not mention.first.has("subject_only") and mention.verb is None
        )
        previous = self.row.previous(mention.first)
        return (
            is_object
            and previous is not None
            and not previous.has("asks", "can", "and", "clause", "while", "wh", "define")
        )

    def _closest(self, piece: Piece, mention: Mention | None) -> Tie | None:
        if mention:
            return Tie(FIRM, mention.side)
        if piece.tokens[0].text == "(" and piece.at - 1 in self.cast.at:
            return Tie(FIRM, self.cast.at[piece.at - 1].side)
        if piece.possessive == "my":
            return Tie(FIRM, OURS)
        if target := self._cast_upon(piece):
            return Tie(FIRM, target.side)
        described = piece.has("count") or self.row.preceded(piece, *BEFORE_A_NOUN, "versus", "strikes")
        for following in self.row.after(piece):
            noun = self.cast.at.get(following.at)
            if noun and (following.is_noun or piece.has("count")):
                adjacent = following.at == piece.at + 1 and not piece.has("strikes")
                gear = (
                    bool(piece.fact and piece.fact.gear)
                    and noun.side == THEIRS
                    and self.row.previous(piece) is not None
                )
                return (
                    Tie(FIRM, noun.side) if described or not (gear or (piece.has("strikes") and not adjacent)) else None
                )
            if following.has("strikes") or not (
                following.fact or following.has("colour", "of" if piece.has("count") else "colour")
            ):
                break
        return None

    def _cast_upon(self, piece: Piece) -> Mention | None:
        """In "casts curse on the orcs" the spell's effect is on the orcs."""
        earlier = [p for p in self.row[max(piece.at - 3, 0) : piece.at] if p.sentence == piece.sentence]
        if piece.fact and not piece.fact.action and any(p.fact and p.fact.takes_name for p in earlier):
            later = (
                m for m in self.cast.mentions if 0 < m.first.at - piece.at < 6 and m.first.sentence == piece.sentence
            )
            return next(
                (m for m in later if self.row.preceded(m.first, "in", "at", skipping=tuple(BEFORE_A_NOUN))), None
            )
        return None

    def _owns_question(self, mention: Mention) -> bool:
        for piece in self.row.after(mention.last):
            if piece.at in self.candidate.claimed:
                return True
            if not (piece.has("owner", "glue", "colour") or (piece.fact and not piece.fact.gear and not piece.is_noun)):
                break
        return False

    def _subject(self) -> int:
        candidate, mentions = self.candidate, [m for m in self.cast.mentions if m.side != THIRD]
        in_core = [m for m in mentions if m.first in candidate.core]
        speakers = [m for m in in_core if m.verb is None and not m.owns and not self._is_aside(m)]
        if self.role == ATTACKER and not candidate.yes_no:
            speakers = [m for m in speakers if DEFENDER not in self.cast.traits(m)]
        focus = self.ties.get(candidate.focus[0].at) if candidate.focus else None
        found: int | None = None
        if candidate.ask.form in (MAY_DO, NEEDS):
            blow = self.blows.get(candidate.focus[0].at)
            if blow and blow.aimed:
                return THEIRS if blow.attacker is None else blow.attacker
            doer = focus.side if focus and focus.how != TRAILING else None
            found = speakers[0].side if speakers and not (focus and focus.how == FIRM) else doer
        elif (
            candidate.ask.form == COUNTS
            and focus
            and focus.how == FIRM
            and self._leaning(candidate.focus[0]) == self.role
        ):
            found = focus.side
        if found is None:
            found = next((m.side for m in mentions if self._is_asked_about(m)), None)
        passive = [b for b in self.blows.values() if b.piece in candidate.core and b.piece.has("struck") and b.aimed]
        if (
            found is None
            and candidate.yes_no
            and passive
            and self.role == ATTACKER
            and not candidate.of_foe
            and candidate.focus
        ):  # "am I hit?"
            found = passive[0].attacker
        if found is None and candidate.yes_no and candidate.ask.form != COUNTS and speakers:
            found = speakers[0].side
        if found is None or found == THIRD:
            named = self._defender(speakers) if self.role == DEFENDER else self._attacker(speakers)
            found = self._main(mentions) if named is None or named == THIRD else named
            if not speakers and not candidate.yes_no:
                return found
        return other(found) if candidate.of_foe and (speakers or candidate.yes_no) else found

    def _is_asked_about(self, mention: Mention) -> bool:
        """ "My AC", "the orc's AC", "AC of the ranger"."""
        if mention.owns:
            return self._owns_question(mention)
        if self.role == ATTACKER and DEFENDER in self.cast.traits(mention):
            return False  # "the modifier for a prone target"
        for piece in self.row.before(mention.first):
            if piece.has("of", "for") and not piece.fact:
                previous = self.row.previous(piece)
                return bool(previous and previous.at in self.candidate.claimed)
            if piece.has("strikes", "versus") or not (piece.fact or piece.has(*BEFORE_A_NOUN)):
                break
        following = self.row.following(mention.last)
        return bool(
            mention.verb is None
            and mention.first.is_noun
            and following
            and following.has("jargon")
            and following.at in self.candidate.claimed
        )

    def _defender(self, speakers: list[Mention]) -> int | None:
        asked = [
            b for b in self.blows.values() if b.piece in self.candidate.core and b.attacker is not None and b.aimed
        ]
        if asked and asked[0].attacker is not None:
            return other(asked[0].attacker)
        for speaker in speakers:
            hits = any(piece.has("strikes") for piece in self.row.after(speaker.last))
            charges = any(
                b.attacker == speaker.side and b.piece.at not in self.candidate.claimed for b in self.blows.values()
            )
            if speaker.side is not None:
                return other(speaker.side) if hits and not (charges and speaker.side == OURS) else speaker.side
        geared = {OURS if tie.side is None else tie.side for at, tie in self.ties.items() if self._wears(at, tie)}
        if len(geared) == 1:
            return geared.pop()
        aimed = [blow.attacker for blow in self.blows.values() if blow.aimed and blow.attacker is not None]
        return other(aimed[-1]) if aimed else None

    def _wears(self, at: int, tie: Tie) -> bool:
        fact, first = self.row[at].fact, self.cast.mentions[0].first.at if self.cast.mentions else at + 1
        sure = tie.how in (FIRM, LISTED) or (tie.how == LOOSE and at < first)
        return sure and fact is not None and fact.gear and self._leaning(self.row[at]) == DEFENDER

    def _attacker(self, speakers: list[Mention]) -> int | None:
        asked = [b for b in self.blows.values() if b.piece in self.candidate.core and b.aimed]
        if asked:
            return THEIRS if asked[0].attacker is None else asked[0].attacker
        if speakers:
            return speakers[0].side
        attackers = [blow.attacker for blow in self.blows.values() if blow.aimed or blow.attacker == OURS]
        if OURS in attackers:
            return OURS
        return attackers[-1] if attackers else None

    def _main(self, mentions: list[Mention]) -> int:
        if self.cast.last is not None:
            return self.cast.last
        if not mentions or mentions[0].side is None:
            return OURS
        first, side = mentions[0], mentions[0].side
        if first.verb and (first.actor is None or first.actor.side is None):
            return side if self.role == DEFENDER and not first.verb.has("versus", "by") else other(side)
        traits = self.cast.traits(first)
        if traits & {ATTACKER, DEFENDER}:
            return side if self.role in traits else other(side)
        before = any(at < first.first.at and tie.how == LOOSE and self.row[at].fact for at, tie in self.ties.items())
        if side == THEIRS and (before or any(mention.side == OURS and not mention.verb for mention in mentions)):
            return OURS
        own = [
            self._leaning(self.row[at])
            for at, tie in self.ties.items()
            if tie == (FIRM, side) and not self.row[at].is_noun
        ]
        target = self.role == ATTACKER and side == THEIRS and own and all(leaning == DEFENDER for leaning in own)
        return other(side) if target and not self.candidate.yes_no else side
