"""Values and facts in words, as the packs word them."""

import re
from collections.abc import Callable
from typing import Any

from engine.model import Fact
from engine.values import is_number

# Not str.format: that would let a stranger's pack reach into Python objects.
PLACEHOLDER = re.compile(r"\{([^{}:]*)(:\+)?\}")


def plain(fact: Fact, value: Any, signed: bool = False) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple) and fact.type == "list":
        return ", ".join(plain(fact, item) for item in value)
    if is_number(value):
        if fact.percent:
            return f"{float(value):.0%}"
        return f"+{value}" if signed and value >= 0 else str(value)
    return fact.values[value].label if value in fact.values else str(value)


def fill(template: str, look_up: Callable[[str], tuple[Fact, Any] | None]) -> str:
    def one(found: re.Match[str]) -> str:
        pair = look_up(found[1])
        return plain(*pair, signed=bool(found[2])) if pair else "?"

    return PLACEHOLDER.sub(one, template) if "{" in template else template


def shown(fact: Fact, value: Any) -> str:
    if isinstance(value, bool):
        return fact.label if value else f"not {fact.label}"
    template = fact.show or ("{value}" if fact.type in ("choice", "list", "text") else fact.label + " {value}")
    return fill(template, lambda _: (fact, value))
