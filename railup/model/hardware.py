"""The hardware survey: what any user can read of a host, and what a copy of its files shows too.

A part that the whole survey has in a longer form is `ReadOnly`, so that a `Survey` is also a `HardwareSurvey`.
"""

from collections.abc import Mapping
from typing import Literal

from typing_extensions import NotRequired, ReadOnly, TypedDict


class SystemBasics(TypedDict):
    hostname: str
    id: str  # this and the next three are from os-release
    version: str
    like: list[str]
    codename: str
    architecture: str  # empty in a copy of a host
    uid: int  # of the user who took the survey
    virtual: bool
    kernel: str
    command_line: list[str]
    numa_balancing: bool
    modules: dict[str, str]  # those that are loaded, each with its version if it states one


class Address(TypedDict):
    interface: str
    address: str
    prefix: int


class Subnet(TypedDict):
    interface: str
    subnet: str


class Interface(TypedDict):
    """A network interface."""

    gbps: float | None
    pci_address: str | None
    bond_mode: str | None
    mtu: int | None
    state: str
    lower: list[str]  # the interfaces that it is stacked on
    bond_members: list[str]
    master: str | None
    is_vrf: bool
    arp_ignore: int
    arp_announce: int
    arp_filter: int


class Interfaces(TypedDict):
    addresses: list[Address]  # IPv4, on interfaces that are up
    interfaces: list[str]
    default_interface: str | None
    links: dict[str, Interface]  # without the containers' interfaces
    subnets: list[Subnet]  # those that are reached without a gateway
    rules: list[str] | None  # of policy routing; None where they cannot be read


class PciLink(TypedDict):
    """One end of a link, in GT/s and lanes."""

    address: str
    current_width: int | None
    current_speed: float | None
    max_width: int | None
    max_speed: float | None


class PciBridge(PciLink):
    acs: int | None  # the ACS control register; None if the user may not read it


PciDevice = TypedDict(
    "PciDevice",
    {
        "address": str,
        "vendor": str,  # this and the next two are hexadecimal, without 0x
        "device": str,
        "class": str,
        "driver": str | None,
        "path": list[str],  # the root complex, then each bridge down to the device
        "numa_node": int | None,
        "physical_function": str | None,
        "link": PciLink,
        "bridges": list[PciBridge],
    },
)


class Process(TypedDict):
    pid: int
    program: str
    user: str


class GpuProcess(Process):
    gpus: list[str] | None  # their PCI addresses; None if that is not known


class GpuDevice(TypedDict, total=False):
    """What a driver says of one GPU. How much that is depends on the vendor, and on whether the driver works."""

    index: int | None
    uuid: str | None
    model: str | None
    memory_bytes: int | None
    firmware: str | None
    architecture: str | None
    uncorrected_errors: int | None
    remap_failed: bool
    render_node: str | None
    node: str | None  # the device node by which a workload gets it


class Gpus(TypedDict):
    devices: dict[str, GpuDevice]  # by PCI address
    users: list[GpuProcess]


class GidEntry(TypedDict):
    index: int
    type: str
    gid: str
    interface: str


class RdmaDevice(TypedDict):
    device: str
    card_guid: str | None
    pci: PciDevice | None  # None for a device that software makes
    fw_ver: str | None
    module: str | None
    module_version: str | None  # the kernel's own modules state none
    abi_version: int | None
    p2p: str | None  # the accelerators whose memory it reaches, if its driver names them
    is_iwarp: bool
    manages_nvlink: bool


class PortState(TypedDict):
    port: int
    physical_port: int | None
    state: str
    link_layer: str
    rate_gbps: float | None
    gids: list[GidEntry]
    interfaces: list[str]
    traffic_class: int | None  # the one that the driver forces
    pfc: list[int] | None  # the lossless priorities; None if that is not known


class RdmaPort(RdmaDevice, PortState):
    pass


class Rdma(TypedDict):
    ports: list[RdmaPort]
    product: str | None  # on a cloud, the instance type
    nodes: list[str]  # in /dev/infiniband
    ofed: str | None


class SitePath(TypedDict):
    """A file of the site's NCCL settings, or a path that these or railup's settings name."""

    kind: Literal["file", "folder", "other"] | None  # None if it is absent
    real: str  # without links
    sha256: str | None
    lines: list[list[str]]  # of a settings file: each variable and its value
    names: list[str]  # in a folder


class ClusterFiles(TypedDict):
    """What railup keeps on the host for one cluster. The hardware survey reads only the record."""

    record: str | None
    others: ReadOnly[NotRequired[list[str]]]
    keys: ReadOnly[NotRequired[dict[str, str | None]]]


class HardwareSurvey(TypedDict):
    system: ReadOnly[SystemBasics]
    network: ReadOnly[Interfaces]
    pci: list[PciDevice]
    gpu: ReadOnly[Gpus]
    rdma: Rdma
    vendors: dict[str, Mapping[str, object]]  # each stack's own part, whose type is in its folder
    site: dict[str, SitePath]  # by path, as it was named
    cluster: ReadOnly[ClusterFiles]
    sudo_said: NotRequired[str]  # why it was not taken as root
