"""The plan for a run that replaces keys. It changes nothing else, whatever has drifted, so nothing restarts."""

from railup.plan import container
from railup.plan.host import Host
from railup.plan.members import addresses, trust
from railup.plan.members.cluster import Cluster, Members
from railup.plan.outline import Context, Plan, may_go
from railup.plan.use import REPAIR


def plan(hosts: list[Host], cluster: Cluster, context: Context) -> Plan:
    for host in (host for host in hosts if host.healthy):
        own = container.own(host)
        if host.member not in cluster.members:
            host.fault("not-provisioned", f"It is not a member of the cluster {host.cluster}.", REPAIR)
        elif not own or own["state"] != "running" or own["detached_mounts"]:
            host.fault("container-down", f"Its container {container.name_of(host.cluster)} is not in order.", REPAIR)
        else:
            host.steps |= {
                "container": {"name": own["name"]},
                "image": {"tag": own["image"]},
                "proof": {"commands": {}},
            }
            trust.plan_keys(host, cluster)
    addresses.choose([host for host in hosts if host.healthy], cluster.members)
    healthy = [host for host in hosts if host.healthy]
    entries: Members = {host.member: {**cluster.members[host.member], **trust.keys_of(host)} for host in healthy}
    wanted = cluster.with_members(cluster.members | entries)
    result = Plan(hosts, wanted, bool(healthy) and may_go(hosts, context), shared=trust.plan_files(healthy, wanted))
    trust.plan_logins(healthy, wanted)
    result.warn_of_absent_members(cluster)
    return result
