"""Run one of the playbooks on the selected hosts, and gather what happened to each host."""

import secrets
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from railup import state
from railup.errors import RailupError
from railup.findings import CONSENT_IDS, Finding, errors_in
from railup.flows.result import INTERRUPTED, Progress, Result
from railup.flows.run import failures, shared_runs
from railup.flows.run.direct import Direct, log_in_and_lock
from railup.flows.run.reach import ResolvedHost, inventories, reach
from railup.flows.run.selection import HostSelection
from railup.model.contact import Contact
from railup.model.described import FindingJson
from railup.model.plan import NO_PLAN, UNPLANNED, HostPlan, HostStatus, PlannedCluster, PlanStage, WholePlan
from railup.model.results import Purge, RunResult
from railup.plan import checks
from railup.remote import lock
from railup.remote.ansible.playbook import Event, run_playbook
from railup.remote.ansible.request import PlaybookRequest
from railup.state import Run

# The plan accounts for what goes wrong in these roles, unless a task fails with a finding of its own.
READING_ROLES = ("survey", "preflight")
RunData = TypeVar("RunData", bound=RunResult)
# The plans that a run reports, in order, and the step that each one's findings belong to.
STAGES: dict[PlanStage, str] = {
    "preflight": "Preflight",
    "after drivers": "Drivers",
    "after rails": "Rails",
    "converge": "Trust",
    "proof": "Proof",
}


@dataclass
class ClusterRun:
    selection: HostSelection
    run: Run
    progress: Progress
    plans: dict[PlanStage, WholePlan] = field(default_factory=dict)
    outcome: WholePlan = field(default_factory=lambda: NO_PLAN)  # see `plan.outcome`
    changed: Counter[str] = field(default_factory=Counter)
    failures: dict[str, Finding] = field(default_factory=dict)
    written: set[tuple[str, str]] = field(default_factory=set)  # each host, with each file that is now as planned
    proven: set[str] = field(default_factory=set)  # the hosts whose container has logged in to its peers
    building: set[str] = field(default_factory=set)  # the hosts whose build has begun, and was not seen to end
    findings: list[Finding] = field(default_factory=list)
    reached: dict[str, ResolvedHost] = field(default_factory=dict)
    contacts: dict[str, Contact] = field(default_factory=dict)
    lock_holder: int | None = None  # its process id, while the hosts are locked
    purged: dict[str, Purge] = field(default_factory=dict)  # by host
    held_back: set[str] = field(default_factory=set)  # the hosts that only wait, with a blocked one, for consent
    interrupted: bool = False
    stop_for_unknown: bool = False  # see `plan.outline.Context`
    on_plan: Callable[[], None] = lambda: None  # called once the plan is made, before any change

    def execute(self, playbook: str, remembered: dict[str, str], check: bool = False, keep_lock: bool = False) -> None:
        """With `keep_lock`, the hosts stay locked until `unlock`."""
        selection, cluster, status = self.selection, self.selection.cluster, 0
        with tempfile.TemporaryDirectory(prefix="railup-", ignore_cleanup_errors=True) as folder:
            request = PlaybookRequest(
                folder,
                selection.settings,
                cluster.ssh_config,
                remembered,
                cluster.members,
                cluster.generation,
                cluster.id,
                # The controller stores the id before any host does, and keeps it until one has.
                new_id=cluster.id if cluster.id and not cluster.generation else secrets.token_hex(8),
                stop_for_unknown=self.stop_for_unknown,
                leaving=cluster.leaving,
                retested=selection.retested,
                unlisted=selection.unlisted,
            )
            hear = partial(self._hear, request)
            try:
                self._connect(folder)
                if not Direct(self.reached.values(), self.contacts, request, hear, self._log).run(playbook, check):
                    inventory = inventories(selection, Path(folder))
                    status = run_playbook(playbook, inventory, selection.hosts, request, hear, self._log, check)
            except RailupError as error:
                request.put("error", error.finding.as_json())
            except KeyboardInterrupt:
                self.interrupted = True
            finally:
                if not keep_lock:
                    self.unlock()
            self._read_plan(request)
            self._gather(status, request.get("error"))
        if not check and playbook not in (
            "standing",
            "teardown",
        ):  # their plans hold a record that is yet to be written
            with self.noting_errors():
                self.note_aside()

    @contextmanager
    def noting_errors(self) -> Iterator[None]:
        """What happened on the hosts is still told if the controller cannot store it."""
        try:
            yield
        except RailupError as error:
            self.findings.append(error.finding)

    def note_aside(self) -> None:
        """The hosts' record says who is set aside. The controller's copy only spares it the wait for a dead host."""
        selection, record = self.selection, self.cluster
        if not selection.known or not record["seen"] or record["generation"] < selection.known.generation:
            return
        members = {name: host.member for name, host in selection.known.hosts.items()}
        aside = {name: record["aside"][member] for name, member in members.items() if member in record["aside"]}
        if aside == selection.known.aside and selection.known.id == record["id"]:
            return
        for name in selection.known.aside.keys() - aside.keys() - set(selection.hosts):
            selection.findings = [
                finding for finding in selection.findings if (finding.id, finding.host) != ("set-aside", name)
            ]
            evidence = "It is no longer set aside, which this controller has only now learnt, so it took no part."
            self.findings.append(Finding("released", "info", name, evidence, "It takes part from the next run on."))
        selection.known.aside = selection.cluster.aside = aside
        state.save_cluster(
            replace(state.load_cluster(selection.known.name) or selection.known, id=record["id"], aside=aside)
        )

    def unlock(self) -> None:
        if holder := self.lock_holder:
            self.lock_holder = None
            lock.release(holder)

    @property
    def plan(self) -> WholePlan:
        """As it stood before any change."""
        return self.plans.get("preflight", NO_PLAN)

    @property
    def cluster(self) -> PlannedCluster:
        """Its id and members, as last planned."""
        return [NO_PLAN, *self.plans.values()][-1]["cluster"]

    def last_planned(self, host: str) -> HostPlan:
        """The plan for a host as it was when the host failed, or else at the end."""
        entries = [plan["hosts"][host] for plan in self.plans.values() if host in plan["hosts"]]
        return next((entry for entry in entries if entry["status"] != "ok"), entries[-1] if entries else UNPLANNED)

    def planned(self, host: str) -> HostPlan:
        return self.plan["hosts"].get(host, UNPLANNED)

    def status_of(self, host: str) -> HostStatus:
        if host in self.failures:
            id = self.failures[host].id
            return "unreachable" if id == "unreachable" else "blocked" if id in CONSENT_IDS else "failed"
        if host in self.held_back:
            return "ok"
        return self.last_planned(host)["status"]

    @property
    def hosts(self) -> list[str]:
        """Those that the plan did not leave out."""
        return [host for host in self.selection.hosts if not self.planned(host)["skipped"]]

    def result(self, data: RunData) -> Result[RunData]:
        id = self.cluster["id"] if self.cluster["seen"] or self.proven else self.selection.cluster.id
        data["cluster"], data["cluster_id"] = self.selection.cluster.name, id or None
        data["log"] = str(self.run.log_path)
        result = Result(data, self.selection.findings + self.findings, self.interrupted)
        result = result.recorded(self.run.save)
        if id and not self.interrupted and not data.get("check"):
            with suppress(KeyboardInterrupt):  # the work is done, and its result is still to be shown
                shared_runs.share(self.run, self.selection.cluster.name, id, self._answering(), self._names())
        return result

    def take_in_runs(self, *tasks: str) -> None:
        """Other controllers' runs of these tasks, so that all hold a host to the same last pass."""
        shared_runs.take_in(
            self.selection.cluster.name, self.cluster["id"], self._answering(), self._names(), tasks, self.run
        )

    def _answering(self) -> list[ResolvedHost]:
        """A host is logged in to again only if all were lost in a run that went well, as by reboots."""
        lost = {finding.host for finding in self.findings if finding.id == "unreachable"}
        hosts = [self.reached[name] for name in self.hosts if name in self.reached and name not in lost]
        hosts = [host for host in hosts if self.planned(host.name)["was_read"]]
        return [host for host in hosts if host.connection.is_root] or ([] if errors_in(self.findings) else hosts[:1])

    def _names(self) -> dict[str, str]:
        """Each member's name as a host."""
        known = {member: name for name, member in self.selection.cluster.members.items()}
        return known | {member: name for name in self.hosts if (member := self.planned(name)["member"])}

    def _connect(self, litter: str) -> None:
        """Sets `reached`, `contacts` and `lock_holder`."""
        members = self.selection.cluster.members  # of two names of one machine, the first is believed
        hosts = reach(self.selection)
        self.progress.note(f"Connecting to {len(hosts)} host{'s' * (len(hosts) > 1)}")
        self.lock_holder, self.contacts = log_in_and_lock(hosts, litter, first=members)
        self.reached = {host.name: host for host in hosts}

    def _log(self, text: str) -> None:
        self.run.log(text)
        self.progress.raw(text)

    def _read_plan(self, request: PlaybookRequest) -> None:
        self.plans = {stage: plan for stage in STAGES if (plan := request.get(stage))}
        self.outcome = request.get("outcome") or NO_PLAN

    def _hear(self, request: PlaybookRequest, event: Event) -> None:
        """What a task has achieved is in its result. The names of tasks and modules are only shown."""
        result, is_done = event.result, event.state in ("ok", "changed")
        if is_done and result.get("reported") and not self.plans:
            self._read_plan(request)
            self.on_plan()
        if event.state == "changed":
            self.changed[event.host] += 1
        if is_done:
            self.written |= {(event.host, path) for path in result.get("written", [])}
            self.proven |= {event.host} if result.get("check") == checks.LOG_IN else set()
            self.findings += failures.warnings(event)
        if "purge" in result:
            self.purged[event.host] = result["purge"]
        if "building" in result:
            (self.building.add if result["building"] else self.building.discard)(event.host)
        if event.state in ("failed", "unreachable") and ("finding" in result or event.role not in READING_ROLES):
            self.failures[event.host] = failures.explain(event)
        if not event.steering:
            is_blocked = event.state == "failed" and self.status_of(event.host) == "blocked"
            self.progress.step(event.host, event.step, "blocked" if is_blocked else event.state)

    def _gather(self, status: int, error: FindingJson | None) -> None:
        found: dict[Finding, str] = {}
        for stage, plan in self.plans.items():
            for host, entry in plan["hosts"].items():
                # A host that failed has left the run, and what later plans make of it is no news.
                if stage == "preflight" or (entry is self.last_planned(host) and host not in self.failures):
                    for finding in entry["findings"]:
                        found.setdefault(Finding.from_json(finding), STAGES[stage])
        self.findings += [replace(finding, step=step) for finding, step in found.items()]
        self.findings += [
            Finding.from_json(finding) for plan in list(self.plans.values())[-1:] for finding in plan["findings"]
        ]
        self._excuse_held_back()
        self.findings += self.failures.values()
        self.findings += map(failures.build_goes_on, sorted(self.building))
        if error:
            self.findings.append(Finding.from_json(error))
        if self.interrupted:
            self.findings.append(INTERRUPTED)
        elif (status or self.plan is NO_PLAN) and not errors_in(self.findings):
            self.findings.append(failures.unexplained(status, self.run.log_path))

    def _excuse_held_back(self) -> None:
        """Hosts whose batch never began have not failed, if all that stopped it was work on another host."""
        held = {host for host, finding in self.failures.items() if finding.id == "held-back"}
        causes = {finding.id for finding in errors_in([*self.findings, *self.failures.values()])} - {"held-back"}
        if causes and causes <= CONSENT_IDS:
            self.held_back = held
            evidence = "It was held back, as more hosts are blocked than --max-failed (railup_max_failed) allows."
            fix = "Run the command again once they are free, or go on without them: --exclude or --max-failed."
            for host in sorted(held):
                self.findings.append(replace(self.failures.pop(host), severity="warning", evidence=evidence, fix=fix))
