"""What a `teardown` has achieved, as the hosts show it when they are read again."""

from railup.plan import container
from railup.plan.host import Host
from railup.plan.outline import Context, Plan, read_cluster


def plan(hosts: list[Host], context: Context) -> Plan:
    cluster = read_cluster(hosts, context, with_aside=True)
    for host in hosts:
        host.steps["is_clean"] = host.was_read and not (host.survey["cluster"]["entries"] or container.own(host))
    return Plan(hosts, cluster, go=True)
