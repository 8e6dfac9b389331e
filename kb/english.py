"""How ordinary an English word is. Asked only about words that no pack knows."""

import contextlib
import os
from functools import cached_property
from pathlib import Path

from engine.reader.pieces import COMMON, NOT_ENGLISH, RARE

COMMON_WORDS = 20_000  # by frequency
END = b"\0whole"  # a file cut short is told from a whole one


class WordList:
    def __init__(self, cache: Path) -> None:
        self.path = cache / "english-2.words"
        self._seen: dict[str, int] = {}

    def __call__(self, word: str) -> int:
        if word not in self._seen:
            common, rare = self._words
            line = b"\n%s\n" % word.encode(errors="replace")
            self._seen[word] = COMMON if line in common else RARE if line in rare else NOT_ENGLISH
        return self._seen[word]

    @cached_property
    def _words(self) -> list[bytes]:
        # Unpacking the spelling checker's own list takes longer than a whole answer may.
        with contextlib.suppress(OSError):
            if (words := self.path.read_bytes()).endswith(END) and words.count(b"\1") == 1:
                return words.split(b"\1")
        from spellchecker import SpellChecker

        counts = SpellChecker().word_frequency.dictionary
        ranked = sorted(counts, key=counts.__getitem__, reverse=True)
        words = "\n".join(["", *ranked[:COMMON_WORDS], "\1", *ranked[COMMON_WORDS:], ""]).encode() + END
        draft = self.path.with_suffix(f".{os.getpid()}")
        with contextlib.suppress(OSError):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(words)
            draft.replace(self.path)
        return words.split(b"\1")
