"""AMD's driver, its GPUs, and who is using them."""

import os
import re
from typing import Any, Dict, List, Optional

from ..machine import Machine

KFD = "/sys/class/kfd/kfd"


def driver(machine: Machine) -> Dict[str, Any]:
    nodes = machine.glob("/dev/kfd") + machine.glob("/dev/dri/renderD*") + machine.glob("/dev/dri/card*")
    return {
        "has_kfd": "/dev/kfd" in nodes,
        "groups": sorted({os.stat(machine.path(node)).st_gid for node in nodes if machine.exists(node)} - {0}),
    }


def devices(machine: Machine) -> Dict[str, Dict[str, Any]]:
    """By PCI address. ROCm numbers GPUs in the order of the driver's nodes, which need not be the bus's."""
    found = {}
    nodes = _compute_nodes(machine)
    for address in machine.names("/sys/bus/pci/devices"):
        folder = "/sys/bus/pci/devices/" + address
        if machine.target(folder + "/driver") != "amdgpu":
            continue
        own = [node for node in nodes if node["card"] == address[:-2]]
        render = [name for name in machine.names(folder + "/drm") if name.startswith("renderD")]
        serial, errors = machine.value(folder + "/unique_id"), _uncorrected_errors(machine, folder)
        found[address] = {
            "index": nodes.index(own[0]) if own else None,
            "uuid": "GPU-" + serial if serial else None,
            "model": machine.value(folder + "/product_name") or None,
            "memory_bytes": machine.integer(folder + "/mem_info_vram_total"),
            "firmware": machine.value(folder + "/vbios_version") or None,
            "uncorrected_errors": errors,
            "architecture": own[0]["target"] if own else None,
            "render_node": "/dev/dri/" + render[0] if render else None,
            "kfd_ids": [node["id"] for node in own],
        }
    return found


def users(machine: Machine, gpus: Dict[str, Dict[str, Any]]) -> Dict[str, Optional[List[str]]]:
    """The GPUs on which each process has memory or a queue; None if that is not known."""
    addresses = {kfd_id: address for address, gpu in gpus.items() for kfd_id in gpu["kfd_ids"]}
    held: Dict[str, Optional[List[str]]] = {}
    for pid in map(str, machine.numbered(KFD + "/proc")):
        memory = machine.glob(f"{KFD}/proc/{pid}/vram_*")
        ids = {path.rpartition("_")[2] for path in memory if machine.integer(path)}
        ids |= {machine.value(path) for path in machine.glob(f"{KFD}/proc/{pid}/queues/*/gpuid")}
        known = (memory or ids) and ids <= addresses.keys()
        held[pid] = sorted({addresses[kfd_id] for kfd_id in ids}) if known else None
    return held


def _compute_nodes(machine: Machine) -> List[Dict[str, Any]]:
    """A partitioned GPU has several, which differ in the function of their PCI address."""
    nodes = []
    for number in machine.numbered(KFD + "/topology/nodes"):
        folder = f"{KFD}/topology/nodes/{number}"
        said = {name: int(value) for name, value in re.findall(r"(\w+) (\d+)", machine.value(folder + "/properties"))}
        if said.get("simd_count"):
            place, version = said.get("location_id", 0), said.get("gfx_target_version")
            nodes.append(
                {
                    "id": machine.value(folder + "/gpu_id"),
                    "card": f"{said.get('domain', 0):04x}:{place >> 8:02x}:{place >> 3 & 0x1F:02x}",
                    "target": f"gfx{version // 10000}{version // 100 % 100:x}{version % 100:x}" if version else None,
                }
            )
    return nodes


def _uncorrected_errors(machine: Machine, folder: str) -> Optional[int]:
    counts = (machine.value(f"{folder}/ras/{name}") for name in ("umc_err_count", "aca_umc"))
    found = re.search(r"^ue: (\d+)", "\n".join(counts), re.M)
    return int(found.group(1)) if found else None
