"""A Slurm cluster's login host: which one it is, and a connection to it that needs no root and no `provision`."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from railup import settings, state
from railup.flows.run.reach import reach
from railup.flows.run.selection import Flags, HostSelection, resolve
from railup.inputs.hosts import parse_hosts
from railup.inputs.vars_file import read_vars
from railup.model.settings import Settings
from railup.remote.slurm_login import LoginShell
from railup.remote.ssh import Target
from railup.slurm.client import Slurm
from railup.state import KnownCluster
from railup.state.clusters import login_key


@dataclass(frozen=True)
class Login:
    name: str
    cluster: str
    target: Target
    settings: Settings
    slurm: Slurm
    named: list[str]  # every host that --hosts named; the first is the login host
    excluded: list[str]  # the nodes that --exclude named


@contextmanager
def open_login(flags: Flags) -> Iterator[Login]:
    """The first host that the flags name; else the cluster's last login host; else its first member."""
    excluded = [] if flags.exclude is None else [spec.name for spec in parse_hosts(flags.exclude, "--exclude")]
    selection = _scope(replace(flags, exclude=None))
    name, cluster = (selection.named or selection.hosts)[0], selection.cluster
    [found] = reach(replace(selection, hosts=[name]))
    effective = settings.effective({}, found.settings)
    with closing(LoginShell(found.target, effective["railup_slurm_setup"] or "")) as shell:
        slurm = Slurm(name, shell)
        slurm.check()
        hosts = {name: replace(cluster.hosts[name], standing="joining", member=None)}
        state.save_cluster(replace(cluster, name=login_key(cluster.name), id="", generation=0, hosts=hosts))
        named = selection.named if flags.hosts is not None else []
        yield Login(name, cluster.name, found.target, effective, slurm, named, excluded)


def remembered(flags: Flags) -> KnownCluster | None:
    """How the cluster's login host was last reached, if it ever was."""
    return state.load_cluster(login_key(cluster_name(flags)))


def cluster_name(flags: Flags) -> str:
    name = flags.cluster or (read_vars(flags.vars).get("railup_cluster") if flags.vars else None)
    return settings.cluster_named(name)


def _is_meant(last: KnownCluster, flags: Flags) -> bool:
    """Whether --hosts is absent or begins with that login host. Another may be at another site."""
    if flags.hosts is None:
        return True
    first = parse_hosts(flags.hosts)[0]
    return any(
        (first.address or first.name) in (name, host.address) and first.port in (None, host.port)
        for name, host in last.hosts.items()
    )


def forget(cluster: str) -> None:
    state.forget_cluster(login_key(cluster))


def _scope(flags: Flags) -> HostSelection:
    last = remembered(flags)
    if last and not flags.inventory and _is_meant(last, flags):
        name, host = next(iter(last.hosts.items()))
        address = host.address or name
        port = f":{host.port}" if host.port else ""
        place = (f"{host.user}@" if host.user else "") + (f"[{address}]" if ":" in address else address) + port
        flags = replace(
            flags,
            hosts=place if flags.hosts is None else flags.hosts,
            inventory=last.inventory if host.in_inventory and flags.hosts in (None, name) else [],
            ssh_config=last.ssh_config if flags.ssh_config is None else flags.ssh_config,
            vars=last.vars if flags.vars is None and last.vars and Path(last.vars).is_file() else flags.vars,
        )
    # Only `provision` may name a host that is no member, as a login host seldom is.
    return resolve(flags, "provision" if flags.hosts is not None or flags.inventory else "use")
