import pytest


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    """No test sees or changes the user's clusters."""
    monkeypatch.setenv("RAILUP_HOME", str(tmp_path / "home"))
