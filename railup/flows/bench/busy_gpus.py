"""Look on the hosts again just before each launch: the survey's word that their GPUs are free soon goes stale."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypedDict

from ansible_collections.railup.cluster.plugins.module_utils.consent.work import describe_processes
from ansible_collections.railup.cluster.plugins.module_utils.probes import gpu_users
from railup.errors import RailupError
from railup.findings import BUSY_GPUS_FIX, Finding, error
from railup.flows.bench.members import Member
from railup.launch import job_cleanup
from railup.model.checks import GpuWorkload
from railup.model.hardware import Process
from railup.remote import host_code, parallel
from railup.remote.connection import Connection

LOOK_SECONDS = 300  # it waits for a claim that is being made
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


def look_with(see: Callable[[str], Seen], fix: str = BUSY_GPUS_FIX) -> Look:
    """`see` asks one host."""

    def look(hosts: Sequence[str]) -> None:
        users = dict(zip(hosts, map(_describe, parallel.each(hosts, see)), strict=True))
        evidence = "Since the run began, its GPUs have been taken by {}."
        if busy := [error("gpus-busy", host, evidence.format(who), fix) for host, who in users.items() if who]:
            raise Busy(busy)

    return look


def over(members: list[Member], run_id: str) -> Look:
    """For members that the run has locked. The lock keeps out new claims, and the look finds what came before it."""
    watched = {member.name: member for member in members if not member.settings["railup_allow_busy"]}
    look = look_with(lambda host: _see(watched[host].connection, job_cleanup.mark_of(run_id)))
    return lambda hosts: look([host for host in hosts if host in watched])


def _see(connection: Connection, mark: str) -> Seen:
    ask = partial(connection.call, host_code.name_of(gpu_users.look), {"mark": mark}, LOOK_SECONDS)
    if "msg" in (answer := ask()):  # the link may be back
        answer = ask()
    host, said = connection.name, " ".join(answer.get("msg", "").strip().splitlines()[-2:])
    if "unreachable" in answer:
        raise RailupError("unreachable", f"The host was lost during the run. {said}", LOST_FIX, host)
    # These name no host as their subject, which `check-fabric` would then suspect.
    if "failed" in answer:
        raise RailupError("survey-failed", f"{host} did not say whether its GPUs are free. {said}", LOST_FIX)
    if not answer["is_locked"]:
        cause = f"This run has lost its lock on {host}, where a workload could now take the GPUs."
        raise RailupError("lock-failed", cause, "Check the link to the host, and run the command again.")
    return Seen(workloads=answer["workloads"], processes=answer["processes"])


def _describe(seen: Seen) -> str:
    """A workload's processes are its own affair."""
    workloads = ", ".join(f"{workload['id']} of {workload['user']}" for workload in seen["workloads"])
    return workloads or describe_processes(seen["processes"])
