"""How pytest-xdist's workers divide the tests, and the processors, between them."""

import fcntl
from pathlib import Path

import pytest


class Worker:
    """The plugin of one worker. It needs `--dist loadgroup`."""

    def __init__(self, config):
        shared = Path(config.option.basetemp).parent
        self._queue, self._machine = ((shared / name).open("w") for name in ("queue.lock", "machine.lock"))
        self._has_machine = False

    def pytest_unconfigure(self):
        self._queue.close()
        self._machine.close()

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, items):
        """A file's tests go to one worker. So do all files that use `cluster`, which is then provisioned once."""
        on_cluster = {item.path for item in items if "cluster" in item.fixturenames and item.path.parent.name == "lab"}
        for item in items:
            group = "cluster" if item.path in on_cluster else f"{item.path.parent.name}-{item.path.stem}"
            item.add_marker(pytest.mark.xdist_group(group))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item, nextitem):
        """No test runs beside one that is marked `alone`. Workers wait in a queue, so that its turn does come."""
        if not self._has_machine:
            fcntl.flock(self._queue, fcntl.LOCK_EX)
            fcntl.flock(self._machine, fcntl.LOCK_EX if _runs_alone(item) else fcntl.LOCK_SH)
            fcntl.flock(self._queue, fcntl.LOCK_UN)
        try:
            return (yield)
        finally:
            self._has_machine = _runs_alone(item) and _runs_alone(nextitem)
            if not self._has_machine:
                fcntl.flock(self._machine, fcntl.LOCK_UN)


def _runs_alone(item):
    return bool(item and item.get_closest_marker("alone"))
