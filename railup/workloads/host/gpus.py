"""A host's GPUs, who has each, and what a container needs in order to get just some of them."""

import re
from typing import Any, Dict, List, NamedTuple, Optional

from ansible_collections.railup.cluster.plugins.module_utils.errors import Refusal
from ansible_collections.railup.cluster.plugins.module_utils.machine import Machine

from .store import Record

KFD = "/sys/class/kfd/kfd"
# Beside each GPU's own node.
COMMON_NODES = {"nvidia": ["/dev/nvidiactl", "/dev/nvidia-uvm"], "amd": ["/dev/kfd"]}


class Gpu(NamedTuple):
    number: int
    id: str  # it outlasts a change of the numbers
    node: str
    pids: List[str]


def vendor_of(access: Dict[str, Any]) -> Optional[str]:
    """From the HostConfig of the cluster's container: workloads get the GPUs that `provision` has proven."""
    nodes = {device["PathOnHost"] for device in access.get("Devices") or []}
    return next((vendor for vendor, common in COMMON_NODES.items() if common[0] in nodes), None)


def find(machine: Machine, vendor: Optional[str]) -> List[Gpu]:
    return [] if vendor is None else _nvidia(machine) if vendor == "nvidia" else _amd(machine)


def holder(machine: Machine, gpu: Gpu, active: List[Record]) -> Optional[Dict[str, Any]]:
    """The workload that has claimed the GPU, or else a process that uses it."""
    for record in active:
        if gpu.id in record["gpu_ids"]:
            return {"workload": {key: record[key] for key in ("id", "submitted_by", "team", "deadline", "max_runtime")}}
    return {"process": machine.process(gpu.pids[0])} if gpu.pids else None


def access_to(chosen: List[Gpu], access: Dict[str, Any]) -> Dict[str, Any]:
    """The part of a HostConfig that grants these GPUs and no others."""
    vendor = vendor_of(access)
    if not chosen or not vendor:
        return {}
    ids = [gpu.id for gpu in chosen]
    nodes = COMMON_NODES[vendor] + [gpu.node for gpu in chosen]
    return {
        "Devices": [{"PathOnHost": node, "PathInContainer": node, "CgroupPermissions": "rwm"} for node in nodes],
        "DeviceRequests": [dict(request, Count=0, DeviceIDs=ids) for request in access.get("DeviceRequests") or []],
    }


def _nvidia(machine: Machine) -> List[Gpu]:
    minors = {}
    for file in machine.glob("/proc/driver/nvidia/gpus/*/information"):
        fields = dict(re.findall(r"^([^:\n]+):[ \t]*(\S+)", machine.value(file), re.M))
        minors[fields.get("GPU UUID")] = fields.get("Device Minor")
    listing = _nvidia_smi(machine, "-L")
    uses = _nvidia_smi(machine, "--query-compute-apps=gpu_uuid,pid", "--format=csv,noheader")
    gpus = []
    for number, uuid in re.findall(r"^GPU (\d+):.*?(?:\(UUID: (\S+)\))?$", listing, re.M):
        pids = [pid for used, pid in re.findall(r"^(\S+), *(\d+)", uses, re.M) if used == uuid]
        gpus.append(Gpu(int(number), uuid or number, f"/dev/nvidia{minors.get(uuid) or number}", pids))
    return gpus


def _nvidia_smi(machine: Machine, *arguments: str) -> str:
    status, output, errors = machine.run("nvidia-smi", *arguments)
    if status:
        cause = f"nvidia-smi fails, so no GPU is known to be free: {(output + errors).strip()[-300:]}"
        raise Refusal("gpu-not-visible", cause, "Run `provision`.")
    return str(output)


def _amd(machine: Machine) -> List[Gpu]:
    gpus: List[Gpu] = []
    for name in sorted(machine.names(f"{KFD}/topology/nodes"), key=int):
        folder = f"{KFD}/topology/nodes/{name}"
        gpu_id = machine.value(f"{folder}/gpu_id")
        minor = re.search(r"^drm_render_minor (\d+)", machine.value(f"{folder}/properties"), re.M)
        if minor and gpu_id not in ("", "0"):  # the CPUs are nodes too
            pids = [pid for pid in machine.names(f"{KFD}/proc") if _uses(machine, pid, gpu_id)]
            gpus.append(Gpu(len(gpus), f"renderD{minor.group(1)}", f"/dev/dri/renderD{minor.group(1)}", pids))
    return gpus


def _uses(machine: Machine, pid: str, gpu_id: str) -> bool:
    """ROCm opens every GPU that it sees, so only memory or a queue on one shows that it is used."""
    queues = machine.glob(f"{KFD}/proc/{pid}/queues/*/gpuid")
    return machine.value(f"{KFD}/proc/{pid}/vram_{gpu_id}") not in ("", "0") or gpu_id in map(machine.value, queues)
