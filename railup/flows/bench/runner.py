"""Run a job once on some of the hosts, gather its evidence, and leave nothing running."""

import itertools
import shlex
import threading
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field, replace
from functools import partial

from railup import interrupts
from railup.errors import RailupError
from railup.findings import Finding, error
from railup.flows.bench import liveness
from railup.flows.bench.busy_gpus import Look, look_nowhere
from railup.flows.bench.members import Member
from railup.flows.result import Progress
from railup.launch import environment, job_cleanup
from railup.launch.job import Job, JobNode
from railup.launch.launcher import ConnectedNode, Hear, Launcher, StartCommand
from railup.prove import counters, verdict
from railup.prove.evidence import Observed
from railup.prove.verdict import Measurement
from railup.remote import parallel
from railup.remote.outcome import Outcome
from railup.state import Run

SHORT_SECONDS = 60
_TAKE_FILES = 'for file in "$1"*; do test -f "$file" && cat "$file" && echo && rm -f "$file"; done; true'


def connect_member(member: Member) -> ConnectedNode:
    plan = member.plan
    name, address, interface = plan["member"] or "", plan["address"] or "", plan["interface"] or ""
    node = JobNode(
        member.name, name, address, interface, member.hardware, member.settings, plan["ready"]["shared_interface"]
    )
    return ConnectedNode(node, member.connection, member.in_container)


@dataclass
class BenchmarkRunner:
    connected_nodes: list[ConnectedNode]
    launcher: Launcher
    run: Run
    progress: Progress
    watches: bool = False  # for lost hosts, which under a scheduler is the scheduler's job
    look: Look = look_nowhere  # raises if work has begun on the hosts of a launch
    tools: dict[str, dict[str, str]] = field(default_factory=dict)  # the versions that `lacks` saw, by host
    left: list[Finding] = field(default_factory=list)  # what `stop` could not end
    _numbers: Iterator[int] = field(default_factory=lambda: itertools.count(1))
    _stopped: threading.Event = field(default_factory=threading.Event)

    @property
    def nodes(self) -> list[JobNode]:
        return [connected.node for connected in self.connected_nodes]

    def lacks(self, job: Job) -> list[Finding]:
        """What the containers would need for the job, and do not have."""

        def examine(connected: ConnectedNode) -> list[Finding]:
            findings = []
            for need in self.launcher.needs(job):
                outcome = connected.shell.run(connected.in_container("sh", "-c", need.test), SHORT_SECONDS)
                lines = outcome.output.strip().splitlines()
                if outcome.status != 0:
                    evidence = " ".join([f"The container has no working {need.name}.", *lines[-1:]])
                    findings.append(error("program-missing", connected.name, evidence, need.fix))
                elif lines:
                    self.tools.setdefault(connected.name, {})[need.name] = lines[0]
            return findings

        return [finding for found in parallel.each(self.connected_nodes, examine) for finding in found]

    def measure(self, job: Job, nodes: list[JobNode], on_line: Hear | None = None) -> Measurement:
        """Threads may call this at once, for disjoint hosts. Without `on_line` the output gets a file of its own."""
        number, by_name = next(self._numbers), {connected.name: connected for connected in self.connected_nodes}
        connected_nodes = [
            ConnectedNode(node, by_name[node.name].shell, by_name[node.name].in_container) for node in nodes
        ]
        mark = job_cleanup.mark_of(f"{self.run.id}-{number}x")
        commands, lines, troubles = self.launcher.commands(job, nodes, mark), list[str](), list[Finding]()
        record = self.run.log if on_line else lines.append

        def hear(line: str) -> None:
            record(line)
            if on_line and not self._stopped.is_set():  # ranks that are ended complain of their lost peers
                on_line(line)

        for command in commands.values():
            record(f"$ {shlex.join(command)}")
        observed = self._observe(connected_nodes, self.launcher.starts(job, nodes, mark), job, mark, hear, troubles)
        if observed.logs:
            record(observed.logs)
        if not on_line:
            self.run.keep(f"{number}-{'-'.join(node.hostname for node in nodes[:2])}.txt", "\n".join(lines) + "\n")
        measurement = verdict.judge(job, nodes, observed)
        measurement.verdict.findings[:0] = dict.fromkeys(troubles)
        return replace(measurement, commands=commands)

    def measure_all(self, trials: list[tuple[Job, list[JobNode]]], on_line: Hear | None = None) -> list[Measurement]:
        """At once, on disjoint hosts. For the main thread, where Ctrl-C arrives."""
        try:
            return parallel.each(trials, lambda trial: self.measure(trial[0], trial[1], on_line))
        except BaseException:
            self.stop()
            raise

    def stop(self) -> None:
        """End all of this run's measurements, and start no more."""
        self._stopped.set()
        mark = job_cleanup.mark_of(self.run.id)
        with interrupts.deaf():
            self.left += end_ranks(self.connected_nodes, mark)
            lost = {finding.host for finding in self.left}
            parallel.each(
                [connected for connected in self.connected_nodes if connected.name not in lost],
                partial(_take_logs, mark, []),
            )

    def _observe(
        self,
        connected_nodes: list[ConnectedNode],
        commands: dict[str, StartCommand],
        job: Job,
        mark: str,
        hear: Hear,
        troubles: list[Finding],
    ) -> Observed:
        counts = parallel.each(connected_nodes, partial(_read_counters, troubles))
        if troubles or self._stopped.is_set():
            return Observed(-1, "", lost=_lost(troubles))
        self.look([connected.name for connected in connected_nodes])
        outcome = self._launch(connected_nodes, commands, job, mark, hear, troubles)
        if self._stopped.is_set():
            return Observed(-1, outcome.output)
        before = dict(zip((connected.name for connected in connected_nodes), counts, strict=True))
        connected_nodes = _answering(connected_nodes, troubles)
        logs = "".join(parallel.each(connected_nodes, partial(_take_logs, mark, troubles))) if job.on_gpus else ""
        after = parallel.each(connected_nodes, partial(_read_counters, troubles))
        rises = {
            connected.name: counters.rise(before[connected.name], new)
            for connected, new in zip(connected_nodes, after, strict=True)
        }
        return Observed(outcome.status, outcome.output, logs, rises, _lost(troubles))

    def _launch(
        self,
        connected_nodes: list[ConnectedNode],
        commands: dict[str, StartCommand],
        job: Job,
        mark: str,
        hear: Hear,
        faults: list[Finding],
    ) -> Outcome:
        """The first command to fail gives the status, and ends the others, which would wait for it for ever."""
        starting, heard = [connected for connected in connected_nodes if connected.name in commands], list[str]()

        def on_line(line: str) -> None:
            heard.append(line)
            hear(line)

        def start(connected: ConnectedNode) -> Outcome:
            try:
                return self.launcher.launch(connected, commands[connected.name], job, mark, on_line)
            except RailupError as failure:
                faults.append(failure.finding)
                return Outcome(-1, "")

        with parallel.started(starting, start) as started:
            status = self._await_end(set(started), connected_nodes, faults)
        if status != 0 and not self._stopped.is_set():
            if self.watches:
                faults += liveness.lost_hosts(_answering(connected_nodes, faults))
                faults += liveness.stopped_containers(_answering(connected_nodes, faults))
            faults += end_ranks(_answering(connected_nodes, faults), mark)
        if len(_answering(starting, faults)) < len(starting):  # its command may never return
            return Outcome(status, "".join(f"{line}\n" for line in heard))
        return Outcome(status, "".join(command.result().output for command in started if not command.cancelled()))

    def _await_end(
        self, running: set[Future[Outcome]], connected_nodes: list[ConnectedNode], faults: list[Finding]
    ) -> int | None:
        """Until all commands have ended well, or one has not, or a host is lost."""
        while running:
            ended, running = wait(running, liveness.BEAT_SECONDS, FIRST_COMPLETED)
            for command in ended:
                if command.result().status != 0:
                    return command.result().status
            if (
                self.watches
                and not ended
                and not self._stopped.is_set()
                and (lost := liveness.lost_hosts(connected_nodes))
            ):
                faults += lost
                return -1
        return 0


def _lost(faults: list[Finding]) -> tuple[str, ...]:
    return tuple({fault.host: None for fault in faults if fault.host and fault.id in ("unreachable", "container-down")})


def _answering(connected_nodes: list[ConnectedNode], faults: list[Finding]) -> list[ConnectedNode]:
    """Each further question to a lost host would cost its whole time limit."""
    lost = _lost(faults)
    return [connected for connected in connected_nodes if connected.name not in lost]


def end_ranks(connected_nodes: list[ConnectedNode], mark: str) -> list[Finding]:
    def sweep(connected: ConnectedNode) -> Finding | None:
        try:
            outcome = connected.shell.run(connected.in_container(*job_cleanup.sweep(mark)), SHORT_SECONDS)
        except RailupError as failure:
            said = failure.finding.evidence
        else:
            if outcome.status == 0 or "is not running" in outcome.output:
                return None
            said = outcome.output.strip() or "The host did not answer."
        fix = f"They end at the time limit. To end them now, kill what `sudo grep -l {mark} /proc/*/environ` lists."
        return Finding("ranks-left", "warning", connected.name, f"Ranks may still be running. {said}", fix)

    with interrupts.deaf():
        return [finding for finding in parallel.each(connected_nodes, sweep) if finding]


def _read_counters(troubles: list[Finding], connected: ConnectedNode) -> counters.Counts:
    return counters.parse(_ask(connected, counters.command(connected.node), troubles))


def _take_logs(mark: str, troubles: list[Finding], connected: ConnectedNode) -> str:
    return _ask(
        connected, connected.in_container("sh", "-c", _TAKE_FILES, "sh", environment.debug_prefix(mark)), troubles
    )


def _ask(connected: ConnectedNode, command: list[str], troubles: list[Finding]) -> str:
    try:
        return connected.shell.run(command, SHORT_SECONDS).output
    except RailupError as failure:
        troubles.append(failure.finding)
        return ""
