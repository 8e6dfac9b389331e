"""Is this a real English word? Asked only about words that no pack knows."""

import contextlib
import os
from functools import cached_property
from pathlib import Path

END = b"\0whole"  # a file cut short is told from a whole one


class WordList:
    def __init__(self, cache: Path) -> None:
        self.path = cache / "english-1.words"

    def __call__(self, word: str) -> bool:
        return b"\n%s\n" % word.encode(errors="replace") in self._words

    @cached_property
    def _words(self) -> bytes:
        # Unpacking the spelling checker's own list takes longer than a whole answer may.
        with contextlib.suppress(OSError):
            if (words := self.path.read_bytes()).endswith(END):
                return words
        from spellchecker import SpellChecker

        words = "\n".join(["", *sorted(SpellChecker().word_frequency.keys()), ""]).encode() + END
        draft = self.path.with_suffix(f".{os.getpid()}")
        with contextlib.suppress(OSError):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(words)
            draft.replace(self.path)
        return words
