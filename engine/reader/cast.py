"""The creatures of a line, and which side each is on: ours, theirs, or a third party."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from engine.model import Rulebook
from engine.reader.pieces import BEFORE_A_NOUN, POSSESSIVES, PRONOUNS, Piece, Row

OURS, THEIRS, THIRD = 0, 1, 2
# How strongly each kind of word suggests our side.
LEANINGS = {"me": 10, "my": 8, "name": 2, "character": 1, "person": 0.5, "stranger": -1, "monster": -1, "foe": -5}


class Creature:
    def __init__(self) -> None:
        self.traits: set[str] = set()
        self.nouns: dict[str, str] = {}  # fact -> value, for the words that name it
        self.names: set[str] = set()
        self.rivals: list[Creature] = []
        self.side: int | None = None
        self.asked_about = False

    @property
    def leaning(self) -> float:
        return sum(LEANINGS.get(trait, 0) for trait in self.traits)


class Known(NamedTuple):
    """A creature from earlier in the conversation."""

    side: int
    traits: frozenset[str]
    nouns: tuple[tuple[str, str], ...]
    names: frozenset[str]


class Mention:
    def __init__(self, pieces: list[Piece]) -> None:
        self.pieces = pieces
        self.creature: Creature | None = None
        self.side: int | None = None
        self.verb: Piece | None = None  # the "attacks", "vs" or "by" whose object it is
        self.actor: Mention | None = None  # the subject of that verb
        self.owns = False  # "his", "the orc's"

    @property
    def first(self) -> Piece:
        return self.pieces[0]


def other(side: int) -> int:
    return THEIRS if side == OURS else OURS


class Cast:
    def __init__(
        self,
        row: Row,
        book: Rulebook,
        silent: Collection[int],
        core: Sequence[Piece],
        known: Sequence[Known],
        last: int | None,
    ) -> None:
        """`silent` pieces name nobody; `last` is the side that the previous question was about."""
        self.row, self.book, self.last = row, book, last
        self.creatures: list[Creature] = []
        for earlier in known:
            creature = Creature()
            creature.side, creature.traits = earlier.side, set(earlier.traits)
            creature.nouns, creature.names = dict(earlier.nouns), set(earlier.names)
            self.creatures.append(creature)
        self.earlier = list(self.creatures)
        self.replaced: list[Creature] = []  # earlier creatures that were known only by a noun that no longer fits
        self.mentions = self._mentions(silent)
        self.at = {piece.at: mention for mention in self.mentions for piece in mention.pieces}
        self._link_objects()
        for mention in self.mentions:
            self._identify(mention, core)
        self._take_sides()
        self._resolve_pronouns()

    def known(self) -> tuple[Known, ...]:
        return tuple(
            Known(c.side, frozenset(c.traits), tuple(c.nouns.items()), frozenset(c.names))
            for c in self.creatures[-8:]
            if c.side is not None
        )

    def subject_before(self, piece: Piece) -> Mention | None:
        """The subject of the verb at `piece`: the nearest creature before it in its sentence that is not an object."""
        for earlier in reversed(self.row[max(piece.at - 2 * Row.REACH, 0) : piece.at]):
            mention = self.at.get(earlier.at)
            if earlier.sentence != piece.sentence:
                break
            if mention and not (mention.owns and earlier.has(*POSSESSIVES)):
                relative = self.row[earlier.at + 1].has("relative") and earlier.at + 1 < piece.at
                participle = earlier.at + 1 == piece.at and piece.has("strikes") and earlier.is_noun
                if mention.verb is None or relative or participle:
                    return mention
        return None

    def _mentions(self, silent: Collection[int]) -> list[Mention]:
        mentions: list[Mention] = []
        for piece in self.row:
            if piece.at in silent:
                continue
            last = mentions[-1] if mentions and mentions[-1].first.segment == piece.segment else None
            between = self.row[last.pieces[-1].at + 1 : piece.at] if last else []
            if piece.is_noun:
                joins = last and not last.first.has(*PRONOUNS) and (not last.owns or last.first.has(*POSSESSIVES))
                titled = last and last.first.has("name") and len(between) == 1 and between[0].has("article")
                if last and joins and (titled or all(map(_is_adjective, between))) and not self._clash(last, piece):
                    last.pieces.append(piece)
                    last.owns = False
                else:
                    mentions.append(Mention([piece]))
            elif piece.has(*PRONOUNS, *POSSESSIVES) and not piece.fact:
                mentions.append(Mention([piece]))
                ends = self.row.following(piece) is None or self.row.followed(piece, "preposition", "in", "with")
                mentions[-1].owns = piece.has(*POSSESSIVES) and not ends  # "attacks her"
            elif piece.has("owner") and last and not between:
                last.owns = not self.row.followed(piece, "in", "with", "article", "has", "be", "not", "uses")
        return mentions

    def _clash(self, mention: Mention, piece: Piece) -> bool:
        own = {key: value for other in mention.pieces for key, value in other.sets}
        return any(key in own and not self._alike(key, own[key], value) for key, value in piece.sets[:1])

    def _alike(self, name: str, one: str, another: str) -> bool:
        """ "The giant" is the hill giant."""
        values = self.book.facts[name].values if name in self.book.facts else {}
        if one == another or one not in values or another not in values:
            return one == another
        vague, exact = sorted((values[one], values[another]), key=lambda choice: not choice.vague)
        return vague.vague and (vague.label in exact.label or self.book.facts[name].names == "character")

    def _link_objects(self) -> None:
        for mention in self.mentions:
            for piece in self.row.before(mention.first):
                if piece.at in self.at and not (self.at[piece.at].owns and piece.has(*POSSESSIVES)):
                    break
                adjective = piece.at == mention.first.at - 1 and self.row.preceded(piece, *BEFORE_A_NOUN, "versus")
                if piece.has("strikes", "versus", "by") and not (
                    adjective and piece.has("strikes") and mention.first.is_noun
                ):
                    asks = piece.has("strikes") and self.row.followed(
                        piece, "asks", "jargon", "modifier", "bonus", "penalty"
                    )
                    if not asks and not (mention.owns and mention.first.has(*POSSESSIVES) and not piece.has("versus")):
                        mention.verb, mention.actor = piece, self.subject_before(piece)
                    break
                if piece.has("can", "asks", "wh", "define", "relative", "for") and not piece.fact:
                    break
                if piece.has("and") or (piece.has("with") and mention.first.has("me", "he")):
                    break
            if mention.first.has("he") or (mention.verb and mention.first.has("subject_only")):
                mention.verb = mention.actor = None

    def _identify(self, mention: Mention, core: Sequence[Piece]) -> None:
        traits = {part for piece in mention.pieces for part in piece.parts} & {
            *LEANINGS,
            "ally",
            "attacker",
            "defender",
        }
        nouns = {p.fact.name: p.sets[0][1] for p in mention.pieces if p.fact and p.fact.names and p.sets}
        traits |= {self.book.facts[name].names for name in nouns}
        names = {
            p.saved or p.key or p.tokens[0].key for p in mention.pieces if p.is_noun and not (p.fact and p.fact.names)
        }
        if self._is_companion(mention):
            traits = {"ally"}
        if traits == {"my"}:
            traits = {"me"}
        if not traits:
            return
        previous = self.row.previous(mention.first, "article", "glue", "colour")
        while previous and previous.fact and not previous.is_noun and not previous.has("strikes"):
            previous = self.row.previous(previous, "article", "glue", "colour")
        speaker = self.subject_before(previous) if previous and previous.has("be") and mention.verb is None else None
        same = speaker.creature if speaker and speaker.first.segment == mention.first.segment else None
        rival = mention.actor.creature if mention.actor else None
        creature = same or next(
            (c for c in reversed(self.creatures[-12:]) if c is not rival and self._is(c, traits, nouns, names)), None
        )
        if creature is None:
            creature = Creature()
            self.creatures.append(creature)
        creature.traits |= traits
        creature.nouns |= nouns
        creature.names |= names
        creature.asked_about |= mention.first in core
        mention.creature = creature
        if rival and rival is not creature:
            creature.rivals.append(rival)
            rival.rivals.append(creature)

    def _is_companion(self, mention: Mention) -> bool:
        """ "Me and the dwarf"; or "our cleric", when the speaker describes himself as well."""
        row, first = self.row, mention.first
        if not mention.pieces[-1].is_noun or mention.verb:
            return False
        joiner, after = row.previous(first, "article"), row.following(mention.pieces[-1])
        if joiner and joiner.has("and") and row.preceded(joiner, "me") and row.previous(row[joiner.at - 1]) is None:
            return True
        if (
            after
            and after.has("and")
            and row.followed(after, "subject_only")
            and row.previous(first, "article") is None
        ):
            return True
        ours = any(p.has("our") for p in row[max(first.at - 3, 0) : first.at + 1])
        return ours and any(p.has("myself") and row.followed(p, "be", "has") for p in row)

    def _is(self, creature: Creature, traits: set[str], nouns: dict[str, str], names: set[str]) -> bool:
        if "me" in traits or "ally" in traits:
            return bool(traits & creature.traits & {"me", "ally"})
        shared = nouns.keys() & creature.nouns.keys()
        if any(not self._alike(name, nouns[name], creature.nouns[name]) for name in shared):
            return False
        if ("foe" in traits and creature.leaning > 2) or ("my" in traits and "foe" in creature.traits):
            return False
        return bool(shared or names & creature.names)

    def _take_sides(self) -> None:
        def by_role(creature: Creature) -> bool:
            return creature.traits <= {"attacker", "defender", "person"}

        new = [creature for creature in self.creatures if creature.side is None]
        strikers = [
            m.creature
            for m in self.mentions
            if m.creature and m.verb is None and self.row.followed(m.pieces[-1], "strikes")
        ]
        for creature in sorted(
            new, key=lambda c: (by_role(c), not c.asked_about and abs(c.leaning) < 5, -abs(c.leaning))
        ):
            wanted = THEIRS if creature.leaning < 0 or "defender" in creature.traits else OURS
            objects = [
                m for m in self.mentions if m.creature is creature and m.verb and not (m.actor and m.actor.creature)
            ]
            if objects and abs(creature.leaning) < 5 and (self.last is not None or creature.leaning < 2):
                # "vs a fighter": whoever it is, it is not the one that the line is about.
                pronoun = any(m.actor for m in objects)
                wanted = (
                    other(self.last) if self.last is not None and not pronoun else THEIRS if not pronoun else wanted
                )
            if creature.traits == {"attacker"}:
                wanted = (
                    strikers[0].side or OURS
                    if strikers
                    else THEIRS
                    if any(c.side == OURS for c in self.creatures)
                    else OURS
                )
            elif creature.traits == {"defender"} and strikers and strikers[0].side is not None:
                wanted = other(strikers[0].side)
            if creature in strikers and abs(creature.leaning) < 5 and self._strikes_another(creature):
                wanted = THEIRS
            alone = all(piece.is_noun or not piece.fact or piece.fact.plain for piece in self.row)
            if self.last is not None and alone and not objects and creature not in strikers and self.row[0].has("more"):
                if not any(earlier.side == wanted and earlier.nouns for earlier in self.earlier):
                    wanted = self.last  # "and an ogre?", when only one creature was spoken of
            sides = [wanted] if abs(creature.leaning) >= 5 else [wanted, other(wanted)]
            fitting = [] if "ally" in creature.traits else [side for side in sides if self._fits(creature, side)]
            creature.side = fitting[0] if fitting else THIRD
            self._take_place(creature)
        for mention in self.mentions:
            mention.side = mention.creature.side if mention.creature else None

    def _strikes_another(self, creature: Creature) -> bool:
        """ "An archer shoots him": someone was described before this creature came in, and is its target."""
        first = next(mention for mention in self.mentions if mention.creature is creature)
        earlier = any(
            p.is_noun or (p.fact and p.fact.gear)
            for p in self.row[: first.first.at]
            if p.segment != first.first.segment
        )
        hits_him = any(m.actor is first and m.first.has("him", "his") for m in self.mentions)
        indefinite = not self.row.preceded(first.first, "article") or self.row[first.first.at - 1].has("indefinite")
        return (earlier or self.last is not None) and (
            hits_him
            or (indefinite and "name" not in creature.traits and any(p.is_noun for p in self.row[: first.first.at]))
        )

    def _take_place(self, creature: Creature) -> None:
        """A bare "and a ranger?" stands in for the earlier creature, and keeps its gear."""
        bare = self.row[0].has("more") and not any(piece.has("be", "owner", "has") for piece in self.row)
        for gone in self.earlier:
            if gone.side == creature.side and gone in self.creatures and gone.nouns and creature.nouns:
                if bare and gone.nouns.keys().isdisjoint(creature.nouns):
                    self.replaced.append(gone)
                elif gone.nouns.keys().isdisjoint(creature.nouns):
                    continue
                creature.traits |= gone.traits & {"my"}
                self.creatures.remove(gone)

    def _fits(self, creature: Creature, side: int) -> bool:
        for present in self.creatures:
            if present.side != side:
                continue
            if present in creature.rivals:
                return False
            if present in self.earlier and not any(mention.creature is present for mention in self.mentions):
                continue
            if present.nouns.keys() & creature.nouns.keys() or ("name" in present.traits and "name" in creature.traits):
                return False
            if present.leaning * creature.leaning < 0 and min(abs(present.leaning), abs(creature.leaning)) >= 1:
                return False
        return True

    def _resolve_pronouns(self) -> None:
        spoken_of = {c.side for c in self.creatures if c.traits != {"me"} and c.side != THIRD}
        speaker = any(c.traits & {"me"} and c.side == OURS for c in self.creatures)
        me_myself = any("me" in c.traits and "my" not in c.traits and "name" not in c.traits for c in self.creatures)
        if me_myself and not any(c.side == OURS and "me" not in c.traits for c in self.creatures):
            spoken_of.discard(OURS)
        objects = {mention.actor: mention for mention in self.mentions if mention.actor}
        latest: Mention | None = None
        for mention in self.mentions:
            if mention.side is None:
                partner = mention.actor or objects.get(mention)
                if partner and partner.side is not None and not mention.owns:
                    mention.side = other(partner.side)
                else:
                    mention.side = self._antecedent(mention, latest, spoken_of, speaker)
                if mention.side is not None and mention.side not in spoken_of and mention.side != THIRD:
                    spoken_of.add(mention.side)
                    creature = Creature()
                    creature.side = mention.side
                    self.creatures.append(creature)
            if mention.side is not None and not mention.first.has("me", "my"):
                latest = mention
        self.mentions = [mention for mention in self.mentions if mention.side is not None]
        self.at = {piece.at: mention for mention in self.mentions for piece in mention.pieces}

    def _antecedent(
        self, mention: Mention, latest: Mention | None, spoken_of: set[int | None], speaker: bool
    ) -> int | None:
        word = mention.first
        if latest and mention.owns and latest.first.segment == word.segment:
            # "The orc drops his shield", but "the orc swings at his shield".
            aimed_at = self.row.preceded(word, "strikes") and not self._owns_weapon(word)
            return other(latest.side) if aimed_at and latest.side is not None and latest.verb is None else latest.side
        if word.has("it", "its"):
            if mention.verb is None and not mention.owns and word.has("dummy") and not self._acts(word):
                return None  # "is it allowed", "make it"
            if THEIRS in spoken_of or speaker or mention.verb:
                return THEIRS
            return latest.side if latest else self.last if self.last is not None else OURS
        if mention.verb and mention.actor is None and OURS not in spoken_of:
            return THEIRS if mention.verb.has("versus") or speaker or not word.has("him") else None
        if len(spoken_of) == 1:
            only = next(iter(spoken_of))
            described = any(p.fact and p.fact.gear for p in self.row[: self.mentions[0].first.at])
            striking = (
                latest and latest.verb is None and self.row.followed(latest.pieces[-1], "strikes", skipping=("be",))
            )
            if only == THEIRS and not speaker and (described or (striking and not self._acts(word))):
                return OURS  # the one whose gear was listed, or who is being struck
            return only
        if not spoken_of:
            return THEIRS if speaker else OURS if self.last is None else self.last
        if latest and latest.side == THEIRS and latest.verb is None and latest.first.sentence == word.sentence:
            alone = not any(piece.has("strikes") for piece in self.row.segment_of(latest.first))
            if alone and not word.asking:
                return THEIRS
        return OURS if self.last is None or latest else self.last

    def _owns_weapon(self, word: Piece) -> bool:
        thing = self.row.following(word, "colour")
        return bool(thing and thing.fact and "attacker" in (thing.fact.leans, thing.fact.role))

    def _acts(self, word: Piece) -> bool:
        verb = self.row.following(word, "be", "glue", "has", "in", "not", "change", "uses", "article", "gets")
        return bool(verb and (verb.has("strikes", "needs") or (verb.fact and not verb.fact.scene)))


def _is_adjective(piece: Piece) -> bool:
    """What may stand inside one creature's name: "dwarf level 7 fighter"."""
    if piece.fact:
        return piece.fact.plain and not (piece.fact.gear or piece.fact.action)
    return piece.has("colour", "count") or (piece.has("glue") and not piece.has("uses"))
