"""What the plans of the image tasks share. They work on any host that runs Docker, member or not."""

from railup.plan import checks, container, hardware
from railup.plan.host import Host
from railup.plan.image import distribution, names
from railup.plan.members.cluster import Cluster
from railup.plan.outline import Context, Plan, is_contended, read_cluster
from railup.plan.preflight import sources


def with_docker(hosts: list[Host], context: Context) -> tuple[Cluster, list[Host]]:
    cluster = read_cluster(hosts, context)
    for host in [host for host in hosts if host.healthy]:
        if not host.survey["docker"]["running"]:
            evidence = "Docker is not running." if host.survey["docker"]["installed"] else "The host has no Docker."
            host.fault("no-docker", evidence, "Run `provision`, or leave the host out with --exclude.")
        hardware.detect(host)
        host.steps["image"] = distribution.blank(None)
    return cluster, [host for host in hosts if host.healthy]


def in_use(host: Host) -> str:
    """The image that the settings name, or that the cluster's container runs."""
    own = container.own(host)
    if not host.settings["railup_image"] and not own:
        host.fault("bad-input", "No image is named, and the host has no container of the cluster.", "Give --image.")
    return str(host.settings["railup_image"] or (own["image"] if own else ""))


def conclude(hosts: list[Host], cluster: Cluster, context: Context) -> Plan:
    """At the proof, each host must hold the image that it was to get."""
    for host in [host for host in hosts if "image" in host.steps]:
        sources.plan(host)
        step = host.steps["image"]
        step["id"] = names.id_on(host, step["name"] or step["tag"]) if step["name"] or step["tag"] else None
        if context.stage == "proof" and host.healthy and not step["id"]:
            host.fault("image-missing", f"It does not have {step['name'] or step['tag']}.", "Run the command again.")
    checks.judge(hosts, context.stage)
    all_well = all(host.status == "ok" for host in hosts) and not is_contended(hosts)
    return Plan(hosts, cluster, go=all_well or context.stage == "proof")
