"""The hosts that keep workloads, each with its agent. No lock is taken: the agents settle their own races."""

import shlex
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from railup import settings
from railup.errors import RailupError
from railup.findings import Finding
from railup.flows.run.reach import Reached
from railup.login_faults import ssh, sudo
from railup.plan.host import TOP
from railup.plan.members import identity
from railup.remote import host_code
from railup.remote.agent import ANSWER_SECONDS, Agent
from railup.remote.session import Lost
from railup.workloads.offers import Offer
from railup.workloads.queued import facts

T = TypeVar("T")
R = TypeVar("R")

AT_ONCE = 8  # a jump host drops connections beyond ten that are still logging in
AGENT = "railup.workloads.host.serve:main"
HAS_QUEUED, NO_RAILUP = "railup found queued workloads", "railup was never provisioned here"


class WorkloadHost:
    def __init__(self, reached: Reached, cluster: str) -> None:
        self.reached, self.name, self.cluster = reached, reached.name, cluster
        self._agent: Agent | None = None
        self._identity: dict[str, Any] | None = None

    @property
    def other_clusters(self) -> list[str]:
        """Those that the host belongs to, if it lacks this one. It is known after the first request."""
        return list(self._identity["others"]) if self._identity and self._identity["record"] is None else []

    @property
    def has_queued(self) -> bool:
        """Whether this login has handed workloads to Slurm from here. It is known after the first request."""
        return self._agent is not None and HAS_QUEUED in self._agent.said

    def ask(self, method: str, seconds: float = ANSWER_SECONDS, **arguments: Any) -> Any:
        try:
            self._agent = self._agent or self._connect()
            self._identity = self._identity or self._agent.ask(
                "identity", min(seconds, ANSWER_SECONDS), cluster=self.cluster
            )
            identity.require(self.name, self.reached.settings, self._identity["record"])
            return self._agent.ask(method, seconds, **arguments)
        except Lost as lost:
            raise self._explain(str(lost)) from None
        except RailupError as error:
            raise RailupError(error.finding.id, error.finding.evidence, error.finding.fix, self.name) from None

    def offer(self, count_gpus: bool = True) -> Offer:
        found = self.ask("offer", cluster=self.cluster, count_gpus=count_gpus)
        stored = settings.from_host(found.pop("stored"))
        return Offer(self.name, settings=settings.effective(stored, self.reached.settings), **found)

    def close(self) -> None:
        if self._agent:
            self._agent.close()

    def _connect(self) -> Agent:
        """A Slurm site's login host is never asked for sudo."""
        prelude = (
            f'[ ! -d "$HOME"/{shlex.quote(f"{facts.TOP}/{self.cluster}")} ] || echo {HAS_QUEUED}; '
            f"[ -e {TOP} ] || {{ echo {NO_RAILUP}; exit; }}"
        )
        reached = self.reached
        return Agent(reached.target, reached.python, reached.sudo_password, host_code.script(AGENT, {}), prelude)

    def _explain(self, said: str) -> RailupError:
        last = " ".join(said.replace(HAS_QUEUED, "").strip().splitlines()[-3:]) or "The connection was closed."
        if NO_RAILUP in said:
            cause = f"It is not a member of the cluster {self.cluster}."
            return RailupError("not-provisioned", cause, "Run `provision`, or give --queue for Slurm.", self.name)
        if "Traceback (most" in said:
            return RailupError("internal-error", last, "This is a fault in railup. Please report it.", self.name)
        if self._agent and not self._agent.is_root and not self._agent.lost_its_link:
            user = self.reached.target.setting("user")
            if refusal := sudo.refusal_in(said.replace(HAS_QUEUED, ""), user):
                return RailupError(*refusal, self.name)
        id, _, fix = ssh.fault_in(said)
        return RailupError(id, last, fix, self.name)


@contextmanager
def connected(reached: list[Reached], cluster: str) -> Iterator[list[WorkloadHost]]:
    """A host's claims that were not started end with its connection."""
    hosts = [WorkloadHost(one, cluster) for one in reached]
    try:
        yield hosts
    finally:
        for host in hosts:
            host.close()


def each(items: Sequence[T], work: Callable[[T], R], at_once: int = AT_ONCE) -> tuple[list[R], list[Finding]]:
    """What the work gave where it went well, and why it did not elsewhere. Ctrl-C does not wait for it."""

    def attempt(item: T) -> R | RailupError:
        try:
            return work(item)
        except RailupError as error:
            return error

    pool = ThreadPoolExecutor(at_once)
    try:
        outcomes = list(pool.map(attempt, items))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    failures = [outcome.finding for outcome in outcomes if isinstance(outcome, RailupError)]
    return [outcome for outcome in outcomes if not isinstance(outcome, RailupError)], failures
