"""The creatures of a line, and which side each is on: ours, theirs, or a third party."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from engine.model import MONSTER, Rulebook
from engine.reader.mentions import OURS, SURELY, THEIRS, THIRD, Mention, Mentions, alike, leaning, other
from engine.reader.pieces import Piece, Row
from engine.reader.pronouns import resolve

MOST_REMEMBERED = 8  # creatures


class Known(NamedTuple):
    """A creature from earlier in the conversation."""

    side: int
    traits: frozenset[str] = frozenset()
    nouns: tuple[tuple[str, str], ...] = ()
    names: frozenset[str] = frozenset()


class Creature:
    def __init__(self, known: Known | None = None) -> None:
        self.side = known.side if known else None
        self.traits = set(known.traits if known else ())
        self.nouns = dict(known.nouns if known else ())  # fact -> value, for the words that name it
        self.names = set(known.names if known else ())
        self.mentions: list[Mention] = []
        self.rivals: list[Creature] = []

    @property
    def outfit(self) -> set[str]:
        return {name for mention in self.mentions for name in mention.outfit}

    @property
    def leaning(self) -> float:
        return leaning(self.traits)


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
        """`last` is the side that the previous question was about."""
        self.row, self.book, self.last = row, book, last
        self.creatures = [Creature(earlier) for earlier in known]
        self.earlier = list(self.creatures)
        self.replaced: list[Creature] = []  # earlier creatures whose place another has taken
        fallen = _fallen(row) if last == OURS else set()
        self.fallen = fallen
        if fallen:
            self.creatures = [creature for creature in self.creatures if creature.side != THEIRS]
        self.mentions = Mentions(row, book, {*silent, *fallen})
        self.of: dict[Mention, Creature] = {}
        for mention in self.mentions:
            self._identify(mention)
        self._take_sides(core)
        self._take_pronouns()
        self.at = self.mentions.at

    def known(self) -> tuple[Known, ...]:
        return tuple(
            Known(c.side, frozenset(c.traits), tuple(c.nouns.items()), frozenset(c.names))
            for c in self.creatures[-MOST_REMEMBERED:]
            if c.side is not None
        )

    @property
    def friend_is_engaged(self) -> bool:
        """ "Our dwarf is toe to toe with the troll", said by someone else."""
        blows = (m for m in self.mentions if m.side == THEIRS and m.verb and m.verb.has("versus") and m.actor)
        return any(mention.actor and mention.actor.side == THIRD for mention in blows)

    def traits(self, mention: Mention) -> set[str]:
        return self.of[mention].traits if mention in self.of else set()

    def _identify(self, mention: Mention) -> None:
        traits = mention.traits
        if self._is_companion(mention):
            # "Grub is asleep and I stab him": he is someone else, but no friend.
            struck = mention.first.has("name") and any(
                m.first.has("him", "his") and m.verb and m.actor and m.actor.first.has("me") for m in self.mentions
            )
            traits = {"foe"} if struck else {"ally"}
        if not traits:
            return
        nouns, names = mention.nouns, mention.names
        rival = self.of.get(mention.actor) if mention.actor else None
        rival = None if rival and "me" in traits & rival.traits else rival
        # Two who each have armor of their own are two, however alike their nouns.
        dressed = [
            c
            for c in self.creatures
            if c.outfit & mention.outfit
            and not (nouns.items() & c.nouns.items() or names & c.names or "me" in traits & c.traits)
        ]
        if mention.first.has("name"):  # "Archers ahead. Hilde ...": a name in a later sentence is someone else
            strangers = (c for c in self.creatures if c.traits == {"person"} and c.mentions and not c.outfit)
            dressed += [c for c in strangers if c.mentions[-1].first.sentence != mention.first.sentence]
        elif mention.last.has("person") and mention.last.tokens[-1].text.endswith(("s", "men")) and "my" not in traits:
            dressed += [c for c in self.creatures if "name" in c.traits]  # "Tamsin ... the archers"
        recent = (c for c in reversed(self.creatures[-MOST_REMEMBERED:]) if c is not rival and c not in dressed)
        fitting = [c for c in recent if self._is(c, traits, nouns, names)]
        # A knight and a berserker are both warriors, but "the knight" is the one who was called that.
        same_word = (c for c in fitting if any(m.last.key == mention.last.key for m in c.mentions))
        creature = self._said_to_be(mention) or next(same_word, fitting[0] if fitting else None)
        if creature is None:
            creature = Creature()
            self.creatures.append(creature)
        creature.traits |= traits
        creature.nouns |= nouns
        creature.names |= names
        creature.mentions.append(mention)
        self.of[mention] = creature
        for another in (c for c in (rival, *dressed) if c and c is not creature):
            creature.rivals.append(another)
            another.rivals.append(creature)

    def _said_to_be(self, mention: Mention) -> Creature | None:
        """ "I am a 7th level fighter"."""
        verb = next(
            (
                p
                for p in self.row.before(mention.first)
                if p.has("strikes")
                or not ((p.fact and p.fact.plain and not p.fact.action) or p.has("article", "glue", "colour"))
            ),
            None,
        )
        subject = self.mentions.subject_before(verb) if verb and verb.has("be") and mention.verb is None else None
        return self.of.get(subject) if subject and subject.first.segment == mention.first.segment else None

    def _is_companion(self, mention: Mention) -> bool:
        """ "Me and the dwarf"; or "our cleric", when the speaker describes himself as well."""
        row, first = self.row, mention.first
        if not mention.last.is_noun or mention.verb:
            return False
        before, after = row.previous(first, "article"), row.following(mention.last)
        if before and before.has("and") and row.preceded(before, "me") and row.previous(row[before.at - 1]) is None:
            return True
        if before is None and after and after.has("and") and row.followed(after, "subject_only"):
            return True
        if (
            after
            and after.has("preposition")
            and not after.fact
            and row.followed(after, "me")
            and not after.has("at", "to", "for")
        ):
            return leaning(mention.traits) > 0  # "the thief beside me"
        others = (p for p in row[first.at :] if p.has("me") and p.sentence == first.sentence and not row.following(p))
        if before is None and leaning(mention.traits) > 0 and any(row.preceded(me, "not") for me in others):
            return True  # "the archer has the high ground, not me"
        ours = any(piece.has("our") for piece in row[max(first.at - 3, 0) : first.at + 1])
        friend = first.has("name") and not first.saved and before is None and not row.followed(mention.last, "strikes")
        selves = (
            piece
            for piece in row
            if piece.has("myself") and row.followed(piece, "be", "has", "strikes", skipping=("uses", "to"))
        )
        # "I'm playing Borin" and "I have Borin on full defense" are about Borin.
        return (ours or friend) and any(
            any(p.fact for p in row.after(piece))
            and not any(p.has("name") and not ours and not row.preceded(p, "strikes") for p in row.after(piece))
            for piece in selves
        )

    def _is(self, creature: Creature, traits: set[str], nouns: dict[str, str], names: set[str]) -> bool:
        if "me" in traits or "ally" in traits:
            return bool(traits & creature.traits & {"me", "ally"})
        shared = nouns.keys() & creature.nouns.keys()
        if any(not alike(self.book, name, nouns[name], creature.nouns[name]) for name in shared):
            return False
        if ("foe" in traits and creature.leaning > 2) or ("my" in traits and "foe" in creature.traits):
            return False
        return bool(shared or names & creature.names)

    def _take_sides(self, core: Sequence[Piece]) -> None:
        """The surest take their sides first; a word for a role ("the target") goes where that role is."""

        def sureness(creature: Creature) -> tuple[bool, bool, bool, float]:
            asked_about = self._is_asked_about(creature, core)
            by_role = creature.traits <= {"attacker", "defender", "person"}
            return (
                not by_role or bool(creature.outfit),
                asked_about or abs(creature.leaning) >= SURELY,
                asked_about and abs(creature.leaning) >= SURELY,
                abs(creature.leaning),
            )

        for creature in sorted((c for c in self.creatures if c.side is None), key=sureness, reverse=True):
            wanted = self._wanted_side(creature)
            sides = [wanted] if abs(creature.leaning) >= SURELY and not creature.outfit else [wanted, other(wanted)]
            # "We want full attack, but the cleric insists on active defense": a friend, not a foe.
            friend = creature.leaning > 0 and not any(m.verb for m in creature.mentions)
            friend = friend and not self._is_asked_about(creature, core)
            friend = friend and any("me" in rival.traits and not self._strikes(creature) for rival in creature.rivals)
            # A friend who is the only one described is the one asked about.
            friend = friend or ("ally" in creature.traits and not (creature.outfit and len(self.creatures) == 1))
            fitting = [] if friend else [side for side in sides if self._fits(creature, side)]
            if creature.leaning > 0 and fitting == [THEIRS] and self._leaves_a_foe_out(creature, core):
                fitting = []
            creature.side = fitting[0] if fitting else THIRD
            self._take_place(creature)
        for mention, creature in self.of.items():
            mention.side = creature.side

    def _is_asked_about(self, creature: Creature, core: Sequence[Piece]) -> bool:
        return any(
            m.first in core or (m.owns and core and m.first.segment == core[0].segment) for m in creature.mentions
        )

    def _leaves_a_foe_out(self, creature: Creature, core: Sequence[Piece]) -> bool:
        """ "Bo trips the orc. Al stabs it": Bo is no enemy of Al's, and the orc needs that side."""
        opposed = any(mention.verb for mention in creature.mentions) or any(
            rival.side == OURS and any(m.actor in creature.mentions for m in rival.mentions)
            for rival in creature.rivals
        )
        opposed = opposed or self._is_asked_about(creature, core)
        return not opposed and any(c.side is None and c.leaning < 0 for c in self.creatures)

    def _strikes(self, creature: Creature) -> bool:
        return any(m.verb is None and self.row.followed(m.last, "strikes") for m in creature.mentions)

    def _wanted_side(self, creature: Creature) -> int:
        natural = THEIRS if creature.leaning < 0 or "defender" in creature.traits else OURS
        alone = len(self.mentions) == 1 and not creature.mentions[0].verb and not self._strikes(creature)
        bare = (
            alone
            and self.row.continues
            and (
                (
                    self.row.preceded(creature.mentions[0].first, "indefinite")
                    and not self.row.followed(creature.mentions[0].last, "be", "has")
                )
                or all(not piece.fact or piece.fact.plain for piece in self.row)
            )
        )
        if (
            self.last is not None
            and bare
            and creature.nouns
            and not any(c.side == natural and c.nouns for c in self.earlier)
        ):
            return self.last  # "and an ogre?", when only one creature was spoken of
        if self.last is not None and self.row.continues and self.row.preceded(creature.mentions[0].first, "for"):
            return natural if creature.leaning < 0 else self.last  # "and for Wren, shooting at him?"
        if abs(creature.leaning) >= SURELY:
            return natural
        actors = [self.of.get(m.actor) for m in self.mentions if m.actor and m.verb and m.verb.has("strikes")]
        striker = next(
            (c.side for c in self.creatures if c.side is not None and (self._strikes(c) or c in actors)), None
        )
        if creature.traits == {"attacker"} and not any(mention.verb for mention in creature.mentions):
            return striker if striker is not None else THEIRS if any(c.side == OURS for c in self.creatures) else OURS
        if creature.traits == {"defender"} and striker is not None:
            return other(striker)
        if self.fallen and "name" not in creature.traits:
            return THEIRS  # whoever comes next takes the fallen one's place
        if self._strikes(creature):
            return THEIRS if self._strikes_another(creature) else natural
        if any(mention.verb and mention.actor is None for mention in creature.mentions):
            # "Vs a fighter": whoever it is, it is not the one that the line is about.
            return other(self.last) if self.last is not None else natural if "name" in creature.traits else THEIRS
        return natural

    def _strikes_another(self, creature: Creature) -> bool:
        """ "An archer shoots him": someone was described before this creature came in, and is its target."""
        first = creature.mentions[0]
        before = [piece for piece in self.row[: first.first.at] if piece.segment != first.first.segment]
        if self.last is None and not any(piece.is_noun or (piece.fact and piece.fact.gear) for piece in before):
            return False
        hits_him = any(mention.actor is first and mention.first.has("him", "his") for mention in self.mentions)
        newcomer = "name" not in creature.traits and not self.row.preceded(first.first, "definite")
        return hits_him or (newcomer and any(piece.is_noun for piece in before))

    def _fits(self, creature: Creature, side: int) -> bool:
        for present in (c for c in self.creatures if c.side == side):
            if present in creature.rivals:
                return False
            if not present.mentions:  # only remembered, so it can be replaced, but not by its enemy
                if creature.leaning < 0 < present.leaning and side != self._wanted_side(creature):
                    return False
                continue
            if present.nouns.keys() & creature.nouns.keys() or "name" in present.traits & creature.traits:
                return False
            if present.leaning * creature.leaning < 0 and min(abs(present.leaning), abs(creature.leaning)) >= 1:
                return False
        return True

    def _take_place(self, creature: Creature) -> None:
        """A bare "and a ranger?" stands in for the earlier creature, and keeps its gear."""
        bare = self.row.continues and not any(piece.has("be", "owner", "has") for piece in self.row)
        first = creature.mentions[0].first
        another = self.row.continues and self.row.preceded(first, "indefinite", skipping=("colour", "unknown"))
        for gone in (c for c in self.earlier if c.side == creature.side and c in self.creatures and c.nouns):
            same_kind = not gone.nouns.keys().isdisjoint(creature.nouns)
            if same_kind or (bare and creature.nouns) or (another and MONSTER in gone.traits):
                self.replaced.append(gone)
                creature.traits |= gone.traits & {"my"}
                self.creatures.remove(gone)

    def _take_pronouns(self) -> None:
        speaker = any("me" in creature.traits for creature in self.creatures)
        # "I am a cleric" brings in nobody whom "he" could mean.
        sides = {c.side for c in self.creatures if c.side in (OURS, THEIRS) and "me" not in c.traits}
        brought_in = resolve(self.mentions, {side for side in sides if side is not None}, speaker, self.last)
        self.creatures += [Creature(Known(side)) for side in brought_in]


def _fallen(row: Row) -> set[int]:
    """ "The orc is dead", "that one drops and an ogre steps up": the pieces that name a foe who has left the fight."""
    fallen = set()
    for piece in row:
        before = row.previous(piece, "be", "has", "owner", "change", "uses")
        # "Dies" and "drops" are other words too, unless they end their clause.
        ends = piece.has("falls") or (
            piece.has("may_fall") and (not row.following(piece) or row.followed(piece, "and"))
        )
        if (
            ends
            and before
            and (before.has("foe", "stranger", "part") or (before.fact and before.fact.names == MONSTER))
        ):
            fallen |= {before.at, piece.at}
    return fallen
