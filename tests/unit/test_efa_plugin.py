"""Each way to start ranks on EFA, run by sh. A rank loads its plugin as NCCL does, with the real loader."""

import json
import os
import shlex
import subprocess
import sys
from dataclasses import replace

import pytest
import yaml
from support.collectives import hosts
from support.exports import manifests, planned
from support.kubernetes import as_started
from support.repositories import run, write
from support.trees import Tree

from railup import settings
from railup.launch import environment, mpirun, network_plugin, torchrun
from railup.launch.job import JobNode
from railup.plan.image.context import text_of
from railup.prove.request import BenchRequest
from railup.slurm.container import SlurmContainer
from railup.slurm.launcher import Srun
from railup.stacks import efa
from railup.workloads.spread import Seat, Spread

RANK = f"""#!{sys.executable} -IS
import ctypes, json, os
name = os.environ.get("NCCL_NET_PLUGIN")
for file in [name, f"libnccl-net-{{name}}.so"] if name else ["libnccl-net.so"]:
    try:
        ctypes.CDLL(file)
        break
    except OSError:
        pass
loaded = {{line.split()[-1].rpartition("/opt/")[2] for line in open("/proc/self/maps") if "libnccl-net" in line}}
print(json.dumps([*loaded, os.environ.get("NCCL_NET"), os.environ.get("FI_PROVIDER")]))
"""
NGC, INSTALLED = "amazon/aws-ofi-nccl/lib/libnccl-net-aws-ofi.so", "amazon/ofi-nccl/lib/libnccl-net-ofi.so"
OTHER, OWN = "hpcx/lib/libnccl-net.so", "my-ofi/libnccl-net.so"
PLAIN = "amazon/ofi-nccl/lib/libnccl-net.so"
FORCED = ["AWS Libfabric", "efa"]


@pytest.fixture
def image(tmp_path, monkeypatch):
    """Starts a command in an image whose /opt has the given plugins. Each needs a library in Amazon's folder."""
    opt = tmp_path / "opt"
    moved = efa.STACK.plugin.setup.replace(" /opt/", f" {opt}/")
    monkeypatch.setattr(efa.Efa, "plugin", replace(efa.STACK.plugin, setup=moved))
    for name in ("python3", "all_reduce_perf", "rank"):
        write(tmp_path / "bin" / name, RANK)

    def library(path, *options):
        (opt / path).parent.mkdir(parents=True, exist_ok=True)
        run("gcc", "-shared", "-nostdlib", "-o", opt / path, "-Wl,--no-as-needed", *options, "-x", "c", "/dev/null")

    def start(command, plugins=(NGC,), **variables):
        library("amazon/efa/lib/libfabric.so")
        for path in plugins:
            library(path, *[f"-L{opt}/amazon/efa/lib", "-lfabric"] * path.startswith("amazon"))
        env = {name: value.replace("/opt/", f"{opt}/") for name, value in variables.items()}
        env["PATH"] = f"{tmp_path}/bin:{os.defpath}"
        return json.loads(subprocess.run(command, env=env, stdout=subprocess.PIPE, check=True).stdout)

    return start


def exported(nodes=None, **order):
    work = planned(nodes or hosts(nic="efa"), command="rank", **order)
    variables = work.variables | {"RAILUP_COMMAND": "rank"}
    return ["env", *map("=".join, variables.items()), "sh", "-c", work.rank_script(torchrun=False)]


@pytest.mark.parametrize(
    ("plugins", "variables", "loaded"),
    [
        ([NGC], {}, NGC),
        ([NGC, INSTALLED], {"NCCL_NET_PLUGIN": "aws-ofi"}, INSTALLED),
        (["amazon/ofi-nccl/lib/x86_64-linux-gnu/libnccl-net-ofi.so"], {"NCCL_NET_PLUGIN": "spcx"}, None),
        (["amazon/aws-ofi-nccl/lib/libnccl-net-aws.so"], {}, None),
        (["amazon/ofi-nccl/lib64/libnccl-net.so", OTHER], {"LD_LIBRARY_PATH": "/opt/hpcx/lib"}, None),
        (["aws-ofi-nccl/install/lib/libnccl-net.so"], {"NCCL_NET_PLUGIN": "spcx"}, None),
        ([OWN, INSTALLED], {"LD_LIBRARY_PATH": "/opt/my-ofi"}, OWN),
        ([OWN, INSTALLED], {"NCCL_NET_PLUGIN": f"/opt/{OWN}"}, OWN),
        ([INSTALLED], {"NCCL_NET_PLUGIN": f"/opt/{OWN}"}, INSTALLED),
    ],
)
def test_a_rank_finds_the_images_plugin(image, plugins, variables, loaded):
    assert image(exported(), plugins, **variables) == [loaded or plugins[0], *FORCED]


def test_with_no_plugin_tcp_is_ruled_out_unless_there_is_one_node(image):
    assert image(exported(), [], RAILUP_NODES="2") == FORCED
    assert image(exported(), [], RAILUP_NODES="1") == [None, "efa"]
    assert image(["sh", "-eu", "-c", network_plugin.setup(hosts(nic="efa")) + "rank"], []) == [None, None]


def test_the_users_choice_stands(image):
    assert image(exported(env={"NCCL_NET": "Socket"})) == [NGC, "Socket", "efa"]
    assert image(exported(hosts(nic="efa", env={"NCCL_NET": None, "FI_PROVIDER": None}))) == [NGC, None, None]
    assert image(exported(env={"NCCL_NET_PLUGIN": "none"})) == [None, None]
    assert image(exported(hosts(nic="efa", env={"NCCL_NET_PLUGIN": "none"}))) == [None, None]


def test_a_name_for_amazons_plugin_need_not_be_the_images(image):
    assert image(exported(hosts(nic="efa", env={"NCCL_NET_PLUGIN": "ofi"}))) == [NGC, *FORCED]


@pytest.mark.parametrize("name", ["aws-ofi", "libnccl-net-aws-ofi.so"])
def test_a_given_name_is_kept_where_the_image_has_it(image, name):
    for command in (exported(env={"NCCL_NET_PLUGIN": name}), exported(hosts(nic="efa", env={"NCCL_NET_PLUGIN": name}))):
        assert image(command, [NGC, INSTALLED]) == [NGC, *FORCED]


def test_a_given_name_is_kept_where_only_the_loader_finds_it(image):
    aside, path = "amazon/lib/libnccl-net-aws.so", "/opt/amazon/lib:/opt/amazon/efa/lib"
    assert image(exported(env={"NCCL_NET_PLUGIN": "aws"}), [aside, INSTALLED], LD_LIBRARY_PATH=path) == [aside, *FORCED]


def test_a_null_leaves_nccl_its_own_name(image):
    command = exported(hosts(nic="efa", env={"NCCL_NET_PLUGIN": None}))
    assert image(command, [INSTALLED], NCCL_NET_PLUGIN="ofi") == FORCED
    assert image(command, [INSTALLED, PLAIN], NCCL_NET_PLUGIN="ofi") == [PLAIN, *FORCED]


def on_site(root, value, **given):
    nic = {"driver": "efa", "names": ["rdmap16s27"], "model": "0xefa0", "link": "Unknown", "rate": 100}
    node = Tree(root, nic, gpus=("A100", 2)).put("etc", **{"nccl.conf": f"NCCL_NET_PLUGIN={value}"}).hardware(**given)
    return [JobNode(name, name, "10.0.0.1", "eth0", node, settings.effective({}, {})) for name in "ab"]


@pytest.mark.parametrize("value", ["libnccl-net.so", "/on/the/host/libnccl-net.so"])
def test_a_sites_plain_name_keeps_the_search_and_the_guard(image, tmp_path, value):
    nodes = on_site(tmp_path / "host", value)
    assert (image(exported(nodes)), nodes[0].hardware.site_findings) == ([NGC, *FORCED], [])


def test_the_sites_file_does_not_undo_the_search(image, tmp_path):
    nodes = on_site(tmp_path / "host", "/on/the/host/libnccl-net.so")
    write(tmp_path / "bin/name", '#!/bin/sh\nprintf \'"%s"\' "$NCCL_NET_PLUGIN"')
    conf = str(tmp_path / "host/etc/nccl.conf")
    assert image(network_plugin.before(["name"], nodes), [PLAIN], NCCL_CONF_FILE=conf) == "libnccl-net.so"


@pytest.mark.parametrize(("given", "ids"), [({}, ["site-other-plugin"]), ({"NCCL_NET_PLUGIN": "none"}, [])])
def test_a_site_that_turns_both_off_is_warned_of(tmp_path, given, ids):
    nodes = on_site(tmp_path, "none", env=given)
    assert (network_plugin.setup(nodes), [finding.id for finding in nodes[0].hardware.site_findings]) == ("", ids)


@pytest.mark.parametrize(
    ("plugins", "given", "nodes", "is_said"),
    [
        ([], {}, "2", True),
        ([OTHER], {}, "2", True),
        ([NGC], {}, "2", False),
        ([PLAIN], {}, "2", False),
        ([], {"NCCL_NET": "Socket"}, "2", False),
        ([], {}, "1", False),
    ],
)
def test_a_job_with_no_plugin_is_told_what_to_do(image, capfd, plugins, given, nodes, is_said):
    seats = [Seat(node, 8, 20000, "me", "key") for node in hosts(nic="efa")]
    launch = Spread("torchrun").launches(seats, "job-1", given)["b"]
    image(launch.program, plugins, **launch.env | given, LD_LIBRARY_PATH="/opt/hpcx/lib", RAILUP_NODES=nodes)
    said = capfd.readouterr().err
    assert ("provision" in said and "--env NCCL_NET=Socket" in said) if is_said else not said


def test_the_benchmark_under_each_launcher(image):
    class Allocation:
        step_of = staticmethod(list)
        in_container = staticmethod(lambda box, step, rank, options: rank)

    nodes = hosts(nic="efa")
    for launcher in (mpirun.LAUNCHER, torchrun.LAUNCHER, Srun(Allocation, SlurmContainer("a", nodes[0].settings))):
        words = launcher.commands(BenchRequest(launcher=launcher.name).job_for(nodes), nodes, "mark")["a"]
        words = words[words.index("-H") + 2 if launcher is mpirun.LAUNCHER else words.index("env") :]
        assert image(words) == [NGC, *FORCED], launcher.name
    assert environment.forces_rdma(nodes[0])


def test_a_job(image):
    seats = [Seat(node, 8, 20000, "me", "key") for node in hosts(nic="efa")]
    for given, got in (({}, [NGC, *FORCED]), ({"NCCL_NET_PLUGIN": "none"}, [None, None])):
        launch = Spread("torchrun").launches(seats, "job-1", given)["b"]
        assert image(launch.program, **launch.env | given) == got
    assert "NCCL_NET" not in Spread("torchrun").launches(seats[:1], "job-1")["a"].env


def test_a_pod(image):
    pod = yaml.safe_load(manifests(hosts(nic="efa"), command="rank", launcher="torchrun")["pod.yaml"])
    variables, command = as_started(pod)
    assert image(command, **variables) == [NGC, None, "efa"]


@pytest.mark.parametrize("hardware", [{}, {"nic": "efa", "gpus": 0}])
def test_other_hosts_get_none_of_it(hardware):
    assert "NCCL_NET" not in shlex.join(exported(hosts(**hardware)))


@pytest.mark.parametrize(
    ("path", "links_libfabric", "is_found"),
    [(NGC, True, True), (INSTALLED, True, True), (INSTALLED, False, False), ("aside/libnccl-net-ofi.so", True, False)],
)
def test_verify_image_finds_only_a_plugin_that_a_rank_would_load(tmp_path, path, links_libfabric, is_found):
    fabric, file = tmp_path / "amazon/efa/lib", tmp_path / path
    needs = [f"-L{fabric}", "-lfabric"] * links_libfabric
    for library, options in ((fabric / "libfabric.so", []), (file, needs)):
        library.parent.mkdir(parents=True)
        run("gcc", "-shared", "-nostdlib", "-o", library, "-Wl,--no-as-needed", *options, "-x", "c", "/dev/null")
    setup = efa.STACK.plugin.setup.replace(" /opt/", f" {tmp_path}/")
    asking = ["sh", "-c", text_of("verify.sh"), "verify", "efa_plugin", setup]
    answer = subprocess.run(asking, env={"PATH": os.defpath}, capture_output=True, text=True)
    assert (answer.returncode, answer.stdout) == ((0, f"{file}\n") if is_found else (3, ""))
