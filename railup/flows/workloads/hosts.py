"""The hosts that keep workloads, each with its agent. No lock is taken: the agents settle their own races."""

import shlex
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Literal, TypeVar, overload

from railup import settings, stacks
from railup.errors import RailupError
from railup.findings import Finding
from railup.flows.run.reach import ResolvedHost
from railup.model.workloads import ClaimAnswer, ClusterIdentity, HostOffer, HostWorkloads, Polled, WorkloadRecord
from railup.plan.host import TOP
from railup.plan.members import identity
from railup.remote import parallel
from railup.remote.agent import Agent, CallFailed
from railup.remote.connection import Connection
from railup.remote.session import ANSWER_SECONDS, Lost
from railup.workloads.offers import CandidateHost
from railup.workloads.queued import facts

T = TypeVar("T")
R = TypeVar("R")

REQUESTS = "railup.workloads.host.agent"
HAS_QUEUED, NO_RAILUP = "railup found queued workloads", "railup was never provisioned here"


class WorkloadHost:
    """It keeps to the agent that it began with, as a claim would not outlast that."""

    def __init__(self, reached: ResolvedHost, cluster: str, connection: Connection | None = None) -> None:
        self.reached, self.name, self.cluster = reached, reached.name, cluster
        self.connection = connection or reached.connection
        self.has_queued = False  # this login has handed workloads to Slurm from here; known after the first request
        self._agent: Agent | None = None
        self._identity: ClusterIdentity | None = None

    @property
    def other_clusters(self) -> list[str]:
        """Those that the host belongs to, if it lacks this one. It is known after the first request."""
        return list(self._identity["others"]) if self._identity and self._identity["record"] is None else []

    @overload
    def ask(self, method: Literal["workloads"], seconds: float = ..., **arguments: object) -> HostWorkloads: ...
    @overload
    def ask(self, method: Literal["offer"], seconds: float = ..., **arguments: object) -> HostOffer: ...
    @overload
    def ask(self, method: Literal["claim"], seconds: float = ..., **arguments: object) -> ClaimAnswer: ...
    @overload
    def ask(self, method: Literal["start"], seconds: float = ..., **arguments: object) -> WorkloadRecord: ...
    @overload
    def ask(self, method: Literal["poll"], seconds: float = ..., **arguments: object) -> Polled: ...
    @overload
    def ask(self, method: Literal["missing"], seconds: float = ..., **arguments: object) -> list[str]: ...
    @overload
    def ask(self, method: Literal["has_image"], seconds: float = ..., **arguments: object) -> bool: ...
    @overload
    def ask(self, method: Literal["try_out", "token"], seconds: float = ..., **arguments: object) -> str: ...
    @overload
    def ask(self, method: Literal["pull", "stop"], seconds: float = ..., **arguments: object) -> None: ...
    def ask(self, method: str, seconds: float = ANSWER_SECONDS, **arguments: object) -> object:
        try:
            agent = self._agent = self._agent or self._connect()
            self._identity = self._identity or agent.call(
                f"{REQUESTS}:identity", {"cluster": self.cluster}, min(seconds, ANSWER_SECONDS)
            )
            identity.require(self.name, self.reached.settings, self._identity["record"])
            login = {"login_uid": str(agent.login_uid)} if method == "claim" else {}
            return agent.call(f"{REQUESTS}:{method}", arguments | login, seconds)
        except Lost as lost:
            raise self.connection.explain(lost) from None
        except CallFailed as failure:
            last = " ".join(str(failure).splitlines()[-3:])
            raise RailupError(
                "internal-error", last, "This is a fault in railup. Please report it.", self.name
            ) from None
        except RailupError as error:
            raise RailupError(error.finding.id, error.finding.evidence, error.finding.fix, self.name) from None

    def offer(self, count_gpus: bool = True) -> CandidateHost:
        found = self.ask("offer", cluster=self.cluster, count_gpus=count_gpus)
        own = settings.effective(settings.from_host(found["stored"]), self.reached.settings)
        stacks.require(own["railup_required_stacks"], self.name)
        return CandidateHost.of(self.name, found, own)

    def anew(self) -> "WorkloadHost":
        """Over a login of its own."""
        reached = self.reached
        return WorkloadHost(
            reached, self.cluster, Connection(self.name, reached.target, reached.python, reached.become)
        )

    def close(self) -> None:
        self.connection.close()

    def _connect(self) -> Agent:
        """A Slurm site's login host is never asked for sudo."""
        prelude = (
            f'[ ! -d "$HOME"/{shlex.quote(f"{facts.TOP}/{self.cluster}")} ] || echo {HAS_QUEUED}; '
            f"[ -e {TOP} ] || {{ echo {NO_RAILUP}; exit; }}"
        )
        try:
            self.has_queued = HAS_QUEUED in "".join(self.connection.open(prelude).said_first)
        except Lost as lost:
            if NO_RAILUP not in str(lost):
                raise
            self.has_queued, cause = HAS_QUEUED in str(lost), f"It is not a member of the cluster {self.cluster}."
            raise RailupError("not-provisioned", cause, "Run `provision`, or give --queue for Slurm.") from None
        return self.connection.as_root()


@contextmanager
def connected(reached: list[ResolvedHost], cluster: str) -> Iterator[list[WorkloadHost]]:
    """A host's claims that were not started end with its connection."""
    hosts = [WorkloadHost(one, cluster) for one in reached]
    try:
        yield hosts
    finally:
        for host in hosts:
            host.close()


def each(items: Sequence[T], work: Callable[[T], R]) -> tuple[list[R], list[Finding]]:
    """What the work gave where it went well, and why it did not elsewhere. Ctrl-C does not wait for it."""

    def attempt(item: T) -> R | RailupError:
        try:
            return work(item)
        except RailupError as error:
            return error

    outcomes = parallel.each(items, attempt)
    failures = [outcome.finding for outcome in outcomes if isinstance(outcome, RailupError)]
    return [outcome for outcome in outcomes if not isinstance(outcome, RailupError)], failures
