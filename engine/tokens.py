"""Text to tokens. Pack phrases go through the same steps as questions, so the two always agree."""

import re
from collections.abc import Mapping
from typing import NamedTuple

# What a phrase writes in place of a figure.
NUMBER, SIGNED, ORDINAL, PAIR, DICE = "#", "+#", "#th", "#/#", "#d#"
SLOTS = (NUMBER, SIGNED, ORDINAL, PAIR, DICE)
LONGEST_SPELLING = 3  # words

# One character for one, so that a token's place in the typed line is kept.
PLAIN = str.maketrans("−–—‐‑‘’′`“”″×\u00a0＋", "-----''''\"\"\"x +")
TOKEN = re.compile(
    r"""(?P<slot>\#/\#|\#d\#|\#th|\+\#|\#(?![0-9]))
    |(?P<dice>(?<![a-z&])[0-9]{0,3}d[0-9]{1,3}(?:[+-][0-9]{1,3}(?![0-9d]))?(?![0-9]))
    |(?P<pair>[0-9]{1,4}[/:][0-9]{1,3}(?![0-9]))
    |(?P<ordinal>[0-9]{1,3}(?:st|nd|rd|th)(?![a-z]))
    |(?P<signed>(?:\+\ ?|-|(?<=[a-z]\ )-\ (?=[0-9]{1,2}(?:$|[,.?;)]|\ to\ )))
        [0-9]{1,6}(?![0-9]|st|nd|rd|th|d[0-9]|/[0-9]))
    |(?P<number>[0-9]{1,3}(?:,[0-9]{3}){1,2}(?![0-9])|[0-9]{1,9}(?:\.[0-9]{1,3}(?![0-9]))?)
    |(?P<word>[^\W0-9_]+(?:'[a-z]{1,2}(?![a-z]))?)
    |(?P<mark>\S)""",
    re.VERBOSE,
)


class Token(NamedTuple):
    text: str  # lower case, in its plain spelling
    key: str  # what phrases are matched by: a stem, or a figure as written
    start: int
    end: int
    slot: str = ""
    numbers: tuple[int, ...] = ()
    capital: bool = False
    hyphen: bool = False  # a hyphen ties it to the next word


def stem(word: str) -> str:
    """Only plurals and -s verbs: "charged" and "charging" differ in meaning too often to merge."""
    if len(word) < 4 or word[-1] != "s" or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("ches", "shes", "sses")) else word[:-1]


def cut(line: str, slots: bool = False) -> list[Token]:
    """Tokens as typed, before any respelling."""
    plain = line.translate(PLAIN)
    lower = plain.lower()
    if len(lower) != len(plain):
        lower = "".join(char.lower()[0] for char in plain)
    tokens: list[Token] = []
    for found in TOKEN.finditer(lower):
        kind, text, (start, end) = found.lastgroup, found.group(), found.span()
        if kind == "word":
            hyphen = lower[end : end + 1] == "-" and lower[end + 1 : end + 2].isalpha()
            tokens.append(Token(text, stem(text), start, end, "", (), plain[start].isupper(), hyphen))
        elif kind == "slot":
            tokens.append(Token(text, text if slots else "*", start, end))
        elif kind == "mark" or "." in text:
            joins = text == "-" and lower[start - 1 : start].isalnum() and lower[end : end + 1].isalnum()
            if not joins:
                tokens.append(Token(text, text, start, end))
        else:
            tokens.append(_figure(str(kind), text.replace(" ", "").replace(",", ""), start, end))
    return tokens


def _figure(kind: str, text: str, start: int, end: int) -> Token:
    if kind == "dice":
        number, _, rest = text.partition("d")
        sides, *plus = re.findall(r"-?[0-9]+", rest)
        return Token(text, text, start, end, DICE, (int(number or 1), int(sides), int(plus[0]) if plus else 0))
    if kind == "pair":
        return Token(text, text.replace(":", "/"), start, end, PAIR, tuple(map(int, re.split("[/:]", text))))
    if kind == "ordinal":
        return Token(text, text[:-2] + "th", start, end, ORDINAL, (int(text[:-2]),))
    return Token(text, text, start, end, SIGNED if kind == "signed" else NUMBER, (int(text),))


def tokenize(line: str, spellings: Mapping[str, tuple[str, ...]], slots: bool = False) -> list[Token]:
    return respell(cut(line, slots), spellings)


def respell(typed: list[Token], spellings: Mapping[str, tuple[str, ...]]) -> list[Token]:
    tokens: list[Token] = []
    texts, after = [token.text for token in typed], 0
    spelt = _spelt(texts, spellings)
    for at, token in enumerate(typed):
        if at < after:
            continue
        after = at + 1
        if at in spelt:
            words, after = spelt[at]
            ends = after > at + 1 and texts[after - 1] == "." and after < len(typed) and typed[after].capital
            shortened = token.capital or (len(token.text) <= 2 and not typed[at - 1].slot)  # "vs. Orcs"
            words = (*words, ".") if ends and at > 0 and not shortened else words  # "40 ft. How far ...?"
            tokens += [_word(word, token.start, typed[after - 1].end, False) for word in words]
        elif "'" in token.text[1:]:  # orc's, we'll
            base, _, ending = token.text.partition("'")
            counts = ending == "s" and after < len(typed) and typed[after].slot == NUMBER
            ending = "s #" if counts else ending  # "my speed's 40"
            words = spellings.get(base, (base,)) + spellings.get("' " + ending, ("'" + ending[:2].strip(),))
            tokens += [_word(word, token.start, token.end, token.capital) for word in words]
        else:
            tokens.append(token)
    return tokens


def _spelt(texts: list[str], spellings: Mapping[str, tuple[str, ...]]) -> dict[int, tuple[tuple[str, ...], int]]:
    """By where it starts, the plain words for the longest run that has any, and where that ends."""
    found: dict[int, tuple[tuple[str, ...], int]] = {}
    for length in range(1, LONGEST_SPELLING + 1):
        runs = map(" ".join, zip(*[texts[skip:] for skip in range(length)], strict=False))
        found |= {at: (spellings[run], at + length) for at, run in enumerate(runs) if run in spellings}
    return found


def _word(text: str, start: int, end: int, capital: bool) -> Token:
    if text[0].isdigit() or (text[0] in "+-" and text[1:].isdigit()):
        figures = cut(text)
        if len(figures) == 1:
            return figures[0]._replace(start=start, end=end, capital=capital)
    return Token(text, stem(text), start, end, "", (), capital)
