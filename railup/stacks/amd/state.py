"""What the probe says of AMD's driver, and of the kernel beside it."""

from typing import cast

from typing_extensions import TypedDict

from railup.stacks.facts import HardwareFacts


class GpuDirect(TypedDict):
    """What the kernel offers a NIC for reaching an AMD GPU's memory."""

    peer_registered: bool
    peer_interface: bool
    config: str | None  # the path of the kernel's configuration
    lacking_options: list[str]
    has_packed_config: bool
    takes_dma_buf: dict[str, bool]  # by each RDMA driver that is loaded


class AmdDriver(TypedDict):
    has_kfd: bool
    groups: list[int]  # that own the GPUs' device nodes
    gpudirect: GpuDirect | None  # None on a host with no AMD GPU


def state_of(facts: HardwareFacts) -> AmdDriver:
    return cast(AmdDriver, facts.state("amd"))
