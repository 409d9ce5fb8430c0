"""Who uses each RDMA port's interface: processes, the kernel's own clients such as NVMe-oF, and TCP connections."""

import contextlib
import re
import socket
import struct
from typing import TYPE_CHECKING, Dict, List, Set

from ..consent.work import describe_processes
from ..errors import Failure
from ..machine import Machine
from .kernel import without_prefix
from .programs import listed

if TYPE_CHECKING:
    from railup.model.hardware import RdmaPort
    from railup.model.rails import LinkState

DAEMONS = ("ibacm", "opensm")  # they hold every port, and carry nobody's data
ESTABLISHED = r"^\s*\d+: (?:0{16}FFFF0000)?(\w{8}):\w+ (?:0{16}FFFF0000)?(\w{8}):\w+ 01 "


def probe(machine: Machine, ports: List["RdmaPort"], links: Dict[str, "LinkState"]) -> Dict[str, List[str]]:
    """A port whose users cannot be listed is not taken for idle, unless it has no address to be used by."""
    if not ports:
        return {}
    try:
        by_device, doubt = _of_devices(machine), []
    except Failure as failure:
        by_device, doubt = {}, [f"whatever `rdma` would list ({str(failure).rstrip('.')})"]
    peers, users = _tcp_peers(machine), {}
    for port in ports:
        addresses = [one for name in port["interfaces"] if name in links for one in links[name]["addresses"]]
        talking = sorted({peer for one in addresses for peer in peers.get(without_prefix(one), ())})
        said = by_device.get(port["device"], []) + [f"TCP connections with {peer}" for peer in talking[:4]]
        users.update({name: said + doubt * bool(addresses) for name in port["interfaces"]})
    return {name: said for name, said in users.items() if said}


def _of_devices(machine: Machine) -> Dict[str, List[str]]:
    """Every program that uses verbs has a context or a protection domain, even if its queue pairs bypass the kernel."""
    pids: Dict[str, Set[int]] = {}
    held = listed(machine, "rdma", "resource", "show", "pd")
    with contextlib.suppress(Failure):  # older kernels list no contexts
        held += listed(machine, "rdma", "resource", "show", "ctx")
    for resource in held:
        if "pid" in resource and resource.get("comm") not in DAEMONS:
            pids.setdefault(resource["ifname"], set()).add(resource["pid"])
    found = {
        name: [describe_processes([machine.process(str(pid)) for pid in sorted(own)])] for name, own in pids.items()
    }
    pairs = listed(machine, "rdma", "resource", "show", "qp")
    clients = {(pair["ifname"], pair.get("comm", "")) for pair in pairs if pair["type"] == "RC" and "pid" not in pair}
    for name, module in sorted(clients):
        found.setdefault(name, []).append(f"the kernel's {module.strip('[]')}")
    return found


def _tcp_peers(machine: Machine) -> Dict[str, Set[str]]:
    peers: Dict[str, Set[str]] = {}
    for table in ("tcp", "tcp6"):
        for ends in re.findall(ESTABLISHED, machine.value(f"/proc/net/{table}"), re.M):
            own, peer = (socket.inet_ntoa(struct.pack("=I", int(end, 16))) for end in ends)
            peers.setdefault(own, set()).add(peer)
    return peers
