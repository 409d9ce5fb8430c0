"""The plan for `provision`. It is made again as the run learns more: who reaches whom, and the new keys."""

from railup.plan import addresses, container, docker, image, preflight, reach, trust
from railup.plan.host import Host
from railup.plan.outline import Plan, is_contended, read_cluster
from railup.plan.record import Cluster


def plan(hosts: list[Host], remembered: dict[str, str], oldest_python: tuple[int, int]) -> Plan:
    cluster = read_cluster(hosts, remembered, oldest_python)
    usable = [host for host in hosts if host.survey and host.status == "ok" and not host.skipped]
    addresses.choose(usable, cluster.members)
    for host in usable:
        if preflight.is_supported(host):
            docker.plan(host)
        image.plan(host)
        trust.plan_keys(host)
        container.plan(host)
        preflight.check_disk(host)
        preflight.check_port(host)

    addressed = [host for host in usable if host.address and not is_contended(hosts)]
    reach.plan_listeners(addressed)
    reach.plan_attempts(addressed)
    reach.judge(addressed)

    healthy = [host for host in hosts if host.healthy]
    wanted = _with_hosts(cluster, healthy)
    for host in healthy:
        trust.plan_files(host, wanted)
    faulty = sum(host.status != "ok" for host in hosts)
    tolerable = faulty <= hosts[0].settings["railup_max_failed"] and not is_contended(hosts)
    result = Plan(hosts, wanted, go=bool(healthy) and tolerable)
    result.warn_of_absent_members(cluster)
    return result


def _with_hosts(cluster: Cluster, hosts: list[Host]) -> Cluster:
    """Members that take no part in this run stay as they are, unless a host has taken over their address."""
    entries = {host.member: trust.entry_for(host) for host in hosts}
    taken = {entry["address"] for entry in entries.values()}
    kept = {name: entry for name, entry in cluster.members.items() if entry["address"] not in taken}
    return cluster.with_members(kept | entries)
