"""What passes between the stacks and the code that runs on hosts."""

from collections.abc import Mapping

from typing_extensions import TypedDict

from railup.model.hardware import GpuDevice


class HostStack(TypedDict):
    """As much of a stack as host code needs."""

    name: str
    probe: str | None  # the module's name
    tunings: dict[str, str]  # the name of each of its tunings' modules, by kind
    pci_vendor: str
    pci_classes: list[str]  # prefixes, for its devices that are neither GPUs nor NICs by their class
    modules: str  # a pattern for its kernel modules' names
    rdma_modules: dict[str, str]  # by the PCI driver that each goes with; `software` is for a device with none
    units: list[str]  # its systemd services
    conf: str | None  # the settings file of its GPUs' library
    libraries: list[str]  # of its RDMA user space
    docker_runtime: str | None
    image_variables: str | None  # a word in the names of an image's variables that its stack judges
    common_nodes: list[str]
    without_gpus: dict[str, str]  # the variables of a container that is to have no GPU


class ProbeReading(TypedDict, total=False):
    """What a probe's `read` returns."""

    state: Mapping[str, object]
    devices: dict[str, GpuDevice]  # by PCI address
    users: dict[int, list[str] | None]  # the addresses that each process holds; None if that is not known


class Allocatable(TypedDict):
    """A GPU, or a partition of one, that a workload can be given."""

    id: str  # it outlasts a change of the numbers
    number: int
    node: str
    pids: list[int]
