"""Two vendors that railup does not ship, and hosts that have their hardware."""

import hashlib
import sys
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import pytest

from support import sysroot
from support.sysroot import pci, put, write_host

STACKS = Path(__file__).with_name("stacks")
TESTS = Path(__file__).with_name("stand_ins") / "nccl_tests.c"
FILES = {"accl_tests": {"source": str(TESTS), "sha256": hashlib.sha256(TESTS.read_bytes()).hexdigest()}}
ADDRESSES = ("0000:13:00.0", "0000:23:00.0")
RAILS = ("zeta0", "zeta1")


@contextmanager
def stacks_in(*folders):
    """This process, and those that it starts, have just these stacks besides the shipped ones."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAILUP_STACKS", ":".join(map(str, folders)))
        _forget()
        try:
            yield
        finally:
            _forget()


def _forget():
    for name, module in list(sys.modules.items()):
        if name.startswith(("railup.stacks", "railup.settings")):
            for value in vars(module).values():
                if hasattr(value, "cache_clear"):
                    value.cache_clear()


def write_tree(root, drivers=True):
    """Two GPUs, each beside a rail. The driver numbers them against the order of the bus."""
    nic = {"driver": "zeta_en", "names": RAILS, "link": "InfiniBand", "near_gpu": [0, 1]}
    with mock.patch.dict(sysroot.NICS, zeta_en=("0x2e7a", "0x0001")):
        write_host(root, {"nics": [nic] if drivers else []})
    for number, address in enumerate(ADDRESSES):
        pci(root, 0x10 * (number + 1), 0, ("0xacc0", "0x0001", "0x0b4000"), "acme", True)
        if drivers:
            said = {"index": 1 - number, "serial": f"AC-{number}", "memory": 80 << 30, "errors": 0, "clients": ""}
            put(root / "sys/class/acme" / address, said)
            put(root, {f"dev/acme/gpu{number}": "", "dev/acme/control": "", "sys/module/acme/degrees": 40})
        else:
            pci(root, 0x10 * (number + 1), 1, ("0x2e7a", "0x0001", "0x020700"), "zeta_en", True)
    return root
