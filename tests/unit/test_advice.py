"""Refusals and failures name the setting or the flag that mends them."""

import json
from dataclasses import replace

import pytest
from support.collectives import host
from support.controller import ROOT, Controller
from support.exports import manifests, script

from ansible_collections.railup.cluster.plugins.action import begin_batch
from railup.cli.task import present
from railup.errors import InputError
from railup.flows.result import Progress, Result
from railup.flows.run import failures
from railup.flows.run.cluster_run import ClusterRun
from railup.hardware.host_hardware import HostHardware
from railup.launch import host_environments
from railup.remote.ansible.playbook import Event

APT = "Reading package lists...\nE: Unable to locate package python3"
DNF = "No match for argument: python3\nError: Unable to find a match: python3"
TARGETS = {
    "kubernetes": lambda nodes, **order: "".join(manifests(nodes, **order).values()),
    "slurm-pyxis": lambda nodes, **order: script("pyxis", nodes, **order),
    "slurm-apptainer": lambda nodes, **order: script("apptainer", nodes, **order),
}


def failed_build(step, log, name="n1"):
    heading = f"The build failed in the step `{step}`. Its log is /var/cache/railup-build/1/log on the host, and ends:"
    return failures.explain(Event(name, "image", "Build", "image_build", "failed", {"msg": f"{heading}\n{log}"}))


@pytest.mark.parametrize(
    ("step", "log", "setting"),
    [
        ("Extra packages", APT, "railup_image_packages"),
        ("Extra packages", DNF, "railup_image_packages"),
        ("Extra packages", "E: Package 'python' has no installation candidate", "railup_image_packages"),
        ("Extra step 2", APT, "railup_image_steps"),
        ("sshd and the compiler", APT, "railup_image_base"),
        ("Extra packages", "E: Failed to fetch http://mirror/a.deb", "railup_image_apt_mirror"),
    ],
)
def test_a_failed_build_names_the_images_setting_and_none_of_the_hosts(step, log, setting):
    fix = failed_build(step, log).fix
    assert setting in fix
    assert "railup_gpu_packages" not in fix


def test_a_package_that_the_host_lacks_names_the_hosts_settings():
    finding = failures.explain(Event("n1", "install", "Install", "packages", "failed", {"msg": APT}))
    assert (finding.id, "railup_gpu_packages" in finding.fix) == ("package-missing", True)


def test_a_log_that_hosts_share_is_shown_once_and_json_keeps_each(capsys):
    found = [failed_build("Extra packages", f"Fetched 9 kB in {n}s\n{APT}", f"n{n}") for n in (1, 2)]
    mixed = "Fetched 9 kB in 0s\nEReading package lists...\n: Unable to locate package python3"
    found.append(failed_build("Extra packages", mixed, "n3"))
    result = Result(findings=[*found, failed_build("Extra packages", "E: Unable to locate package jq", "n4")])
    present(result, "", {}, as_json=True)
    out, err = capsys.readouterr()
    assert (err.count("package python3"), err.count("package jq"), "n[1-3]: Build" in err) == (1, 1, True)
    assert [finding["host"] for finding in json.loads(out)["findings"]] == ["n1", "n2", "n3", "n4"]


@pytest.mark.parametrize(
    ("line", "fix"),
    [
        ("export --to kubernetes --queue gpu", "Drop --queue."),
        ("export --to kubernetes --team a", "Drop --team."),
        ("export --to slurm-pyxis --nodelist a", "Drop --nodelist, or add --allocate."),
        ("export --to cdi --nodelist a --gpus 0", "Drop --gpus, --nodelist."),
        ("bench-allreduce --queue gpu", "Drop --queue, or add --launcher slurm."),
    ],
)
def test_a_flag_that_does_not_apply_is_named_in_the_fix(tmp_path, line, fix):
    out = ["--out", tmp_path / "out"] if line.startswith("export") else []
    assert Controller(tmp_path)(*line.split(), *out, status=2).finding("bad-input")["fix"] == fix


def namesakes(*indexes):
    nodes = [host("a", env={"NCCL_IB_GID_INDEX": index}) for index in indexes]
    return [replace(node, name=name, hostname="ubuntu") for name, node in zip("ab", nodes, strict=True)]


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("order", [{}, {"command": "true"}])
def test_an_export_refuses_hosts_of_one_name_that_need_different_values(target, order):
    with pytest.raises(InputError, match="a,b have the same host name, ubuntu, and differ in NCCL_IB_GID_INDEX"):
        TARGETS[target](namesakes("3", "5"), **order)
    assert "NCCL_IB_GID_INDEX" in TARGETS[target](namesakes("3", "3"), **order)
    assert "GID_INDEX=5" not in TARGETS[target](namesakes("3", "5"), env={"NCCL_IB_GID_INDEX": "7"}, **order)


@pytest.mark.parametrize("second", [{"ubuntu", "n2"}, {"n1", "n2"}])
def test_print_env_refuses_namesakes_though_their_containers_differ(second):
    nodes = [HostHardware(name, env={"NCCL_IB_GID_INDEX": index}) for name, index in (("n1", "3"), ("n2", "5"))]
    with pytest.raises(InputError, match=r"n\[1-2\] have the same host name"):
        host_environments.script(nodes, {"n1": {"ubuntu", "n1"}, "n2": second})


def test_the_advice_for_a_failed_module_names_one_that_the_roles_use():
    tasks = "".join(file.read_text() for top in ("roles", "playbooks") for file in (ROOT / top).rglob("*.yml"))
    assert [name for name in failures.BY_MODULE if f".{name}:" not in tasks] == []


def test_a_host_that_is_held_back_says_so_itself():
    run = ClusterRun(None, None, Progress())
    result = begin_batch.ActionModule.act(None, {"may_begin": False}, {}, None)
    run._hear(None, Event("n2", "preflight", "Begin", "renamed", "failed", result | {"msg": "Reworded."}))
    assert [(finding.host, finding.id) for finding in run.failures.values()] == [("n2", "held-back")]


def test_a_build_that_outlives_its_run_is_announced():
    run = ClusterRun(None, None, Progress(), interrupted=True)
    ends = {
        "built": ("changed", {"building": False}),
        "broken": ("failed", {"building": False, "msg": "The build failed"}),
        "building": ("running", {"building": True}),
        "cut-off": ("unreachable", {"msg": "No route to host"}),
    }
    for name, end in ends.items():
        for state, result in (("ok", {"building": True}), end):
            run._hear(None, Event(name, "image", "Build", "renamed", state, result))
    run._gather(0, None)
    assert [finding.host for finding in run.findings if finding.id == "build-goes-on"] == ["building", "cut-off"]
