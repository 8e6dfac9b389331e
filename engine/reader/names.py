"""Unknown words that are creatures: "Borin", "the beholder". One counts only where a creature would stand."""

from itertools import dropwhile, takewhile

from engine.reader.pieces import BEFORE_A_NOUN, COMMON, POSSESSIVES, English, Piece, Row
from engine.tokens import SIGNED

IN_A_TITLE = ("unknown", "stranger", "owner", "colour")
VERBS = ("be", "has", "asks", "strikes", "owner", "can", "uses", "gets", "loses", "relative", "with", "needs")


def mark_names(row: Row, english: English) -> None:
    words = [token for piece in row for token in piece.tokens if token.text.isalpha()]
    shouted = len(words) > 2 and sum(word.capital for word in words) > 0.7 * len(words)
    for piece in _titles(row, shouted):
        piece.recast("thing")
    for piece in row:
        if piece.parts == {"kind_of_move"}:
            piece.parts = {"unknown"}
    unknown = [piece for piece in row if piece.is_unknown and not row.preceded(piece, "wh")]
    names = {piece.tokens[0].text for piece in unknown if _is_name(row, piece, english, shouted)}
    for piece in row:
        if piece.has("also_a_name") and piece.text[0].isupper() and piece.text[1:2].islower() and row.following(piece):
            piece.rulesets, piece.parts = [], {"name"}  # Osric the man, not OSRIC the game
        elif piece.has("stranger") and _qualifies_a_thing(row, piece):
            piece.parts = {"thing"}
    creatures = {piece.tokens[0].text for piece in unknown if _is_a_creature(row, piece)}
    for piece in unknown:
        if piece.tokens[0].text in names:
            piece.parts = {"name"}
        elif piece.tokens[0].hyphen:
            continue
        elif _is_half_a_noun(row, piece):
            piece.parts = {"thing"}
        elif piece.tokens[0].text in creatures:
            piece.parts = {"stranger"}


def _titles(row: Row, shouted: bool) -> list[Piece]:
    """In "I use Falcon's Plunge" and "in heron stance" the words name one thing, whatever each may mean alone."""
    found: list[Piece] = []
    for piece in row:
        if piece.has("kind_of_move"):
            run = list(takewhile(lambda other: other.fact or other.has(*IN_A_TITLE), row.before(piece)))
            if any(other.has("unknown", "stranger") for other in run):
                found += [*(other for other in run if not other.fact or other.tokens[0].capital), piece]
        elif _may_introduce_a_title(row, piece) and not shouted:
            words = dropwhile(lambda other: other.has("article", *POSSESSIVES), row.after(piece))
            run = list(takewhile(lambda other: other.tokens[0].capital and not other.has("me"), words))
            if len(run) > 1 and not run[-1].has("owner") and any(other.has("unknown", "owner") for other in run):
                found += run
    return [piece for piece in found if not piece.has("owner")]


def _may_introduce_a_title(row: Row, word: Piece) -> bool:
    """ "Use ...", "with a ...", "doing a ..."; but "with Sir Gil" is a companion."""
    if word.fact or not word.has("with", "glue"):
        return False
    return (word.has("with") and word.has("uses")) or row.followed(word, "indefinite")


def _is_name(row: Row, piece: Piece, english: English, shouted: bool) -> bool:
    word, previous, following = piece.tokens[0], row.previous(piece), row.following(piece)
    if previous and previous.has("title") and word.capital and not shouted:
        return not row.followed(piece, "owner") or not row.preceded(previous, "with", "wears")
    if word.capital and not shouted and english(word.text) != COMMON and _is_someone(row, piece):
        return True
    if row.preceded(piece, "article", "with", "in", "has", *POSSESSIVES, skipping=("colour", "unknown")):
        # "Draws a bead on Gwen", "have Balin surrounded"; but not "is on Zoomleaf" or "has Vornward up".
        aimed_at = previous and previous.has("on") and not row.preceded(previous, "be") and row.previous(previous)
        beset = previous and previous.has("has") and row.followed(piece, "struck")
        return word.capital and not shouted and bool(aimed_at or beset)
    if previous and (previous.has("and", "thing") or (previous.fact and previous.fact.takes_name)):
        opens = previous.has("and") and not any(other.fact and other.fact.gear for other in row.before(previous)[:1])
        # "..., and Borin, in chain, ...". Joined to a fact, the word may as well be a thing.
        described = (
            not any(other.fact for other in row.before(previous))
            and piece.at + 1 < len(row)
            and row[piece.at + 1].opener == ","
            and not english(word.text)
        )
        return (
            word.capital
            and opens
            and (
                described
                or row.followed(piece, *VERBS)
                or bool(following and following.fact and not following.fact.gear and not english(word.text))
                or bool(following and _is_verb(following))
            )
        )
    if (
        previous
        and (previous.has("owner") or (previous.is_unknown and row.preceded(previous, "owner")))
        and word.capital
    ):
        return False  # "Ulmar's Lesser Bulwark"
    if previous and previous.has("name_follows"):
        return any(other.is_noun for other in row.before(previous)[:1])
    if previous and previous.has("be") and not word.capital:
        return False
    if previous and previous.has("of") and not row.preceded(previous, "jargon"):
        return False  # "Amulet of Vorn"
    capital, invented = word.capital and not shouted, not english(word.text)
    if not (capital or invented) or word.hyphen or (following and following.has("thing")):
        return False
    before_gear = bool(following and following.fact and following.fact.gear)
    in_a_list = previous is None and any(p.fact and not p.is_noun for p in row[max(piece.at - 2, 0) : piece.at])
    if before_gear and not (following and following.figure):
        return False  # "Raven shield"
    if row.followed(piece, *VERBS, skipping=("glue",)):
        after_gear = bool(previous and previous.fact and previous.fact.gear)
        # "Fighting with a shield" opens with a capital too.
        return not after_gear and (invented or not (word.text.endswith(("ing", "ed")) and previous is None))
    if previous is not None:
        placed = previous.is_noun or previous.has(
            "strikes", "versus", "by", "can", "asks", "name_follows", "before_a_creature"
        )
        return not before_gear and ((placed and (capital or not previous.is_noun)) or (capital and not previous.fact))
    if capital and following and not word.text.endswith(("ing", "ed", "ly")):
        acts = following.fact.action and not following.fact.gear if following.fact else _is_verb(following)
        if acts and following.tokens[0].text.endswith(("s", "ed")) and english(word.text) != COMMON:
            return True  # "Wendel retreats"
    described = following is not None and (following.has("in", "article", "unknown") or following.is_noun)
    after = row[piece.at + 1] if piece.at + 1 < len(row) else None
    if (
        capital
        and not following
        and piece.opener != ","
        and after
        and after.opener == ","
        and (after.has("in", "with", "article") or (english(word.text) != COMMON and piece.opener != ":"))
    ):
        return True  # "Maud, in scale mail, ..."
    if in_a_list and piece.opener == ",":
        return (
            capital
            and following is not None
            and not before_gear
            and (following.has("in", "article") or _is_verb(following))
        )
    if invented:
        return not before_gear and (
            described or (capital and (following is not None or piece.at < 3 or piece.opener != ","))
        )
    if following and following.tokens[0].text == "(":
        return True  # "Hilda (move 60)"
    introduces = piece.at + 1 < len(row) and row[piece.at + 1].opener in ("(", ":") and bool(row[piece.at + 1].fact)
    return not word.text.endswith(("ing", "ed")) and (row.followed(piece, "in") or (following is None and introduces))


def _is_someone(row: Row, piece: Piece) -> bool:
    """The places where a capitalised word cannot be a named sword or spell."""
    previous, following = row.previous(piece), row.following(piece)
    beyond = row[piece.at + 1] if piece.at + 1 < len(row) else None
    if previous is None or previous.has("and", "clause", "while", "relative"):
        described = beyond is not None and beyond.opener == "(" and bool(beyond.sets) and following is None
        dressed = row.followed(piece, "has") or (
            row.followed(piece, "be") and following and row.followed(following, "in")
        )
        paired = previous and previous.has("and") and (first := row.previous(previous)) and first.tokens[0].capital
        return bool(described or (previous and dressed) or (paired and first and first.has("unknown", "name")))
    state = previous if previous.fact else row.previous(previous) if previous.has("with") else None
    if state and state.fact and state.fact.type == "flag" and not (state.fact.gear or state.fact.action):
        return state is not previous or len(state.tokens) > 1  # "locked in melee with Odo", "occupied with Odo"
    # "With Pell hiding behind him"; but a sword too may be drawn, or glowing.
    placed = following and following.has("glue", "before_a_creature") and len(following.tokens) > 1
    return previous.parts == {"with"} and bool(placed or (following and following.fact and following.fact.always))


def _qualifies_a_thing(row: Row, piece: Piece) -> bool:
    """ "A raven shield", "under a raven spell": no raven is in the fight."""
    following = row.following(piece)
    titles = (
        row.preceded(piece, "of")
        and any(other.fact and not other.is_noun for other in row.before(piece)[1:2])
        and piece.tokens[0].capital
    )
    if (
        titles
        or piece.tokens[0].hyphen
        or (following and following.has("figure") and following.tokens[0].slot == SIGNED)
    ):
        return True
    thing = following and (
        following.has("thing") or (following.fact and (following.fact.gear or following.fact.takes_name))
    )
    return bool(thing and following and not following.figure and not following.has("strikes")) or row.preceded(
        piece, "wears", skipping=("article",)
    )


def _is_verb(piece: Piece) -> bool:
    return piece.is_unknown and not piece.tokens[0].capital and piece.tokens[0].text.endswith(("s", "ed"))


def _is_a_creature(row: Row, piece: Piece) -> bool:
    return _is_stranger(row, piece) or _is_outfitted(row, piece) or _is_spoken_of_as_one(row, piece)


def _is_spoken_of_as_one(row: Row, piece: Piece) -> bool:
    """ "A wrecker who ...", "does the corsair get ...", "a boarder in ring mail"."""
    opening = next((other for other in row.before(piece) if not (other.has("colour") or other.figure)), None)
    if not (opening and opening.has("article")) or piece is row[-1]:
        return False
    lead, following = row.previous(opening), row[piece.at + 1]
    if following.has("who"):
        return True
    if lead and lead.has("asks", "define", "how_many") and not lead.has("be"):
        return row.followed(piece, "needs") or (row.followed(piece, "gets") and not following.has("counts"))
    kit = row.following(piece, "in") if row.followed(piece, "in") else None
    return bool(kit and kit.sets and kit.fact and kit.fact.introduces and lead and lead.has("on", "versus", "at"))


def _is_half_a_noun(row: Row, piece: Piece) -> bool:
    """ "His corkscrew lunge stacks": with one creature, the verb would be "lunges"."""
    verb = row.following(piece)
    bare = (
        verb and verb.has("strikes") and not verb.tokens[0].text.endswith(("s", "ed", "ing")) and len(verb.tokens) == 1
    )
    single = not piece.tokens[0].text.endswith(("s", "men"))
    if not (verb and bare and single):
        return False
    lead = row.previous(piece, "indefinite")
    done = row.preceded(piece, "indefinite") and lead is not None and lead.has("glue", "with", "like")
    return done or (row.preceded(piece, *POSSESSIVES) and row.followed(verb, "stacks", "counts"))


def _is_stranger(row: Row, piece: Piece) -> bool:
    """A noun that strikes or is struck."""
    if piece.text.endswith("ing") and not piece.text.endswith("ling"):
        return False  # "the remaining blow"
    before = row.before(piece)[:5]
    while before and (before[0].has("colour", "unknown") or _is_state(before[0])):
        before.pop(0)
    if not before or not before[0].has(*BEFORE_A_NOUN) or row.followed(piece, "unknown"):
        return False
    lead = before[1] if len(before) > 1 else None
    if lead and lead.has("with", "in", "has") and not lead.fact:
        return False
    struck = lead is not None and lead.has("strikes", "by", "at") and before[0].has("article")
    return struck or (
        (row.followed(piece, "strikes") or (row.followed(piece, "owner") and before[0].has("article")))
        and not (lead and lead.has("versus"))
    )


def _is_outfitted(row: Row, piece: Piece) -> bool:
    """ "The captain wears banded mail": whatever has armor on, or takes a stance, is a creature."""
    lead = row.previous(piece, "unknown", *BEFORE_A_NOUN)
    if not row.preceded(piece, "article", *POSSESSIVES, skipping=("colour", "unknown")) or (
        lead and not lead.has("and", "clause", "while")
    ):
        return False
    kit = row.following(piece, "wears", "has", "be", "in", "uses", "owner", "article")
    linked = row.followed(piece, "wears", "has", "be", "in", "uses", "owner")
    return linked and bool(kit and kit.sets and kit.fact and (kit.fact.introduces or kit.fact.past))


def _is_state(piece: Piece) -> bool:
    return piece.fact is not None and piece.fact.type == "flag" and not piece.fact.action
