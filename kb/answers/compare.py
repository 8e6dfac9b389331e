"""One question under several rulesets, side by side."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from kb.answers.hearing import hear
from kb.answers.lookup import look_up
from kb.conversation import Conversation
from kb.reply import MOST_CITATIONS, Citation, Reply, Table

if TYPE_CHECKING:
    from kb.lawyer import Lawyer


def compare(lawyer: "Lawyer", line: str, talk: Conversation, rulesets: Sequence[str]) -> Reply:
    rows: list[tuple[str, ...]] = []
    citations: list[Citation] = []
    for ruleset in rulesets:
        reader = lawyer.reader(line, talk, ruleset)
        heard = hear(lawyer, reader, line, talk.switches)
        replies = [heard.reply] if heard else _overview(lawyer, line, talk, ruleset)
        for place, reply in enumerate(replies):
            rows.append((lawyer.rulesets[ruleset] if place == 0 else "", reply.summary, _grounds(reply)))
        citations += [citation for reply in replies for citation in reply.citations[:1]]
    table = Table("", ("Game", "Answer", "Because"), tuple(rows))
    cited = tuple({(c.source, c.section, c.passage): c for c in citations}.values())[:MOST_CITATIONS]
    return Reply(line, "lookup" if cited else "not_covered", "Side by side", tables=(table,), citations=cited)


def _overview(lawyer: "Lawyer", line: str, talk: Conversation, ruleset: str) -> list[Reply]:
    """For a bare subject ("compare charging"): the figures that it changes, then the passage on it."""
    reader = lawyer.reader(line, talk, ruleset)
    book, facts = reader.book, reader.description().situation({}).facts
    features = book.features.get("compare", {})
    replies = []
    for question in features.get("questions", ()) if facts else ():
        baseline = features.get("baseline", {})
        before, after = (
            lawyer.compute(question, given, ruleset, talk.switches) for given in (baseline, {**baseline, **facts})
        )
        if after.status == "answered" and after.value != before.value:
            replies.append(after._replace(summary=f"{after.summary}, from {before.value}", steps=after.steps[1:]))
    found = look_up(lawyer, line, ruleset, [reader])
    if found.citations and not replies:
        return [found._replace(summary=found.citations[0].section, detail=found.citations[0].excerpt)]
    return replies or [found._replace(summary="no rule")]


def _grounds(reply: Reply) -> str:
    steps = ", ".join(f"{step.label} {step.change:+g}" for step in reply.steps if step.change)
    return steps or reply.detail
