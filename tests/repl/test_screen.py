import re
from html.parser import HTMLParser

import pytest

from kb.reply import Table
from kb.teaching.screen import Card, Screen
from repl.cli import main
from repl.screen_page import page

HOSTILE = "<script>alert(1)</script>\"'&"


class Sheet(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.rows, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags |= {tag, *(name for name, _ in attributes)}
        if tag == "tr":
            self.rows.append([])

    def handle_data(self, data):
        self.text += data
        if self.lasttag in ("th", "td") and data.strip():
            self.rows[-1].append(data)


@pytest.fixture
def written(sit, tmp_path):
    def write(*lines):
        path = tmp_path / "sheet.html"
        sit(*lines, f'/screen "{path}"')
        return Sheet(path.read_text(encoding="utf-8"))

    return write


@pytest.mark.parametrize(("ruleset", "initiative"), [("1e", "+2 (better)"), ("2e", "-3 (better)")])
def test_signs_follow_the_edition(written, ruleset, initiative):
    rows = [row[:5] for row in written(f"/ruleset {ruleset}").rows]
    assert ["Full attack", "+2 (better)", initiative, "+2 (worse)", "+3 (worse)"] in rows


def test_the_party_house_rules_and_sources_are_on_it(written):
    sheet = written(
        "/save Borin: fighter, chain, shield, dex 16", "/teach lucky charm = +1 AC", "/options giants_limited on"
    )
    assert ["Full defense", "-2", "-2", "5", "none"] in sheet.rows
    assert ["Full attack", "7", "7", "7", "+2"] in sheet.rows
    for expected in ("Borin", "ucky charm", "larger than ogres", "The Strategy of Tactics: "):
        assert expected in sheet.text


@pytest.mark.parametrize("ruleset", ["1e", "2e", "axx", "classic"])
def test_every_figure_is_worked_out_and_nothing_is_fetched(written, ruleset):
    sheet = written(f"/ruleset {ruleset}", "/save Borin: level 3 fighter, chain, shield")
    assert len(sheet.rows) > 15
    assert "?" not in sheet.text
    assert not sheet.tags & {"script", "link", "img", "src", "href"}
    assert not re.search(r"url\(|@import", sheet.text)


def test_users_text_stays_text():
    table = Table(HOSTILE, ("", HOSTILE), ((HOSTILE, HOSTILE),), (HOSTILE,))
    card = Card(HOSTILE, HOSTILE, (table,), (HOSTILE,))
    html = page(Screen(HOSTILE, (table,), (card,), (HOSTILE,), (HOSTILE,), (HOSTILE,)), [HOSTILE])
    assert "<script" not in html
    assert "\"'&" not in html
    assert [HOSTILE, HOSTILE] in Sheet(html).rows


def test_only_its_own_sheet_is_overwritten(ready, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["screen"]) == main(["screen"]) == 0
    notes = tmp_path / "notes.html"
    notes.write_text("mine", encoding="utf-8")
    assert main(["screen", "notes.html"]) == main(["screen", "nowhere/sheet.html"]) == 1
    assert notes.read_text(encoding="utf-8") == "mine"
    assert "--force" in capsys.readouterr().err
    assert main(["screen", "notes.html", "--force"]) == 0
    assert notes.read_bytes() == (tmp_path / "screen.html").read_bytes()
