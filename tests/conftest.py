from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test may touch the data folder of whoever runs the tests."""
    folder = tmp_path / "home"
    monkeypatch.setenv("RULES_LAWYER_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def sources():
    """The four real texts, which are not ours to ship."""
    if not (SHARED / "sources").is_dir():
        pytest.skip("the source texts are not beside this checkout")
    return SHARED / "sources"
