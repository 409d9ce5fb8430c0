"""Start a lab for a test, and remove it afterwards."""

import os
from contextlib import contextmanager

import pytest

from railup.lab import lifecycle
from support import lab_names
from support.controller import Controller, Lab, finish

# The tests log in thousands of times, and OpenSSH's first choice of key exchange is most of what a login costs.
QUICK_LOGINS = "    KexAlgorithms curve25519-sha256\n"


@contextmanager
def running_lab(folder, nodes, kind="ns", name="test", copy_of=None):
    """Fresh hosts, or copies of the first host of the lab `copy_of`. The lab's name begins with `name`."""
    railup = Controller(folder / "home")
    with lab_names.reserved(name, lambda old: railup("lab-down", "--name", old)) as own:
        if copy_of:
            lab = attached(lifecycle.up(own, kind, nodes, print, copy_of.name), folder)
        else:
            lab = Lab(_lab_up(railup, "--name", own, "--nodes", nodes, "--kind", kind), folder)
        if "PYTEST_CURRENT_TEST" in os.environ:  # the benchmarks measure OpenSSH as it comes
            with open(lab.ssh_config, "a") as config:
                config.write(QUICK_LOGINS)
        yield lab


def attached(access, folder):
    """A lab that is up."""
    files = {key: str(getattr(access, key)) for key in ("inventory", "ssh_config", "vars", "share")}
    return Lab({"hosts": access.hosts} | files, folder)


def _lab_up(railup, *flags):
    process = railup.start("lab-up", "--json", *flags)
    stdout, stderr = process.communicate()
    if "lab-unavailable" in stdout and not os.environ.get("RAILUP_REQUIRE_LAB"):
        pytest.skip(stderr)
    return finish(process)
