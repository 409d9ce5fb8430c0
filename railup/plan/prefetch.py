"""Which hosts begin their image's pull and build in the background, before drivers and other hosts are waited for."""

from railup.model.steps.image import PrefetchStep
from railup.plan import rollout
from railup.plan.host import DRIVER_ROLES, Host
from railup.stacks.facts import numbers_in

BUILDKIT_FROM = 23  # the first Docker whose `docker build` uses BuildKit, and so its cache


def plan(hosts: list[Host]) -> None:
    """Only where the run has something else to wait for: a driver, or another host's pull."""
    has_drivers = any(change["role"] in DRIVER_ROLES for host in hosts for change in host.changes)
    if not has_drivers and (len(hosts) == 1 or not any(host.steps["image"]["pull"] for host in hosts)):
        return
    for host in filter(_docker_may_go_first, hosts):
        work = PrefetchStep(pull=host.steps["image"]["pull"], build=_builds_early(host))
        if work["pull"] or work["build"]:
            host.steps["prefetch"] = work


def _docker_may_go_first(host: Host) -> bool:
    """A change that disturbs the host waits for its batch.

    An engine that is stopped may start containers that the survey could not see, and those would block the drivers.
    """
    engine = host.survey["docker"]
    if not any(change["role"] == "docker" for change in host.changes):
        return True
    return not rollout.disrupts("docker", host) and (engine["running"] or not engine["installed"])


def _builds_early(host: Host) -> bool:
    """Not if the build would pass over the cache, or if the registry may have the image."""
    image = host.steps["image"]
    version = host.settings["railup_docker_version"] or host.survey["docker"]["version"] or str(BUILDKIT_FROM)
    has_buildkit = numbers_in(version.rpartition(":")[2])[:1] >= [BUILDKIT_FROM]
    return bool(image["build"] and has_buildkit and not image["rebuild"] and not image["try_pull"])
