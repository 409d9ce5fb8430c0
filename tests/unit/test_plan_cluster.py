import json

import pytest
from support.controller import ROOT
from support.surveys import address, again, container, fresh, ids, plan, provisioned, roles, write_trust

from railup.errors import InputError
from railup.flows.run import planning
from railup.plan import teardown
from railup.plan.members import member_names, record
from railup.plan.outline import Context
from railup.remote.ansible.request import PlaybookRequest


def test_a_fresh_host_needs_every_role_and_a_provisioned_one_none():
    host = fresh()
    assert plan(host).go
    assert roles(host) == ["docker", "image", "ssh_trust", "container"]
    hosts = provisioned(fresh(1), fresh(2))
    plan(*hosts)
    assert [host.changes for host in hosts] == [[], []]


def test_a_controller_with_other_names_and_no_settings_changes_nothing():
    first, second = provisioned(fresh(1, ssh_port=2299, image_base="ubuntu:24.04"), fresh(2))
    hosts = [again(second, "203.0.113.2"), again(first, "203.0.113.1")]
    plan(*hosts)
    assert [(host.member, host.changes) for host in hosts] == [("h2", []), ("h1", [])]


def test_null_returns_a_stored_setting_to_its_default():
    host = again(provisioned(fresh(ssh_port=2299))[0], ssh_port=None)
    assert plan(host).cluster.members["h1"]["port"] == 2222


def test_consent_is_never_stored():
    (host,) = provisioned(fresh(allow_restart=True, max_failed=3))
    assert json.loads(host.survey["cluster"]["record"])["settings"] == {}


def test_a_newcomer_inherits_settings_and_the_others_only_change_trust():
    (member,) = provisioned(fresh(1, image_base="ubuntu:24.04", cluster_address="10.0.0.1"))
    newcomer = fresh(2)
    plan(member, newcomer)
    assert (newcomer.steps["image"]["base"], newcomer.address) == ("ubuntu:24.04", "10.0.0.2")
    assert roles(member) == ["ssh_trust"]


def test_a_member_that_takes_no_part_stays_a_member():
    first, _ = provisioned(fresh(1), fresh(2))
    assert list(plan(first).cluster.members) == ["h1", "h2"]
    assert first.changes == []
    assert [finding.id for finding in plan(again(first), fresh(3)).findings] == ["trust-stale"]


def test_a_host_that_missed_a_removal_does_not_undo_it():
    first, second, third = provisioned(fresh(1), fresh(2), fresh(3))
    leaving = [again(first, remove=["h3"]), again(third, remove=["h3"])]
    write_trust(leaving[0], teardown.plan(leaving, Context()))
    result = plan(second, first, third, remembered={"h3": "h3"})
    assert list(result.cluster.members) == ["h1", "h2"]
    assert third.skipped
    assert "ssh_trust" in roles(second)


def test_an_unreachable_host_loses_its_access_when_it_is_removed():
    first, second = (again(host, remove=["h2"]) for host in provisioned(fresh(1), fresh(2)))
    second.contact, second.surveyed = {"error": "Connection refused"}, {}
    result = teardown.plan([first, second], Context({"h2": "h2"}))
    assert (result.go, list(result.cluster.members), second.status) == (True, ["h1"], "unreachable")


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ([..., ..., ["h3"]], r"unset for h.1-2., ..h3.. for h3"),
        ([["h3"], ..., ...], "for h1, unset for"),
        ([["h3"], ["h3"], ["h2"]], "..h2.. for h3"),
        ([None] * 3, "names no host"),
        ([[]] * 3, "names no host"),
        ([["h3", "h33"]] * 3, "names h33, and the play has no such host.*Did you mean h3"),
    ],
)
def test_a_doubt_about_who_leaves_is_refused(given, said):
    hosts = provisioned(fresh(1), fresh(2), fresh(3))
    hosts = [
        again(host) if names is ... else again(host, remove=names) for host, names in zip(hosts, given, strict=True)
    ]
    learnt = {host.name: {"given": host.given, "surveyed": host.surveyed} for host in hosts}
    with pytest.raises(InputError, match=said):
        planning.decide(
            "teardown", "preflight", {host.name: host.contact for host in hosts}, learnt, PlaybookRequest()
        ).as_json()


def test_two_clusters_of_one_name_are_not_joined():
    hosts = provisioned(fresh(1)) + provisioned(fresh(2))
    assert not plan(*hosts).go
    assert list(map(ids, hosts)) == [["other-cluster"]] * 2


@pytest.mark.parametrize("damage", ["", "{", "[]", '{"format": 1}', "key"])
def test_a_damaged_record_is_restored_from_another_member_only(damage):
    first, second = provisioned(fresh(1, ssh_port=2299), fresh(2, ssh_port=2299))
    text = second.survey["cluster"]["record"]
    second.survey["cluster"]["record"] = text.replace("ssh-ed25519 ", r"x\nssh-ed25519 ") if damage == "key" else damage
    assert plan(first, second).go
    assert (second.member, second.settings["railup_ssh_port"]) == ("h2", 2299)
    alone = again(second)
    assert not plan(alone).go
    assert ids(alone) == ["record-damaged"]


def test_a_newer_record_is_left_alone():
    host = fresh()
    host.survey["cluster"]["record"] = '{"format": 2}'
    assert not plan(host).go
    assert ids(host) == ["record-too-new"]


def test_member_names_are_unique_host_names():
    hosts = [fresh(1, "gpu.a.example"), fresh(2, "gpu.b.example"), fresh(3, "10.1.2.3")]
    plan(*hosts)
    assert [host.member for host in hosts] == ["gpu", "gpu-2", "ip-10-1-2-3"]
    assert member_names.member_name("fd00::1") == "ip-fd00-1"


def test_the_cluster_address_is_private_shared_and_not_a_bridge():
    hosts = [fresh(1), fresh(2)]
    for number, host in enumerate(hosts, 1):
        host.survey["network"]["addresses"] = [
            address("eth0", f"8.8.{number}.8/24"),
            address("docker0", f"172.17.0.{number}/16"),
            address("bmc", "10.0.2.15/24"),
            address("rail0", f"10.1.{number}.1/24"),
            address(f"ens{number}", f"192.168.5.{number}/24"),
        ]
    plan(*hosts)
    assert [(host.address, host.interface) for host in hosts] == [("192.168.5.1", "ens1"), ("192.168.5.2", "ens2")]
    for setting, expected in [
        ({"cluster_network": "10.1.0.0/16"}, "10.1.1.1"),
        ({"cluster_interface": "eth0"}, "8.8.1.8"),
    ]:
        host = again(hosts[0], **setting)
        plan(host)
        assert host.address == expected
    host = again(hosts[0], cluster_address="10.9.9.9")
    plan(host)
    assert ids(host) == ["no-cluster-address"]


def test_all_faults_are_reported_at_once_and_stop_the_run():
    bad, old, gone, good = fresh(1), fresh(2), fresh(3), fresh(4)
    bad.survey["system"]["version"] = "18.04"
    bad.survey["network"]["listeners"] = [{"address": "0.0.0.0", "port": 2222, "pid": 7, "program": "nc"}]
    bad.survey["docker"]["free_bytes"]["/var/lib/containerd"] = 10**9
    old.contact["version"] = [3, 6]
    gone.contact, gone.surveyed = {"error": "ssh: connect to host h3 port 22: Connection refused"}, {}
    assert not plan(bad, old, gone, good).go
    assert ids(bad) == ["unsupported-os", "disk-full", "port-in-use"]
    assert (ids(old), gone.status, good.status) == (["python-unsupported"], "unreachable", "ok")
    for allowed, go in [(2, False), (3, True)]:
        result = plan(*(again(host, max_failed=allowed) for host in (bad, old, gone, good)))
        assert (result.go, list(result.cluster.members)) == (go, ["h4"])


def test_the_host_that_explains_the_misses_is_blamed():
    hosts = [fresh(number) for number in (1, 2, 3)]
    hosts[1].survey["network"]["firewall"] = {"tool": "ufw", "rules": ["-P INPUT DROP"]}
    for host in (hosts[0], hosts[2]):
        host.tried = {"missed": [{"host": "h2", "port": 2222, "error": "timed out"}]}
    plan(*hosts)
    assert [ids(host) for host in hosts] == [[], ["socket-connect-failed"], []]
    assert "-P INPUT DROP" in hosts[1].findings[0].evidence
    assert "ufw allow proto tcp from 10.0.0.1 to 10.0.0.2" in hosts[1].findings[0].fix


def test_a_container_with_a_job_is_not_replaced_or_removed_unasked():
    (host,) = provisioned(fresh())
    host.survey["docker"]["containers"][0]["jobs"] = [{"pid": 9, "program": "train", "user": "root"}]
    changed, allowed, leaving = again(host, ssh_port=2299), again(host, ssh_port=2299, allow_restart=True), again(host)
    assert (plan(changed).go, changed.status, plan(allowed).go) == (False, "blocked", True)
    assert "train (process 9 of root)" in changed.findings[0].evidence
    assert not teardown.plan([leaving], Context()).go


def test_a_strangers_container_of_the_same_name_is_left_alone():
    host = fresh()
    host.survey["docker"]["containers"] = [container("railup-default")]
    plan(host)
    assert ids(host) == ["container-name-taken"]
    leaving = again(host)
    teardown.plan([leaving], Context())
    assert leaving.steps["teardown"]["container"] is None


def test_a_reinstalled_or_outdated_member_is_not_taken_at_its_word():
    (outdated,) = provisioned(fresh(2))
    for host in (fresh(2), outdated):
        assert not plan(host, known={"h1": "h1", "h2": "h2"}, generation=2).go
        assert ids(host) == ["record-behind"]
    assert plan(fresh(1), fresh(2), known={"h1": "h1", "h2": "h2"}, generation=2).go


def test_a_newcomer_does_not_take_an_absent_namesakes_place():
    _, present = provisioned(fresh(1, "gpu.dc1"), fresh(2))
    result = plan(present, fresh(3, "gpu.dc2"), known={"gpu.dc1": "gpu", "h2": "h2"}, generation=1)
    assert list(result.cluster.members) == ["gpu", "gpu-2", "h2"]


@pytest.mark.parametrize(("given", "id"), [({"gpu_count": 8}, "no-gpu"), ({"rails": ["mlx5_0"]}, "no-rdma-device")])
def test_hardware_that_is_stated_must_be_there(given, id):
    host = fresh(**given)
    plan(host)
    assert ids(host) == [id]


@pytest.mark.parametrize(("program", "faults"), [("sshd", []), ("nc", ["port-in-use"])])
def test_the_container_that_outlived_docker_is_not_in_the_way_of_its_start(program, faults):
    (host,) = provisioned(fresh())
    host.survey["docker"] |= {"running": False, "containers": [], "images": {}}
    host.survey["network"]["listeners"] = [{"address": "10.0.0.1", "port": 2222, "pid": 7, "program": program}]
    plan(host)
    assert (ids(host), roles(host)[0]) == (faults, "docker")


def test_a_record_of_the_first_release_opens_whole():
    text, host = (ROOT / "tests/support/stored/first-cluster.json").read_text(), fresh(1)
    host.survey["cluster"]["record"] = text
    cluster = record.adopt([host], {})
    assert (host.findings, host.member, list(cluster.members)) == ([], "h1", ["h1", "h2"])
    assert host.settings["railup_image_base"] == "own/base:1"
    assert json.loads(cluster.shared_text() + record.own_text(host)) == json.loads(text)
