"""The lab's tasks."""

import re
from contextlib import suppress
from pathlib import Path

from railup import state
from railup.cli.task import task
from railup.errors import InputError
from railup.flows.result import Progress, Result
from railup.inputs.quantities import parse_choice, parse_count
from railup.model.results import LabDownResult, LabUpResult

KINDS = ("ns", "vm")
NAME = "The lab's name, for running several at once (default: default)."


@task(
    show="lab.up",
    help={
        "nodes": "How many hosts (default: 2).",
        "kind": "ns: quick hosts that share this kernel (default). vm: up to two QEMU guests with Soft-RoCE.",
        "name": NAME,
    },
    on_failure={"hosts": []},
    choices={"kind": KINDS},
)
def lab_up(progress: Progress, nodes: str = "2", kind: str = "ns", name: str = "default") -> Result[LabUpResult]:
    """Start fresh hosts on this machine, to try railup on.

    They have real sshd and apt, and no Docker yet. They live in an unprivileged user namespace
    whose network has no way out. A lab of the same name is replaced. The first start builds
    and caches the hosts' files, and needs a Debian mirror.

        lab-up --nodes 3
        lab-up --kind vm
    """
    from railup.lab import lifecycle

    kind = parse_choice(kind, "--kind", KINDS)
    count = parse_count(nodes, "--nodes", 1, lifecycle.MAX_NODES[kind])
    access = lifecycle.up(_checked(name), kind, count, progress.note)
    _forget_clusters_of(access.folder)
    return Result(
        {
            "hosts": access.hosts,
            "inventory": str(access.inventory),
            "ssh_config": str(access.ssh_config),
            "vars": str(access.vars),
            "share": str(access.share),
        }
    )


@task(show="lab.down", help={"name": NAME}, on_failure={})
def lab_down(progress: Progress, name: str = "default") -> Result[LabDownResult]:
    """Stop the lab, and remove its hosts.

    Clusters on those hosts are forgotten. The cache stays, so the next lab-up takes seconds.
    """
    from railup.lab import lifecycle

    stopped = lifecycle.down(_checked(name), progress.note)
    _forget_clusters_of(lifecycle.folder_of(name))
    return Result({"stopped": stopped})


def _checked(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,39}", name):
        raise InputError(f"--name is {name!r}.", "Use up to 40 letters, digits, dashes or underscores.")
    return name


def _forget_clusters_of(lab: Path) -> None:
    for name in state.cluster_names():
        with suppress(InputError):  # a damaged record of some other cluster is no concern of the lab's
            cluster = state.load_cluster(name)
            if cluster and any(Path(file).parent == lab for file in [*cluster.inventory, cluster.ssh_config or ""]):
                state.forget_cluster(name)
