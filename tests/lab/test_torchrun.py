"""Real CPU PyTorch across two containers."""

import json
import os
import signal

import pytest
from support import kubernetes, pytorch
from support.controller import Answer, finish, wait_until
from support.labs import running_lab

pytestmark = pytest.mark.slow
BENCH = ("bench-allreduce", "--launcher", "torchrun")


@pytest.fixture(scope="module")
def plain(tmp_path_factory, docker_host):
    with running_lab(tmp_path_factory.mktemp("torchrun"), 2, name="test-torchrun", copy_of=docker_host) as lab:
        lab.railup("provision", "--hosts", "n1,n2", "--ssh-config", lab.ssh_config, "--vars", lab.vars)
        yield lab


@pytest.fixture(scope="module")
def lab(plain):
    """The cluster's image lacks PyTorch at first. The benchmark says what to do, and that is done."""
    assert "railup_image_base" in plain.railup(*BENCH, status=1).finding("program-missing")["fix"]
    plain.railup("provision", "--vars", plain.settings(image_base=pytorch.give_docker_image(plain, plain.hosts)))
    return plain


def ranks(lab):
    return [pid for host in lab.hosts for pid in lab.ssh(host, "pgrep -f 'railup-torc[h]'").stdout.split()]


def test_the_same_table_and_verdict_as_mpirun(lab):
    answer = lab.railup(*BENCH, "--max-bytes", "1M", "--iterations", "3")
    assert (answer["verdict"], answer["engine"], answer["launcher"]) == ("pass", "gloo", "torchrun")
    assert (answer["hosts"], answer["ranks"], answer["transport"]) == (["n1", "n2"], 2, "socket")
    assert [(row["bytes"], row["wrong"]) for row in answer["rows"]] == [(2**power, 0) for power in range(3, 21)]
    assert [check["name"] for check in answer["evidence"] if check["ok"]] == ["run", "ranks", "sums", "transport"]
    assert answer["versions"]["n2"]["PyTorch"].startswith("2.")
    assert lab.railup("explain", "--log", answer["log"])["rows"] == answer["rows"]


def test_wrong_sums_fail(lab):
    """The real benchmark, with an all_reduce that spoils one value on one host."""
    fault = """
import torch.distributed as _dist
def _spoil(tensor, *more, real=_dist.all_reduce):
    real(tensor, *more)
    tensor[-1] += not more
_dist.all_reduce = _spoil
"""
    file = "/opt/conda/lib/python3.12/site-packages/torch/__init__.py"
    lab.sh("n2", f"echo '{fault}' | docker exec -i railup-default sh -c 'cp {file} /tmp/sound; cat >>{file}'")
    try:
        process = lab.railup.start(*BENCH, "--json", "--max-bytes", "64", "--iterations", "1")
        answer = Answer(0, json.loads(process.communicate()[0]), "")  # torchrun adds a traceback of its own
    finally:
        lab.sh("n2", f"docker exec railup-default mv /tmp/sound {file}")
    assert (process.returncode, answer["verdict"], answer.errors) == (1, "fail", {(None, "wrong-values")})
    assert [row["wrong"] for row in answer["rows"]] == [2] * 4


def test_ctrl_c_leaves_no_rank(lab):
    process = lab.railup.start(*BENCH, "--json", "--min-bytes", "1M", "--iterations", "100000000")
    has_rank = "pgrep -f '^python3 -c .*railup-torc[h]'"
    wait_until(lambda: process.poll() is not None or lab.ssh("n2", has_rank).returncode == 0)
    os.killpg(process.pid, signal.SIGINT)
    assert finish(process, 130)["verdict"] == "fail"
    assert ranks(lab) == []


def test_the_exported_kubernetes_job_runs_under_torchrun(lab, tmp_path):
    lab.railup("export", "--to", "kubernetes", "--out", tmp_path, "--launcher", "torchrun", "--max-bytes", "1K")
    with kubernetes.control_plane(tmp_path) as kubectl:
        log = kubernetes.run_job(lab, kubectl, tmp_path / "job.yaml", lab.hosts)
    assert "on         n2 device" in log
    assert "# Out of bounds values : 0 OK" in log
