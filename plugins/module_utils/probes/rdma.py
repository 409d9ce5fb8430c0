"""RDMA ports."""

import re
from typing import TYPE_CHECKING, List, Optional, Set

from railup.stacks import on_host

from ..machine import Machine
from . import pci as pci_probe

if TYPE_CHECKING:
    from railup.model.hardware import GidEntry, PortState, Rdma, RdmaDevice, RdmaPort

TOP = "/sys/class/infiniband"


def probe(machine: Machine) -> "Rdma":
    abis = {
        machine.value(folder + "/ibdev"): machine.integer(folder + "/abi_version")
        for folder in machine.glob("/sys/class/infiniband_verbs/uverbs*")
    }
    ports: List[RdmaPort] = []
    for name in machine.names(TOP):
        device = _device(machine, name, abis.get(name))
        ports += [{**device, **_port(machine, name, number)} for number in machine.numbered(f"{TOP}/{name}/ports")]
    _mark_nvlink_bridges(ports)
    return {
        "ports": ports,
        "product": machine.value("/sys/class/dmi/id/product_name") or None,  # on a cloud, the instance type
        "nodes": machine.names("/dev/infiniband"),
        "ofed": _ofed(machine),
    }


def _mark_nvlink_bridges(ports: List["RdmaPort"]) -> None:
    """Only two of a bridge's four functions have the mark. A hypervisor may give each a slot of its own."""

    def cards(port: "RdmaPort") -> Set[str]:
        slot = port["pci"]["address"].rpartition(".")[0] if port["pci"] else ""
        return {name for name in (slot, port["card_guid"]) if name}

    bridges = {card for port in ports if port["manages_nvlink"] for card in cards(port)}
    for port in ports:
        port["manages_nvlink"] = port["manages_nvlink"] or bool(cards(port) & bridges)


def _device(machine: Machine, name: str, abi_version: Optional[int]) -> "RdmaDevice":
    folder = f"{TOP}/{name}"
    is_software = machine.exists(folder + "/parent") or not machine.exists(folder + "/device")
    pci = None if is_software else pci_probe.describe(machine, folder + "/device")
    driver = (pci["driver"] or "") if pci else "software"
    own = (stack["rdma_modules"].get(driver) for stack in on_host.described())
    module = next(filter(None, own), driver)
    versions = (machine.value(f"/sys/module/{candidate}/version") for candidate in (module, driver))
    guid = machine.value(folder + "/sys_image_guid")
    return {
        "device": name,
        "card_guid": guid if pci and guid.strip("0:") else None,
        "pci": pci,
        "fw_ver": machine.value(folder + "/fw_ver") or None,
        "module": module or None,
        "module_version": next(filter(None, versions), None),  # the kernel's own modules state none
        "abi_version": abi_version,
        "p2p": machine.text(folder + "/device/p2p"),  # Amazon's efa names the accelerators whose memory it reaches
        "is_iwarp": "RNIC" in machine.value(folder + "/node_type"),
        "manages_nvlink": b"SW_MNG" in (machine.data(folder + "/device/vpd") or b""),
    }


def _port(machine: Machine, name: str, number: int) -> "PortState":
    device, port = f"{TOP}/{name}", f"{TOP}/{name}/ports/{number}"
    gids, own = _gids(machine, port), _own_interfaces(machine, device, number)
    interfaces = {gid["interface"] for gid in gids} | {machine.value(device + "/parent"), *own}
    layer = machine.value(port + "/link_layer")
    labels = (machine.value(f"{device}/device/net/{interface}/phys_port_name") for interface in own)
    return {
        "port": number,
        "physical_port": next((int(label[1:]) for label in labels if re.fullmatch("p[0-9]+", label)), None),
        "state": machine.value(port + "/state").rpartition(" ")[2],
        "link_layer": layer,
        "rate_gbps": machine.number(port + "/rate"),
        "gids": gids,
        "interfaces": sorted(interfaces - {""}),
        "traffic_class": _traffic_class(machine, name, number),
        "pfc": _pfc(machine, own[0]) if own and layer == "Ethernet" else None,
    }


def _own_interfaces(machine: Machine, device: str, number: int) -> List[str]:
    """A PCI function with several ports has an interface for each, whose `dev_port` counts from 0."""
    names = machine.names(device + "/device/net")
    if len(machine.numbered(device + "/ports")) == 1:
        return names
    return [name for name in names if machine.integer(f"{device}/device/net/{name}/dev_port") == number - 1]


def _gids(machine: Machine, port: str) -> "List[GidEntry]":
    gids: List[GidEntry] = []
    for index in machine.numbered(port + "/gid_attrs/types"):
        kind = machine.value(f"{port}/gid_attrs/types/{index}")  # an unused slot fails on read
        gid = machine.value(f"{port}/gids/{index}").lower() if kind else ""
        if re.fullmatch(r"([0-9a-f]{4}:){7}[0-9a-f]{4}", gid) and gid.strip("0:"):
            interface = machine.value(f"{port}/gid_attrs/ndevs/{index}")
            gids.append({"index": index, "type": kind, "gid": gid, "interface": interface})
    return gids


def _traffic_class(machine: Machine, name: str, number: int) -> Optional[int]:
    """The class that the driver forces on all of the port's traffic. Only NVIDIA's OFED has this file."""
    found = re.search(r"(?:^|Global tclass=)(\d+)$", machine.value(f"{TOP}/{name}/tc/{number}/traffic_class"), re.M)
    return int(found.group(1)) if found else None


def _pfc(machine: Machine, interface: str) -> Optional[List[int]]:
    """The priorities that are lossless; None if iproute2's `dcb` is absent or the driver does not say."""
    said = machine.output("dcb", "pfc", "show", "dev", interface, "prio-pfc") if machine.has("dcb") else ""
    return [int(priority) for priority in re.findall(r"(\d):on", said)] if "prio-pfc" in said else None


def _ofed(machine: Machine) -> Optional[str]:
    return (machine.output("ofed_info", "-s").strip().rstrip(":") or None) if machine.has("ofed_info") else None
