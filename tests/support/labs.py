import os
from contextlib import contextmanager

import pytest

from support.controller import Controller, Lab, finish


@contextmanager
def running_lab(folder, nodes, kind="ns", name="test"):
    railup = Controller(folder / "home")
    process = railup.start("lab-up", "--json", "--name", name, "--nodes", nodes, "--kind", kind)
    stdout, stderr = process.communicate()
    if "lab-unavailable" in stdout and not os.environ.get("RAILUP_REQUIRE_LAB"):
        pytest.skip(stderr)
    try:
        yield Lab(finish(process), folder)
    finally:
        railup("lab-down", "--name", name)
