"""Several hosts together: their hardware, and the odd ones out. Devices' names and GID indexes may differ freely."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from railup.findings import Finding
from railup.hardware import host_hardware
from railup.hardware.host_hardware import HostHardware
from railup.inputs.ranges import grouped
from railup.plan.host import AnyHost
from railup.plan.members import addresses, record

MOST_NAMED = 4


@dataclass(frozen=True)
class Aspect:
    name: str
    of: Callable[[HostHardware], Any]  # None if the host does not show it
    fix: str
    is_amount: bool = False  # where the hosts split evenly, those with less are the odd ones


def _listed(values: Iterable[Any]) -> str | None:
    return ", ".join(sorted({str(value) for value in values if value is not None})) or None


def _version(key: str) -> Callable[[HostHardware], Any]:
    return lambda hardware: hardware.versions.get(key)


def _over_roce(read: Callable[[Any], Any]) -> Callable[[HostHardware], Any]:
    return lambda hardware: _listed(read(rail) for rail in hardware.rails if rail.gid_index is not None)


def _traffic_class(hardware: HostHardware) -> str | None:
    classes = (rail.forced_traffic_class for rail in hardware.rails)
    return _listed((hardware.traffic_class or 0) if forced is None else forced for forced in classes)


SAME = "Install the same version on all hosts."
FABRIC = "Configure all hosts alike, and as the switches are."
APART = "Make a cluster for each kind of host, with --cluster."
ASPECTS = (
    Aspect(
        "GPU count", lambda hardware: len(hardware.gpus), "Look for the GPUs in `lspci` and `dmesg`.", is_amount=True
    ),
    Aspect("GPU model's PCI id", lambda hardware: _listed(gpu.device_id for gpu in hardware.gpus), APART),
    Aspect("GPU driver", _version("gpu_driver"), SAME),
    Aspect("GPU firmware", _version("gpu_firmware"), SAME),
    Aspect("NIC vendor", lambda hardware: hardware.nic_stack, APART),
    Aspect("NIC driver", _version("nic_driver"), SAME),
    Aspect("NIC firmware", _version("nic_firmware"), SAME),
    Aspect("kernel", _version("kernel"), SAME),
    Aspect(
        "rail count", lambda hardware: len(hardware.rails), "Check its links, and `lspci` for its NICs.", is_amount=True
    ),
    Aspect("link layer", lambda hardware: _listed(rail.link_layer for rail in hardware.rails), FABRIC),
    Aspect(
        "rail rate in Gb/s",
        lambda hardware: max((rail.rate_gbps for rail in hardware.rails if rail.rate_gbps), default=None),
        "Check its links; `survey` shows each rail's rate.",
        is_amount=True,
    ),
    Aspect("MTU", _over_roce(lambda rail: rail.mtu), FABRIC),
    Aspect(
        "PFC",
        _over_roce(lambda rail: None if rail.pfc is None else f"on for {rail.pfc}" if rail.pfc else "off"),
        FABRIC,
    ),
    Aspect("traffic class", _traffic_class, f"{FABRIC} railup_traffic_class sets it for jobs."),
)


def hardware_of(hosts: Sequence[AnyHost]) -> list[HostHardware]:
    """With the settings that each host stores, and the address that it has in the cluster, or would be given."""
    cluster = record.adopt(hosts, {})
    addressed = [host for host in hosts if host.survey["network"]["addresses"]]
    addresses.choose(addressed, cluster.members)
    described = [host_hardware.build(host.name, host.survey, host.settings, host.address) for host in hosts]
    return [
        replace(found, health=found.health + [replace(fault, severity="warning") for fault in host.findings])
        for host, found in zip(hosts, described, strict=True)
    ]


def compare(described: list[HostHardware]) -> list[Finding]:
    return [finding for aspect in ASPECTS for finding in _odd_ones(aspect, described)]


def _odd_ones(aspect: Aspect, described: list[HostHardware]) -> Iterator[Finding]:
    groups = grouped((found.name, value) for found in described if (value := aspect.of(found)) is not None)
    if len(groups) < 2:
        return
    most = max(map(len, groups.values()))
    largest = [value for value, names in groups.items() if len(names) == most]
    if len(largest) > 1 and not aspect.is_amount:
        split = "; ".join(f"{_shown(value)} on {_some(names)}" for value, names in groups.items())
        evidence = f"The hosts differ in {aspect.name}, with no majority: {split}."
        yield Finding("odd-host-out", "warning", None, evidence, aspect.fix)
        return
    usual = max(largest)
    others = groups.pop(usual)
    for value, names in groups.items():
        evidence = f"Its {aspect.name} is {_shown(value)}, against {_shown(usual)} on {_some(others)}."
        yield from (Finding("odd-host-out", "warning", name, evidence, aspect.fix) for name in names)


def _shown(value: Any) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def _some(names: list[str]) -> str:
    return ", ".join(names) if len(names) <= MOST_NAMED else f"{len(names)} hosts"
