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
    tokens, at = [], 0
    texts = [token.text for token in typed]
    runs = [texts]  # from each place: one word, two words and so on
    while len(runs) < LONGEST_SPELLING:
        runs.append([f"{run} {text}" for run, text in zip(runs[-1], texts[len(runs) :], strict=False)])
    lengths = {at: length for length, each in enumerate(runs, 1) for at, run in enumerate(each) if run in spellings}
    while at < len(typed):
        length = lengths.get(at, 1)
        if at in lengths:
            words, after = spellings[runs[length - 1][at]], at + length
            ends = length > 1 and texts[after - 1] == "." and after < len(typed) and typed[after].capital
            shortened = typed[at].capital or (len(texts[at]) <= 2 and not typed[at - 1].slot)  # "vs. Orcs"
            ends = ends and at > 0 and not shortened
            words = (*words, ".") if ends else words  # "40 ft. How far ...?"
            tokens += [_word(word)._replace(start=typed[at].start, end=typed[after - 1].end) for word in words]
        else:
            base, apostrophe, ending = typed[at].text.partition("'")
            if base and apostrophe:  # orc's, we'll
                counts = ending == "s" and at + 1 < len(typed) and typed[at + 1].slot == NUMBER
                ending = "s #" if counts else ending  # "my speed's 40"
                words = spellings.get(base, (base,)) + spellings.get("' " + ending, ("'" + ending[:2].strip(),))
                whole = typed[at]
                tokens += [_word(w)._replace(start=whole.start, end=whole.end, capital=whole.capital) for w in words]
            else:
                tokens.append(typed[at])
        at += length
    return tokens


def _word(text: str) -> Token:
    if text[0].isdigit() or (text[0] in "+-" and text[1:].isdigit()):
        figures = cut(text)
        if len(figures) == 1:
            return figures[0]
    return Token(text, stem(text), 0, 0)
