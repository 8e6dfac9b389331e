"""The forms that a question can take."""

from typing import Any, NamedTuple

VALUE, MAY_DO, COUNTS, EQUALS, NEEDS = "value", "may", "counts", "equals", "needs"


class Ask(NamedTuple):
    form: str
    question: str = ""
    positive: bool = True
    deeds: tuple[str, ...] = ()  # for "may", the facts to be done; for "counts", further factors that must count too
    mentioned: tuple[str, ...] = ()
    factor: str = ""  # empty when only a figure names it: "do I get the +6?"
    direction: int = 0  # the factor was asked about as a bonus (1) or a penalty (-1)
    claim: Any = None

    @property
    def keys(self) -> tuple[str, ...]:
        """Of the facts that it is about."""
        return self.deeds if self.form == MAY_DO else (self.question,)


def written_ask(text: str) -> Ask:
    """As a pack writes one: a fact's key, "may FACT..." or "counts FACTOR QUANTITY"."""
    form, *names = text.split() or [""]
    if form == MAY_DO and names:
        return Ask(MAY_DO, deeds=tuple(names))
    if form == COUNTS and len(names) == 2:
        return Ask(COUNTS, names[1], factor=names[0])
    return Ask(VALUE, text.strip())
