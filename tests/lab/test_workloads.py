import json
import os
import re
import signal
import subprocess

import pytest
from support import workloads
from support.controller import PROGRAMS, Controller, finish, wait_until
from support.workloads import AWKWARD, containers, start, stored, wait_for_end

HOLD_THE_LOCK = r"import socket, time; s = socket.socket(1); s.bind('\0railup.lock'); time.sleep(600)"


@pytest.fixture
def lab(cluster):
    yield cluster
    workloads.clear(cluster, "n1", "n2")


@pytest.fixture
def locked(lab):
    """As while a long benchmark or `provision` runs."""
    pid = lab.sh("n1", f'python3 -c "{HOLD_THE_LOCK}" >/dev/null 2>&1 & echo $!')
    yield
    lab.sh("n1", f"kill {pid}")


def test_a_command_runs_as_typed_and_as_the_user_and_a_colleague_reads_it_without_the_lock(lab, locked, tmp_path):
    command = """printf '%s|%s|\\377' "$A" "$RAILUP_TEAM"; id -un >/dev/stderr; touch made\nexit 7 # {{ x }} %j"""
    id = start(lab, "n1", command, "--env", f"A={AWKWARD}", "--team", AWKWARD, "--name", "[red]x", "--gpus", "0")
    wait_for_end(lab, "n1", id)

    colleague, flags = Controller(tmp_path / "colleague"), ("--hosts", "n1,n2", "--ssh-config", lab.ssh_config)
    [listed] = colleague("workload-list", *flags)["workloads"]
    assert (listed["id"], listed["status"], listed["exit_code"], listed["hosts"]) == (id, "failed", 7, ["n1"])
    assert (listed["command"], listed["team"], listed["max_runtime"]) == (command, AWKWARD, 3600)
    assert lab.sh("n1", f"stat -c %U {listed['work_folder']}/made") == "ops"

    colleague("workload-logs", "--id", id, "--download", tmp_path / "logs", *flags)
    logs = {file.suffixes[0]: file.read_bytes() for file in (tmp_path / "logs").iterdir()}
    assert (logs[".stdout"], logs[".stderr"]) == (f"{AWKWARD}|{AWKWARD}|".encode() + b"\xff", b"ops\n")
    assert re.search(rb"Accepted.*Started.*Ended as failed, with exit code 7", logs[".syslog"], re.S)
    assert containers(lab, "n1") == []


def test_the_host_alone_ends_a_root_program_that_ignores_sigterm_though_its_supervisor_was_killed(lab):
    """No controller runs once it has started."""
    command = "trap '' TERM; id -u; find /root /railup /run -name 'id_*' -o -name docker.sock; setsid sleep 4711 & wait"
    id = start(lab, "n2", command, "--user", "root", "--max-runtime", "4s")
    lab.sh("n2", f"kill -9 $(pgrep -f 'superviso[r] {id}')")
    ended = wait_for_end(lab, "n2", id)
    assert (ended["status"], ended["exit_code"]) == ("timed-out", 137)
    assert workloads.seconds_over(ended) < 30
    assert lab.ssh("n2", "pgrep -f 'slee[p] 4711'").stdout == ""
    assert stored(lab, "n2", id, "stdout") == "0"


def test_a_jobs_limit_holds_on_every_host_when_the_controller_is_killed(lab):
    process = lab.railup.start(
        "run", "--hosts", "n1,n2", "--max-runtime", "12s", "--", "echo $RAILUP_WORKLOAD; sleep 1d"
    )
    id = process.stdout.readline().strip()
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    assert all(workloads.seconds_over(wait_for_end(lab, host, id)) < 30 for host in ("n1", "n2"))
    assert containers(lab, "n1", "n2") == []
    assert [listed["status"] for listed in lab.railup("workload-list")["workloads"]] == ["timed-out"]


def test_it_asks_first_and_finish_gives_every_process_time_to_save(lab):
    command = "(trap 'sleep 1; echo saved; exit' TERM; echo ready; while :; do sleep 1; done) 2>/dev/null; echo never"
    refused = lab.railup("workload-run", "--hosts", "n1", "--", command, status=3)
    assert re.search(r"GPUs +0\nMaximum runtime +1h", refused.stderr)
    assert containers(lab, "n1") == []

    arguments = [PROGRAMS / "invoke", "workload-run", "--json", "--hosts", "n1", "--", command]
    environment = os.environ | {"RAILUP_HOME": str(lab.railup.home)}
    id = json.loads(subprocess.check_output(arguments, input=b"y\n", env=environment, cwd=lab.railup.cwd))["id"]
    follower = lab.railup.start("workload-logs", "--id", id, "--follow")
    assert follower.stdout.readline() == "ready\n"
    assert lab.railup("workload-finish", "--id", id)["status"] == "finished"
    assert (follower.communicate()[0], follower.returncode) == ("saved\n", 0)


def test_workloads_that_start_at_once_get_gpus_of_their_own(lab):
    with workloads.four_gpus(lab, "n1"):
        lab.sh("n1", "echo '1, GPU-11' >/run/gpu-users")
        order = ("workload-run", "--json", "--yes", "--app", "cluster", "--command", "ls /dev/nvidia?; sleep 1d")
        answers = [json.loads(racer.communicate()[0]) for racer in [lab.railup.start(*order) for _ in range(4)]]
        ids = [answer["id"] for answer in answers if answer["status"] == "running"]
        wait_until(lambda: all(stored(lab, "n1", id, "stdout") for id in ids))
        assert sorted(stored(lab, "n1", id, "stdout") for id in ids) == ["/dev/nvidia0", "/dev/nvidia2", "/dev/nvidia3"]

        [[refusal]] = [answer["findings"] for answer in answers if not answer["id"]]
        assert refusal["id"] == "no-free-gpus"
        assert "GPU 1: init (process 1 of root)" in refusal["evidence"]
        assert all(id in refusal["evidence"] for id in ids)

        waiting = lab.railup("bench-allreduce", "--hosts", "n1", status=3).finding("gpus-busy")
        assert "wl-" in waiting["evidence"]


def test_a_job_gives_each_rank_the_text_the_mounts_and_the_users_name(lab):
    lab.sh("n1", "mkdir -p '/run/my data'; echo one >'/run/my data/f'")
    command = """echo "$RANK/$WORLD_SIZE $(hostname) $(cat /data/f) $(id -un)"; touch /data/x 2>/dev/null && echo rw
        printf %s "$A" >"a$RANK"; test ! -e /root/.ssh/id_ed25519 && railup-allreduce -b 8 -e 8 >table"""
    flags = ("--hosts", "n1,n2", "--mount", "/run/my data:/data:ro", "--env", f"A={AWKWARD}", "--command", command)
    assert lab.railup("run", *flags, status=2).errors == {("n2", "bad-input")}
    assert lab.sh("n1", f"ls {workloads.STORE} 2>/dev/null || true") == ""

    lab.sh("n2", "mkdir -p '/run/my data'; echo two >'/run/my data/f'")
    done = lab.railup.text("run", *flags)
    assert (done.returncode, sorted(done.stdout.splitlines())) == (0, ["0/2 n1 one ops", "1/2 n2 two ops"]), done.stderr
    assert lab.ssh("n2", "cat /home/ops/railup-work/*/a1").stdout == AWKWARD
    assert lab.sh("n2", "stat -c %U /home/ops/railup-work/*/a1") == "ops"
    assert "Out of bounds values : 0 OK" in lab.sh("n1", "cat /home/ops/railup-work/*/table")
    assert containers(lab, "n1", "n2") == []


def test_a_failed_job_is_explained(lab):
    answer = lab.railup(
        "run", "--hosts", "n1", "--command", "touch libmpi.so.40; LD_LIBRARY_PATH=. railup-allreduce", status=1
    )
    assert (answer["status"], answer["exit_code"]) == ("failed", 127)
    assert [finding["id"] for finding in answer["findings"]] == ["library-not-found", "job-failed"]


def test_ctrl_c_ends_a_job_on_every_host(lab):
    process = lab.railup.start("run", "--json", "--hosts", "n1,n2", "--", "sleep", "4712")
    wait_until(lambda: lab.ssh("n2", "pgrep -xf 'sleep 4712'").stdout)
    assert lab.ssh("n1", "grep @railup.lock /proc/net/unix").stdout == ""
    os.killpg(process.pid, signal.SIGINT)
    assert finish(process, 130)["status"] == "failed"
    assert containers(lab, "n1", "n2") == []


def test_a_detached_job_that_fails_on_one_host_ends_on_all_with_no_controller(lab):
    command = "test $RANK = 0 && sleep 1d; sleep 1; exit 5"
    answer = lab.railup("run", "--hosts", "n1,n2", "--detach", "--user", "root", "--command", command)
    assert answer["status"] == "running"
    wait_for_end(lab, "n2", answer["id"])
    wait_for_end(lab, "n1", answer["id"])
    [listed] = lab.railup("workload-list")["workloads"]
    assert (listed["status"], listed["exit_code"], listed["hosts"]) == ("failed", 5, ["n1", "n2"])
