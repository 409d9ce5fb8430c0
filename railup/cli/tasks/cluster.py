"""The tasks that make and remove a cluster. Flows are imported late, so that `--list` and `--help` are quick."""

from dataclasses import replace
from typing import TYPE_CHECKING

from railup.cli.task import task, with_consent
from railup.flows.result import Progress, Result
from railup.inputs.quantities import parse_count

if TYPE_CHECKING:
    from railup.flows.scope import Flags

CHECK = "Show what would change, and change nothing. Invoke's --dry means the same."


@task(
    show="cluster.provision",
    help={
        "check": CHECK,
        "max_failed": "Go on if at most this many hosts fail preflight, or fail before a batch begins (default: 0).",
        "batch": "How many hosts a disruptive step takes at once: a number, or a share (default: 25%).",
        "allow_restart": "Consent to restarting Docker or replacing the container while work runs there.",
        "allow_reboot": "Consent to a reboot where a driver needs one. The run waits for the host and goes on.",
    },
    on_failure={"hosts": {}},
)
def provision(
    flags: "Flags",
    progress: Progress,
    check: bool = False,
    max_failed: str | None = None,
    batch: str | None = None,
    allow_restart: bool = False,
    allow_reboot: bool = False,
) -> Result:
    """Make hosts a container cluster: drivers, Docker, an MPI and RDMA image, and key trust.

    Every host is checked before any is changed. Then each gets its NIC and GPU drivers, Docker
    and the container toolkit (whatever already works is kept), builds the image, and starts one
    container with sshd on port 2222. The run succeeds once every container has logged in to its
    peers, and sees its host's GPUs and rails. A second run changes only what has drifted.

    The hosts and flags are remembered, so later tasks need none. On a known cluster, --hosts
    selects members or adds new ones.

        provision --hosts gpu[01-04]
        provision --inventory inventory.yml --check

    Exit status: 0 done, 1 a host failed, 2 input refused, 3 waiting for consent.
    """
    from railup.flows.provision import provision as flow

    if max_failed is not None:
        flags = replace(flags, settings={"railup_max_failed": parse_count(max_failed, "--max-failed", 0, 1_000_000)})
    if batch is not None:
        flags = replace(flags, settings=flags.settings | {"railup_batch": batch.replace(" ", "") or "0"})
    return flow(with_consent(flags, allow_restart=allow_restart, allow_reboot=allow_reboot), progress, check)


@task(
    show="cluster.teardown",
    help={"check": CHECK, "allow_restart": "Consent to removing a container while a job runs in it."},
    on_failure={"hosts": {}},
)
def teardown(flags: "Flags", progress: Progress, check: bool = False, allow_restart: bool = False) -> Result:
    """Remove the cluster's containers and keys.

    Drivers, Docker, its settings, the image and the run records stay. A job or workload is ended
    only with --allow-restart. With --hosts, only those hosts leave, and the other members stop
    trusting them.

        teardown
        teardown --hosts gpu03

    Exit status: 0 done, 1 a host failed, 2 input refused, 3 waiting for consent.
    """
    from railup.flows.teardown import teardown as flow

    return flow(with_consent(flags, allow_restart=allow_restart), progress, check)
