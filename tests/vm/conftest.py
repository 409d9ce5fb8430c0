from contextlib import contextmanager, nullcontext

import pytest
from support.labs import attached, running_lab

from railup.lab import lifecycle
from railup.lab.access import LabAccess

LAB_NAME = pytest.StashKey[str]()
CONSOLE_CHARACTERS = 12_000


def pytest_collection_modifyitems(items):
    """The rails' tests go first, as they have guests of their own, and two labs do not fit beside each other.

    The GPU stack's go last: they leave a guest with GPUs, on which workloads and jobs act otherwise.
    """
    places = {"tests/vm/test_rails.py": -1, "tests/vm/test_gpu_stack.py": 1}
    items.sort(key=lambda item: places.get(item.nodeid.partition("::")[0], 0))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """A failure shows the end of each guest's console, where its kernel tells of a lockup or a crash."""
    report = yield
    if report.failed and (name := item.config.stash.get(LAB_NAME, None)):
        for console in sorted(lifecycle.space_of(name).glob("*.console")):
            report.sections.append((console.name, console.read_text(errors="replace")[-CONSOLE_CHARACTERS:]))
    return report


@pytest.fixture(scope="session")
def running_guests(tmp_path_factory, pytestconfig):
    with _running(tmp_path_factory, pytestconfig) as lab:
        yield lab


@pytest.fixture(scope="module")
def fresh_guests(tmp_path_factory, pytestconfig):
    with _running(tmp_path_factory, pytestconfig) as lab:
        yield lab


@contextmanager
def _running(tmp_path_factory, pytestconfig):
    folder, name = tmp_path_factory.mktemp("vm"), pytestconfig.getoption("--vm-lab")
    with nullcontext(_attach(name, folder)) if name else running_lab(folder, 2, "vm", "test-vm") as lab:
        pytestconfig.stash[LAB_NAME] = lab.name
        yield lab


@pytest.fixture(scope="session")
def guests(running_guests):
    """Two provisioned guests. If that fails they stay up until the end, so their consoles can be read."""
    running_guests.first_run = running_guests.railup("provision", "--inventory", running_guests.inventory)
    return running_guests


def _attach(name, folder):
    return attached(LabAccess(["n1", "n2"], lifecycle.folder_of(name), "vm"), folder)
