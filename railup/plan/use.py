"""The plan for a task that uses the cluster as it is: which hosts are members, and whether they are ready."""

from ansible_collections.railup.cluster.plugins.module_utils.consent.work import describe_processes
from railup.findings import BUSY_GPUS_FIX
from railup.hardware import host_hardware
from railup.model.record import MemberEntry
from railup.plan import container
from railup.plan.host import Host
from railup.plan.members import identity
from railup.plan.members.cluster import Cluster
from railup.plan.outline import Context, Plan, read_cluster
from railup.plan.site_copies import Copies

REPAIR = "Run `provision`, or leave the host out with --exclude."


def plan(hosts: list[Host], context: Context) -> Plan:
    cluster = read_cluster(hosts, context)
    for host in [host for host in hosts if host.healthy]:
        check(host, cluster)
    return Plan(hosts, cluster, go=all(host.status == "ok" for host in hosts))


def check(host: Host, cluster: Cluster) -> None:
    if entry := cluster.members.get(host.member):
        _check_member(host, entry)
    elif others := identity.other_names(host):
        evidence, fix = identity.belongs_to(others)
        host.fault("not-provisioned", f"It is not a member of the cluster {host.cluster}. {evidence}", fix)
    else:
        host.fault("not-provisioned", f"It is not a member of the cluster {host.cluster}.", REPAIR)


def _gpu_users(host: Host) -> str:
    """A workload has its GPUs even while it computes nothing."""
    if processes := host.survey["gpu"]["users"]:
        return describe_processes(processes)
    living = [item["labels"] for item in host.survey["docker"]["containers"] if item["state"] in ("running", "paused")]
    return ", ".join(labels["railup.workload"] for labels in living if labels.get("railup.workload.gpus", "0") != "0")


def _switches_without_files(found: host_hardware.HostHardware, copies: Copies) -> list[str]:
    """Those that would crash the GPUs' library in the container as it is. railup_env keeps the last word."""
    if not found.gpu or not any(file.is_for_gpus and file.path in copies.lost() for file in copies.files):
        return []
    return [name for name in found.gpu.need_host_files if name in found.env and name not in found.overrides]


def _check_member(host: Host, entry: MemberEntry) -> None:
    own, addresses = container.own(host), host.survey["network"]["addresses"]
    interfaces = {offer["address"]: offer["interface"] for offer in addresses}
    found = host_hardware.build(host.name, host.survey, host.settings, entry["address"])
    host.findings += found.faults + found.site_findings
    if adrift := [one["said"] for one in host.survey["rails"]["drift"]]:
        host.warn("rails-drifted", f"Its rails are not as railup set them up: {'; '.join(adrift)}.", "Run `provision`.")
    host.steps |= {"node": found.as_json(), "settings": host.stored | host.given}
    if (users := _gpu_users(host)) and not host.settings["railup_allow_busy"]:
        evidence = f"Its GPUs are in use by {users}."
        held = [gpu for process in host.survey["gpu"]["users"] for gpu in process["gpus"] or []]
        host.fault("gpus-busy", evidence, BUSY_GPUS_FIX, *sorted(held))
    if not own or own["state"] != "running":
        state = own["state"] if own else "missing" if host.survey["docker"]["running"] else "down, as Docker is"
        host.fault("container-down", f"Its container {container.name_of(host.cluster)} is {state}.", REPAIR)
    elif entry["address"] not in interfaces:
        host.fault("no-cluster-address", f"It no longer has its cluster address, {entry['address']}.", REPAIR)
    else:
        host.address, host.interface = entry["address"], interfaces[entry["address"]]
        copies = container.site_copies(host, found.gpu, found.site_files)
        left_out = _switches_without_files(found, copies)
        copies.warn_of_changes(left_out)
        if left_out:
            host.steps |= {"node": found.without(left_out).as_json(), "node_on_host": found.as_json()}
        host.steps["ready"] = {
            "container": own["name"],
            "nic_stack": found.nic_stack,
            "rails": [rail.as_json() for rail in found.rails],
            "has_rdma": bool(host.survey["rdma"]["ports"]),
            "shared_interface": sum(offer["interface"] == host.interface for offer in addresses) > 1,
        }
