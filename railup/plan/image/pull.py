"""The plan for `pull-image`."""

from railup.findings import Finding
from railup.plan.host import Host
from railup.plan.image import distribution, names
from railup.plan.image.hosts import conclude, with_docker
from railup.plan.outline import Context, Plan
from railup.plan.preflight import space


def plan(hosts: list[Host], context: Context) -> Plan:
    cluster, usable = with_docker(hosts, context)
    layers = space.layers_seen(usable)
    for host in usable:
        host.steps["image"]["tag"] = image = host.settings["railup_image"] or ""
        if not image:
            host.fault("bad-input", "No image is named.", "Give --image.")
            continue
        distribution.pull(host, image, "--image (railup_image)", len(usable))
        host.change("image", f"Pull {image}")
        if context.stage == "preflight" and not names.id_on(host, image):
            space.check(host, layers)
    result = conclude(hosts, cluster, context)
    images = set(names.contents([host for host in usable if host.healthy]).values())
    if context.stage == "proof" and len(images) > 1:
        evidence = f"The hosts got {len(images)} different images."
        fix = "Their architectures differ, or the tag moved meanwhile: pull by digest."
        result.findings.append(Finding("image-ids-differ", "warning", None, evidence, fix))
    return result
