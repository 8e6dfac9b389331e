"""Where a book's printed figure is not what its own rules give. Each is found by running the example."""

from collections.abc import Iterable
from typing import NamedTuple

from engine.model import Example, Rulebook
from engine.wording import plain
from kb.examples import run


class Erratum(NamedTuple):
    example: Example
    printed: str
    computed: str
    rulesets: tuple[str, ...]


def errata(books: Iterable[Rulebook]) -> list[Erratum]:
    found: dict[tuple[str, ...], Erratum] = {}
    for book in books:
        for example in book.examples:
            if example.printed is None or not (result := run(book, example)).misprinted:
                continue
            fact = book.facts.get(example.question)
            printed, computed = (
                plain(fact, value, fact.signed) if fact else str(value).lower()
                for value in (example.printed, result.got)
            )
            key = (example.pack, example.id, computed)
            earlier = found[key].rulesets if key in found else ()
            found[key] = Erratum(example, printed, computed, (*earlier, book.ruleset))
    return list(found.values())
