"""The plan for `build-image`."""

from railup.plan import prefetch
from railup.plan.host import Host
from railup.plan.image import distribution, names
from railup.plan.image.hosts import conclude, with_docker
from railup.plan.members import addresses
from railup.plan.outline import Context, Plan
from railup.plan.preflight import space


def plan(hosts: list[Host], context: Context) -> Plan:
    cluster, usable = with_docker(hosts, context)
    if any(host.settings["railup_image_sharing"] == "hosts" for host in usable):
        addresses.choose(usable, cluster.members)
    distribution.plan(usable, ready_made=False)
    layers = space.layers_seen(usable)
    for host in usable:
        step = host.steps["image"]
        step["name"] = name = host.settings["railup_image_name"]
        if name and (names.is_replaced(host) or names.id_on(host, name) != names.id_on(host, step["tag"])):
            host.change("image", f"Name it {name}")
        if context.stage == "preflight":
            space.check(host, layers)
    if context.stage == "preflight":
        prefetch.plan([host for host in usable if host.healthy])
    return conclude(hosts, cluster, context)
