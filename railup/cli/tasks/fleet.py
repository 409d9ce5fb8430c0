"""The tasks that look after a cluster's members."""

from typing import TYPE_CHECKING

from railup.cli.task import task
from railup.cli.tasks.cluster import CHECK
from railup.flows.result import Progress, Result
from railup.model.results import ProvisionResult, SetAsideResult

if TYPE_CHECKING:
    from railup.flows.run.selection import Flags


@task(
    show="cluster.provision",
    help={"check": CHECK},
    on_failure={"hosts": {}},
)
def rotate_keys(flags: "Flags", progress: Progress, check: bool = False) -> Result[ProvisionResult]:
    """Replace the containers' SSH keys, with no restart.

    Each host makes a new client key and host key, every member learns them and forgets the old
    ones, and the trust is proven again. Jobs that run keep their connections; one that starts
    within those few seconds may fail to log in. Nothing else is changed.

        rotate-keys
        rotate-keys --hosts gpu03

    Exit status: 0 done, 1 a host failed, 2 input refused.
    """
    from railup.flows.cluster.provision import rotate_keys as flow

    return flow(flags, progress, check)


@task(show="cluster.standing", help={"reason": "Why, in one line. Every later run shows it."}, on_failure={"aside": {}})
def set_aside(flags: "Flags", progress: Progress, reason: str | None = None) -> Result[SetAsideResult]:
    """Leave faulty members out of every task, until they are released.

    The reason is kept in the members' record, so other controllers leave them out too. The hosts
    may be down. Nothing on them is stopped, and they stay members.

        set-aside --hosts gpu03 --reason "mlx5_2 flaps, ticket 4711"

    Exit status: 0 done, 1 no member could take the record, 2 input refused.
    """
    from railup.flows.cluster.set_aside import set_aside as flow

    return flow(flags, reason, progress)


@task(show="cluster.standing", help={}, on_failure={"aside": {}})
def release(flags: "Flags", progress: Progress) -> Result[SetAsideResult]:
    """Bring members that were set aside back into service.

    Run `provision` next if they were repaired, reinstalled, or missed a change of settings.

        release --hosts gpu03

    Exit status: 0 done, 1 no member could take the record, 2 input refused.
    """
    from railup.flows.cluster.set_aside import release as flow

    return flow(flags, progress)
