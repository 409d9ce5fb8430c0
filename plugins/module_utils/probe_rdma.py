"""RDMA ports."""

import re
from typing import Any, Dict, List, Optional

from . import probe_pci
from .machine import Machine

TOP = "/sys/class/infiniband"


def probe(machine: Machine) -> Dict[str, Any]:
    return {
        "ports": [
            _port(machine, name, port) for name in machine.names(TOP) for port in machine.names(f"{TOP}/{name}/ports")
        ],
        "nodes": machine.names("/dev/infiniband"),
        "ofed": _ofed(machine),
        "efa_installed": machine.exists("/opt/amazon/efa_installed_packages"),
    }


def _port(machine: Machine, name: str, number: str) -> Dict[str, Any]:
    device, port = f"{TOP}/{name}", f"{TOP}/{name}/ports/{number}"
    rate, gids = re.match(r"[\d.]+", machine.value(port + "/rate")), _gids(machine, port)
    interfaces = {gid["interface"] for gid in gids} | {machine.value(device + "/parent")}
    return {
        "device": name,
        "port": int(number),
        "state": machine.value(port + "/state").rpartition(" ")[2],
        "link_layer": machine.value(port + "/link_layer"),
        "rate_gbps": float(rate.group()) if rate else None,
        "gids": gids,
        "interfaces": sorted((interfaces | set(machine.names(device + "/device/net"))) - {""}),
        "pci": probe_pci.describe(machine, device + "/device") if machine.exists(device + "/device/vendor") else None,
        "manages_nvlink": b"SW_MNG" in (machine.data(device + "/device/vpd") or b""),
    }


def _gids(machine: Machine, port: str) -> List[Dict[str, Any]]:
    gids = []
    for index in sorted(map(int, machine.names(port + "/gid_attrs/types"))):
        kind = machine.value(f"{port}/gid_attrs/types/{index}")  # an unused slot fails on read
        if kind:
            gid, interface = machine.value(f"{port}/gids/{index}"), machine.value(f"{port}/gid_attrs/ndevs/{index}")
            gids.append({"index": index, "type": kind, "gid": gid, "interface": interface})
    return gids


def _ofed(machine: Machine) -> Optional[str]:
    return (machine.output("ofed_info", "-s").strip().rstrip(":") or None) if machine.has("ofed_info") else None
