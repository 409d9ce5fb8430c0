import pytest


def pytest_addoption(parser):
    parser.addoption("--inventory", help="run tests/hardware against this provisioned cluster")
    parser.addoption("--vm-lab", help="run tests/vm on this lab, which is already up, and leave it up")


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    """No test sees or changes the user's clusters."""
    monkeypatch.setenv("RAILUP_HOME", str(tmp_path / "home"))
