import os
import sys

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers
from support.workers import Worker

from railup.remote.ansible import inventory
from railup.secrecy import known

os.environ.pop("RAILUP_STACKS", None)  # no test sees the user's own stacks

# The same examples on every run, and no limit of time. `--hypothesis-profile=thorough` looks for new faults.
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.register_profile("thorough", settings.get_profile("seeded"), derandomize=False, max_examples=500)
settings.load_profile("seeded")
# Hypothesis would also draw on the literals of whatever is imported, so that any edit changed the examples.
providers._get_local_constants = lambda: providers._local_constants

# The tests start thousands of Pythons, which would each compile what they import.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False


def pytest_configure(config):
    if hasattr(config, "workerinput"):
        config.pluginmanager.register(Worker(config))


def pytest_addoption(parser):
    parser.addoption("--inventory", help="run tests/hardware against this provisioned cluster")
    parser.addoption("--vm-lab", help="run tests/vm on this lab, which is already up, and leave it up")
    parser.addoption("--rewrite-snapshots", action="store_true", help="store what railup makes now in tests/snapshots")


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    """No test sees or changes the user's clusters."""
    monkeypatch.setenv("RAILUP_HOME", str(tmp_path / "home"))


@pytest.fixture(autouse=True)
def own_secrets():
    """What one test gave as a secret is not hidden from the next."""
    known.forget()


@pytest.fixture(autouse=True)
def own_resolver():
    """A task that a test runs in this process may leave Ansible's resolver waiting, with that test's environment."""
    yield
    while inventory._waiting:
        with inventory._waiting.pop() as resolver:
            resolver.kill()
