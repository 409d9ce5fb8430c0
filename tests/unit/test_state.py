import json
import os

import pytest

from railup import paths, state
from railup.errors import InputError, RailupError
from railup.flows.run.selection import Flags, resolve
from railup.state import KnownCluster, KnownHost

FORMAT_1 = {
    "format": 1,
    "name": "default",
    "id": "0123",
    "generation": 2,
    "inventory": [],
    "ssh_config": None,
    "vars": None,
    "hosts": {
        "a": {"standing": "member", "member": "a", "in_inventory": False, "address": None, "user": "ops", "port": 2200},
        "b": {"standing": "member", "member": "b", "in_inventory": False, "address": None, "user": None, "port": None},
        "c": {
            "standing": "joining",
            "member": None,
            "in_inventory": False,
            "address": None,
            "user": None,
            "port": None,
        },
        "d": {"standing": "leaving", "member": "d", "in_inventory": False, "address": None, "user": None, "port": None},
    },
}


@pytest.fixture
def stored():
    file = paths.home() / "clusters/default.json"
    file.parent.mkdir(parents=True)
    file.write_text(json.dumps(FORMAT_1))
    return file


def test_format_1_opens_whole(stored):
    cluster = state.load_cluster("default")
    assert cluster.hosts["a"] == KnownHost("member", "a", user="ops", port=2200)
    state.save_cluster(cluster)
    assert json.loads(stored.read_text()) == FORMAT_1


@pytest.mark.parametrize(("text", "said"), [("{", "damaged"), ("[]", "damaged"), ('{"format": 2}', "Upgrade")])
def test_an_unreadable_file_is_named_and_kept(stored, text, said):
    stored.write_text(text)
    with pytest.raises(InputError, match=said):
        state.load_cluster("default")
    assert stored.read_text() == text


def test_a_write_that_fails_leaves_the_old_file(stored, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(RailupError, match="No space"):
        state.save_cluster(KnownCluster("default"))
    assert (json.loads(stored.read_text()), os.listdir(stored.parent)) == (FORMAT_1, ["default.json"])


@pytest.mark.parametrize(
    ("verb", "flags", "hosts"),
    [
        ("use", {}, ["a", "b"]),
        ("use", {"hosts": "b"}, ["b"]),
        ("use", {"exclude": "a"}, ["b"]),
        ("provision", {}, ["a", "b", "c"]),
        ("provision", {"hosts": "b"}, ["b"]),
        ("provision", {"hosts": "e"}, ["a", "b", "e"]),
        ("provision", {"hosts": "a:2201"}, ["a", "b", "a-2201"]),
        ("teardown", {}, ["a", "b", "c", "d"]),
        ("teardown", {"hosts": "b"}, ["a", "b", "c"]),
    ],
)
def test_who_takes_part(stored, verb, flags, hosts):
    assert resolve(Flags(**flags), verb).hosts == hosts


def test_a_flag_overrides_only_its_own_value(stored):
    assert resolve(Flags(hosts="root@a"), "use").cluster.hosts["a"] == KnownHost("member", "a", user="root", port=2200)


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ({"hosts": "e"}, "not a member"),
        ({"exclude": "e"}, "not one of the hosts"),
        ({"exclude": "a,b"}, "leaves no host"),
        ({"cluster": "other"}, "Known clusters, for --cluster: default"),
    ],
)
def test_refused_selections(stored, flags, said):
    with pytest.raises(InputError, match=said):
        resolve(Flags(**flags), "use")


def test_hosts_select_from_an_inventory_which_may_name_the_cluster(tmp_path):
    inventory = tmp_path / "hosts.ini"
    inventory.write_text("[gpu]\ng[1:2]\n[cpu]\nc1\n[all:vars]\nrailup_cluster=lab\n")
    selection = resolve(Flags(hosts="gpu", inventory=[str(inventory)]), "provision")
    assert (selection.hosts, selection.cluster.name) == (["g1", "g2"], "lab")
    with pytest.raises(InputError, match="not in the inventory"):
        resolve(Flags(hosts="g3", inventory=[str(inventory)]), "provision")


def test_provision_with_hosts_goes_on_from_a_damaged_file_and_keeps_it(stored):
    stored.write_text('{"format": 1, "na')
    with pytest.raises(InputError, match="damaged"):
        resolve(Flags(), "provision")
    selection = resolve(Flags(hosts="a"), "provision")
    assert (selection.hosts, [finding.id for finding in selection.findings]) == (["a"], ["state-damaged"])
    state.save_cluster(selection.cluster)
    assert list(state.load_cluster("default").hosts) == ["a"]
    assert [file.read_text() for file in stored.parent.glob("*.damaged-*")] == ['{"format": 1, "na']
