"""One policy on a host's health for every task, and no pass for GPUs that were not tested."""

from dataclasses import replace

import pytest
from support.collectives import bench, hosts
from support.surveys import again, fresh, ids, install, plan, with_hardware
from support.sysroot import pci
from support.trees import Tree, nics

from railup import settings
from railup.flows.bench.slurm import _container
from railup.flows.run.slurm_nodes import node_of
from railup.hardware import host_hardware
from railup.prove.fabric.check import FabricCheck
from railup.prove.fabric.options import Options
from railup.prove.fabric.readings import Reading
from railup.prove.fabric.verdict import Standards

VERSION, GPU = "570.86.15", "0000:13:00.0"
FALLEN = {"xid": 79, "card": "0000:43:00", "age_seconds": 60}
FAULTS = {
    "remapping": (lambda survey: survey["gpu"]["devices"].update({GPU: {"remap_failed": True}}), "gpu-memory-errors"),
    "uncorrected": (
        lambda survey: survey["gpu"]["devices"].update({GPU: {"uncorrected_errors": 2}}),
        "gpu-memory-errors",
    ),
    "off-the-bus": (lambda survey: survey["vendors"]["nvidia"].update(xids=[FALLEN]), "gpu-xid"),
    "unlisted": (lambda survey: survey["gpu"]["devices"].update({GPU: {"index": 0}}), "gpu-not-visible"),
}


@pytest.fixture
def gpu_host(tmp_path):
    def make(number=1, has_driver=True, gpus=2, **given):
        host = with_hardware(fresh(number, **given), tmp_path / str(number), gpus=["H100", gpus])
        if has_driver:
            host.survey["system"] |= {"modules": {"nvidia": VERSION}, "modules_on_disk": {"nvidia": VERSION}}
            host.survey["vendors"]["nvidia"] |= {"answers": True, "nodes": ["/dev/nvidia0", "/dev/nvidia-uvm"]}
            install(host, f"nvidia-dkms-570-open {VERSION}-0ubuntu1")
        return host

    return make


def node(name, survey, **given):
    """As Slurm's nodes are made, and the cluster's members too."""
    effective = settings.effective({}, {f"railup_{key}": value for key, value in given.items()})
    return replace(node_of(host_hardware.build(name, survey, effective), survey, effective), hostname=name)


def alarms(findings, severity):
    return {(item["host"], item["id"]) for item in findings if item["severity"] == severity}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_broken_gpu_fails_every_task_and_no_waiver_covers_it(gpu_host, fault):
    (spoil, id), all_hosts = FAULTS[fault], [gpu_host(number) for number in (1, 2, 3)]
    spoil(all_hosts[0].survey)
    nodes = [node(host.name, host.survey, waive=["gpus", "rails"]) for host in all_hosts]
    assert [item.id for item in nodes[0].hardware.findings if item.severity == "error"] == [id]

    assert (plan(*all_hosts).go, list(map(ids, all_hosts))) == (False, [[id], [], []])
    assert "--exclude h1" in next(item.fix for item in all_hosts[0].findings if item.id == id)
    assert plan(*map(again, all_hosts[1:])).go

    for asked in ({}, {"engine": "mpi"}, {"check": True}):
        answer = bench(nodes, 1, max_bytes=1024, **asked)
        assert (answer["verdict"], answer.errors, answer["evidence"][0]["ok"]) == ("fail", {("h1", id)}, False)

    check = FabricCheck(["h1", "h2", "h3"], nodes, [], Options(), Standards())
    check.run(lambda path: lambda groups, step: [Reading(group, 1) for group in groups])
    assert (check.suspects, check.good_hosts()) == ([("h1", None)], ["h2", "h3"])


def test_a_fault_that_only_the_new_driver_shows_fails_that_host_alone(gpu_host, tmp_path):
    assert plan(gpu_host(1, has_driver=False)).go
    broken, sound = gpu_host(2), gpu_host(3)
    FAULTS["remapping"][0](broken.survey)
    assert (plan(broken, sound, stage="after drivers").go, broken.status, sound.status) == (True, "failed", "ok")


def test_what_the_planned_reboot_mends_does_not_stand_in_its_way_but_bad_memory_does(gpu_host):
    host = gpu_host(allow_reboot=True)
    host.survey["vendors"]["nvidia"] |= {"answers": False, "said": "Driver/library version mismatch", "xids": [FALLEN]}
    assert plan(host).go
    assert {"driver-library-mismatch", "gpu-xid"} <= {item.id for item in host.findings if item.severity == "warning"}
    FAULTS["uncorrected"][0](host.survey)
    host = again(host, allow_reboot=True)
    assert (plan(host).go, ids(host)) == (False, ["gpu-memory-errors"])


@pytest.mark.parametrize(
    ("given", "errors"), [({}, ["gpu-missing"]), ({"gpu_count": 7}, []), ({"waive": ["h1:gpus"]}, [])], ids=str
)
def test_a_gpu_that_is_gone_fails_each_task_unless_the_operator_accepts_it(gpu_host, given, errors):
    host = gpu_host(gpus=7, **given)
    found = node("h1", host.survey, **given)
    assert [item.id for item in found.hardware.findings if item.severity == "error"] == errors
    for engine in ("auto", "mpi"):
        assert bench([found], 1, max_bytes=1024, engine=engine).errors == {("h1", id) for id in errors}
    assert plan(host).go
    assert [item.id for item in host.findings if item.id == "gpu-missing"] == errors
    host = again(host, **given)
    host.probed = {"answers": {"gpus": {"status": 0, "output": "GPU 0\n" * 7}}}
    plan(host, stage="proof")
    assert ids(host) == errors


def test_a_host_that_has_lost_every_gpu_is_not_made_a_host_without_them(gpu_host):
    host = gpu_host(gpus=0, has_driver=False)
    host.survey["pci"].append(host.survey["pci"][0] | {"vendor": "10de", "device": "22a3", "class": "068000"})
    assert (plan(host).go, ids(host)) == (False, ["gpu-missing"])


def pair(tmp_path, gpus=0, cards=(), **given):
    tree = Tree(tmp_path / "host", nics("mlx5_", []), gpus=("H100", gpus))
    for number, (card, driver) in enumerate(cards):
        pci(tree.root, 0xA0 + 8 * number, 0, card, driver, False)
    return [node(name, tree.survey(), **given) for name in "ab"]


GAUDI, MI300X = (("0x1da3", "0x1020", "0x120000"), "habanalabs"), (("0x1002", "0x74a1", "0x120000"), "amdgpu")


@pytest.mark.parametrize(
    ("hardware", "asked", "cause"),
    [
        ({"gpus": 2}, {"engine": "mpi"}, "network alone"),
        ({"gpus": 2}, {"engine": "gloo", "launcher": "torchrun"}, "network alone"),
        ({"gpus": 2}, {"engine": "mpi", "ranks_per_host": 2}, "network alone"),
        ({"gpus": 2}, {"ranks_per_host": 1}, "fewer ranks"),
        ({"gpus": 2, "gpu": "none"}, {}, "railup_gpu is none"),
        ({"gpus": 2, "gpu_count": 1}, {}, "railup_gpu_count is 1"),
        ({"cards": [GAUDI] * 2}, {}, "vendor"),
        ({"cards": [(("0xabcd", "0x0001", "0x030200"), "acme")]}, {}, "vendor"),
        ({"gpus": 2, "cards": [MI300X] * 2, "gpu": "nvidia"}, {}, "vendor"),
    ],
    ids=str,
)
def test_gpus_that_no_rank_used_are_not_passed(tmp_path, hardware, asked, cause):
    answer = bench(pair(tmp_path, **hardware), 1, max_bytes=1024, **asked)
    assert (answer["verdict"], alarms(answer["findings"], "warning")) == ("warn", {(x, "gpus-untested") for x in "ab"})
    assert cause in answer.finding("gpus-untested")["evidence"]


@pytest.mark.parametrize(
    "hardware",
    [
        {},
        {"gpus": 2},
        {"gpus": 2, "cards": [(("0x10ee", "0x5000", "0x120000"), "xocl")]},
        {"cards": [(("0x1af4", "0x1050", "0x038000"), "virtio-pci")]},
        {"cards": [(("0x1002", "0x164e", "0x030000"), "amdgpu")]},
        {"cards": [(GAUDI[0], "vfio-pci")]},
    ],
    ids=["none", "all-tested", "fpga", "emulated", "in-the-processor", "a-guests"],
)
def test_what_is_no_gpu_of_the_hosts_raises_no_alarm(tmp_path, hardware):
    assert bench(pair(tmp_path, **hardware), 1, max_bytes=1024)["verdict"] == "pass"


def test_a_known_vendor_with_no_engine_is_refused_and_not_left_to_the_cpu():
    nodes = [replace(item, hardware=replace(item.hardware, gpu_vendor="acme")) for item in hosts(rails=1)]
    answer = bench(nodes, 45)
    assert (answer["verdict"], answer.errors, answer.jobs) == ("fail", {("a", "gpus-untested")}, [])
    assert bench(nodes, 45, engine="mpi")["verdict"] == "warn"
    assert _container(nodes, nodes[0].settings).image
