"""A job is ended or announced whatever befalls its controller, and an unusual sshd or sudo is served or named."""

import json
import os
import re
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from support import workloads
from support.connections import connected
from support.controller import PROGRAMS, Controller, finish, wait_until
from support.workloads import containers

from railup.errors import RailupError
from railup.remote.outcome import Outcome

TICKING = "while :; do echo tick; sleep 0.2; done"
HOSTS = ("n1", "n2")


@pytest.fixture
def lab(cluster):
    yield cluster
    workloads.clear(cluster, *HOSTS)


def ticking_job(lab):
    """Under --json the job's output is on standard error. Returns the controller and the job's id."""
    process, said = lab.railup.start("run", "--json", "--hosts", ",".join(HOSTS), "--", TICKING), ""
    while "tick" not in said:
        said += (line := process.stderr.readline())
        assert line, said
    return process, re.search(r"Starting (job-\w+)", said)[1]


def assert_goes_on_and_can_be_ended(lab, answer, id):
    assert (answer["id"], answer["status"], len(containers(lab, *HOSTS))) == (id, "running", 2)
    lab.railup(*re.search(r"`(workload-finish .*?)`", answer.finding("job-goes-on")["fix"])[1].split())
    wait_until(lambda: not containers(lab, *HOSTS))


def test_a_job_ends_when_the_reader_of_both_streams_has_had_enough(lab):
    line = f"{PROGRAMS}/invoke run --hosts n1,n2 -- '{TICKING}' 2>&1 | grep -m1 tick; echo ${{PIPESTATUS[0]}}"
    environment = os.environ | {"RAILUP_HOME": str(lab.railup.home)}
    assert subprocess.check_output(["bash", "-c", line], env=environment, cwd=lab.railup.cwd) == b"tick\n130\n"
    id = lab.sh("n1", f"ls -t {workloads.STORE}").split()[0]
    assert [workloads.record(lab, host, id)["status"] for host in HOSTS] == ["failed"] * 2


def test_a_job_whose_log_and_record_cannot_be_written_goes_on_and_says_so(lab):
    process, id = ticking_job(lab)
    folder = max((lab.railup.home / "runs").glob("*-run-*"))
    os.kill(process.pid, signal.SIGSTOP)
    shutil.rmtree(folder)
    folder.touch()
    os.kill(process.pid, signal.SIGCONT)
    try:
        answer = finish(process, 1)
    finally:
        folder.unlink()
    assert answer.errors == {(None, "state-unwritable"), (None, "job-goes-on")}
    assert_goes_on_and_can_be_ended(lab, answer, id)


@pytest.mark.slow
def test_a_hang_up_leaves_a_job_running_and_says_so(lab):
    earlier = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # under `nohup pytest` the controller would ignore it too
    process, id = ticking_job(lab)
    signal.signal(signal.SIGHUP, earlier)
    os.killpg(process.pid, signal.SIGHUP)
    assert_goes_on_and_can_be_ended(lab, finish(process, 1), id)


@pytest.mark.slow
def test_a_job_that_writes_to_a_closed_terminal_goes_on(lab):
    """The terminal is not the controller's own, so no signal comes: the failed write is the only sign."""
    master, terminal = os.openpty()
    line = [PROGRAMS / "invoke", "run", "--hosts", ",".join(HOSTS), "--", TICKING]
    environment = os.environ | {"RAILUP_HOME": str(lab.railup.home)}
    process = subprocess.Popen(
        line, stdout=terminal, stderr=terminal, env=environment, cwd=lab.railup.cwd, start_new_session=True
    )
    os.close(terminal)
    said = b""
    while b"tick" not in said:
        said += os.read(master, 4096)
    os.close(master)
    assert process.wait() == 1
    assert len(containers(lab, *HOSTS)) == 2
    assert b"job-goes-on" in max((lab.railup.home / "runs").glob("*-run-*/run.json")).read_bytes()


@pytest.mark.slow
def test_several_signals_end_a_job_on_every_host(lab):
    process, id = ticking_job(lab)
    for stop in (signal.SIGTERM, signal.SIGINT, signal.SIGTERM):
        os.killpg(process.pid, stop)
    assert finish(process, 130)["status"] == "failed"
    assert [workloads.record(lab, host, id)["status"] for host in HOSTS] == ["failed"] * 2


@pytest.mark.slow
def test_a_job_goes_on_and_says_so_when_the_connection_to_one_host_is_lost(lab):
    process, id = ticking_job(lab)
    [connection] = subprocess.check_output(["pgrep", "-P", str(process.pid), "-f", "^ssh .* -- n2 "]).split()
    os.kill(int(connection), signal.SIGTERM)
    answer = finish(process, 1)
    assert answer.errors == {("n2", "unreachable"), (None, "job-goes-on")}
    assert_goes_on_and_can_be_ended(lab, answer, id)


@pytest.mark.slow
def test_a_workload_that_is_interrupted_as_it_starts_is_taken_back_or_shown(lab):
    process = lab.railup.start("workload-run", "--json", "--yes", "--hosts", "n1", "--", "sleep 1d")
    id = next(line for line in process.stderr if line.startswith("Starting ")).split()[1].rstrip(".")
    os.killpg(process.pid, signal.SIGINT)
    answer = json.loads(process.communicate()[0])
    if process.returncode == 0:  # the signal came too late
        assert (answer["id"], answer["status"]) == (id, "running")
    else:
        assert (process.returncode, workloads.wait_for_end(lab, "n1", id)["status"]) == (130, "failed")


@contextmanager
def max_sessions(lab, most):
    """On a second sshd's port for none at all, and else on the usual one of the first host, where mpirun runs."""
    if most == 0:
        lab.sh("n1", "/usr/sbin/sshd -p 2201 -o MaxSessions=0 -o PidFile=/run/none.pid")
        undo = "kill $(cat /run/none.pid)"
    else:
        file, reload = "/etc/ssh/sshd_config.d/sessions.conf", "kill -HUP $(cat /run/sshd.pid)"
        lab.sh("n1", f"echo MaxSessions {most} >{file}; {reload}")
        undo = f"rm {file}; {reload}"
    try:
        wait_until(lambda: lab.ssh("n1", "true").returncode == 0)
        yield
    finally:
        lab.sh("n1", undo)
        wait_until(lambda: lab.ssh("n1", "true").returncode == 0)


def test_one_session_a_connection_is_enough(cluster):
    meet = "touch /run/met$1; until [ -e /run/met0 -a -e /run/met1 -a -e /run/met2 ]; do sleep 0.1; done; echo $1"
    with max_sessions(cluster, 1), connected("n1", cluster.ssh_config) as connection:
        with ThreadPoolExecutor(3) as pool:
            outcomes = list(pool.map(lambda number: connection.run(["sh", "-c", meet, "sh", number], 120), "012"))
        cluster.sh("n1", "rm /run/met?")
        assert outcomes == [Outcome(0, f"{number}\n") for number in "012"]
        bench = cluster.railup("bench-allreduce", "--hosts", "n1,n2", "--max-bytes", "1K")
        fabric = cluster.railup("check-fabric", "--hosts", "n1,n2")
    assert (bench["verdict"], fabric["suspects"]) == ("pass", [])
    assert not re.search("Secsh|ChannelException", bench.stderr + fabric.stderr + json.dumps(fabric.data))


def test_an_sshd_that_gives_no_session_is_named(cluster):
    proxy = f"-oProxyCommand='ssh -F {cluster.ssh_config} -W 127.0.0.1:2201 n1'"
    with (
        max_sessions(cluster, 0),
        connected("n1", cluster.ssh_config, ssh_args=proxy) as connection,
        pytest.raises(RailupError) as refusal,
    ):
        connection.run(["true"], 60)
    assert "MaxSessions" in refusal.value.finding.fix


@pytest.fixture
def guest(cluster):
    """A second login on n1, whose sudoers a test may spoil."""
    cluster.sh("n1", "useradd -m guest; echo guest:right | chpasswd; cp -r ~ops/.ssh ~guest; chown -R guest: ~guest")
    yield ("--hosts", "guest@n1", "--ssh-config", cluster.ssh_config)
    cluster.sh("n1", "rm -f /etc/sudoers.d/guest; userdel -fr guest")


def test_requiretty_gets_a_fix_that_works_on_every_way_to_root(cluster, guest, tmp_path):
    railup = Controller(tmp_path / "guest")
    cluster.sh("n1", r"printf 'Defaults:%%guest requiretty\nguest ALL=(ALL) NOPASSWD: ALL\n' >/etc/sudoers.d/guest")
    fixes = {
        railup("provision", "--check", *guest, status=1).finding("sudo-failed")["fix"],
        railup("workload-list", *guest, status=1).finding("sudo-failed")["fix"],
        railup("survey", *guest).finding("survey-partial")["fix"],
    }
    [line] = {re.search("`(Defaults.*?)`", fix)[1] for fix in fixes}
    assert line == "Defaults:guest !requiretty"
    cluster.sh("n1", f"echo '{line}' >>/etc/sudoers.d/guest")
    assert railup("workload-list", *guest)["findings"] == []


@pytest.mark.parametrize(
    ("sudoers", "password", "fix"),
    [
        ("guest ALL=(ALL) ALL", "", "set ansible_become_password"),
        ("guest ALL=(ALL) ALL", "wrong", "refused the password of guest"),
        ("guest ALL=(ALL) /usr/bin/id", "right", "`guest ALL=(ALL) NOPASSWD: ALL`"),
        ("", "right", "`guest ALL=(ALL) NOPASSWD: ALL`"),
    ],
)
def test_each_refusal_of_sudos_gets_its_own_fix(cluster, guest, tmp_path, monkeypatch, sudoers, password, fix):
    monkeypatch.setenv("ANSIBLE_BECOME_PASS", password)
    cluster.sh("n1", f"echo '{sudoers}' >/etc/sudoers.d/guest")
    assert fix in Controller(tmp_path / "guest")("workload-list", *guest, status=1).finding("sudo-failed")["fix"]


@pytest.mark.slow
def test_a_host_that_reboots_during_a_benchmark_is_a_finding_and_no_traceback(cluster):
    sizes = ("--min-bytes", "4M", "--max-bytes", "4M", "--iterations", "100000")
    process = cluster.railup.start("bench-allreduce", "--json", "--hosts", "n1,n2", *sizes)
    wait_until(lambda: cluster.ssh("n2", "pgrep -x railup-allreduc").stdout)
    cluster.reboot("n2")
    try:
        answer = finish(process, 1)
    finally:
        wait_until(lambda: cluster.ssh("n2", "docker exec railup-default true").returncode == 0)
    assert "n2" in {host for host, _ in answer.errors}
    assert "Exception" not in answer.stderr
