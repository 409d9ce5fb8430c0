"""A user's GPU and NIC vendors on real hosts: their probe, their image stages, and their devices in real containers.

The hardware is a constructed sysfs, and the library a stand-in that the GPU vendor's own stage builds.
"""

import shutil
from pathlib import Path

import pytest
from support import workloads
from support.controller import Controller
from support.gpu_hosts import inside
from support.labs import running_lab
from support.own_stacks import ADDRESSES, FILES, RAILS, STACKS, stacks_in, write_tree
from support.server_hosts import TOP, plug_in, wrap_runc
from support.servers import STATE, Server

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def provisioned(tmp_path_factory, docker_host):
    folder = tmp_path_factory.mktemp("stacks")
    server = Server(write_tree(folder / "tree"), inside_busbw=370).put(STATE, gpus=2)
    shutil.rmtree(server.root / "etc")  # the hosts keep their own system
    for rail in RAILS:
        server.put(STATE, **{f"rails/{rail}": "-1 48", f"counters/{rail}/tx_bytes": 0})
        (server.root / "sys/class/infiniband" / rail / "ports/1/hw_counters").symlink_to(f"/{STATE}/counters/{rail}")
    with running_lab(folder, 2, name="test-stacks", copy_of=docker_host) as lab:
        wrap_runc(lab)
        plug_in(lab, server)
        given = lab.settings(image_files=FILES, acme_release="2.5", acme_mode="fast")
        with stacks_in(STACKS):
            lab.railup("provision", "--inventory", lab.inventory, "--vars", given)
        yield lab


@pytest.fixture
def lab(provisioned):
    with stacks_in(STACKS):
        yield provisioned


def test_the_survey_and_the_container_have_what_the_stacks_say(lab):
    found = lab.railup("survey")["hosts"]["n2"]
    assert (found["gpus"]["vendor"], found["gpus"]["count"], found["nic_stack"]) == ("acme", 2, "zeta")
    seen = "cat /etc/acme-release; echo $ACCL_MODE $ZETA_QUEUES; ls /dev/acme"
    assert inside(lab, "n2", seen).split() == ["2.5", "fast", "8", "control", "gpu0", "gpu1"]
    assert lab.sh("n2", "cat /etc/modprobe.d/railup-acme.conf") == "options acme mode=fast"


def test_the_playbook_takes_their_names_and_their_stored_settings(lab):
    again = lab.railup.playbook(
        "-i", lab.inventory, "--check", "-e", "railup_acme_mode=fast", "playbooks/provision.yml"
    )
    assert (again.returncode, again.stdout.count("changed=0")) == (0, 2), again.stdout[-3000:]


def test_the_benchmark_runs_the_vendors_engine_over_the_vendors_rails(lab):
    answer = lab.railup("bench-allreduce")
    assert (answer["verdict"], answer["engine"], answer["transport"], answer["ranks"]) == ("pass", "accl", "ib", 4)
    assert [rail["sent_bytes"] > 0 for rail in answer["rails"]["n1"]] == [True, True]


def test_a_gpu_that_a_process_has_is_given_to_no_benchmark_and_no_workload(lab):
    clients = f"{TOP}/tree/sys/class/acme/{ADDRESSES[1]}/clients"  # GPU 0 is the second on the bus
    lab.sh("n1", f"echo 1 >{clients}")
    try:
        assert lab.railup("bench-allreduce", status=3).errors == {("n1", "gpus-busy")}
        id = workloads.start(lab, "n1", "ls /dev/acme", "--app", "cluster")
        assert workloads.wait_for_end(lab, "n1", id)["gpu_ids"] == ["AC-0"]
        assert workloads.stored(lab, "n1", id, "stdout").split() == ["control", "gpu1"]
    finally:
        lab.sh("n1", f"echo >{clients}")


def test_an_exported_job_asks_for_the_vendors_resources(lab, tmp_path):
    files = lab.railup("export", "--to", "kubernetes", "--out", tmp_path)["files"]
    manifests = "".join(Path(file).read_text() for file in files)
    assert ("acme.example/gpu: 2" in manifests, "zeta.example/nic: 2" in manifests) == (True, True)


def test_a_probe_that_raises_fails_the_host(provisioned, tmp_path):
    own = shutil.copytree(STACKS, tmp_path / "stacks")
    (own / "acme/probe.py").write_text("def read(machine):\n    return 1 / 0\n")
    with stacks_in(own):
        for task in ("survey", "provision"):
            failed = provisioned.railup(task, status=1)
            assert failed.errors == {("n1", "stack-broken"), ("n2", "stack-broken")}
            assert "acme fails in line 2: ZeroDivisionError" in failed.finding("stack-broken")["evidence"]


def test_a_controller_without_the_stacks_changes_nothing_and_can_still_tear_down(provisioned, tmp_path):
    lab, other = provisioned, Controller(tmp_path)
    before = lab.container_id("n1")
    for task in (["survey"], ["provision"], ["bench-allreduce"], ["workload-run", "--yes", "--command", "true"]):
        assert ("n1", "stack-missing") in other(*task, "--inventory", lab.inventory, status=1).errors
    assert lab.container_id("n1") == before
    other("teardown", "--inventory", lab.inventory)
    assert lab.sh("n1", "docker ps -q --filter name=railup-default") == ""
