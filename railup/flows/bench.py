"""`bench-allreduce`: run a checked all-reduce across the containers, and judge it."""

import shlex
import signal
from dataclasses import asdict
from typing import Any

from railup import stacks, state
from railup.errors import Exit, RailupError
from railup.findings import Finding, errors_in
from railup.flows.members import Member, locked_members, on_each
from railup.flows.play import Play
from railup.flows.result import INTERRUPTED, Progress, Result
from railup.flows.scope import Flags, resolve
from railup.plan import proof
from railup.prove import counters, mpirun, verdict
from railup.prove.evidence import verdict_of
from railup.prove.job import NOTHING_MEASURED, Job, Place, over_rdma
from railup.prove.table import Table, parse_table
from railup.stacks.base import Rail

SHORT_SECONDS = 60


def bench_allreduce(flags: Flags, job: Job, progress: Progress) -> Result:
    play = Play(resolve(flags, "use"), state.Run("bench-allreduce"), progress)
    data = dict(NOTHING_MEASURED)
    with locked_members(play, all_or_none=flags.hosts is not None) as members:
        if members and flags.hosts is None and flags.exclude is None:
            play.findings += _absent_members(play, members)
        try:
            data |= _measure(play, members, job) if members else {}
        except RailupError as error:
            play.findings.append(error.finding)
        except KeyboardInterrupt:
            play.interrupted = True
            play.findings.append(INTERRUPTED)
    data["status"] = "blocked" if Result(findings=play.findings).status == Exit.BLOCKED else "done"
    return play.result(data | {"members": len(play.cluster.get("members", [])), "took_part": len(data["hosts"])})


def _absent_members(play: Play, members: list[Member]) -> list[Finding]:
    absent = ", ".join(sorted(play.cluster["members"].keys() - {member.plan["member"] for member in members}))
    evidence = f"The cluster has members that take no part, though none was left out on purpose: {absent}."
    fix = "Run `provision --hosts` with them, or select hosts with --hosts."
    return [Finding("members-absent", "warning", None, evidence, fix)] if absent else []


def _measure(play: Play, members: list[Member], job: Job) -> dict[str, Any]:
    places = [_place(member) for member in members]
    if over_rdma(places):
        play.findings += [finding for found in on_each(members, _check_rails) for finding in found]
        if errors_in(play.findings):
            return {}
    job = job.suited_to(places)
    command, first = mpirun.command(job, places, play.run.id), members[0]

    def hear(line: str) -> None:
        play.run.log(line)
        play.progress.output(line)

    before = on_each(members, _read_counters)
    play.run.log(f"$ {shlex.join(command)}")
    play.progress.note(f"Running mpirun from {first.name}")
    outcome = None
    try:
        outcome = first.shell.run(first.in_container(*mpirun.tethered(command, job, play.run.id)), job.seconds, hear)
    finally:
        if not outcome or outcome.status != 0:
            play.findings += _end_ranks(members, play.run.id)
    after = on_each(members, _read_counters) if outcome.status == 0 else before
    rises = {place.name: counters.rise(old, new) for place, old, new in zip(places, before, after, strict=True)}

    table = parse_table(outcome.output)
    judged = verdict.judge(job, places, table, outcome.status, outcome.output, rises)
    play.findings += judged.findings
    evidence = [asdict(check) for check in judged.checks]
    return _figures(table, places) | {
        "verdict": verdict_of(play.findings),
        "transport": judged.transport,
        "evidence": evidence,
    }


def _place(member: Member) -> Place:
    plan, ready = member.plan, member.plan["ready"]
    return Place(
        *(member.name, plan["member"], plan["address"], plan["interface"]),
        shared_interface=ready["shared_interface"],
        has_rdma=ready["has_rdma"],
        nic=stacks.nics().get(ready["nic_stack"]),
        rails=[Rail(**rail) for rail in ready["rails"]],
    )


def _check_rails(member: Member) -> list[Finding]:
    devinfo = member.shell.run(member.in_container("sh", "-c", proof.LIST_RAILS), SHORT_SECONDS).output
    return proof.judge_rails(member.name, _place(member).rails, devinfo)


def _read_counters(member: Member) -> dict[str, int]:
    return counters.parse(member.shell.run(counters.command(_place(member)), SHORT_SECONDS).output)


def _end_ranks(members: list[Member], run_id: str) -> list[Finding]:
    def sweep(member: Member) -> Finding | None:
        try:
            outcome = member.shell.run(member.in_container(*mpirun.sweep(run_id)), SHORT_SECONDS)
        except RailupError as error:
            said = error.finding.evidence
        else:
            if outcome.status == 0 or "is not running" in outcome.output:
                return None
            said = outcome.output.strip() or "The host did not answer."
        fix = f"Look with `docker top {member.plan['ready']['container']}`. Ranks end by themselves at the time limit."
        return Finding("ranks-left", "warning", member.name, f"Ranks may still be running. {said}", fix)

    earlier = signal.signal(signal.SIGINT, signal.SIG_IGN)  # a second Ctrl-C must not leave ranks behind
    try:
        return [finding for finding in on_each(members, sweep) if finding]
    finally:
        signal.signal(signal.SIGINT, earlier)


def _figures(table: Table, places: list[Place]) -> dict[str, Any]:
    names = {place.hostname: place.name for place in places}
    return {
        "hosts": list(dict.fromkeys(names.get(host, host) for _, host in table.ranks)),
        "ranks": len(table.ranks),
        "rows": [row.as_json() for row in table.rows],
        "avg_busbw": table.avg_busbw,
        "peak_busbw": table.peak_busbw,
    }
