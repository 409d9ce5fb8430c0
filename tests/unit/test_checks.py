"""A task and a playbook make the same calls on the hosts, from the one list of checks."""

import json
from dataclasses import replace

import pytest
from support import surveys
from support.controller import ROOT
from support.membership.hosts import Machine
from support.membership.site import Command, Site

from railup.plan import checks
from railup.plan.checks import Check

THREE = ("birch", "cedar", "larch")
WAYS = pytest.mark.parametrize("as_playbook", [False, True], ids=["task", "playbook"])
SOFT_ROCE = json.loads((ROOT / "tests/support/hosts.json").read_text())["softroce"]
DEVINFO = "hca_id:\trxe0\n\t\tport:\t1\n\t\t\tstate:\t\t\tPORT_ACTIVE (4)\n"


def judge_swap(host, answer):
    if answer["swap_gb"]:
        host.fault("swap-on", f"It has {answer['swap_gb']} GB of swap.", "Turn it off.")


SWAP = Check("swap", "Read the swap", "preflight", "acme:swap", lambda host: {"unit": "GB"}, judge_swap)


class Hosts:
    """A site whose hosts have a rail, and that notes each call. `answers` has what a function gives on each host."""

    def __init__(self, folder, patch):
        self.site, self.calls, self.has_image, self.answers = Site(folder), [], True, {}
        self.rail = surveys.with_hardware(surveys.fresh(), folder / "sysroot", **SOFT_ROCE).survey["rdma"]
        self._answer = self.site._module
        patch.setattr(self.site, "_module", self._call)
        patch.setattr(Machine, "try_all", lambda *_, **__: {}, raising=False)
        seen = {"answers": {"rails": {"output": DEVINFO}, "memlock": {"output": "unlimited"}}}
        patch.setattr(Machine, "ask", lambda *_, **__: seen, raising=False)

    def run(self, as_playbook, hosts=THREE, task="provision", **flags):
        self.calls = []
        chosen = {"inventory": hosts, "playbook": True} if as_playbook else {"hosts": hosts}
        return self.site.run(Command("ann", task, **chosen, **flags))

    def calls_to(self, host):
        return [(function, arguments) for name, function, arguments in self.calls if name == host]

    def _call(self, host, function, arguments):
        self.calls.append((host, function, arguments))
        if function in self.answers:
            return self.answers[function][host]
        answer = self._answer(host, function, arguments)
        if "survey" in answer:
            answer["survey"]["rdma"], docker = self.rail, answer["survey"]["docker"]
            docker["images"] = docker["images"] if self.has_image else {}
            docker["containers"] = [item | {"rdma_nodes": self.rail["nodes"]} for item in docker["containers"]]
        return answer


@pytest.fixture
def hosts(tmp_path, monkeypatch):
    return Hosts(tmp_path, monkeypatch)


@pytest.fixture
def add(monkeypatch):
    return lambda *added: monkeypatch.setattr(checks, "CHECKS", [*checks.CHECKS, *added])


def errors(run):
    return {(finding.host, finding.id) for finding in run.findings if finding.severity == "error"}


def functions(calls):
    return [function for function, _ in calls]


@pytest.mark.parametrize(
    ("is_provisioned", "flags", "expected"),
    [
        (False, {"check": True}, ["survey", "try_all", "listen", "try_peers", "stop"]),
        (True, {}, ["survey", "listen", "try_peers", "log_in", "ask"]),
        (True, {"check": True}, ["survey", "listen", "try_peers"]),
        (True, {"down": ("larch",)}, ["survey", "listen", "try_peers"]),
        (True, {"down": ("larch",), "max_failed": 1}, ["survey", "listen", "try_peers", "log_in", "ask"]),
    ],
)
def test_a_task_and_a_playbook_make_the_same_calls(hosts, is_provisioned, flags, expected):
    if is_provisioned:
        assert not errors(hosts.run(False))
    hosts.has_image = is_provisioned
    made = []
    for as_playbook in (False, True):
        hosts.run(as_playbook, **flags)
        made.append({host: hosts.calls_to(host) for host in THREE})
    assert made[0] == made[1]
    assert functions(made[0]["birch"]) == expected


@WAYS
def test_a_lone_host_has_no_ports_to_check(hosts, as_playbook):
    hosts.run(as_playbook, ("birch",), check=True)
    assert functions(hosts.calls_to("birch")) == ["survey"]


@WAYS
def test_a_new_host_is_surveyed_for_the_files_that_it_inherits(hosts, as_playbook):
    hosts.run(False, THREE[:2])
    for machine in (hosts.site.machines[name] for name in THREE[:2]):
        [path] = [path for path in machine.contents.files if path.endswith("/cluster.json")]
        record = json.loads(machine.contents.files[path])
        record["settings"]["railup_container_mounts"] = ["/data:/data"]
        machine.contents.files[path] = json.dumps(record)
    hosts.run(as_playbook, check=True)
    named = {host: [call["named"] for name, call in hosts.calls_to(host) if name == "survey"] for host in THREE}
    assert named == {"birch": [{}], "cedar": [{}], "larch": [{}, {"/data": "mount"}]}


@WAYS
@pytest.mark.parametrize("role", ["preflight", "proof"])
@pytest.mark.parametrize("is_provisioned", [False, True])
def test_an_added_check_runs_and_its_finding_fails_the_host(hosts, add, as_playbook, role, is_provisioned):
    if is_provisioned:
        hosts.run(False)
    add(replace(SWAP, role=role))
    hosts.answers["swap"] = {host: {"swap_gb": 8 * (host == "cedar")} for host in THREE}
    run = hosts.run(as_playbook)
    assert errors(run) == {("cedar", "swap-on")}
    assert sorted(call for call in hosts.calls if call[1] == "swap") == [(one, "swap", {"unit": "GB"}) for one in THREE]
    assert bool(run.changed) == (role == "proof" and not is_provisioned)


@WAYS
def test_an_added_check_of_the_proof_is_judged_on_hosts_with_no_hardware(hosts, add, as_playbook):
    hosts.rail = surveys.fresh().survey["rdma"]
    hosts.run(False)
    add(replace(SWAP, role="proof"))
    hosts.answers["swap"] = {host: {"swap_gb": 8} for host in THREE}
    assert errors(hosts.run(as_playbook)) == {(host, "swap-on") for host in THREE}


@WAYS
@pytest.mark.parametrize("how", ["failed", "unreachable"])
def test_a_check_that_gives_no_answer_stops_the_run_and_loses_no_earlier_answer(hosts, add, as_playbook, how):
    add(SWAP)
    hosts.answers["try_peers"] = {host: {"missed": []} for host in THREE} | {"larch": {"failed": True, "msg": "No."}}
    hosts.answers["swap"] = {"birch": {"swap_gb": 0}} | {host: {how: True, "msg": "Gone."} for host in THREE[1:]}
    run = hosts.run(as_playbook)
    assert errors(run) == {("cedar", "check-failed"), ("larch", "check-failed"), ("larch", "port-check-failed")}
    assert not run.changed


@WAYS
@pytest.mark.parametrize("role", ["preflight", "proof"])
def test_a_check_can_plan_from_an_earlier_ones_answers(hosts, add, as_playbook, role):
    def arguments(host):
        return {"size": size} if (size := host.answers["swap"]["swap_gb"]) else None

    hosts.run(False)
    first = replace(SWAP, role=role, judge=None)
    add(first, Check("usage", "Read the swap's use", role, "acme:usage", arguments, after="swap"))
    hosts.answers["swap"] = {host: {"swap_gb": 8 * (host == "cedar")} for host in THREE}
    hosts.answers["usage"] = {"cedar": {}}
    assert not errors(hosts.run(as_playbook))
    assert [call for call in hosts.calls if call[1] == "usage"] == [("cedar", "usage", {"size": 8})]


@WAYS
def test_a_host_that_fails_one_check_of_the_proof_gets_no_other(hosts, as_playbook):
    hosts.run(False)
    hosts.answers["log_in"] = {host: {"reached": []} for host in THREE} | {"cedar": {"failed": True, "msg": "Refused."}}
    assert {host for host, _ in errors(hosts.run(as_playbook))} == {"cedar"}
    assert [functions(hosts.calls_to(host))[-1] for host in THREE] == ["ask", "log_in", "ask"]


def test_a_host_that_preflight_failed_has_no_part_in_a_tasks_proof(hosts):
    hosts.run(False)
    hosts.answers["try_peers"] = {host: {"missed": []} for host in THREE} | {"larch": {"failed": True, "msg": "No."}}
    run = hosts.run(False, max_failed=1)
    assert errors(run) == {("larch", "port-check-failed")}
    assert [run.result.data["hosts"][host]["ready"] for host in THREE] == [True, True, False]


def test_each_check_has_its_own_name_and_comes_after_the_one_that_it_needs():
    names = [check.name for check in checks.CHECKS]
    assert len(set(names)) == len(names)
    assert all(check.after in (None, *names[:place]) for place, check in enumerate(checks.CHECKS))
