import pytest

from tests.bench.commands import AGENT


@pytest.fixture
def _users_folder(tmp_path, monkeypatch):
    """A working folder that has `mine.py` in it, and no saved game."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(AGENT)
