from contextlib import nullcontext

import pytest
from support.labs import attached, running_lab

from railup.lab import lifecycle
from railup.lab.access import Access


def pytest_collection_modifyitems(items):
    """The GPU stack's tests go last: they leave a guest with GPUs, on which workloads and jobs act otherwise."""
    items.sort(key=lambda item: item.nodeid.startswith("tests/vm/test_gpu_stack.py"))


@pytest.fixture(scope="session")
def guests(tmp_path_factory, pytestconfig):
    """Two provisioned guests."""
    folder, name = tmp_path_factory.mktemp("vm"), pytestconfig.getoption("--vm-lab")
    with nullcontext(_attach(name, folder)) if name else running_lab(folder, 2, "vm", "test-vm") as lab:
        lab.first_run = lab.railup("provision", "--inventory", lab.inventory)
        yield lab


def _attach(name, folder):
    return attached(Access(["n1", "n2"], lifecycle.folder_of(name), "vm"), folder)
