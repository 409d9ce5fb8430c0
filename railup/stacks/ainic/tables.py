"""Where AMD offers its AINIC bundle, and what the kernel and the distributions have of their own."""

from datetime import date
from typing import NamedTuple

from railup.stacks.tables import Source

READ = date(2026, 12, 26)
MODULES = ("ionic-dkms", "pds-dkms", "tawk-ipc-dkms")
# libibverbs finds the provider through a file of ionic-common's, which has to be asked for by name.
PROVIDER = ("libionic1", "ionic-common")


class AinicOffer(NamedTuple):
    os: str
    releases: tuple[str, ...]
    folder: str  # under /amdainic/pensando/
    packages: tuple[str, ...]
    source: Source


_OPERATOR = "ROCm/network-operator internal/kmmmodule/dockerfiles/"
OFFERS = (
    AinicOffer(
        "ubuntu",
        ("22.04", "24.04"),
        "ubuntu",
        (*MODULES, "nicctl", *PROVIDER),
        Source(f"{_OPERATOR}DockerfileTemplate.ubuntu; ROCm/mori .claude/skills/deploy-mori/SKILL.md", READ),
    ),
    AinicOffer("rhel", ("9",), "el9", MODULES, Source(f"{_OPERATOR}DockerfileTemplate.rpm.ionic.coreos", READ)),
)


class Upstream(NamedTuple):
    kernel: list[int]  # the first with ionic_rdma, which speaks ABI 1
    rdma_core: int  # the first with a provider
    bundle: str  # one whose provider speaks ABI 1 too; older bundles speak 4
    source: Source


UPSTREAM = Upstream(
    [6, 18],
    61,
    "1.117.5-a-77",
    Source(
        "Linux commit 6603fbf158e9; linux-rdma/rdma-core providers/ionic; https://github.com/vllm-project/vllm/pull/56713",
        READ,
    ),
)
