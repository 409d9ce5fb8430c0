"""AMD's driver, its GPUs, who is using them, and what the kernel offers a NIC for reaching their memory."""

import os
import re
from typing import TYPE_CHECKING, Dict, List, NamedTuple, Optional

from ansible_collections.railup.cluster.plugins.module_utils.machine import Machine

if TYPE_CHECKING:
    from railup.model.hardware import GpuDevice
    from railup.model.host_stacks import Allocatable, ProbeReading
    from railup.stacks.amd.state import AmdDriver, GpuDirect

KFD = "/sys/class/kfd/kfd"
PEER_FOLDERS = ("/sys/kernel/mm/memory_peers", "/sys/kernel/memory_peers", "/sys/memory_peers")
PEER_SYMBOL = " ib_register_peer_memory_client"
# The places that RCCL looks in too.
CONFIGS = ("/boot/config-{}", "/usr/lib/modules/{}/config", "/lib/modules/{}/build/.config")
DMA_BUF_OPTIONS = ("CONFIG_DMABUF_MOVE_NOTIFY", "CONFIG_PCI_P2PDMA")
RDMA_MODULES = ("mlx5_ib", "bnxt_re", "ionic_rdma", "irdma", "efa")


class _Node(NamedTuple):
    """A partitioned GPU has several, which differ in the function of their PCI address."""

    id: str
    card: str
    target: Optional[str]
    render_minor: Optional[int]


def read(machine: Machine) -> "ProbeReading":
    nodes = _compute_nodes(machine)
    gpus = _devices(machine, nodes)
    addresses = {node.id: address for address in gpus for node in nodes if node.card == address[:-2]}
    users = {
        pid: sorted({addresses[id] for id in ids}) if ids is not None and set(ids) <= addresses.keys() else None
        for pid, ids in _uses(machine).items()
    }
    return {"state": _driver(machine), "devices": gpus, "users": users}


def busy_pids(machine: Machine) -> List[int]:
    return list(machine.numbered(KFD + "/proc"))


def allocatable(machine: Machine) -> "List[Allocatable]":
    """Each partition of a GPU is handed out by itself."""
    uses = _uses(machine)
    return [
        {
            "id": f"renderD{node.render_minor}",
            "number": number,
            "node": f"/dev/dri/renderD{node.render_minor}",
            "pids": [pid for pid, ids in uses.items() if node.id in (ids or [])],
        }
        for number, node in enumerate(node for node in _compute_nodes(machine) if node.render_minor is not None)
    ]


def _driver(machine: Machine) -> "AmdDriver":
    nodes = machine.glob("/dev/kfd") + machine.glob("/dev/dri/renderD*") + machine.glob("/dev/dri/card*")
    return {
        "has_kfd": "/dev/kfd" in nodes,
        "groups": sorted({os.stat(machine.path(node)).st_gid for node in nodes if machine.exists(node)} - {0}),
        "gpudirect": _gpudirect(machine),
    }


def _devices(machine: Machine, nodes: List[_Node]) -> "Dict[str, GpuDevice]":
    """By PCI address. ROCm numbers GPUs in the order of the driver's nodes, which need not be the bus's."""
    found: Dict[str, GpuDevice] = {}
    for address in machine.names("/sys/bus/pci/devices"):
        folder = "/sys/bus/pci/devices/" + address
        if machine.target(folder + "/driver") != "amdgpu":
            continue
        own = [node for node in nodes if node.card == address[:-2]]
        render = [name for name in machine.names(folder + "/drm") if name.startswith("renderD")]
        serial, errors = machine.value(folder + "/unique_id"), _uncorrected_errors(machine, folder)
        found[address] = {
            "index": nodes.index(own[0]) if own else None,
            "uuid": "GPU-" + serial if serial else None,
            "model": machine.value(folder + "/product_name") or None,
            "memory_bytes": machine.integer(folder + "/mem_info_vram_total"),
            "firmware": machine.value(folder + "/vbios_version") or None,
            "uncorrected_errors": errors,
            "architecture": own[0].target if own else None,
            "render_node": "/dev/dri/" + render[0] if render else None,
        }
    return found


def _uses(machine: Machine) -> Dict[int, Optional[List[str]]]:
    """The nodes on which each process has memory or a queue; None if that is not known.

    ROCm opens every GPU that it sees, so nothing else shows that one is used.
    """
    held: Dict[int, Optional[List[str]]] = {}
    for pid in busy_pids(machine):
        memory = machine.glob(f"{KFD}/proc/{pid}/vram_*")
        ids = [path.rpartition("_")[2] for path in memory if machine.integer(path)]
        ids += [machine.value(path) for path in machine.glob(f"{KFD}/proc/{pid}/queues/*/gpuid")]
        held[pid] = ids if memory or ids else None
    return held


def _compute_nodes(machine: Machine) -> List[_Node]:
    nodes = []
    for number in machine.numbered(KFD + "/topology/nodes"):
        folder = f"{KFD}/topology/nodes/{number}"
        said = {name: int(value) for name, value in re.findall(r"(\w+) (\d+)", machine.value(folder + "/properties"))}
        id, place, version = (
            machine.value(folder + "/gpu_id"),
            said.get("location_id", 0),
            said.get("gfx_target_version"),
        )
        if said.get("simd_count") and id != "0":  # the CPUs are nodes too
            card = f"{said.get('domain', 0):04x}:{place >> 8:02x}:{place >> 3 & 0x1F:02x}"
            target = f"gfx{version // 10000}{version // 100 % 100:x}{version % 100:x}" if version else None
            nodes.append(_Node(id, card, target, said.get("drm_render_minor")))
    return nodes


def _uncorrected_errors(machine: Machine, folder: str) -> Optional[int]:
    counts = (machine.value(f"{folder}/ras/{name}") for name in ("umc_err_count", "aca_umc"))
    found = re.search(r"^ue: (\d+)", "\n".join(counts), re.M)
    return int(found.group(1)) if found else None


def _gpudirect(machine: Machine) -> "Optional[GpuDirect]":
    """None on a host with no AMD GPU, which is spared reading the kernel's symbols."""
    if not _has_amd_gpu(machine):
        return None
    kernel, symbols = machine.value("/proc/sys/kernel/osrelease"), machine.text("/proc/kallsyms") or ""
    places = [form.format(kernel) for form in CONFIGS if re.fullmatch(r"[\w.+~-]+", kernel)]
    config = next(filter(machine.value, places), None)
    options = machine.value(config).splitlines() if config else []
    return {
        "peer_registered": any(machine.exists(folder + "/amdkfd/version") for folder in PEER_FOLDERS),
        "peer_interface": PEER_SYMBOL in symbols,
        "config": config,
        "lacking_options": [name for name in DMA_BUF_OPTIONS if config and name + "=y" not in options],
        "has_packed_config": machine.exists("/proc/config.gz"),
        # For each RDMA driver that is loaded, whether it can register a dma-buf.
        "takes_dma_buf": {
            module: bool(re.search(rf"dma_?buf\S*\t\[{module}\]", symbols))
            for module in RDMA_MODULES
            if f"[{module}]" in symbols
        },
    }


def _has_amd_gpu(machine: Machine) -> bool:
    folders = ("/sys/bus/pci/devices/" + name for name in machine.names("/sys/bus/pci/devices"))
    return any(
        machine.value(folder + "/vendor") == "0x1002" and machine.value(folder + "/class").startswith(("0x03", "0x12"))
        for folder in folders
    )
