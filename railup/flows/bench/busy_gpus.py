"""Look on the hosts again just before each launch: the survey's word that their GPUs are free soon goes stale."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from typing import Any, TypedDict

from ansible_collections.railup.cluster.plugins.module_utils.consent.work import describe_processes
from ansible_collections.railup.cluster.plugins.module_utils.probes import gpu_users
from railup.errors import RailupError
from railup.findings import Finding, error
from railup.flows.bench.members import Member
from railup.flows.run.cluster_run import ClusterRun
from railup.flows.run.reach import Reached
from railup.launch import job_cleanup
from railup.model.checks import GpuWorkload
from railup.model.hardware import Process
from railup.remote import host_code
from railup.remote.reader import Reader

AT_ONCE = 64
LOOK_SECONDS = 300  # it waits for a claim that is being made
FIX = "Wait for that job, or give --allow-busy: the two will slow each other."
LOST_FIX = "Try `survey` on it, or leave it out with --exclude."

Look = Callable[[Sequence[str]], None]  # takes the hosts of a launch, and raises if it may not go ahead


class Seen(TypedDict):
    """Who has a host's GPUs."""

    workloads: list[GpuWorkload]
    processes: list[Process]


class Busy(Exception):
    """Work has begun on the hosts, and nobody has consented to running beside it."""

    def __init__(self, findings: list[Finding]) -> None:
        super().__init__(findings[0].evidence)
        self.findings = findings


def look_nowhere(hosts: Sequence[str]) -> None:
    """For a run that has consent."""


def look_with(see: Callable[[str], Seen], fix: str = FIX) -> Look:
    """`see` asks one host."""

    def look(hosts: Sequence[str]) -> None:
        pool = ThreadPoolExecutor(AT_ONCE)
        try:
            users = dict(zip(hosts, map(_describe, pool.map(see, hosts)), strict=True))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        evidence = "Since the run began, its GPUs have been taken by {}."
        if busy := [error("gpus-busy", host, evidence.format(who), fix) for host, who in users.items() if who]:
            raise Busy(busy)

    return look


@contextmanager
def over(cluster_run: ClusterRun, members: list[Member]) -> Iterator[Look]:
    """For members that the run has locked. The lock keeps out new claims, and the look finds what came before it."""
    watched = {member.name: member for member in members if not member.settings["railup_allow_busy"]}
    with closing(_Readers(cluster_run, watched)) as readers:
        look = look_with(readers.see)
        yield lambda hosts: look([host for host in hosts if host in watched])


class _Readers:
    """One Python on each host serves all of a run's looks, so that a look does not disturb the other hosts' tests."""

    def __init__(self, cluster_run: ClusterRun, members: Mapping[str, Member]) -> None:
        self._cluster_run, self._members = cluster_run, members
        self._open: dict[str, Reader] = {}

    def see(self, host: str) -> Seen:
        was_open = host in self._open
        answer = self._ask(host)
        if "msg" in answer and was_open:  # the link may be back
            answer = self._ask(host)
        said = " ".join(answer.get("msg", "").strip().splitlines()[-2:])
        if "unreachable" in answer:
            raise RailupError("unreachable", f"The host was lost during the run. {said}", LOST_FIX, host)
        # These name no host as their subject, which `check-fabric` would then suspect.
        if "failed" in answer:
            raise RailupError("survey-failed", f"{host} did not say whether its GPUs are free. {said}", LOST_FIX)
        if not answer["is_locked"]:
            cause = f"This run has lost its lock on {host}, where a workload could now take the GPUs."
            raise RailupError("lock-failed", cause, "Check the link to the host, and run the command again.")
        return Seen(workloads=answer["workloads"], processes=answer["processes"])

    def close(self) -> None:
        for reader in list(self._open.values()):
            reader.close()

    def _ask(self, host: str) -> dict[str, Any]:
        if host not in self._open:
            handed = self._cluster_run.handed
            reached = Reached.of(host, handed[f"target.{host}"], self._members[host].settings)
            self._open[host] = Reader(reached.target, handed["lock"]["hosts"][host], reached.sudo_password)
        answer = self._open[host].call(
            host_code.name_of(gpu_users.look), {"mark": job_cleanup.mark_of(self._cluster_run.run.id)}, LOOK_SECONDS
        )
        if "msg" in answer:
            self._open.pop(host).close()
        return answer


def _describe(seen: Seen) -> str:
    """A workload's processes are its own affair."""
    workloads = ", ".join(f"{workload['id']} of {workload['user']}" for workload in seen["workloads"])
    return workloads or describe_processes(seen["processes"])
