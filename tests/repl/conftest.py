import os
import shutil
import sys
from pathlib import Path

import pytest

from kb.lawyer import Lawyer
from repl.session import Session

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def compiled(tmp_path_factory):
    """The built-in packs, compiled once rather than in every test."""
    folder = tmp_path_factory.mktemp("compiled")
    lawyer = Lawyer(folder)
    for ruleset in lawyer.rulesets:
        lawyer.book(ruleset)
    return folder / "cache"


@pytest.fixture
def ready(home, compiled):
    shutil.copytree(compiled, home / "cache")
    return home


@pytest.fixture
def sit(ready):
    """Starts a new run of the program, says some lines, and gives the function that says more."""

    def start(*lines):
        say = Session(ready).handle
        for line in lines:
            reply = say(line)
            assert reply.status != "error", reply.summary
        return say

    return start


@pytest.fixture
def program(ready):
    """The command and environment that start the real program from this checkout."""
    environment = {name: value for name, value in os.environ.items() if name not in ("NO_COLOR", "COLUMNS", "LINES")}
    return [sys.executable, "-m", "repl"], environment | {"PYTHONPATH": str(ROOT), "TERM": "xterm"}
