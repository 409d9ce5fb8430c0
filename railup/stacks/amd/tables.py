"""AMD's GPUs, drivers and ROCm releases, and which go together."""

import re
from datetime import date
from typing import NamedTuple

from railup.stacks.tables import Source

Version = tuple[int, ...]

READ = date(2026, 12, 26)
_MATRIX = Source("ROCm/amdgpu-docs docs/compatibility/compatibility-matrix.rst, for 31.50", READ)


class Family(NamedTuple):
    names: dict[str, str]  # by PCI id, with those of the virtual functions
    target: str
    oldest_rocm: Version
    source: Source


_IDS = Source("ROCm/device-metrics-exporter pkg/exporter/globals/testrunner.go", READ)
MODELS = (
    Family({"7408": "MI250X", "740c": "MI250", "740f": "MI210", "7410": "MI210"}, "gfx90a", (), _IDS),
    Family(
        {"74a0": "MI300A"}
        | dict.fromkeys(("74a1", "74b5", "74a9", "74bd"), "MI300X")
        | dict.fromkeys(("74a2", "74b6", "74a8", "74bc"), "MI308X")
        | dict.fromkeys(("74a5", "74b9"), "MI325X"),
        "gfx942",
        (),
        _IDS,
    ),
    Family({"75a0": "MI350X", "75b0": "MI350X", "75a3": "MI355X", "75b3": "MI355X"}, "gfx950", (7, 0), _IDS),
)


class AmdgpuRelease(NamedTuple):
    version: str  # its folder under /amdgpu/ on AMD's site
    newest_kernel: str
    systems: dict[str, tuple[str, ...]]
    source: Source


# The first that suits a host is installed.
DRIVERS = (
    AmdgpuRelease(
        "30.30.3",
        "6.17",
        {"ubuntu": ("22.04", "24.04"), "debian": ("12", "13"), "rhel": ("8.10", "9.4", "9.6", "9.7", "10.0", "10.1")},
        Source("ROCm/amdgpu-docs docs/conf.py, for 30.30.3; the system requirements of ROCm 7.2", READ),
    ),
    AmdgpuRelease(
        "31.40.1",
        "7.0",
        {
            "ubuntu": ("22.04", "24.04", "26.04"),
            "debian": ("12", "13"),
            "rhel": ("8.10", "9.4", "9.6", "9.8", "10.0", "10.2"),
        },
        Source("ROCm/rocm-docs docs/compatibility/include/system-instinct.rst, for ROCm 7.14", READ),
    ),
)
# For a version that the user names, and that is older than all of those.
NEWEST_KERNEL_OF_OLDER_DRIVERS = "6.14"


class RocmBase(NamedTuple):
    """A `rocm/dev-ubuntu-*:RELEASE-complete` image. A driver goes by the version that its module states."""

    release: str
    came_with: Version
    oldest_driver: Version
    newest_driver: Version | None  # None while AMD's matrix shows no end
    source: Source


# Newest first. The modules: 6.8 is of the driver 6.2, 6.10 of 6.3, 6.12 of 6.4, 6.14 of 30.10, 6.16 of 30.20 and 30.30.
BASES = (
    RocmBase("7.2.3", (6, 16), (6, 12), None, _MATRIX),
    RocmBase("7.0.2", (6, 14), (6, 8), None, _MATRIX),
    RocmBase("6.4.4", (6, 12), (6, 8), (6, 16), _MATRIX),
    RocmBase("6.3.4", (6, 10), (6, 8), (6, 16), _MATRIX),
    RocmBase("6.2.4", (), (), (6, 14), _MATRIX),
)


class SinceRocm(NamedTuple):
    """What holds from a ROCm release on."""

    release: Version
    source: Source


AINIC_TRANSPORT = SinceRocm((7, 2, 1), Source("https://github.com/AMD-AGI/Primus/pull/966", READ))
WHEELS = SinceRocm((7, 3), Source("https://github.com/pytorch/pytorch/pull/190572", READ))  # /opt/rocm may be absent
DMA_BUF_NEEDS_CUMEM = SinceRocm((7, 12), Source("ROCm/cvs cvs/input/env_file/rccl/thor2_env_script.sh", READ))


def rocm_in(image: str) -> Version | None:
    """The release that an image's name states, as rocm/pytorch:rocm7.2.2_ubuntu22.04 does."""
    found = re.search(r"(?:rocm[-_:]?|rocm/dev-[\w.-]+:)(\d{1,2}(?:\.\d+)+)", image)
    return tuple(map(int, found[1].split("."))) if found else None
