"""A scanned line to its readings, alone or as the next line of a conversation."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from engine.model import MAY, Rulebook, split_key
from engine.reader.asks import COUNTS, MAY_DO, NEEDS, VALUE, Ask, Candidate, candidates
from engine.reader.cast import Cast
from engine.reader.clause import asking_clause
from engine.reader.extras import read_extras
from engine.reader.followup import ALONE, AMENDS, EITHER, NEW_CREATURE, amended, bare_answer, continuity, introduces
from engine.reader.owners import Owners
from engine.reader.pieces import BEFORE_A_NOUN, English, Piece
from engine.reader.reading import Reading, Unread
from engine.reader.scan import Scan
from engine.reader.statements import SCENE, Statements, negations
from engine.reader.unread import Audit

Characters = Mapping[str, Mapping[str, Any]]


class Reader:
    def __init__(
        self,
        scanned: Scan,
        book: Rulebook,
        english: English,
        characters: Characters,
        previous: Reading | None,
    ) -> None:
        self.scanned, self.row, self.book = scanned, scanned.row, book
        self.english, self.characters, self.previous = english, characters, previous
        self.clause = asking_clause(self.row)

    def readings(self) -> Iterator[Reading]:
        """Most likely first. A later one is for when an earlier one finds no rule or lacks a fact."""
        previous, asked = self.previous, False
        if previous and (answer := bare_answer(self.row, self.book, previous)):
            yield answer
            return
        for candidate in candidates(self.scanned, self.clause, self.book):
            if candidate.weak and previous and (amendment := amended(self.row, self.clause, self.book, previous)):
                break
            how = continuity(self.row, self.book, candidate, previous)
            reading = self._read(candidate, previous if how == AMENDS else None)
            asked = asked or not any(word.asking for word in reading.unread)
            yield reading
            if how == EITHER:
                yield self._read(candidate, previous)
        if previous and not asked and (amendment := amended(self.row, self.clause, self.book, previous)):
            how = introduces(self.row, self.book, previous)
            if how == NEW_CREATURE:
                slots = tuple({} if slot == previous.subject else facts for slot, facts in enumerate(previous.slots))
                known = tuple(creature for creature in previous.known if creature.side != previous.subject)
                previous = Reading(previous.ask, slots, previous.subject, options=previous.options, known=known)
            yield self._read(amendment, None if how == ALONE else previous, inherited=True)

    def rulesets_named(self, in_order: Sequence[str]) -> list[str]:
        """A word that fits several games ("AD&D") means the one in force if it can, and yields to an exact name."""
        pieces = [
            piece for piece in self.row if piece.rulesets and not self.row.preceded(piece, "not", skipping=("in",))
        ]
        if exact := [piece for piece in pieces if len(piece.rulesets) == 1]:
            asking = [piece for piece in exact if piece in self.clause.core]
            return list(
                dict.fromkeys(piece.rulesets[0] for piece in (exact if self.wants_comparison else asking or exact))
            )
        fitting = [name for name in (self.book.ruleset, *in_order) if any(name in p.rulesets for p in pieces)]
        return fitting[:1]

    @property
    def other_game(self) -> str:
        """Another game's name or jargon, unless one of ours is named apart from it: "I play 5e, but in 1e..."."""
        foreign = [piece for piece in self.row if piece.has("elsewhere")]
        apart = any(piece.rulesets and all(piece.segment != p.segment for p in foreign) for piece in self.row)
        return foreign[0].text if foreign and not apart else ""

    @property
    def wants_comparison(self) -> bool:
        """ "Compare active and full defense" is about one game's rules, not about several games."""
        words = [piece for piece in self.row if piece.has("compare")]
        facts = [piece for piece in self.row if piece.sets]
        return any(len(word.tokens) > 1 for word in words) or (bool(words) and len(facts) < 2)

    def description(self) -> Reading:
        """The line's facts, with no question put to them."""
        return self._read(Candidate(Ask(VALUE), ()), None)._replace(ask=None)

    def _read(self, candidate: Candidate, previous: Reading | None, inherited: bool = False) -> Reading:
        row, book, ask = self.row, self.book, candidate.ask
        names = self._spell_names(candidate)
        claimed = candidate.claimed | names
        negated = negations(row, claimed)
        silent = {at for at in (*negated, *claimed) if row[at].is_noun}
        cast = Cast(
            row,
            book,
            silent,
            candidate.core,
            previous.known if previous else (),
            previous.subject if previous else None,
        )
        keys = self._keys_read(candidate)
        consulted = {split_key(key)[1] for key in keys}
        owners = Owners(row, book, cast, candidate, inherited, keys)
        extras = read_extras(row, book, owners, claimed, ask.question)
        statements = Statements(book, self._start(previous, cast, candidate, inherited))
        # "On a dodge save" asks the question and says which save.
        telling = {at for at in candidate.claimed if (f := row[at].fact) and f.type == "choice" and f.name in consulted}
        telling = {
            at for at in telling if row[at].sets and not row[at].is_noun and ask.form == VALUE and not candidate.yes_no
        }
        statements.read(row, owners, (claimed - telling) | extras.silenced, negated)
        ask = self._aimed(candidate, owners, statements, negated, inherited)
        accounted = claimed | extras.used | negated.keys()
        audit = Audit(row, book, candidate, accounted, consulted, self.english)
        asking = audit.strays()
        # "How much gold ...": the unknown word is the thing asked for.
        another = candidate.yes_no or candidate.weak or any(row.preceded(piece, "wh") for piece in asking)
        unread = [*self._runs(asking, another), *self._runs(audit.blockers(), False)]
        options = dict(previous.options if previous else {})
        options |= {piece.option: (piece.at in negated) == piece.has("off") for piece in row if piece.option}
        carried = [
            e
            for e in (previous.extras if previous else ())
            if not any(e[:2] == n[:2] and e.label == n.label for n in extras.stated)
        ]
        if previous and not (extras.stated or any(piece.has("ignore") for piece in row) or self._supplies(previous)):
            dismissed = {row[at].text.lower() for at in negated}
            unread += [
                w._replace(start=-1, end=-1) for w in previous.unread if dismissed.isdisjoint(w.text.lower().split())
            ]
        return Reading(
            ask,
            tuple(statements.slots),
            owners.subject,
            (*carried, *extras.stated),
            options,
            tuple(unread),
            (*statements.problems, *extras.problems),
            tuple(statements.wanted),
            cast.known(),
            tuple(piece.key for piece in row if piece.sets and " " in piece.key),
            tuple(self.scanned.repairs),
            previous is not None,
        )

    def _keys_read(self, candidate: Candidate) -> Collection[str]:
        if not candidate.ask.question and not candidate.focus and not candidate.ask.deeds:
            return self.book.facts  # a bare description may be put to any question
        names = [candidate.ask.question, *(MAY + name for name in candidate.ask.deeds)]
        names += [MAY + piece.fact.name for piece in candidate.focus if piece.fact and not candidate.ask.question]
        return {key for name in names for key in self.book.reach.get(name, ())}

    def _supplies(self, previous: Reading) -> bool:
        """The unknown word stood for the missing fact ("wyvernhide armor"), and this line gives a known one."""
        awaited = {split_key(key)[1] for key in previous.missing} & {name for _, name in previous.wanted}
        return len(previous.unread) == 1 and any(key in awaited for piece in self.row for key, _ in piece.sets)

    def _start(
        self, previous: Reading | None, cast: Cast, candidate: Candidate, inherited: bool
    ) -> list[dict[str, Any]]:
        slots = [dict(facts) for facts in (previous or Reading()).slots]
        if previous and previous.ask and previous.ask.form == MAY_DO and (candidate.focus or not inherited):
            for name in previous.ask.deeds:  # asked about, not done
                if self.book.facts[name].type == "flag":
                    slots[previous.subject].pop(name, None)
        if previous and any(p.has("instead") for p in self.row) and any(p.fact and p.fact.action for p in self.row):
            own = slots[previous.subject]
            slots[previous.subject] = {n: v for n, v in own.items() if not (self.book.facts[n].action and v is True)}
        for gone in cast.replaced:
            for name in gone.nouns:
                slots[gone.side or 0].pop(name, None)
        for mention in cast.mentions:
            for piece in mention.pieces:
                already = previous and any(piece.saved in creature.names for creature in previous.known)
                if piece.saved and mention.side is not None and not already:
                    saved = self.characters[piece.saved]
                    slots[mention.side] |= {name: value for name, value in saved.items() if name in self.book.facts}
        return slots

    def _aimed(
        self, candidate: Candidate, owners: Owners, said: Statements, negated: Mapping[int, str], inherited: bool
    ) -> Ask:
        """Fills in the deeds, and a sample value for what the question only names."""
        ask, book, subject = candidate.ask, self.book, owners.subject
        if ask.form not in (MAY_DO, NEEDS, COUNTS) or (inherited and not candidate.focus):
            return ask
        asking = [
            p for p in self.row if p.sentence == (candidate.core or candidate.focus)[-1].sentence or p in candidate.core
        ]
        for piece in (*candidate.focus, *asking):
            factor = book.factors.get(piece.factor)
            fact = piece.fact or (book.facts[factor.facts[0]] if factor and factor.facts else None)
            if fact and (piece.named or factor) and piece.at not in negated:
                sample = fact.bad_sample if ask.direction < 0 and fact.bad_sample is not None else fact.sample
                sample = True if fact.type == "flag" else sample
                if sample is not None:
                    said.slots[SCENE if fact.scene else owners.side_of(piece)].setdefault(fact.name, sample)
                    said.wanted = [pair for pair in said.wanted if pair[1] != fact.name]
        if ask.form == COUNTS:
            return ask
        deeds = dict.fromkeys(p.fact.name for p in candidate.focus if p.fact and p.at not in negated)
        own = [p for p in asking if p.fact and p.at not in negated and p.at not in candidate.claimed]
        mentioned = dict.fromkeys(p.fact.name for p in own if p.fact and (p.fact.scene or owners.side_of(p) == subject))
        ruled = {key for name in deeds for key in book.reach.get(MAY + name, ())}
        # Doing something else as well needs its own permission, unless the deeds' rules already weigh it.
        deeds |= {
            name: None
            for name in mentioned
            if book.facts[name].action and not book.facts[name].plain and name not in ruled
        }
        if ask.form == NEEDS:
            needed = book.facts[ask.question]
            said.slots[subject][needed.name] = False if needed.type == "flag" else needed.none
            return Ask(MAY_DO, "", not ask.positive, tuple(deeds), (needed.name,))
        return ask._replace(deeds=tuple(deeds), mentioned=tuple(name for name in mentioned if name not in deeds))

    def _spell_names(self, candidate: Candidate) -> frozenset[int]:
        """In "can I cast cure light wounds", which spell it is makes no difference."""
        names: set[int] = set()
        for piece in self.row if candidate.yes_no else ():
            if piece.fact and piece.fact.takes_name and piece.sets and len(piece.tokens) == 1:
                for word in self.row.after(piece):
                    ends = word.has(
                        "with",
                        "in",
                        "preposition",
                        "and",
                        "versus",
                        "be",
                        "asks",
                        "can",
                        "glue",
                        "change",
                        "past",
                        "me",
                        "he",
                    )
                    if (
                        (ends and not word.has("of", "from") and not word.fact)
                        or word.at in candidate.claimed
                        or word.has("tag", "allowed")
                    ):
                        break
                    if (word.is_noun and not word.has("name", "person", "stranger")) or (
                        word.fact and (word.fact.action and not word.fact.gear)
                    ):
                        break
                    if (word.fact and word.fact.scene and len(word.tokens) > 1) or word.rulesets or word.option:
                        break
                    if not word.has(*BEFORE_A_NOUN):
                        names.add(word.at)
        return frozenset(names)

    def _runs(self, pieces: Sequence[Piece], asking: bool) -> list[Unread]:
        """Neighbouring unread words are one thing: "Amulet of Vorn"."""
        runs: list[list[Piece]] = []
        for piece in pieces:
            last = runs[-1][-1] if runs else None
            between = self.row[last.at + 1 : piece.at] if last else []
            if (
                last
                and last.segment == piece.segment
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
                self._is_story(run),
            )
            for run in runs
        ]

    def _is_story(self, run: list[Piece]) -> bool:
        apart = bool(self.clause.core) and not any(p in self.clause.core and not self._is_incidental(p) for p in run)
        return apart and all(not p.has("thing", "figure") and (p.key or self.english(p.tokens[0].text)) for p in run)

    def _is_incidental(self, piece: Piece) -> bool:
        if any(other.is_noun and self.row.followed(other, "article", "relative") for other in self.row.before(piece)):
            return True  # "an orc that I can hear"
        lead = next((p for p in self.row.before(piece) if p.has("with", "in", "preposition", "uses", "can")), None)
        return lead is not None and not lead.has("to", "uses", "can") and not piece.has("narrow")
