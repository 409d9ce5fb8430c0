"""A host's GPUs, who has each, and what a container needs in order to get just some of them."""

from typing import TYPE_CHECKING, Any, Dict, List, NamedTuple, Optional

from ansible_collections.railup.cluster.plugins.module_utils.errors import Failure, Refusal
from ansible_collections.railup.cluster.plugins.module_utils.machine import Machine
from ansible_collections.railup.cluster.plugins.module_utils.probes import stacks

from railup.stacks import on_host

if TYPE_CHECKING:
    from railup.model.host_stacks import HostStack
    from railup.model.workloads import GpuHolder, WorkloadRecord


class HostGpu(NamedTuple):
    number: int
    id: str  # it outlasts a change of the numbers
    node: str
    pids: List[str]


def vendor_of(access: Dict[str, Any]) -> Optional[str]:
    """From the HostConfig of the cluster's container: workloads get the GPUs that `provision` has proven."""
    nodes = {device["PathOnHost"] for device in access.get("Devices") or []}
    return next((stack["name"] for stack in on_host.described() if nodes & set(stack["common_nodes"][:1])), None)


def find(machine: Machine, vendor: Optional[str]) -> List[HostGpu]:
    try:
        found = stacks.allocatable(machine, _stack(vendor)) if vendor else []
    except Failure as failure:
        raise Refusal("gpu-not-visible", str(failure), "Run `provision`.") from failure
    return [HostGpu(gpu["number"], gpu["id"], gpu["node"], list(map(str, gpu["pids"]))) for gpu in found]


def holder(machine: Machine, gpu: HostGpu, active: List["WorkloadRecord"]) -> "Optional[GpuHolder]":
    """The workload that has claimed the GPU, or else a process that uses it."""
    for record in active:
        if gpu.id in record["gpu_ids"]:
            return {
                "workload": {
                    "id": record["id"],
                    "submitted_by": record["submitted_by"],
                    "team": record["team"],
                    "deadline": record["deadline"],
                    "max_runtime": record["max_runtime"],
                }
            }
    return {"process": machine.process(gpu.pids[0])} if gpu.pids else None


def access_to(chosen: List[HostGpu], access: Dict[str, Any]) -> Dict[str, Any]:
    """The part of a HostConfig that grants these GPUs and no others."""
    vendor = vendor_of(access)
    if not chosen or not vendor:
        return {}
    ids = [gpu.id for gpu in chosen]
    nodes = _stack(vendor)["common_nodes"] + [gpu.node for gpu in chosen]
    return {
        "Devices": [{"PathOnHost": node, "PathInContainer": node, "CgroupPermissions": "rwm"} for node in nodes],
        "DeviceRequests": [dict(request, Count=0, DeviceIDs=ids) for request in access.get("DeviceRequests") or []],
    }


def hiding() -> Dict[str, str]:
    """The variables of a container that is to have no GPU."""
    return {name: value for stack in on_host.described() for name, value in stack["without_gpus"].items()}


def _stack(vendor: str) -> "HostStack":
    return next(stack for stack in on_host.described() if stack["name"] == vendor)
