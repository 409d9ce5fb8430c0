"""The plan for `push-image`. One host pushes: several would overwrite each other."""

from railup.findings import Finding
from railup.plan import container
from railup.plan.host import Host
from railup.plan.image import names
from railup.plan.image.hosts import conclude, with_docker
from railup.plan.outline import Context, Plan
from railup.plan.preflight import sources


def plan(hosts: list[Host], context: Context) -> Plan:
    cluster, usable = with_docker(hosts, context)
    local = {host.name: _local(host) for host in usable}
    holders = [host for host in usable if local[host.name]]
    for host in [] if holders else usable:
        wanted = host.settings["railup_image_source"] or host.settings["railup_image_name"]
        host.fault("image-missing", f"It does not have {wanted}.", "Name an image of the host's with --source.")
    for host in holders:
        host.steps["image"]["tag"] = local[host.name]
    for host in usable:
        host.steps["outcome"] = {"pushed": host.settings["railup_image_name"] if host in holders[:1] else None}
    for host in holders[:1]:
        remote = str(host.settings["railup_image_name"])  # `run_wide` has refused a run without it
        host.steps["image"]["send"] = {"remote": remote}
        host.change("image", f"Push {local[host.name]} as {remote}")
        sources.need_registry(host, names.split(remote)[0])
    result = conclude(hosts, cluster, Context())  # hosts that lack the image are no fault
    if len(set(names.contents(holders).values())) > 1:
        evidence = f"The hosts' images differ, and that of {holders[0].name} is the one to be pushed."
        result.findings.append(Finding("image-ids-differ", "info", None, evidence, "--hosts chooses another."))
    return result


def _local(host: Host) -> str:
    """The image that is named as the source; else the one that has the new name already; else the cluster's."""
    own, named = container.own(host), host.settings["railup_image_source"]
    choices = [named] if named else [host.settings["railup_image_name"], own["image"] if own else None]
    return next((image for image in choices if image and names.id_on(host, image)), "")
