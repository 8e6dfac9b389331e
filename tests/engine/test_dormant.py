"""Passing over the rules that nothing wakes must give just what trying every rule gives."""

import pytest

from engine import dormant
from engine.evaluate import Evaluator
from engine.model import Situation
from kb.examples import put
from kb.loader import Loader


def outcomes(book):
    results = (put(Evaluator(book, Situation(e.given, (), e.options)), e.question) for e in book.examples)
    return [
        (used.side, repr(used.value), [(o.rule.id, o.state, o.failed) for o in used.outcomes])
        for result in results
        for _, used in result.family()
    ]


@pytest.mark.parametrize("ruleset", Loader().rulesets)
def test_dormant_rules_fail_as_they_would_if_tried(ruleset, monkeypatch):
    book = Loader().book(ruleset)
    quick = outcomes(book)
    assert any(len(known.awake(())) < len(known.rules) for known in book.dormant.values())
    monkeypatch.setattr(dormant, "_failing_part", lambda rule, scope: None)
    assert outcomes(book._replace(dormant={})) == quick
