"""What a vendor's stack must say, and what it says by default."""

import re
import shlex
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar, cast

from railup.findings import Note as Note
from railup.model.access import ReportCommand
from railup.model.burn_in import Figures
from railup.model.described import RailJson
from railup.model.hardware import PciDevice, Process, RdmaPort
from railup.model.health import Question
from railup.model.host_stacks import HostStack
from railup.model.rails import Qos, Tuning
from railup.model.steps.container import DeviceRequest
from railup.stacks.checkup import Check, Pasted, Readings
from railup.stacks.counters import Counter, Trouble
from railup.stacks.facts import Facts, HardwareFacts
from railup.stacks.image import GpuImage, NicImage
from railup.stacks.recipe import Recipe
from railup.stacks.setting import Setting
from railup.stacks.traits import Advice, Boards, Build, Diagnostic, KubernetesResource, Model, NetPlugin, Verb

Reasoned = dict[str, tuple[str, str]]  # each variable's value, and the reason for it


@dataclass(kw_only=True)
class Access:
    """What the container needs in order to use a vendor's hardware."""

    devices: list[str] = field(default_factory=list)
    device_requests: list[DeviceRequest] = field(default_factory=list)
    groups: list[str] = field(default_factory=list)
    volumes: list[str] = field(default_factory=list)
    privileged: bool = False
    environment: dict[str, str] = field(default_factory=dict)
    capabilities: list[str] = field(default_factory=list)  # besides IPC_LOCK, which every container has


@dataclass(frozen=True)
class Rail:
    device: str
    port: int
    link_layer: str
    rate_gbps: float | None  # what it adds to the host's: a bond's members together, or its share of a wire
    gid_index: int | None
    interface: str | None = None
    address: str | None = None
    prefix: int | None = None
    mtu: int | None = None  # its interface's
    pci_address: str | None = None  # two ports of a card differ at most after the dot, and share its link
    pcie_capable: float | None = None  # GB/s, of the narrowest link on the way to its nearest GPU
    pcie_current: float | None = None
    closeness: str | None = None  # to its nearest GPUs: PIX, PXB, PHB, NODE or SYS
    near_gpus: list[str] = field(default_factory=list)  # their PCI addresses
    firmware: str | None = None
    pfc: list[int] | None = None  # the lossless priorities
    forced_traffic_class: int | None = None  # by the host's driver
    reason: str = ""
    port_gbps: float | None = None  # what the device itself says
    full_gbps: float | None = None  # of its whole wire, or of its bond with every member up
    sharers: int = 1  # the rails on its wire, this one included
    bond_members: int = 1  # the wires that its card spreads queue pairs over
    pcie_to_host: float | None = None  # GB/s, of the narrowest link on the way to the host's memory
    data_direct: bool = False  # the GPUs' traffic has a link of its own, which the other figures leave out

    def as_json(self) -> RailJson:
        return cast(RailJson, vars(self))

    @property
    def wire_gbps(self) -> float:
        """The rate of its whole wire or bond just now; 0 if that is not known."""
        return (self.rate_gbps or 0) * self.sharers


@dataclass(frozen=True)
class Gpu:
    index: int
    pci_address: str
    device_id: str
    model: str
    architecture: str | None = None  # a compute capability like 9.0, or a target like gfx942
    memory_bytes: int | None = None
    uuid: str | None = None
    render_node: str | None = None  # AMD's
    firmware: str | None = None
    numa_node: int | None = None
    users: list[Process] = field(default_factory=list)


def ucx_environment(device: str, transports: str) -> dict[str, str]:
    """Open MPI turns UCX down unless it finds Mellanox hardware, and Debian turns it off altogether."""
    return {
        "OMPI_MCA_pml": "ucx",
        "OMPI_MCA_pml_ucx_tls": "any",
        "OMPI_MCA_pml_ucx_devices": "any",
        "UCX_NET_DEVICES": device,
        "UCX_TLS": f"{transports},self,sm",
    }


class Stack:
    """docs/extending.md says which of the names here, and on the two kinds of stack, are offered to users."""

    name: str
    pci_vendor = ""
    settings: tuple[Setting, ...] = ()

    role: ClassVar[str]  # the one that installs its driver
    state_type: type | None = None  # of its probe's `state`
    units: tuple[str, ...] = ()  # the systemd services whose state the survey reads
    boot_after: tuple[str, ...] = ()  # those after which every recipe's `at_boot` runs
    reports: tuple[ReportCommand, ...] = ()  # the vendor's programs whose answers go into a bundle
    health_questions: tuple[Question, ...] = ()  # the programs that `checkup` reads
    health_files: tuple[str, ...] = ()  # and the files: patterns under the folder of each of its PCI devices
    tunings: tuple[str, ...] = ()  # the modules of host code in its folder that set its cards' queues
    pasted: tuple[Pasted, ...] = ()  # the output of those programs that `explain` judges too
    module_fixes: ClassVar[Mapping[str, str]] = {}  # for each of a recipe's optional modules, if it does not load

    # Set when it is found.
    folder: Path
    probe_package: str

    @property
    def probe(self) -> str | None:
        """The name of its probe's module."""
        return f"{self.probe_package}.probe" if (self.folder / "probe.py").exists() else None

    @property
    def stage_names(self) -> tuple[str, ...]:
        raise NotImplementedError

    def for_hosts(self) -> HostStack:
        return {
            "name": self.name,
            "probe": self.probe,
            "tunings": {f"{self.name}.{name}": f"{self.probe_package}.{name}" for name in self.tunings},
            "pci_vendor": self.pci_vendor,
            "pci_classes": [],
            "modules": "",
            "rdma_modules": {},
            "units": list(self.units),
            "conf": None,
            "libraries": [],
            "docker_runtime": None,
            "image_variables": None,
            "common_nodes": [],
            "without_gpus": {},
        }


class GpuStack(Stack):
    role = "gpu_driver"
    is_usual = False  # it is assumed where no host has been read

    pci_classes: tuple[str, ...] = ("0302", "0380", "12")
    display_classes: tuple[str, ...] = ()  # such devices count as GPUs only on a host that has no others
    models: ClassVar[Mapping[str, Model]] = {}  # by PCI id
    boards = Boards()
    # GB/s of a GPU's own link, by the start of its architecture's name. Others are taken to keep up with their NICs.
    pcie_links: ClassVar[Mapping[str, float]] = {}
    module: str
    driver_setting = "railup_gpu_packages"  # the setting that chooses the driver's version
    remap_fix = "Replace it."  # for a GPU that has failed to retire bad memory

    # A shell command for the container. It prints a line that starts with `GPU ` for each GPU that works there.
    list_gpus: str
    common_nodes: tuple[str, ...] = ()  # beside each GPU's own node; the first shows that the GPUs are this vendor's
    docker_runtime: str | None = None  # under which a container has the GPUs
    without_gpus: ClassVar[Mapping[str, str]] = {}  # the variables that keep them from a container
    image: GpuImage | None = None

    engine: str | None = None  # the collective library, which works as NCCL does
    conf = "/etc/nccl.conf"  # the settings file that it reads
    default_topology: str | None = None  # a file that it reads untold
    one_host_environment: ClassVar[dict[str, str]] = {}  # what a job with no rails may need too
    need_host_files: tuple[str, ...] = ()  # switches that must be off in a container that lacks the `host_files`
    possible_host_files: tuple[str, ...] = ()  # the `host_files` of a node that was not read, as words for bash
    links = "the GPUs' own links"
    selectors = "the vendor's variables that hide GPUs"
    gpudirect_fix = "Check that the NICs' driver can reach the GPUs' memory."  # for data that went through the host's

    torch_image: str | None = None  # with PyTorch and the RDMA libraries
    apps: ClassVar[Mapping[str, Mapping[str, str]]] = {}  # for workloads: each one's images, by version
    kubernetes_resource: str
    apptainer_flags: tuple[str, ...] = ()

    floors: ClassVar[Mapping[str, Figures]] = {}  # by PCI id: what a sound GPU reaches in the burn-in, at the least
    diagnostic: Diagnostic | None = None
    burn_in_environment: ClassVar[Mapping[str, str]] = {}

    @property
    def sensors(self) -> str | None:
        """The name of the host code that reads the GPUs' temperatures and serial numbers."""
        return f"{self.probe_package}.sensors" if (self.folder / "sensors.py").exists() else None

    @property
    def stage_names(self) -> tuple[str, ...]:
        return (self.image.name,) if self.image else ()

    @property
    def library(self) -> str:
        """The engine, as people write its name."""
        return (self.engine or self.name).upper()

    @property
    def apptainer_lines(self) -> list[str]:
        """Bash that adds to `flags` on a node with these GPUs."""
        return [f"flags+=({shlex.join(self.apptainer_flags)})"]

    def for_hosts(self) -> HostStack:
        return super().for_hosts() | {
            "pci_classes": list(self.pci_classes),
            "modules": re.escape(self.module),
            "conf": self.conf,
            "docker_runtime": self.docker_runtime,
            "image_variables": self.image.variables if self.image else None,
            "common_nodes": list(self.common_nodes),
            "without_gpus": dict(self.without_gpus),
        }

    def find(self, facts: HardwareFacts) -> list[PciDevice]:
        """The vendor's GPUs on the PCI bus."""
        return facts.pci(self.pci_vendor, *self.pci_classes)

    def driver(self, facts: Facts) -> Recipe:
        raise NotImplementedError

    def driver_after_nic(self, facts: Facts) -> Recipe:
        """Where the run builds a NIC driver first."""
        return self.driver(facts)

    def services(self, facts: Facts) -> Recipe:
        """What goes with a working driver."""
        return Recipe()

    def services_after(self, facts: Facts, driver: Recipe) -> Recipe | None:
        """What `services` will install once that driver is there, if it depends on the driver's version."""
        return None

    def toolkit(self, facts: Facts) -> Recipe:
        """What Docker needs in order to hand out the GPUs. Docker is restarted after an install."""
        return Recipe()

    def check(self, facts: HardwareFacts) -> Iterable[Note]:
        """What only this vendor's driver or libraries would complain of."""
        return []

    def checkup(self, facts: HardwareFacts, readings: Readings) -> list[Check]:
        """For `health`. A stack that reads no more than its survey leaves the rest unread."""
        notes = [note if note.action else replace(note, action="watch") for note in self.check(facts)]
        why = [f"The stack {self.name} has no such check."]
        return [Check("gpus", notes), *(Check(name, unread=why) for name in ("gpu-memory", "gpu-clocks", "gpu-links"))]

    def check_gpudirect(self, facts: HardwareFacts, nic: "NicStack | None") -> Iterable[Note]:
        """Whether these NICs can reach the GPUs' memory. Both the survey and preflight say it."""
        return []

    def environment(self, facts: HardwareFacts, gpus: list[Gpu], nic: "NicStack | None") -> Reasoned:
        """Variables that a job needs on these GPUs."""
        return {}

    def image_environment(self, asked: Collection[str], image: str) -> dict[str, str | None]:
        """How a job in this image departs from `environment`, which has `asked` for its variables. None drops one."""
        return {}

    def host_files(self, facts: HardwareFacts, nic: "NicStack | None") -> list[str]:
        """Files of the host that a job must see, read-only and at the same path."""
        return []

    def daemon_json(self, facts: Facts) -> dict[str, Any]:
        return {}

    def access(self, facts: Facts) -> Access:
        raise NotImplementedError

    def topology_file(self, facts: HardwareFacts) -> str | None:
        """The `default_topology`, if the host has it. `access` mounts it."""
        return None

    def explain_listing(self, output: str, said: str) -> Note | None:
        """What the output of `list_gpus` shows to be wrong. `said` is the part of it to quote."""
        return None


class NicStack(Stack):
    role = "nic_driver"

    pci_devices: tuple[str, ...] = ()  # none means every network device of the vendor's
    ethernet_module = ""  # a vendor's driver replaces it, which takes a reboot while it is loaded
    rdma_module = ""
    drivers: tuple[str, ...] = ("inbox",)  # what railup_nic_driver may be; the first is the default
    counters: tuple[Counter, ...] = (Counter("hw_counters/tx_bytes", 1),)
    trouble_counters: tuple[Trouble, ...] = ()
    default_max_bytes: int | None = None  # for the benchmark
    transport: str | None = None  # else that of the link layer
    plugin: NetPlugin | None = None
    has_own_net = False  # the GPUs' library has a transport for it besides verbs, which NCCL_NET=IB would turn off
    image: NicImage | None = None
    libraries: tuple[str, ...] = ()  # of its user space, besides the provider
    verbs: tuple[Verb, ...] = ()  # for `check-fabric`, where RDMA writes will not do; each is tried in turn
    advice: Advice | None = None  # else that of the link layer
    no_device_cause = "that RDMA is on in the NIC's firmware"  # what to check if a card has no RDMA device
    kubernetes_resource = KubernetesResource("rdma/rdma_shared_device_a", doubt="each site names that resource itself")
    needs_privilege = False  # its containers do
    cdi_names: tuple[str, ...] = ()  # what sites call it in the names of their CDI devices, besides its name

    @property
    def stage_names(self) -> tuple[str, ...]:
        return tuple(self.image.names) if self.image else ()

    def for_hosts(self) -> HostStack:
        return super().for_hosts() | {
            "modules": re.escape(self.rdma_module),
            "rdma_modules": {self.ethernet_module: self.rdma_module} if self.ethernet_module else {},
            "libraries": list(self.libraries),
        }

    def has_data_direct(self, facts: HardwareFacts, card: PciDevice) -> bool:
        """Whether the GPUs' traffic bypasses this card's link to the processor, or should."""
        return False

    def find(self, facts: HardwareFacts) -> list[PciDevice]:
        devices = facts.pci(self.pci_vendor, "02")
        return [device for device in devices if not self.pci_devices or device["device"] in self.pci_devices]

    def owns(self, port: RdmaPort) -> bool:
        """Device names change with udev's rules, so a port is known by its PCI vendor, or else its driver."""
        card = port["pci"]
        if card and not card["vendor"]:
            return card["driver"] in (self.ethernet_module, self.rdma_module)
        return bool(card and card["vendor"] == self.pci_vendor)

    def true_rate(self, facts: HardwareFacts, port: RdmaPort, devices: int) -> float | None:
        """In Gb/s, of one of the host's `devices` ports. None if the driver's figure cannot be believed."""
        return port["rate_gbps"]

    def build(self, facts: HardwareFacts) -> Build | None:
        """Where the machine's name tells how many rails it should have."""
        return None

    def inbox(self, facts: Facts) -> Recipe:
        return Recipe(
            "the distribution's RDMA stack",
            base=["rdma-core", *facts.extra_modules(self.rdma_module)],
            modules=["ib_uverbs", self.rdma_module],
        )

    def runs_kernels_driver(self, facts: HardwareFacts) -> bool:
        """Or will, once its module is loaded. Only a vendor's build of the module states a version."""
        return "inbox" in self.drivers and not facts.modules.get(self.rdma_module)

    def has_vendor_driver(self, facts: Facts, driver: str) -> bool:
        raise NotImplementedError

    def vendor_driver(self, facts: Facts, driver: str) -> Recipe:
        """One of `drivers` other than `inbox`."""
        raise NotImplementedError

    def devices(self, facts: Facts) -> Recipe:
        """For RDMA devices that software makes."""
        return Recipe()

    def qos(self, port: RdmaPort, interface: str, qos: Qos) -> list[Tuning]:
        """What gives one physical interface of a rail these queues. By default its module `qos` does, if it has one."""
        if "qos" not in self.tunings:
            return []
        path = port["pci"]["path"] if port["pci"] else []
        options = {"interface": interface, "device": port["device"], "port": port["port"], "path": path, "qos": qos}
        name = f"QoS on {interface}"
        return [Tuning(kind=f"{self.name}.qos", name=name, options=options, interfaces=[interface], is_file=False)]

    def qos_limit(self, facts: Facts, qos: Qos) -> str | None:
        """What of that cannot be set on this host, as a sentence."""
        return None if "qos" in self.tunings else f"railup sets no queues on {self.name} rails."

    def access(self, facts: Facts) -> Access:
        """The folder, not its nodes: Docker reads it at each start, and a reboot can change what is in it."""
        return Access(devices=["/dev/infiniband"] if facts.survey["rdma"]["nodes"] else [])

    def environment(self, facts: HardwareFacts, rails: list[Rail]) -> Reasoned:
        """Variables that NCCL or RCCL needs on these rails."""
        return {}

    def check(self, facts: HardwareFacts, rails: list[Rail], env: Reasoned) -> Iterable[Note]:
        """What only this vendor's rails would suffer from, in a job with these variables."""
        return []

    def checkup(self, facts: HardwareFacts, rails: list[Rail], readings: Readings) -> list[Check]:
        """For `health`, beyond the counters that every RDMA port has."""
        return [Check("optics", absent=f"railup reads no optics on {self.name} cards.")]

    def mpi_environment(self, rail: Rail) -> dict[str, str]:
        """Make Open MPI use this rail, or fail: TCP is not among the transports."""
        gid = {} if rail.gid_index is None else {"UCX_IB_GID_INDEX": str(rail.gid_index)}
        return ucx_environment(f"{rail.device}:{rail.port}", "rc_verbs,ud_verbs") | gid
