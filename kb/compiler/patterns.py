"""Phrase patterns: `(a|b)` is a choice, `[a|b]` an optional one, and `$name` a list from a pack's [words]."""

import re
from collections.abc import Mapping

MOST_PHRASES = 3000  # from one pattern
DEEPEST_PATTERN = 8
PIECE = re.compile(r"\$[a-z_0-9]+|[()\[\]|]|[^()\[\]|$]+|\$")
CLOSERS = {"(": ")", "[": "]"}


class PatternError(ValueError):
    """A pattern that cannot be expanded; the message says why."""


def expand(pattern: str, lists: Mapping[str, list[str]], depth: int = 0) -> list[str]:
    pieces = PIECE.findall(pattern)[::-1]
    phrases = _alternatives(pieces, lists, depth)
    if pieces:
        raise PatternError(f"{pattern!r} closes a bracket that it never opened")
    return list(dict.fromkeys(" ".join(phrase.split()) for phrase in phrases))


def _alternatives(pieces: list[str], lists: Mapping[str, list[str]], depth: int) -> list[str]:
    if depth > DEEPEST_PATTERN:
        raise PatternError(f"brackets and $lists may nest at most {DEEPEST_PATTERN} deep")
    done: list[str] = []
    growing = [""]
    while pieces and pieces[-1] not in CLOSERS.values():
        piece = pieces.pop()
        if piece == "|":
            done, growing = done + growing, [""]
            continue
        options = [piece]
        if piece in CLOSERS:
            options = _alternatives(pieces, lists, depth + 1) + ([""] if piece == "[" else [])
            if not pieces or pieces.pop() != CLOSERS[piece]:
                raise PatternError(f"a {piece} is never closed")
        elif piece.startswith("$"):
            if piece[1:] not in lists:
                raise PatternError(f"there is no list {piece} in any [words]")
            options = []
            for item in lists[piece[1:]]:
                options += expand(item, lists, depth + 1)
                _limit(len(options))
        _limit(len(done) + len(growing) * len(options))
        growing = [start + option for start in growing for option in options]
    return done + growing


def _limit(count: int) -> None:
    if count > MOST_PHRASES:
        raise PatternError(f"one pattern may make at most {MOST_PHRASES:,} phrases")
