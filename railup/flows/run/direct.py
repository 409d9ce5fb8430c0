"""The steps of a run that only read, made over the lock's connections with no playbook.

They call what the roles survey, preflight and proof call, in the same order, and the same plan decides.
A playbook is needed only if there is something to change, and it starts from what is learnt here.
"""

import os
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Any

from ansible_collections.railup.cluster.plugins.module_utils.probes import site as site_probe
from railup.findings import redact
from railup.flows.run import planning
from railup.flows.run.reach import Reached
from railup.plan import run_wide
from railup.plan.host import folder_of
from railup.plan.outline import Stage
from railup.plan.preflight import sources
from railup.remote import lock
from railup.remote.ansible.playbook import Event, State
from railup.remote.ansible.request import Request
from railup.remote.reader import Reader

AT_ONCE = 64
HOST_CODE = "ansible_collections.railup.cluster.plugins.module_utils"
SURVEY_SECONDS = 300
# By the function on the host: the role, the task's name, its module, and the plan's name for its result.
STEPS = {
    "probes.host:survey": ("survey", "Survey", "survey", "surveyed"),
    "steps.source_check:run": ("preflight", "Try the sources that the host will need", "source_check", "fetched"),
    "checks.ports:listen": ("preflight", "Open test ports", "port_check", "listened"),
    "checks.ports:try_peers": ("preflight", "Try the other hosts' ports", "port_check", "tried"),
    "checks.ports:stop": ("preflight", "Close test ports", "port_check", "closed"),
    "checks.logins:log_in": ("proof", "Log in to the members' containers", "trust_check", "logged_in"),
    "checks.logins:ask": (
        "proof",
        "Look at the GPUs and the rails from inside the container",
        "container_check",
        "probed",
    ),
}


class Direct:
    def __init__(
        self,
        hosts: list[Reached],
        request: Request,
        hear: Callable[[Event], None],
        log: Callable[[str], None],
        first: Collection[str] = (),
    ) -> None:
        """Connects to the hosts, and locks them until `lock.release(self.keeper)`. The `first` go before others."""
        self._hosts, self._request, self._hear, self._log = {host.name: host for host in hosts}, request, hear, log
        self._learnt: dict[str, planning.Learnt] = {host.name: {"given": host.settings} for host in hosts}
        self._readers: dict[str, Reader] = {}
        self._done: list[str] = []
        wait = run_wide.lock_wait({host.name: host.settings for host in hosts})
        targets = {host.name: host.for_lock() for host in sorted(hosts, key=lambda host: host.name not in first)}
        self.keeper, self.contacts = lock.acquire(targets, os.getpid(), wait, request.folder)

    def run(self, playbook: str, check: bool) -> bool:
        """Do as much of the playbook as can be done here, and return whether that was all of it."""
        try:
            if self._survey() and self._finish(playbook, check):
                return True
        finally:
            for reader in list(self._readers.values()):
                reader.close()
        self._request.put("lock", {"keeper": self.keeper, "hosts": self.contacts, "done": self._done})
        self._request.put("learnt", self._learnt)
        return False

    def _survey(self) -> bool:
        answered = [name for name, contact in self.contacts.items() if "uid" in contact]
        if any(self.contacts[name]["uid"] and not self._hosts[name].usual_sudo for name in answered):
            return False
        folder = folder_of(self._request.settings["railup_cluster"])
        named = {name: site_probe.named_in(self._hosts[name].settings) for name in answered}
        self._step(
            "probes.host:survey", {name: {"folder": folder, "named": named[name]} for name in named}, SURVEY_SECONDS
        )
        self._survey_newcomers(folder, named)
        return True

    def _survey_newcomers(self, folder: str, named: dict[str, site_probe.Named]) -> None:
        """They inherit the members' settings, and so must be asked for the files that those name."""
        surveys = {name: self._learnt[name]["surveyed"].get("survey") for name in named}
        records = {name: survey["cluster"]["record"] for name, survey in surveys.items() if survey}
        if newcomers := [name for name, record in records.items() if not record]:
            inherited = site_probe.named_by(next(filter(None, records.values()), None))
            again = {name: {"folder": folder, "named": inherited | named[name]} for name in newcomers if inherited}
            self._step("probes.host:survey", again, SURVEY_SECONDS)

    def _finish(self, playbook: str, check: bool) -> bool:
        if playbook == "use" or (playbook == "teardown" and check):
            self._request.put("preflight", self._plan(playbook))
            return True
        return playbook == "provision" and self._provision(check)

    def _provision(self, check: bool) -> bool:
        plan = self._check_ports(self._try_sources(self._plan("provision")))
        is_acting = plan["go"] and not check
        if is_acting and (plan["rounds"] or plan["driver_rounds"]):
            return False
        self._request.put("preflight", plan)
        if is_acting:
            self._prove(plan)
        return True

    def _try_sources(self, draft: dict[str, Any]) -> dict[str, Any]:
        needy = _having(draft, "sources")
        asked = {name: host["sources"] | {"proxy": host["proxy"], "check": False} for name, host in needy.items()}
        for name, arguments in asked.items():
            arguments["logins"] = sources.logins_for(arguments["sources"], self._hosts[name].logins)
        self._step("steps.source_check:run", asked)
        return self._plan("provision") if needy else draft

    def _check_ports(self, draft: dict[str, Any]) -> dict[str, Any]:
        listeners = {name: host["listen"] for name, host in _having(draft, "listen").items()}
        self._step("checks.ports:listen", listeners)
        trying = _having(self._plan("provision"), "attempts") if listeners else {}
        self._step("checks.ports:try_peers", {name: {"peers": host["attempts"]} for name, host in trying.items()})
        # A listener that has only a high port is in nobody's way, and ends with the lock.
        self._step(
            "checks.ports:stop", {name: self._learnt[name]["listened"] for name in trying if listeners[name]["ports"]}
        )
        return self._plan("provision") if listeners else draft

    def _prove(self, plan: dict[str, Any]) -> None:
        hosts = _having(plan, "logins")
        inside = {name: {"container": host["container"]["name"]} for name, host in hosts.items()}
        self._step(
            "checks.logins:log_in", {name: inside[name] | {"members": host["logins"]} for name, host in hosts.items()}
        )
        if plan["has_hardware"]:
            asked = {
                name: inside[name] | {"address": host["address"], "commands": host["proof"]["commands"]}
                for name, host in hosts.items()
                if host["proof"]["commands"] and not self._learnt[name]["dropped_out"]
            }
            self._step("checks.logins:ask", asked)
            self._request.put("proof", self._plan("provision", "proof"))

    def _plan(self, verb: str, stage: Stage = "preflight") -> dict[str, Any]:
        return planning.make(verb, stage, self.contacts, self._learnt, self._request)

    def _step(self, function: str, arguments: dict[str, dict[str, Any]], *seconds: float) -> None:
        """Call the function on each host that has arguments for it."""
        role, step, module, kept_as = STEPS[function]

        def call(name: str) -> dict[str, Any]:
            if name not in self._readers:
                host = self._hosts[name]
                self._readers[name] = Reader(host.target, self.contacts[name], host.sudo_password)
            return self._readers[name].call(f"{HOST_CODE}.{function}", arguments[name], *seconds)

        for name in arguments:
            self._hear(Event(name, role, step, module, "started", {}))
        pool = ThreadPoolExecutor(AT_ONCE)
        try:
            calls = {pool.submit(call, name): name for name in arguments}
            for finished in as_completed(calls):
                name, result = calls[finished], finished.result()
                state: State = "unreachable" if "unreachable" in result else "failed" if "failed" in result else "ok"
                # The plan reports the other roles' failures, together with every other host's faults.
                self._learnt[name] |= {kept_as: result, "dropped_out": role == "proof" and state != "ok"}
                self._log(f"{name}: {step}: {state}" + (f": {redact(result['msg'])}" if "msg" in result else ""))
                self._hear(Event(name, role, step, module, state, result))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        self._done.append(kept_as)


def _having(plan: dict[str, Any], step: str) -> dict[str, dict[str, Any]]:
    return {name: host for name, host in plan["hosts"].items() if step in host}
