"""The `survey` task on folders, and the probes as one script."""

import json
import subprocess
import sys

import pytest
from support.controller import ROOT, Controller
from support.trees import Tree, nics

from railup import settings
from railup.errors import InputError
from railup.hardware.host_hardware import HostHardware
from railup.inputs.sysroots import parse_sysroots
from railup.launch import host_environments
from railup.remote import probes


@pytest.fixture
def railup(tmp_path):
    return Controller(tmp_path / "home")


@pytest.fixture
def roots(tmp_path):
    Tree(tmp_path / "a")
    Tree(tmp_path / "b", nics("roce", range(4), near=True, gid=5)).put("proc/sys/kernel", hostname="b.example")
    Tree(tmp_path / "c").put("sys/class/infiniband/mlx5_3/ports/1", state="1: DOWN")
    return [str(tmp_path / name) for name in "abc"]


def sourced(script, hostname):
    program = f"uname() {{ echo {hostname}; }}; set -e; export NCCL_STALE=1\n{script}\nenv"
    done = subprocess.run(["sh", "-c", program], capture_output=True, text=True, env={"PATH": "/usr/bin:/bin"})
    variables = dict(line.split("=", 1) for line in done.stdout.splitlines() if line.startswith("NCCL_"))
    return None if done.returncode else variables


def test_json(railup, roots):
    answer = railup("survey", "--sysroot", ",".join(roots) + "/", status=1)
    assert answer.of_hosts("ceiling_busbw") == {"a": 200, "b": 200, "c": 150}
    assert answer.errors == {("c", "rail-down")}
    assert [finding["id"] for finding in answer["hosts"]["c"]["findings"]] == ["rail-down", "odd-host-out"]
    host = answer["hosts"]["b"]
    assert (host["gpus"]["vendor"], host["gpus"]["count"], host["nic_stack"]) == ("nvidia", 4, "mellanox")
    assert [(rail["device"], rail["port"], rail["gid_index"]) for rail in host["rails"]][1] == ("roce1", 1, 5)
    assert not railup.home.exists()


def test_the_table_gives_reasons(railup, roots):
    said = railup.text("survey", "--sysroot", roots[0], "--sysroot", roots[2]).stdout
    assert "mlx5_2:1  yes   rail2      Ethernet  400   3 IPv4  4200  -          PIX 2" in said
    assert "Left out, as it is a rail that does not work: mlx5_3:1" in said
    assert "Its rail count is 3, against 4 on a." in said


def test_each_host_finds_its_own_environment_in_the_script(railup, roots, tmp_path):
    (tmp_path / "vars.yml").write_text("""railup_env: {NCCL_STALE: null, NCCL_ODD: "it's $(false) `x`"}""")
    done = railup.text("survey", "--sysroot", ",".join(roots), "--print-env", "--vars", tmp_path / "vars.yml")
    assert sourced(done.stdout, "b.example") == {
        "NCCL_SOCKET_IFNAME": "=eno1",
        "NCCL_IB_HCA": "=roce0:1,roce1:1,roce2:1,roce3:1",
        "NCCL_IB_GID_INDEX": "5",
        "NCCL_ODD": "it's $(false) `x`",
    }
    assert sourced(done.stdout, "a")["NCCL_IB_GID_INDEX"] == "3"
    assert sourced(done.stdout, "stranger") is None
    assert (done.returncode, "odd-host-out" in done.stderr, "rail-down" in done.stderr) == (1, True, True)


def test_hosts_that_agree_need_no_names_and_namesakes_that_differ_are_refused():
    aliases = {"a": {"localhost"}, "b": {"localhost"}}
    same = [HostHardware(name, env={"NCCL_X": "1"}) for name in "ab"]
    assert sourced(host_environments.script(same, aliases), "anyone") == {"NCCL_X": "1", "NCCL_STALE": "1"}
    with pytest.raises(InputError, match="one host's at a time"):
        host_environments.script([same[0], HostHardware("b")], aliases)


def test_sysroots_that_are_refused(roots, tmp_path):
    Tree(tmp_path / "other/a")
    for value, said in {
        "": "names no folder",
        f"{roots[0]},{tmp_path}/absent": "does not exist",
        str(ROOT / "LICENSE"): "Unpack it",
        str(tmp_path / "other"): f"Did you mean {tmp_path}/other/a",
        f"{roots[0]},{tmp_path}/other/a": "Rename one",
    }.items():
        with pytest.raises(InputError, match=said):
            parse_sysroots([value])
    assert list(parse_sysroots([f"{roots[0]}/., {roots[1]},", roots[0]])) == ["a", "b"]


def test_folders_and_live_hosts_do_not_mix(railup, roots):
    assert railup("survey", "--sysroot", roots[0], "--hosts", "a", status=2)["hosts"] == {}


@pytest.mark.parametrize("value", ["A=1", {"A B": 1}, {"A": {"B": 1}}, {"A": "two\nlines"}, {1: 1}, ["A=1"]])
def test_overrides_that_are_refused(value):
    with pytest.raises(InputError, match="mapping like"):
        settings.checked({"railup_env": value}, "in the test")


def test_the_script_needs_only_python_and_a_node_survives_json(tmp_path):
    tree = Tree(tmp_path)
    done = subprocess.run([sys.executable, "-IS", "-", tmp_path], input=probes.script(), text=True, capture_output=True)
    assert json.loads(done.stdout) == tree.survey()
    found = tree.hardware()
    assert HostHardware.from_json(json.loads(json.dumps(found.as_json()))) == found
