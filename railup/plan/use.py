"""The plan for a task that uses the cluster as it is: which hosts are members, and whether they are ready."""

from railup.plan import container
from railup.plan.host import Host
from railup.plan.outline import Plan, read_cluster


def plan(hosts: list[Host], remembered: dict[str, str], oldest_python: tuple[int, int]) -> Plan:
    cluster = read_cluster(hosts, remembered, oldest_python)
    for host in [host for host in hosts if host.healthy]:
        _check_member(host, cluster.members.get(host.member))
    return Plan(hosts, cluster, go=all(host.status == "ok" for host in hosts))


def _check_member(host: Host, entry: dict[str, str] | None) -> None:
    own, repair = container.own(host), "Run `provision`, or leave the host out with --exclude."
    interfaces = {offer["address"]: offer["interface"] for offer in host.survey["network"]["addresses"]}
    if not entry:
        host.fault("not-provisioned", f"It is not a member of the cluster {host.cluster}.", repair)
    elif not own or own["state"] != "running":
        state = own["state"] if own else "missing" if host.survey["docker"]["running"] else "down, as Docker is"
        host.fault("container-down", f"Its container {container.name_of(host.cluster)} is {state}.", repair)
    elif entry["address"] not in interfaces:
        host.fault("no-cluster-address", f"It no longer has its cluster address, {entry['address']}.", repair)
    else:
        host.address, host.interface = entry["address"], interfaces[entry["address"]]
        host.steps["ready"] = {"container": own["name"], "rdma": [device["device"] for device in host.survey["rdma"]]}
