"""Which rules the learner has been missing, kept from one run to the next."""

from collections.abc import Mapping
from pathlib import Path

from repl import storage

HEADING = "Rules missed in the quiz: the higher the count, the more often they come up. Delete this file to start over."
MOST_MISSES = 5  # so that one bad evening does not fill the quiz for ever


class Record:
    def __init__(self, home: Path, ruleset: str) -> None:
        self.path = home / "quiz.toml"
        self.keys = ["missed", ruleset]

    def missed(self) -> dict[str, int]:
        text = storage.read_text(self.path) or ""
        found: object = storage.parse(self.path, text)
        for key in self.keys:
            found = found.get(key, {}) if isinstance(found, dict) else None
        if not isinstance(found, dict) or not all(type(count) is int for count in found.values()):
            cause = f"[{'.'.join(self.keys)}] must hold a whole number for each rule"
            raise storage.Mistake(self.path, storage.line_of(text, self.keys), cause)
        return {rule: min(count, MOST_MISSES) for rule, count in found.items() if count > 0}

    def add(self, changes: Mapping[str, int]) -> None:
        with storage.locked(self.path.parent):
            before = self.missed()
            counts = {rule: before.get(rule, 0) + changes.get(rule, 0) for rule in sorted({*before, *changes})}
            after = {rule: min(count, MOST_MISSES) for rule, count in counts.items() if count > 0}
            if after != before:
                storage.put(self.path, self.keys, after, HEADING)
