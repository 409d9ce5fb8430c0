"""The parts of the hosts' agent that the namespace lab cannot show: real GPUs' files, and cgroups."""

import ast
import errno
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support.controller import wait_until

from ansible_collections.railup.cluster.plugins.module_utils import loader
from ansible_collections.railup.cluster.plugins.module_utils.consent import claims
from ansible_collections.railup.cluster.plugins.module_utils.errors import Refusal
from ansible_collections.railup.cluster.plugins.module_utils.machine import Machine
from railup.remote import host_code
from railup.workloads.host import account, claim, container, engine, gpus, memory, store, supervision, supervisor
from railup.workloads.host.store import Workload

NVIDIA = {
    "Devices": [{"PathOnHost": node} for node in ("/dev/nvidia0", "/dev/nvidia1", "/dev/nvidiactl", "/dev/infiniband")],
    "DeviceRequests": [{"Driver": "nvidia", "Count": -1, "Capabilities": [["gpu"]]}],
    "Binds": ["/var/lib/railup/clusters/c/ssh:/root/.ssh:ro", "/dev:/dev"],
    "Privileged": True,
    "GroupAdd": ["44"],
    "Env": {},
}
USER = account.Account("someone", 1000, 100, [100], "/home/someone")


def machine_with(root, files):
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    return Machine(str(root))


@pytest.fixture
def workload(tmp_path, monkeypatch):
    monkeypatch.setattr(claims, "TOP", str(tmp_path))
    (tmp_path / "wl-1").mkdir()
    return Workload("wl-1")


def test_an_nvidia_gpus_node_is_its_minor_and_not_its_number(tmp_path):
    information = "Model: \t\t H100\nGPU UUID: \t GPU-{}\nDevice Minor: \t {}\n"
    files = {f"proc/driver/nvidia/gpus/{id}/information": information.format(id, n) for id, n in (("a", 1), ("b", 0))}
    machine = machine_with(tmp_path, files)
    listing = "GPU 0: H100 (UUID: GPU-a)\n  MIG 1g.10gb Device 0: (UUID: MIG-c)\nGPU 1: H100 (UUID: GPU-b)\n"
    machine.run = lambda *command: (0, listing if "-L" in command else "77, GPU-b\n", "")
    assert gpus.find(machine, "nvidia") == [(0, "GPU-a", "/dev/nvidia1", []), (1, "GPU-b", "/dev/nvidia0", ["77"])]
    machine.run = lambda *command: (9, "", "no driver")
    with pytest.raises(Refusal, match="no GPU is known to be free"):
        gpus.find(machine, "nvidia")


def test_an_amd_gpu_is_used_by_whoever_has_memory_or_a_queue_on_it(tmp_path):
    files = {"proc/5/vram_11": "0", "proc/5/vram_22": "4096", "proc/6/vram_11": "0", "proc/6/queues/0/gpuid": "33"}
    for node, id, minor in [(0, 0, 0), (2, 11, 128), (3, 22, 136), (10, 33, 144)]:
        files[f"topology/nodes/{node}/gpu_id"] = f"{id}\n"
        files[f"topology/nodes/{node}/properties"] = f"simd_count 8\ndrm_render_minor {minor}\n"
    machine = machine_with(tmp_path, {f"sys/class/kfd/kfd/{path}": text for path, text in files.items()})
    found = gpus.find(machine, "amd")
    assert [(gpu.node[-3:], gpu.pids) for gpu in found] == [("128", []), ("136", ["5"]), ("144", ["6"])]
    granted = gpus.access_to(found[:1], {"Devices": [{"PathOnHost": "/dev/kfd"}, {"PathOnHost": "/dev/dri"}]})
    assert [device["PathOnHost"] for device in granted["Devices"]] == ["/dev/kfd", "/dev/dri/renderD128"]


def config(kind, chosen):
    record = {"kind": kind, "id": "wl-1", "cluster": "c", "image": "i", "work_folder": "/w"}
    launch = {"command": [], "env": {}, "files": {}, "mounts": [], "workdir": None, "hostname": "h", "addresses": {}}
    return container.config(record, launch, NVIDIA, chosen, USER)


def test_a_workload_gets_its_own_gpus_and_a_job_all_hardware_and_neither_the_keys():
    one = config("workload", [gpus.HostGpu(0, "GPU-a", "/dev/nvidia1", [])])["HostConfig"]
    assert [device["PathOnHost"] for device in one["Devices"]] == ["/dev/nvidiactl", "/dev/nvidia-uvm", "/dev/nvidia1"]
    assert one["DeviceRequests"] == [
        {"Driver": "nvidia", "Count": 0, "DeviceIDs": ["GPU-a"], "Capabilities": [["gpu"]]}
    ]
    assert (one["Binds"], one.get("Privileged"), one["GroupAdd"]) == ([], None, ["100", "44"])
    assert "NVIDIA_VISIBLE_DEVICES=void" in config("workload", [])["Env"]
    job = config("run", [])["HostConfig"]
    assert (job["Devices"], job["Privileged"], job["Binds"]) == (NVIDIA["Devices"], True, ["/dev:/dev"])


def test_the_user_takes_the_place_of_the_images_user_of_that_number():
    files = account.entries(USER, "root:x:0:0::/root:/bin/sh\nubuntu:x:1000:1000::/h:/bin/sh", "users:x:100:\n")
    assert files["/etc/passwd"] == "root:x:0:0::/root:/bin/sh\nsomeone:*:1000:100::/railup/home:/bin/sh\n"
    assert files["/etc/group"] == "users:x:100:\n"


def test_a_lack_of_memory_is_in_the_syslog(workload, monkeypatch):
    monkeypatch.setattr(engine, "inspect", lambda *_: {"State": {"Status": "exited", "ExitCode": 137, "OOMKilled": 1}})
    monkeypatch.setattr(engine, "remove", lambda _: None)
    supervisor.record_end(workload, {"container": "c", "started": "then", "boot": claims.boot()})
    assert b"Out of memory" in workload.read("syslog")
    assert (workload.load()["status"], workload.load()["reason"]) == ("failed", "It ran out of memory.")


def test_the_kernels_kills_are_told_once_and_only_to_their_own_workload(tmp_path, monkeypatch):
    entry = "6,7,8,-;oom-kill:constraint=CONSTRAINT_NONE,cpuset=abc,global_oom,task_memcg={},task={},pid=42,uid=0\n"
    log = tmp_path / "kmsg"
    log.write_text(entry.format("/docker/abc", "earlier"))
    monkeypatch.setattr(memory, "KERNEL_LOG", str(log))
    kills = memory.Kills("abc")
    with log.open("a") as file:
        file.write(entry.format("/docker/def", "other") + entry.format("/system.slice/docker-abc.scope", "python3"))
    assert kills.news() == ["Out of memory: the kernel killed python3 (process 42)."]
    assert kills.news() == []


def test_a_gpus_lack_of_memory_is_recognised():
    said = b"step 1\ntorch.OutOfMemoryError: HIP out of memory. Tried to allocate 2.00 GiB\nmore"
    assert memory.refused_in(said).endswith("HIP out of memory. Tried to allocate 2.00 GiB")
    assert memory.refused_in(b"peak memory: 3 GiB\n") is None


def test_a_workload_has_the_variables_that_provision_gave_the_clusters_container(monkeypatch):
    own = {"Labels": {"railup.cluster": "c"}, "Env": ["NVIDIA_DISABLE_REQUIRE=1", "PATH=/opt", "NCCL_IB_TC=104"]}
    own["Labels"]["railup.variables"] = "NCCL_IB_TC"
    found = {
        "containers": {"Image": "i", "Config": own, "HostConfig": {}},
        "images": {"Config": {"Env": ["PATH=/opt"]}},
    }
    monkeypatch.setattr(engine, "inspect", lambda kind, _: found[kind])
    assert container.access_of("c")["Env"] == {"NVIDIA_DISABLE_REQUIRE": "1"}


@pytest.mark.parametrize("text", ['{"format": 2, "status": "running"}', "{", "[]"])
def test_a_record_that_cannot_be_read_is_left_alone_and_blocks_claims_while_it_is_supervised(workload, text):
    workload.write("record.json", text)
    assert claim.active_records() == []
    workload.own(wait=True)
    with pytest.raises(Refusal, match=r"record\.json"):
        claim.active_records()
    assert workload.read("record.json").decode() == text


def test_a_record_has_its_format(workload):
    workload.save({"status": "pending"})
    assert json.loads(workload.read("record.json"))["format"] == 1


def test_the_agent_has_the_syntax_of_python_3_6():
    files = list(Path(store.__file__).parent.glob("*.py"))
    assert [ast.parse(file.read_text(), feature_version=(3, 6)) for file in files]


def handed_over(**more):
    known = {"status": "pending", "container": "c", "container_id": "c", "boot": claims.boot(), "removed": False}
    return known | {"started": None, "max_runtime": 0.1, "handed_over": supervisor.time.monotonic()} | more


@pytest.mark.parametrize("start_is_answered", [True, False])
def test_the_limit_holds_though_docker_is_silent_after_the_start(workload, monkeypatch, start_is_answered):
    program, seen = subprocess.Popen(["sleep", "60"]), []

    def start(_):
        if not start_is_answered:
            raise engine.Down("docker-down", "", "")

    def inspect(*_):
        seen.append(workload.load()["status"])
        if len(seen) < 4:
            raise engine.Down("docker-down", "", "")
        runs = program.poll() is None
        return {"State": {"Running": True, "Pid": program.pid} if runs else {"Status": "exited", "ExitCode": 143}}

    for name, stand_in in {"start": start, "inspect": inspect, "attach": lambda _: iter(()), "remove": id}.items():
        monkeypatch.setattr(engine, name, stand_in)
    monkeypatch.setattr(supervisor, "DOCKER_RESTART_SECONDS", 0)
    workload.save(handed_over())
    try:
        supervisor.supervise(workload)
        assert (workload.load()["status"], program.poll()) == ("timed-out", -signal.SIGTERM)
        assert seen[1:4] == ["running"] * 3
    finally:
        program.kill()


@pytest.mark.parametrize("has_inodes", [True, False])
def test_a_full_disk_loses_no_outcome(workload, monkeypatch, has_inodes):
    containers = {"c": {"State": {"Status": "exited", "ExitCode": 7}}}
    monkeypatch.setattr(engine, "inspect", lambda _, name: containers.get(name))
    monkeypatch.setattr(engine, "remove", lambda name: containers.pop(name, None))
    workload.save(handed_over(status="running", started="then", pid=1, birth="long ago"))

    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as full:
        full.setattr(store.atomic, "write", refuse)
        if not has_inodes:
            full.setattr(os, "symlink", refuse)
        assert [supervision.current_record(workload)["exit_code"] for _ in range(2)] == [7, 7]
        assert bool(containers) != has_inodes
    supervision.current_record(workload)
    assert [workload.load()[key] for key in ("exit_code", "reason", "removed")] == [7, "The command failed.", True]


def test_the_guard_that_an_earlier_release_stored_is_started_again(workload, monkeypatch):
    monkeypatch.setattr(supervision, "execute", lambda _: (1, "", "no systemd-run"))
    workload.write("agent/railup/workloads/host/guard.sh", f'echo "$1" >{workload.path("ran")}\n')
    supervision.spawn(workload)
    wait_until(lambda: workload.read("ran") == b"wl-1\n")


def test_the_stored_supervisor_needs_nothing_but_python(workload, monkeypatch):
    sources = host_code.gather(supervision.__name__)
    sources[claims.__name__] += f"TOP = {claims.TOP!r}\n"
    monkeypatch.setattr(loader, "SOURCES", sources)
    supervision.install(workload)
    workload.save({"status": "finished"})
    assert subprocess.run(["/bin/sh", workload.path(supervision.GUARD), "wl-1"], timeout=60).returncode == 0
    workload.write("record.json", "{}")
    alone = [sys.executable, "-BESs", workload.path("agent/supervisor"), "wl-1"]
    assert "record-damaged" in subprocess.run(alone, capture_output=True, text=True).stderr


def test_the_guard_outlives_sigterm_and_starts_the_supervisor_again(workload):
    workload.write(supervision.GUARD, supervision.GUARD_SCRIPT)
    workload.write("agent/interpreter", workload.path("program"))
    workload.write("program", "#!/bin/sh\n[ ! -e ../ran ] || exit 0\necho yes >../ran\nexec sleep 60\n")
    os.chmod(workload.path("program"), 0o700)
    guard = subprocess.Popen(["/bin/sh", workload.path(supervision.GUARD), "wl-1"], start_new_session=True)
    wait_until(lambda: workload.read("ran"))
    os.killpg(guard.pid, signal.SIGTERM)
    assert guard.wait(30) == 0
