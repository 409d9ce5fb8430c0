"""Broadcom's packages, and what Thor2 needs of the kernel's own driver and of rdma-core."""

import re
from datetime import date
from typing import NamedTuple

from railup.stacks.tables import Source

READ = date(2026, 12, 26)


class Package(NamedTuple):
    name: str
    prefix: str  # before the release's version
    source: Source


_SET = Source("vllm-project/vllm docs/features/moriio_connector_usage.md", READ)
PACKAGES = (
    Package("bnxt-en-dkms", "1.10.3.", _SET),
    Package("bnxt-re-dkms", "", _SET),
    Package("bnxt-re-conf", "", _SET),
)


class Generation(NamedTuple):
    pci_device: str
    kernel: list[int]
    rdma_core: int  # an older one lists the devices, and fails in use
    base: str  # for an image with no GPU's stage
    source: Source


_P7 = "Linux commit 1801d87b3598, in the RDMA pull for 6.8; linux-rdma/rdma-core cef835de7, 8b2925b0e and 0a0e0d011"
THOR2 = Generation("1760", [6, 8], 50, "ubuntu:24.04", Source(_P7, date(2026, 12, 29)))
RELEASE = re.compile(r"(?:^|(?<=^1\.10\.\d[.-]))2\d\d(\.\d+)+")  # like 235.2.86.0, with or without a prefix
