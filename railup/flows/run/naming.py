"""Which cluster a task means where no flag, settings file or inventory names one."""

from contextlib import suppress
from dataclasses import replace

from railup import state
from railup.errors import InputError
from railup.flows.result import Progress
from railup.flows.run.selection import Flags, read_naming
from railup.remote.ansible.inventory import read_inventory
from railup.state.clusters import login_key, login_names

DEFAULT = "default"
# These replace or end something, so they act only on `default` or on a cluster that was named.
DESTROYING = ("provision", "teardown", "forget", "rotate_keys", "workload_finish")


def with_only_cluster(flags: Flags, task: str, progress: Progress) -> Flags:
    """If just one cluster is known, a task that destroys nothing uses it, unless all the hosts named are strangers."""
    names = {*state.cluster_names(), *login_names()}
    if flags.cluster is not None or task in DESTROYING or len(names) != 1 or DEFAULT in names:
        return flags
    [name], naming = names, read_naming(flags)
    if naming.cluster or ((naming.specs or naming.inventory) and not naming.hosts & _hosts_of(name, naming.hosts)):
        return flags
    progress.note(f"Using the cluster {name}, the only one known here")
    return replace(flags, cluster=name)


def _hosts_of(cluster: str, named: set[str]) -> set[str]:
    """By name, by address, and as groups of its inventory."""
    found: set[str] = set()
    for known in filter(None, map(state.load_cluster, (cluster, login_key(cluster)))):
        found |= {*known.hosts, *(host.address for host in known.hosts.values() if host.address)}
        if known.inventory and not found & named:
            with suppress(InputError):  # an inventory that is gone is no concern of a task on other hosts
                groups = read_inventory(known.inventory).groups
                found |= {group for group, hosts in groups.items() if known.hosts.keys() & set(hosts)}
    return found
