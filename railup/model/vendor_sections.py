"""The parts of the survey that only one vendor's probe writes."""

from typing_extensions import TypedDict


class Xid(TypedDict):
    card: str
    xid: int
    age_seconds: float | None


class NvidiaDriver(TypedDict):
    open: bool
    answers: bool  # nvidia-smi does
    said: str  # by nvidia-smi, if it failed
    nodes: list[str]
    switches: int
    topology_file: str | None
    has_toolkit: bool
    cdi_specs: list[str]
    xids: list[Xid] | None  # None if the kernel's log cannot be read


class AmdDriver(TypedDict):
    has_kfd: bool
    groups: list[int]  # that own the GPUs' device nodes


class GpuDirect(TypedDict):
    """What the kernel offers a NIC for reaching an AMD GPU's memory."""

    peer_registered: bool
    peer_interface: bool
    config: str | None  # the path of the kernel's configuration
    lacking_options: list[str]
    has_packed_config: bool
    takes_dma_buf: dict[str, bool]  # by each RDMA driver that is loaded


class AinicQos(TypedDict):
    address: str
    by_dscp: bool
    dscps: dict[str, list[int]]  # by priority
    lossless: list[int]
    strict: list[int]


class AinicState(TypedDict):
    bundles: list[str]
    qos: list[AinicQos]
