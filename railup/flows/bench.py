"""`bench-allreduce`: run a checked all-reduce across the containers, and judge it."""

import shlex
import signal
from dataclasses import asdict
from typing import Any

from railup import state
from railup.errors import RailupError
from railup.findings import Finding
from railup.flows.members import Member, locked_members, on_each
from railup.flows.play import Play
from railup.flows.result import INTERRUPTED, Progress, Result
from railup.flows.scope import Flags, resolve
from railup.prove import counters, mpirun, verdict
from railup.prove.job import NOTHING_MEASURED, Job, Place
from railup.prove.table import Table, parse_table

SHORT_SECONDS = 30


def bench_allreduce(flags: Flags, job: Job, progress: Progress) -> Result:
    play = Play(resolve(flags, "use"), state.Run("bench-allreduce"), progress)
    data = dict(NOTHING_MEASURED)
    with locked_members(play, all_or_none=flags.hosts is not None) as members:
        try:
            data |= _measure(play, members, job) if members else {}
        except RailupError as error:
            play.findings.append(error.finding)
        except KeyboardInterrupt:
            play.interrupted = True
            play.findings.append(INTERRUPTED)
    return play.result(data | {"members": len(play.cluster.get("members", [])), "took_part": len(data["hosts"])})


def _measure(play: Play, members: list[Member], job: Job) -> dict[str, Any]:
    places = [_place(member) for member in members]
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
    return _figures(table, places) | {"verdict": judged.word, "transport": judged.transport, "evidence": evidence}


def _place(member: Member) -> Place:
    plan = member.plan
    return Place(member.name, plan["member"], plan["address"], plan["interface"], plan["ready"]["rdma"])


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
