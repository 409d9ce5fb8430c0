"""One host as a job sees it: its GPUs, its rails, and the settings that follow from them."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any, Final, cast

from railup import stacks
from railup.findings import Finding
from railup.hardware import advice, environment, health, overrides, severity, vendors
from railup.hardware.rails import gaps, rail_choice, working
from railup.hardware.rails.ports import name_of
from railup.hardware.site.files import SiteFile
from railup.model.described import HardwareJson, OtherPort
from railup.model.hardware import GpuDevice, HardwareSurvey, Process
from railup.model.settings import Settings
from railup.stacks.base import Gpu, GpuStack, NicStack, Rail
from railup.stacks.facts import HardwareFacts, Unsupported
from railup.stacks.traits import Advice, Model

FINDINGS: Final = ("faults", "health", "site_findings")


@dataclass(frozen=True)
class HostHardware:
    name: str
    interface: str | None = None  # where the hosts reach each other by TCP
    address: str | None = None
    gpu_vendor: str | None = None
    gpus: list[Gpu] = field(default_factory=list)
    nic_stack: str | None = None
    rails: list[Rail] = field(default_factory=list)  # those that work, in the order of the PCI bus
    other_ports: list[OtherPort] = field(default_factory=list)  # and why each is not among them
    traffic_class: int | None = None
    versions: dict[str, str] = field(default_factory=dict)
    env: dict[str, str] = field(default_factory=dict)  # for a training job, with the user's overrides
    env_reasons: dict[str, str] = field(default_factory=dict)
    mpi_env: dict[str, str] = field(default_factory=dict)
    overrides: dict[str, str | None] = field(default_factory=dict)
    faults: list[Finding] = field(default_factory=list)  # what stands in the way of a job on all of its rails
    health: list[Finding] = field(default_factory=list)  # what would slow a job, or spoil its results
    site_files: list[SiteFile] = field(default_factory=list)  # the host's, which every container gets
    site_env: dict[str, str] = field(default_factory=dict)  # the variables that the site has set, each with its file
    site_findings: list[Finding] = field(default_factory=list)
    vendor_env: list[str] = field(default_factory=list)  # the variables that the stacks ask for
    gpus_due: int = 0  # how many the host was built with, where its survey shows that some are gone
    rails_due: int = 0
    is_virtual: bool = False
    gpus_on_bus: int = 0  # with those that the settings leave out, and those of vendors that railup does not know

    @property
    def nic(self) -> NicStack | None:
        return stacks.nics().get(self.nic_stack or "")

    @property
    def gpu(self) -> GpuStack | None:
        return stacks.gpus().get(self.gpu_vendor or "")

    @property
    def advice(self) -> Advice:
        return advice.on(self.nic, self.rails[0].link_layer if self.rails else None, self.is_virtual)

    @property
    def has_rdma(self) -> bool:
        return bool(self.rails or self.other_ports)

    @property
    def ceiling_busbw(self) -> float | None:
        """The rails' summed rate, in GB/s."""
        return sum(rail.rate_gbps or 0 for rail in self.rails) / 8 or None

    @property
    def findings(self) -> list[Finding]:
        return self.faults + self.health + self.site_findings

    def env_with(self, extra: dict[str, str]) -> dict[str, str]:
        """`env` and a task's own variables. The user's overrides still have the last word."""
        return overrides.apply(self.env | extra, self.overrides)

    def for_image(self, image: str) -> "HostHardware":
        """As a job in this image sees it, and not one in the cluster's."""
        wanted = self.gpu.image_environment(self.vendor_env, image) if self.gpu else {}
        own = {name: value for name, value in wanted.items() if name not in (*self.site_env, *self.overrides)}
        return replace(self, env=overrides.apply(self.env, own))

    def without(self, switches: list[str]) -> "HostHardware":
        """The container may have them too, so they are unset. The library would read the site's again from its file."""
        off = {name: "0" if name in self.site_env else None for name in switches}
        return replace(self, env=overrides.apply(self.env, off), overrides=self.overrides | off)

    def as_json(self) -> HardwareJson:
        findings = {key: [finding.as_json() for finding in getattr(self, key)] for key in FINDINGS}
        return cast(HardwareJson, asdict(self) | findings)

    @classmethod
    def from_json(cls, data: HardwareJson) -> "HostHardware":
        made: dict[str, Any] = {
            **data,
            "gpus": [Gpu(**gpu) for gpu in data["gpus"]],
            "rails": [Rail(**rail) for rail in data["rails"]],
            "site_files": [SiteFile(**file) for file in data["site_files"]],
            **{key: [Finding.from_json(finding) for finding in data[key]] for key in FINDINGS},
        }
        return cls(**made)


def build(name: str, survey: HardwareSurvey, settings: Settings, address: str | None = None) -> HostHardware:
    """From the hardware's survey. `address` is the cluster address, if the host has one."""
    facts, faults = HardwareFacts(survey, settings), []
    gpu = nic = None
    try:
        stacks.require(settings["railup_required_stacks"])
        nic = vendors.nic_of(facts)
        gpu = vendors.gpu_of(facts)
    except Unsupported as refusal:
        faults.append(replace(refusal.finding, host=name))
    choice = rail_choice.choose(facts, nic)
    found, rail_faults = working.examine(name, facts, nic, choice) if nic else ([], [])
    gpus, (interface, address) = _gpus(facts, gpu) if gpu else [], _socket(facts, address)
    found_env = environment.for_nccl(facts, interface, gpu, nic, found) | environment.for_gpus(facts, gpu, gpus, nic)
    site = environment.with_site(name, facts, gpu, nic, found, found_env)
    reasoned = site.env
    gpu_gap, rail_gap = gaps.in_gpus(facts, gpu), gaps.in_rails(facts, nic, choice)
    notes = gpu_gap.notes + rail_gap.notes + health.check(facts, gpu, nic, choice, found, reasoned)
    return HostHardware(
        *(name, interface, address, gpu.name if gpu else None, gpus, nic.name if nic else None, found),
        other_ports=_other_ports(choice, found),
        traffic_class=environment.traffic_class(facts, site),
        versions=_versions(facts, gpu, gpus, choice),
        env={variable: value for variable, (value, _) in reasoned.items()},
        env_reasons={variable: reason for variable, (_, reason) in reasoned.items()},
        mpi_env=environment.for_mpi(facts, interface, nic, found),
        overrides=overrides.given(facts),
        faults=faults + rail_faults,
        health=severity.judge(name, notes, facts.settings),
        gpus_due=gpu_gap.due,
        rails_due=rail_gap.due,
        is_virtual=facts.system["virtual"],
        gpus_on_bus=vendors.gpus_on_bus(facts),
        site_files=site.files,
        site_env=site.variables,
        site_findings=site.findings,
        vendor_env=environment.of_vendors(facts, gpu, gpus, nic, found),
    )


def _gpus(facts: HardwareFacts, stack: GpuStack) -> list[Gpu]:
    cards, state = stack.find(facts), facts.survey["gpu"]
    known: list[GpuDevice] = [state["devices"].get(card["address"], {}) for card in cards]
    indexes = [index for said in known if (index := said.get("index")) is not None]
    gpus = []
    for position, (card, said) in enumerate(zip(cards, known, strict=True)):
        model = stack.models.get(card["device"]) or Model(f"{card['vendor']}:{card['device']}")
        users = [user for user in state["users"] if user["gpus"] is None or card["address"] in user["gpus"]]
        gpu = Gpu(
            index=indexes[position] if len(indexes) == len(cards) else position,
            pci_address=card["address"],
            device_id=card["device"],
            model=said.get("model") or model.name,
            architecture=said.get("architecture") or model.architecture,
            numa_node=card["numa_node"],
            users=[Process(pid=user["pid"], program=user["program"], user=user["user"]) for user in users],
            memory_bytes=said.get("memory_bytes"),
            uuid=said.get("uuid"),
            render_node=said.get("render_node"),
            firmware=said.get("firmware"),
        )
        gpus.append(gpu)
    return sorted(gpus, key=lambda gpu: gpu.index)


def _socket(facts: HardwareFacts, address: str | None) -> tuple[str | None, str | None]:
    network = facts.survey["network"]
    interface = facts.settings["railup_cluster_interface"] or network["default_interface"]
    offers = [offer for offer in network["addresses"] if offer["address"] == address]
    offers += [offer for offer in network["addresses"] if offer["interface"] == interface]
    return (offers[0]["interface"], offers[0]["address"]) if offers else (interface, None)


def _other_ports(choice: rail_choice.Choice, found: list[Rail]) -> list[OtherPort]:
    return [
        {
            "device": port["device"],
            "port": port["port"],
            "link_layer": port["link_layer"],
            "rate_gbps": port["rate_gbps"],
            "state": port["state"],
            "interfaces": port["interfaces"],
            "reason": "it is a rail that does not work" if port in choice.meant else choice.reasons[name_of(port)],
        }
        for port in choice.ports
        if (port["device"], port["port"]) not in {(rail.device, rail.port) for rail in found}
    ]


def _versions(
    facts: HardwareFacts, stack: GpuStack | None, gpus: list[Gpu], choice: rail_choice.Choice
) -> dict[str, str]:
    system = facts.system
    found: dict[str, list[str | None]] = {
        "os": [f"{system['id']} {system['version']}".strip()],
        "kernel": [system["kernel"]],
        "gpu_driver": [facts.modules.get(stack.module)] if stack else [],
        "gpu_firmware": [gpu.firmware for gpu in gpus],
        "nic_driver": [
            f"{port['module']} {port['module_version'] or 'inbox'}" for port in choice.meant if port["module"]
        ],
        "nic_firmware": [port["fw_ver"] for port in choice.meant],
        "ofed": [facts.survey["rdma"]["ofed"]],
    }
    return {name: ", ".join(sorted(set(filter(None, values)))) for name, values in found.items() if any(values)}
