"""The manual's examples are typed in, page by page. What a page shows must come back, in order."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from repl import cli
from repl.session import Session

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, kind):
    return re.findall(rf"^```{kind}\n(.*?)^```", (DOCS / page).read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def write_files(page, folder):
    for block in blocks(page, "toml"):
        (folder / block.split("\n")[0].removeprefix("# ")).write_text(block, encoding="utf-8")


@pytest.mark.parametrize("page", ["table.md", "house-rules.md"])
def test_a_page_shows_what_the_program_says(page, ready, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_files(page, tmp_path)
    session = Session(ready)
    exchanges = re.findall(r"^(\$|\w+>) (.*)\n((?:(?!\$ |\w+> ).*\n)*)", "".join(blocks(page, "console")), re.MULTILINE)
    assert len(exchanges) > 5
    for prompt, typed, shown in exchanges:
        if prompt == "$":
            assert cli.main(shlex.split(typed)[1:]) == 0, capsys.readouterr().err
        else:
            session.refresh()
            assert prompt == f"{session.ruleset}>"
            reply = session.handle(typed)
            assert reply.status != "error", reply.summary
            cli.show(reply, as_json=False)
        said = " ".join(capsys.readouterr().out.split())
        pieces = [re.escape(" ".join(line.split())) for line in shown.splitlines() if line != "..."]
        at_start = shown[:1] not in (".", " ")
        assert re.match(("" if at_start else ".*") + r"(?!\w).*".join([*pieces, ""]) if pieces else "", said), typed


def test_the_campaign_file_shown_is_a_good_one(ready, tmp_path, sit):
    write_files("formats.md", tmp_path)
    (ready / "campaigns" / "default").mkdir(parents=True)
    shutil.copy(tmp_path / "campaign.toml", ready / "campaigns" / "default")
    reply = sit()("Borin's AC")
    assert (reply.ruleset, reply.value) == ("2e", 1)
    assert not [note for note in reply.notes if note.kind == "warning"]


def test_every_field_of_a_reply_is_described(sit):
    page = (DOCS / "formats.md").read_text(encoding="utf-8")
    reply = sit("AC in chain on full defense")("why").to_json()
    for field in (*reply, *reply["steps"][0], *reply["citations"][0], *reply["trace"][0]):
        assert f"`{field}`" in page
