import tomllib
from pathlib import Path

from repl.cli import main


def test_the_version_is_the_packages(capsys):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text(encoding="utf-8"))
    assert main(["--version"]) == 0
    assert capsys.readouterr().out == f"rules-lawyer {project['project']['version']}\n"
