"""The guards that the plan gives each step, held against work that begins later. tests/lab has them on real Docker."""

import copy
import json
import os

import pytest
from support.surveys import again, container, fresh, install, plan, provisioned, with_engine, with_hardware

from ansible_collections.railup.cluster.plugins.module_utils.consent import guards
from ansible_collections.railup.cluster.plugins.module_utils.machine import Machine
from ansible_collections.railup.cluster.plugins.module_utils.probes import docker as docker_probe
from ansible_collections.railup.cluster.plugins.module_utils.probes import gpu as gpu_probe
from ansible_collections.railup.cluster.plugins.module_utils.steps import container_keys
from railup.plan import teardown
from railup.plan.outline import Context

VERSION = "570.86.15"
RESTART, REBOOT = "restart-needs-consent", "reboot-needs-consent"
TRAIN = {"pid": 9, "program": "train", "user": "alice"}


def job(survey):
    survey["docker"]["containers"][0]["jobs"].append(TRAIN)


def web(survey):
    survey["docker"]["containers"].append(container("web"))


def gpu_container(survey):
    survey["docker"]["containers"].append(container("theirs", has_gpus=True))


def gpu_process(survey):
    survey["gpu"]["users"].append(TRAIN | {"pid": 10, "gpus": None})


def claim(survey):
    """A workload that has no container yet."""
    claim = {"id": "w1", "container": "railup-w1", "cluster": "default", "gpus": 1}
    survey["docker"]["claims"] = [claim | {"submitted_by": "ann", "started": False}]


WORK = {job, web, gpu_container, gpu_process, claim}
CONTAINERS = WORK - {gpu_process}


@pytest.fixture
def look(monkeypatch):
    """The finding of a step that finds the host as surveyed, but for the work that has begun."""

    def at(host, wanted, begin=None):
        now = copy.deepcopy(host.survey)
        if begin:
            begin(now)
        monkeypatch.setattr(guards.claims, "close_host", list)
        monkeypatch.setattr(guards.docker_probe, "running", lambda machine: now["docker"])
        monkeypatch.setattr(guards.gpu_probe, "probe", lambda machine: now["gpu"])
        covered = host.steps.get("reboot", {}).get("covered")
        return guards.reporting(lambda: guards.stop_if_busy(wanted, covered) or {})().get("finding")

    return at


@pytest.fixture
def member(tmp_path):
    def make(state=None, **settings):
        (host,) = provisioned(fresh())
        if state:
            state(with_hardware(host, tmp_path, gpus=["H100", 2], nics=[]))
        return again(host, **settings)

    return make


def bare(host):
    pass


def loaded(host):
    host.survey["system"] |= {"modules": {"nvidia": VERSION}, "modules_on_disk": {"nvidia": VERSION}}
    host.survey["vendors"]["nvidia"]["answers"] = True


def wrong_fabric_manager(host):
    loaded(host)
    host.survey["vendors"]["nvidia"]["switches"] = 4
    install(host, "nvidia-fabricmanager-570 570.124.06-1")


OTHER_BRANCH = {"nvidia_branch": "580", "allow_reboot": True}
STEPS = {
    "replace": (None, {"ssh_port": 2299}, "container.guards", {job}),
    "replace what a stopped engine hid": (None, {}, "container.guards", {job}),
    "reload Docker": (None, {"docker_daemon": {"live-restore": True}}, "docker.config.guards", set()),
    "restart Docker": (None, {"docker_daemon": {"mtu": 1400}}, "docker.config.guards", CONTAINERS),
    "upgrade Docker": (None, {"docker_version": "28"}, "docker.guards", CONTAINERS),
    "enable Docker": (None, {}, "docker.service_guards", {gpu_container, claim}),
    "install the toolkit": (loaded, {}, "gpu_toolkit.guards", {gpu_container, claim}),
    "restart for the toolkit": (loaded, {}, "gpu_toolkit.restart_guards", CONTAINERS),
    "install a driver": (bare, {}, "gpu_driver.guards", {gpu_container, gpu_process, claim}),
    "replace Fabric Manager": (wrong_fabric_manager, {}, "gpu_services.guards", {gpu_container, gpu_process, claim}),
    "enable Fabric Manager": (wrong_fabric_manager, {}, "gpu_services.service_guards", {gpu_container, claim}),
    "replace a loaded driver": (loaded, OTHER_BRANCH, "gpu_driver.guards", WORK),
    "reboot": (loaded, OTHER_BRANCH, "reboot.guards", WORK),
}


def guards_at(host, path):
    found = host.steps
    for key in path.split("."):
        found = found[key]
    return found


@pytest.mark.parametrize("step", STEPS)
def test_a_step_is_blocked_by_just_the_work_that_it_would_end(member, look, step):
    state, settings, path, harmed = STEPS[step]
    host = member(state, **settings)
    allowed = again(host, **settings, allow_restart=True)
    assert plan(host).go
    assert plan(allowed).go
    assert look(host, guards_at(host, path)) is None
    assert {begin for begin in WORK if look(host, guards_at(host, path), begin)} == harmed
    assert not [begin for begin in WORK if look(allowed, guards_at(allowed, path), begin)]


@pytest.mark.parametrize("begin", sorted(WORK, key=lambda begin: begin.__name__))
def test_teardown_means_the_same_work_at_the_survey_and_at_the_step(member, look, begin):
    idle, busy = member(), member()
    begin(busy.survey)
    assert teardown.plan([idle], Context()).go
    assert teardown.plan([busy], Context()).go is (begin not in (job, claim))
    later = look(idle, idle.steps["leaving"]["guards"], begin)
    at_the_step = {later["evidence"].removeprefix("Work has begun since the survey. ")} if later else set()
    assert at_the_step == {finding.evidence for finding in busy.findings}


def test_consent_to_a_reboot_covers_the_work_that_the_survey_saw(member, look):
    host = member(loaded, **OTHER_BRANCH)
    host.survey["vendors"]["nvidia"]["has_toolkit"] = True
    host.survey["docker"]["containers"].append(container("railup-other", labels={"railup.cluster": "other"}))
    web(host.survey)
    gpu_process(host.survey)
    assert plan(host).go
    wanted = host.steps["reboot"]["guards"]
    assert look(host, wanted) is None
    found = look(host, wanted, job)
    assert (found["id"], "web" in found["evidence"]) == (REBOOT, False)
    assert "railup-default with train (process 9 of alice)" in found["evidence"]
    in_the_other = look(host, wanted, lambda now: now["docker"]["containers"][1]["jobs"].append(TRAIN))
    assert "railup-other" in in_the_other["evidence"]


def test_a_process_that_held_the_driver_all_along_is_no_new_work_once_nvidia_smi_fails(member, look):
    """nvidia-smi lists only processes that compute, and fails from the driver's install until the reboot."""
    host = member(loaded, **OTHER_BRANCH)
    host.survey["gpu"]["holders"] = [10]
    assert plan(host).go
    wanted = host.steps["reboot"]["guards"]
    assert look(host, wanted, gpu_process) is None
    assert look(host, wanted, lambda now: now["gpu"]["users"].append(TRAIN | {"gpus": None}))["id"] == REBOOT


def test_live_restore_is_judged_at_the_step_and_does_not_outlast_its_own_end(look):
    host = with_engine(fresh())
    host.survey["docker"] |= {"live_restore": True, "config": json.dumps({"live-restore": True})}
    web(host.survey)
    kept, ended = again(host, docker_daemon={"mtu": 1400}), again(host, docker_daemon={"mtu": 1, "live-restore": False})
    assert (plan(kept).go, plan(ended).go) == (True, False)
    wanted = kept.steps["docker"]["config"]["guards"]
    assert look(kept, wanted) is None
    assert look(kept, wanted, lambda now: now["docker"].update(live_restore=False))["id"] == RESTART


def test_an_engine_that_does_not_answer_is_not_taken_for_an_idle_one(monkeypatch):
    monkeypatch.setattr(guards.claims, "close_host", list)
    monkeypatch.setattr(Machine, "run", lambda *command: (124, "", "no answer"))
    result = guards.reporting(guards.stop_if_busy)([{"harm": "docker-stop", "cluster": "default", "evidence": ""}])
    assert result == {"failed": True, "msg": "Docker does not say which containers it runs: no answer"}


@pytest.mark.parametrize(
    ("address", "has_settings", "is_blocked"),
    [("127.0.0.1", True, False), ("127.0.0.1", False, True), ("192.0.2.1", True, True)],
)
def test_new_keys_wait_for_a_job_only_if_sshd_could_not_start_again(
    member, look, monkeypatch, tmp_path, address, has_settings, is_blocked
):
    calls, host = [], member()

    def docker(command):
        calls.append(command[-1])
        return int("sshd_config" in command[-1] and not has_settings), f'["-oListenAddress={address}:2222"]', ""

    monkeypatch.setattr(container_keys, "execute", docker)
    plan(host)
    wanted = host.steps["keygen"]["guards"]
    assert look(host, wanted, job)
    earlier = os.umask(0o022)
    result = container_keys.run(str(tmp_path), [], [], False, "railup-default", wanted)
    os.umask(earlier)
    assert ("finding" in result, "kill -HUP 1" in calls) == (is_blocked, not is_blocked)


def write_process(root, pid, program, command=(), parent=1):
    folder = root / f"proc/{pid}"
    (folder / "fd").mkdir(parents=True)
    (folder / "comm").write_text(program)
    (folder / "cmdline").write_text("".join(f"{word}\0" for word in command))
    (folder / "status").write_text(f"PPid:\t{parent}\nUid:\t0\n")
    return folder


def test_the_start_of_sshd_is_no_job_and_a_file_transfer_within_it_is_one(tmp_path, monkeypatch):
    start = ["/bin/sh", "-c", "mkdir -p /run/sshd"]
    write_process(tmp_path, 1, "docker-init", ["docker-init", "--", *start])
    write_process(tmp_path, 2, "sh", start)
    write_process(tmp_path, 3, "mkdir", ["mkdir"], parent=2)
    write_process(tmp_path, 4, "sh", ["/bin/sh", "-c", "train"])
    write_process(tmp_path, 5, "sshd", ["sshd: root@notty"])
    write_process(tmp_path, 6, "sshd", ["sshd: root@internal-sftp"], parent=5)
    described = {"Name": "/railup-default", "Image": "x", "Path": start[0], "Args": start[1:]}
    described |= {"Config": {"Image": "x", "Labels": {"railup.spec": "0"}}, "State": {"Pid": 1, "Status": "running"}}
    described["HostConfig"] = {"RestartPolicy": {"Name": "no"}}
    answers = {"info": '{"ServerVersion": "28"}', "ps": "abc", "container": json.dumps([described])}
    monkeypatch.setattr(Machine, "run", lambda self, *command: (0, answers.get(command[1], ""), ""))
    monkeypatch.setattr(docker_probe, "_namespace", lambda machine, pid: "mnt:[1]")
    [found] = docker_probe.running(Machine(str(tmp_path)))["containers"]
    assert [process["pid"] for process in found["jobs"]] == [4, 6]


def test_gpu_jobs_are_seen_where_nvidia_smi_fails(tmp_path):
    (tmp_path / "sys/module/nvidia_uvm").mkdir(parents=True)
    (write_process(tmp_path, 5, "train") / "fd/7").symlink_to("/dev/nvidia-uvm")
    (write_process(tmp_path, 6, "nvidia-persiste") / "fd/7").symlink_to("/dev/nvidia0")
    assert [user["program"] for user in gpu_probe.probe(Machine(str(tmp_path)))["users"]] == ["train"]


def test_mpirun_may_run_as_root_and_no_container_is_replaced_for_that(member, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr("railup.plan.container.MPI_AS_ROOT", {})
        host = member()
    plan(host)
    step = host.steps["container"]
    for pair in ("OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1"):
        assert f"--env={pair}" in step["flags"]
        assert pair in step["command"][2]
    assert (host.changes, step["labels"]) == ([], host.survey["docker"]["containers"][0]["labels"])
