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
from railup.launch.job import Job, Place
from railup.launch.launcher import Hear, Launcher, Site, Start
from railup.prove import counters, verdict
from railup.prove.evidence import Observed
from railup.prove.verdict import Measurement
from railup.remote import parallel
from railup.remote.outcome import Outcome
from railup.state import Run

SHORT_SECONDS = 60
_TAKE_FILES = 'for file in "$1"*; do test -f "$file" && cat "$file" && echo && rm -f "$file"; done; true'


def site_of(member: Member) -> Site:
    plan = member.plan
    name, address, interface = plan["member"] or "", plan["address"] or "", plan["interface"] or ""
    place = Place(
        member.name, name, address, interface, member.node, member.settings, plan["ready"]["shared_interface"]
    )
    return Site(place, member.connection, member.in_container)


@dataclass
class BenchmarkRunner:
    sites: list[Site]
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
    def places(self) -> list[Place]:
        return [site.place for site in self.sites]

    def lacks(self, job: Job) -> list[Finding]:
        """What the containers would need for the job, and do not have."""

        def examine(site: Site) -> list[Finding]:
            findings = []
            for need in self.launcher.needs(job):
                outcome = site.shell.run(site.in_container("sh", "-c", need.test), SHORT_SECONDS)
                lines = outcome.output.strip().splitlines()
                if outcome.status != 0:
                    evidence = " ".join([f"The container has no working {need.name}.", *lines[-1:]])
                    findings.append(error("program-missing", site.name, evidence, need.fix))
                elif lines:
                    self.tools.setdefault(site.name, {})[need.name] = lines[0]
            return findings

        return [finding for found in parallel.each(self.sites, examine) for finding in found]

    def measure(self, job: Job, places: list[Place], on_line: Hear | None = None) -> Measurement:
        """Threads may call this at once, for disjoint hosts. Without `on_line` the output gets a file of its own."""
        number, by_name = next(self._numbers), {site.name: site for site in self.sites}
        sites = [Site(place, by_name[place.name].shell, by_name[place.name].in_container) for place in places]
        mark = job_cleanup.mark_of(f"{self.run.id}-{number}x")
        commands, lines, troubles = self.launcher.commands(job, places, mark), list[str](), list[Finding]()
        record = self.run.log if on_line else lines.append

        def hear(line: str) -> None:
            record(line)
            if on_line and not self._stopped.is_set():  # ranks that are ended complain of their lost peers
                on_line(line)

        for command in commands.values():
            record(f"$ {shlex.join(command)}")
        observed = self._observe(sites, self.launcher.starts(job, places, mark), job, mark, hear, troubles)
        if observed.logs:
            record(observed.logs)
        if not on_line:
            self.run.keep(f"{number}-{'-'.join(place.hostname for place in places[:2])}.txt", "\n".join(lines) + "\n")
        measurement = verdict.judge(job, places, observed)
        measurement.verdict.findings[:0] = dict.fromkeys(troubles)
        return replace(measurement, commands=commands)

    def measure_all(self, trials: list[tuple[Job, list[Place]]], on_line: Hear | None = None) -> list[Measurement]:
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
            self.left += end_ranks(self.sites, mark)
            lost = {finding.host for finding in self.left}
            parallel.each([site for site in self.sites if site.name not in lost], partial(_take_logs, mark, []))

    def _observe(
        self,
        sites: list[Site],
        commands: dict[str, Start],
        job: Job,
        mark: str,
        hear: Hear,
        troubles: list[Finding],
    ) -> Observed:
        counts = parallel.each(sites, partial(_read_counters, troubles))
        if troubles or self._stopped.is_set():
            return Observed(-1, "", lost=_lost(troubles))
        self.look([site.name for site in sites])
        outcome = self._launch(sites, commands, job, mark, hear, troubles)
        if self._stopped.is_set():
            return Observed(-1, outcome.output)
        sites, before = _answering(sites, troubles), dict(zip((site.name for site in sites), counts, strict=True))
        logs = "".join(parallel.each(sites, partial(_take_logs, mark, troubles))) if job.on_gpus else ""
        after = parallel.each(sites, partial(_read_counters, troubles))
        rises = {site.name: counters.rise(before[site.name], new) for site, new in zip(sites, after, strict=True)}
        return Observed(outcome.status, outcome.output, logs, rises, _lost(troubles))

    def _launch(
        self, sites: list[Site], commands: dict[str, Start], job: Job, mark: str, hear: Hear, faults: list[Finding]
    ) -> Outcome:
        """The first command to fail gives the status, and ends the others, which would wait for it for ever."""
        starting, heard = [site for site in sites if site.name in commands], list[str]()

        def on_line(line: str) -> None:
            heard.append(line)
            hear(line)

        def start(site: Site) -> Outcome:
            try:
                return self.launcher.launch(site, commands[site.name], job, mark, on_line)
            except RailupError as failure:
                faults.append(failure.finding)
                return Outcome(-1, "")

        with parallel.started(starting, start) as started:
            status = self._await_end(set(started), sites, faults)
        if status != 0 and not self._stopped.is_set():
            if self.watches:
                faults += liveness.lost_hosts(_answering(sites, faults))
                faults += liveness.stopped_containers(_answering(sites, faults))
            faults += end_ranks(_answering(sites, faults), mark)
        if len(_answering(starting, faults)) < len(starting):  # its command may never return
            return Outcome(status, "".join(f"{line}\n" for line in heard))
        return Outcome(status, "".join(command.result().output for command in started if not command.cancelled()))

    def _await_end(self, running: set[Future[Outcome]], sites: list[Site], faults: list[Finding]) -> int | None:
        """Until all commands have ended well, or one has not, or a host is lost."""
        while running:
            ended, running = wait(running, liveness.BEAT_SECONDS, FIRST_COMPLETED)
            for command in ended:
                if command.result().status != 0:
                    return command.result().status
            if self.watches and not ended and not self._stopped.is_set() and (lost := liveness.lost_hosts(sites)):
                faults += lost
                return -1
        return 0


def _lost(faults: list[Finding]) -> tuple[str, ...]:
    return tuple({fault.host: None for fault in faults if fault.host and fault.id in ("unreachable", "container-down")})


def _answering(sites: list[Site], faults: list[Finding]) -> list[Site]:
    """Each further question to a lost host would cost its whole time limit."""
    lost = _lost(faults)
    return [site for site in sites if site.name not in lost]


def end_ranks(sites: list[Site], mark: str) -> list[Finding]:
    def sweep(site: Site) -> Finding | None:
        try:
            outcome = site.shell.run(site.in_container(*job_cleanup.sweep(mark)), SHORT_SECONDS)
        except RailupError as failure:
            said = failure.finding.evidence
        else:
            if outcome.status == 0 or "is not running" in outcome.output:
                return None
            said = outcome.output.strip() or "The host did not answer."
        fix = f"They end at the time limit. To end them now, kill what `sudo grep -l {mark} /proc/*/environ` lists."
        return Finding("ranks-left", "warning", site.name, f"Ranks may still be running. {said}", fix)

    with interrupts.deaf():
        return [finding for finding in parallel.each(sites, sweep) if finding]


def _read_counters(troubles: list[Finding], site: Site) -> counters.Counts:
    return counters.parse(_ask(site, counters.command(site.place), troubles))


def _take_logs(mark: str, troubles: list[Finding], site: Site) -> str:
    return _ask(site, site.in_container("sh", "-c", _TAKE_FILES, "sh", environment.debug_prefix(mark)), troubles)


def _ask(site: Site, command: list[str], troubles: list[Finding]) -> str:
    try:
        return site.shell.run(command, SHORT_SECONDS).output
    except RailupError as failure:
        troubles.append(failure.finding)
        return ""
