"""In which order hosts are changed: all at once, or in batches where a step disrupts what runs there."""

from typing import Final

from railup.model.plan import Round
from railup.model.steps import RolledRole
from railup.plan import container
from railup.plan.host import DRIVER_ROLES, ROLE_ORDER, Host
from railup.settings import run_settings

DRIVERS: Final = "drivers"  # the roles that are rolled as one, so that a batch is known to work before the next begins
ORDER: tuple[RolledRole, ...] = (DRIVERS, *(role for role in ROLE_ORDER if role not in DRIVER_ROLES))
HARMLESS = ("image", "ssh_trust")


def plan(hosts: list[Host]) -> list[Round]:
    """The rounds, each one batch of one role. Every host learns its `batch` for each role that has work there.

    A round begins only if it finds `least_left` hosts still in the run. Hosts that a role does not disrupt all join
    its first batch. The rails are changed on one host first, and on no further one once any has failed.
    """
    rounds: list[Round] = []
    agreed = run_settings.of(hosts)
    working = {host.name: _roles(host) for host in hosts}
    for host in hosts:
        host.steps["batch"] = dict.fromkeys(working[host.name], 1)
    for role in (role for role in ORDER if any(role in roles for roles in working.values())):
        size = batch_size(agreed["railup_batch"], len(hosts))
        taking = [host for host in hosts if role in working[host.name]]
        alone = int(role == "rails")
        for host in taking[alone:]:
            host.steps["batch"][role] += alone
        for at, host in enumerate(host for host in taking[alone:] if disrupts(role, host)):
            host.steps["batch"][role] += at // size
        count = max(host.steps["batch"][role] for host in taking)
        least_left = len(hosts) - (0 if role == "rails" else agreed["railup_max_failed"])
        rounds += [{"role": role, "batch": at + 1, "of": count, "least_left": least_left} for at in range(count)]
    return rounds


def batch_size(given: str, hosts: int) -> int:
    return max(1, hosts * int(given[:-1]) // 100) if given.endswith("%") else int(given)


def _roles(host: Host) -> set[RolledRole]:
    return {DRIVERS if change["role"] in DRIVER_ROLES else change["role"] for change in host.changes}


def disrupts(role: RolledRole, host: Host) -> bool:
    if role == "container":
        own = container.own(host)
        return own is not None and own["state"] == "running"
    reboots = role == DRIVERS and any(change["role"] == "reboot" for change in host.changes)
    runs_containers = any(item["state"] == "running" for item in host.survey["docker"]["containers"])
    return role not in HARMLESS and (reboots or runs_containers or bool(host.survey["gpu"]["users"]))
