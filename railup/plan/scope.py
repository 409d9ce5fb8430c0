"""A plan for some of the roles: it has only their changes and faults, and each role finds what it builds on."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy

from railup.findings import errors_in
from railup.model.scope import ScopedRole
from railup.plan.host import Host

NEEDS: dict[ScopedRole, tuple[ScopedRole, ...]] = {
    "rails": ("nic_driver",),
    "gpu_services": ("gpu_driver", "reboot"),
    "gpu_toolkit": ("docker",),
    "image": ("docker",),
    "container": ("nic_driver", "gpu_driver", "reboot", "docker", "gpu_toolkit", "image", "ssh_trust"),
    "proof": ("ssh_trust", "container"),
}


@contextmanager
def planning(hosts: Sequence[Host], *roles: ScopedRole) -> Iterator[None]:
    """What is planned within is for these roles, with their consent. A host that takes none keeps only its `steps`."""
    before = [
        (host, host.settings, len(host.findings), len(host.changes), deepcopy(host.sources))
        for host in hosts
        if host.scope is not None
    ]
    for host, *_ in before:
        if consent := next((own for role, own in (host.scope or {}).items() if role in roles), None):
            host.settings = {**host.settings, **consent}
    yield
    for host, settings, findings, changes, sources in before:
        host.settings = settings
        if not host.takes(*roles):
            host.left_out += host.findings[findings:]
            del host.findings[findings:], host.changes[changes:]
            host.sources = sources


@contextmanager
def foreseeing(hosts: Sequence[Host], role: ScopedRole) -> Iterator[None]:
    """As `planning`, for a role whose faults stand in the way of those that need it."""
    before = [len(host.left_out) for host in hosts]
    with planning(hosts, role):
        yield
    for host, known in zip(hosts, before, strict=True):
        if faults := errors_in(host.left_out[known:]):
            host.lacks[role] = faults[0].evidence


def check_needs(host: Host) -> None:
    """A role that has work may rely on what the host has, and on the roles that run before it."""
    order = list(host.scope or {})
    working = [role for role in order if role == "proof" or any(change["role"] == role for change in host.changes)]
    unmet: dict[ScopedRole, ScopedRole] = {}
    for role in working:
        for need in NEEDS.get(role, ()):
            if need in host.lacks and need not in order[: order.index(role)]:
                unmet.setdefault(need, role)
    for need, role in unmet.items():
        evidence = f"The role {role} needs what {need} does. {host.lacks[need]}"
        fix = (
            f"Let railup.cluster.{need} run before it: see the play's roles and the tags. "
            f"If a role of your own does that work, give {role} a later play."
        )
        host.fault("role-needed", evidence, fix)
