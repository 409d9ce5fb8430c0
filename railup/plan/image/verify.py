"""The plan for `verify-image`: what to ask of the image in a container on each host, and at the proof, the answers."""

from railup.hardware.rails import working
from railup.plan import container
from railup.plan.host import Host
from railup.plan.image import checks, distribution
from railup.plan.image.context import text_of
from railup.plan.image.hosts import conclude, in_use, with_docker
from railup.plan.outline import Context, Plan


def plan(hosts: list[Host], context: Context) -> Plan:
    cluster, usable = with_docker(hosts, context)
    for host in usable:
        host.steps["image"]["tag"] = image = in_use(host)
        if not image:
            continue
        distribution.fetch(host, len(usable))
        found, faults = working.choose(host.name, host.facts, host.nic) if host.nic else ([], [])
        if context.stage == "proof":
            judged = checks.judge(host, image, found, faults)
            host.steps["checks"] = [
                {"name": check.name, "ok": check.ok, "detail": check.detail, "fix": check.fix} for check in judged
            ]
        else:
            calls, script = checks.calls(host, found), text_of("verify.sh")
            host.steps["verify"] = {"flags": container.run_flags(host), "script": script, "calls": calls}
    return conclude(hosts, cluster, context)
