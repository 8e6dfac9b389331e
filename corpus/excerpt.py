"""The sentence or two of a passage that bear on some words, made fit for the screen."""

import re
from collections.abc import Callable, Collection, Iterable
from functools import lru_cache

from corpus.words import close_signs

LONGEST = 340
_SENTENCE_END = r"(?<=[.!?])(?<!\bvs\.)(?<!\bp\.)(?<!\b[ie]\.[eg]\.)(?<!\d\.(?= \w+:))[ ](?=[A-Z\"“*])|\n"


@lru_cache(maxsize=256)
def tidy(text: str, repairs: tuple[tuple[str, str], ...] = ()) -> str:
    """Undo line wrapping, Markdown emphasis and a scanner's usual damage. A table keeps one row a line."""
    lines = []
    for line in text.split("\n"):
        row = "\t" in line.strip() or " | " in line or line.startswith("|")
        if line.strip("|-: \t") or not row:
            line = " ".join((line.strip(" |\t").replace("\t", " | ") if row else line).split())
            lines.append(f"\n{line}\n" if row or not line else f"{line} ")
    text = "\n".join(filter(None, map(str.strip, "".join(lines).split("\n"))))
    for damaged, mended in repairs:
        text = text.replace(damaged, mended)
    if "?" in text:
        text = re.sub(r"(?<=\w) ?\?(?=(?:s|t|re|ll|ve|d|m)\b)", "'", text)
        text = re.sub(r"(?<![^ (])\?([A-Za-z][^?]*)\?", r'"\1"', text)
        text = re.sub(r"(?<=s)\?(?= [a-z])", "'", text)
    if "**" in text or "](" in text:
        text = re.sub(r"\*\*(\w[^*]*)\*\*|\[([^][]*)\]\([^()]*\)", r"\1\2", text)
    return close_signs(text)


def excerpt(text: str, wanted: Collection[str], read: Callable[[str], Iterable[str]]) -> str:
    """From tidied text, the sentences in which `read` finds the most of what is wanted, in their own order."""
    sentences, held = _sentences(text, read)
    found = [each.intersection(wanted) for each in held]
    # A word in every sentence tells none apart; a figure is usually the point.
    worth = {
        word: (2 if word[-1].isdigit() else 1) / sum(word in each for each in found) ** 0.5
        for word in frozenset[str]().union(*found)
    }

    def gain(index: int, had: Collection[str] = ()) -> float:
        return round(sum(worth[word] for word in found[index] if word not in had), 6)

    best = max(range(len(sentences)), key=gain)
    room = LONGEST - len(sentences[best])
    if room < 0:
        return _window(sentences[best], found[best], read)
    others = [index for index in range(len(sentences)) if index != best and len(sentences[index]) < room]
    second = max(others, key=lambda index: (gain(index, found[best]), index == best + 1), default=None)
    if second is None:
        return sentences[best]
    if gain(second, found[best]) < 1 and (second != best + 1 or (worth and len(sentences[best]) > LONGEST // 3)):
        return sentences[best]
    first, last = sorted((best, second))
    gap = " ... " if last > first + 1 else " / " if " | " in sentences[first] else " "
    return sentences[first] + gap + sentences[last]


@lru_cache(maxsize=256)
def _sentences(text: str, read: Callable[[str], Iterable[str]]) -> tuple[list[str], list[frozenset[str]]]:
    sentences = re.split(_SENTENCE_END, text)
    return sentences, [frozenset(read(sentence)) for sentence in sentences]


def _window(sentence: str, wanted: frozenset[str], read: Callable[[str], Iterable[str]]) -> str:
    """The part of an overlong sentence that starts a little before the first word wanted."""
    pieces = sentence.split(" ")
    first = next((index for index, piece in enumerate(pieces) if wanted.intersection(read(piece))), 0)
    start = 0 if len(" ".join(pieces[: first + 8])) < LONGEST else max(0, first - 12)
    rest = " ".join(pieces[start:])
    shown = rest if len(rest) <= LONGEST else rest[:LONGEST].rsplit(" ", 1)[0] + " ..."
    return f"... {shown}" if start else shown


def deciding_sentences(text: str, hint: str) -> str:
    """As `excerpt`, matching words by their first letters: loading a stemmer would slow every answer."""
    return excerpt(text, set(_beginnings(hint)), _beginnings)


def _beginnings(text: str) -> list[str]:
    """Two letters are a word worth matching only as capitals."""
    found = [word.lower() for word in re.findall(r"\d+|[A-Za-z]{3,}|\b[A-Z]{2}\b", text)]
    return [word.removesuffix("s")[:5] for word in found if word not in ("the", "and", "for", "with")]
