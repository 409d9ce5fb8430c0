"""Nothing runs unannounced. Its id is told before it starts; after a mishap it is ended, or said to go on."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from typing import TypeVar

from railup import interrupts
from railup.errors import RailupError
from railup.findings import Finding, error
from railup.flows.result import EndedEarly, Progress, Result
from railup.flows.workloads.hosts import WorkloadHost, each
from railup.inputs.ranges import folded
from railup.model.workloads import NotStarted, Started
from railup.workloads.records import ACTIVE

Start = TypeVar("Start", bound=Started | NotStarted)

STOP_SECONDS = 30


@dataclass(frozen=True)
class Handle:
    """What a user needs to find a workload or a job again."""

    id: str
    cluster: str

    @property
    def flags(self) -> str:
        return f"--id {self.id}" if self.cluster == "default" else f"--cluster {self.cluster} --id {self.id}"

    def announce(self, progress: Progress) -> None:
        """Before the start, so that not even a controller that is killed leaves it unknown."""
        if not progress.announce(f"Starting {self.id}. `workload-finish {self.flags}` ends it."):
            cause = "Standard error cannot be written, so nothing was started: you might never have learnt its id."
            raise RailupError("output-unwritable", cause, "Send standard error elsewhere.")

    def goes_on(self, hosts: Sequence[str], surely: bool = False) -> Finding:
        where = f"running on {folded(hosts)}" if hosts else "in Slurm's queue"
        evidence = f"{self.id} goes on: it is {where}." if surely else f"{self.id} may still be {where}."
        fix = f"`workload-finish {self.flags}` ends it, and `workload-logs --follow {self.flags}` follows it."
        return error("job-goes-on", None, evidence, fix)


def with_reminder(result: Result[Start]) -> Result[Start]:
    """For the result of a start. If it is lost on its way, whoever ran the command again would start a second one."""
    data: Started | NotStarted = result.data
    if (
        "status" not in data
        or data["status"] not in ACTIVE
        or any(finding.id == "job-goes-on" for finding in result.findings)
    ):
        return result
    reminder = Handle(data["id"], data["cluster"]).goes_on(data["hosts"], surely=True)
    return replace(result, if_unseen=[reminder])


def stop(hosts: Sequence[WorkloadHost], id: str, reason: str, started: Sequence[str]) -> list[str]:
    """Have the hosts end it, and return those of `started` that did not answer. Other claims end with the link."""

    def ask(host: WorkloadHost) -> None:
        host.ask("stop", STOP_SECONDS, id=id, status="failed", reason=reason)

    def attempt(host: WorkloadHost) -> str:
        with suppress(RailupError):
            ask(host)
            return host.name
        if host.name in started:  # the connection may be lost or busy, and the host still be well
            with closing(host.anew()) as anew:
                ask(anew)
        return host.name

    with interrupts.deaf():
        told, _ = each(hosts, attempt)
    return [name for name in started if name not in told]


@contextmanager
def starting(host: WorkloadHost, id: str, progress: Progress) -> Iterator[None]:
    """Around the request that starts a workload. Once that is answered, no signal keeps the result from the user."""
    handle = Handle(id, host.cluster)
    handle.announce(progress)
    try:
        yield
        interrupts.hold()
    except (Exception, KeyboardInterrupt) as failure:
        if left := stop([host], id, "Its start was interrupted.", [host.name]):
            raise _in_doubt(failure, handle.goes_on(left), id) from None
        raise


@contextmanager
def submitting(login: str, handle: Handle, progress: Progress) -> Iterator[None]:
    """Around `sbatch`, which may have taken the job though its answer never comes."""
    handle.announce(progress)
    try:
        yield
        interrupts.hold()
    except (Exception, KeyboardInterrupt) as failure:
        fix = f"`workload-list` shows whether it has, and `workload-finish {handle.flags}` ends it."
        doubt = error("job-goes-on", login, f"Slurm may have taken {handle.id} all the same.", fix)
        raise _in_doubt(failure, doubt, handle.id) from None


def _in_doubt(failure: BaseException, doubt: Finding, id: str) -> EndedEarly:
    interrupts.hold()
    cause = Result.of_failure(failure)
    return EndedEarly(Result(NotStarted(id=id), [*cause.findings, doubt], cause.interrupted))
