"""What befalls the controller's own process: signals, streams that are closed or full, and noisy libraries."""

import json
import os
import subprocess
import sys
import textwrap

import pytest
from support.controller import PROGRAMS, ROOT

from railup import state
from railup.findings import error
from railup.flows.result import Result

PROGRAM = """
from railup.cli import process
process.prepare()
import logging, os, signal, sys, threading, time, warnings
from invoke import Collection, Program
from railup import interrupts
from railup.cli.task import task
from railup.flows.result import Result
{before}

@task(show="completion.script", help={{}}, on_failure={{"script": None}})
def trial(progress):
{body}
    return Result({{"script": "done"}})

Program(namespace=Collection(trial)).run()
"""
NOISE = """
import logging
logging.getLogger("library").error("in a library")
class Faulty:
    def __del__(self):
        raise ValueError("in a finaliser")
Faulty()
thread = threading.Thread(target=int, args=("in a thread",))
thread.start()
thread.join()
warnings.warn("deprecated")
"""


@pytest.fixture
def trial(tmp_path):
    """Runs a task with this body, in a process of its own."""

    def run(body, *flags, before="", shell=""):
        text = PROGRAM.format(before=before, body=textwrap.indent(body, "    "))
        (tmp_path / "trial.py").write_text(text)
        command = ["sh", "-c", f'exec "$@" {shell}', "sh", sys.executable, "trial.py", "trial", *flags]
        environment = os.environ | {"PYTHONPATH": str(ROOT)}
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=600)

    return run


def ids(done):
    return [finding["id"] for finding in json.loads(done.stdout)["findings"]]


def test_what_libraries_threads_and_finalisers_say_is_only_for_verbose(trial):
    done = trial(NOISE)
    assert (done.returncode, done.stdout, done.stderr) == (0, "done", "")
    said = trial(NOISE, "--verbose").stderr
    assert [part for part in ("in a library", "in a finaliser", "in a thread", "deprecated") if part not in said] == []


def test_an_internal_error_has_its_traceback_only_under_verbose(trial):
    done = trial("1 / 0", "--json")
    assert (done.returncode, ids(done), "Traceback" in done.stderr) == (1, ["internal-error"], False)
    assert "Traceback" in trial("1 / 0", "--verbose").stderr


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_is_an_interruption_and_its_echo_spares_the_cleaning_up(trial, name):
    send = f"signal.raise_signal(signal.{name})"
    body = f"interrupts.ECHO_SECONDS = 600\ntry:\n    {send}\nfinally:\n    {send}\n    progress.note('cleaned')"
    done = trial(body, "--json", before="signal.signal(signal.SIGHUP, signal.SIG_DFL)")
    assert (done.returncode, ids(done), done.stderr.splitlines()[0]) == (130, ["interrupted"], "cleaned")


def test_nohup_is_obeyed(trial):
    done = trial("signal.raise_signal(signal.SIGHUP)", before="signal.signal(signal.SIGHUP, signal.SIG_IGN)")
    assert (done.returncode, done.stdout) == (0, "done")


def test_ctrl_c_while_the_tasks_load_is_an_interruption_before_any_work(trial):
    before = "interrupts.GRACE_SECONDS = 600; signal.raise_signal(signal.SIGINT)"
    done = trial("progress.note('worked')", "--json", before=before)
    assert (done.returncode, ids(done), "worked" in done.stderr) == (130, ["interrupted"], False)


def test_ctrl_c_in_a_finaliser_is_not_lost(trial):
    body = "class Slow:\n    def __del__(self): signal.raise_signal(signal.SIGINT)\nSlow()\ntime.sleep(300)"
    done = trial(body, "--json")
    assert (done.returncode, ids(done), "Traceback" in done.stderr) == (130, ["interrupted"], False)


def test_ctrl_c_while_the_result_is_shown_and_at_exit_changes_nothing(trial):
    before = """
import atexit
from railup.cli.show import completion
interrupts.GRACE_SECONDS = 600
atexit.register(signal.raise_signal, signal.SIGINT)
class Last:
    def __del__(self, kill=os.kill, pid=os.getpid()):
        kill(pid, 2)
last = Last()
show = completion.script
completion.script = lambda result: (signal.raise_signal(signal.SIGINT), show(result))
"""
    done = trial("pass", before=before)
    assert (done.returncode, done.stdout, done.stderr) == (0, "done", "")


def test_a_signal_still_ends_a_result_that_nobody_reads(trial):
    before = """
from railup.cli.show import completion
interrupts.GRACE_SECONDS = 0.1
os.dup2(os.pipe()[1], 1)
completion.script = lambda result: (signal.raise_signal(signal.SIGTERM), print("x" * 10**7))
"""
    done = trial("pass", before=before)
    assert (done.returncode, done.stderr) == (130, "")


def test_findings_outlive_a_fault_in_showing_the_result(trial):
    body = (
        "from railup.findings import error\nreturn Result({'no': 1}, [error('job-goes-on', None, 'job-1', 'End it')])"
    )
    done = trial(body)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    assert "[job-goes-on] job-1" in done.stderr
    assert "[internal-error]" in done.stderr


@pytest.mark.parametrize("shell", ["2>/dev/full", "2>&-"])
def test_progress_that_cannot_be_written_does_not_stop_a_task(trial, shell):
    done = trial("progress.note('a'); progress.step('n1', 'b', 'ok'); progress.output('c')", "--json", shell=shell)
    assert (done.returncode, json.loads(done.stdout)["script"]) == (0, "done")


def test_only_what_was_written_counts_as_announced(trial):
    body = "return Result({'script': str(progress.announce('a'))})"
    assert [trial(body, shell=shell).stdout for shell in ("", "2>/dev/full")] == ["True", "False"]


@pytest.mark.parametrize("program", ["invoke", "railup"])
def test_a_result_for_a_full_disk_is_a_failure_and_one_for_a_closed_pipe_is_not(program):
    command = [PROGRAMS / program, "completion", "--shell", "bash"]
    with open("/dev/full", "w") as full:
        done = subprocess.run(command, cwd=ROOT, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.split()[:2]) == (1, ["error", "[output-unwritable]"])
    assert len(done.stderr.splitlines()) == 2

    reading, writing = os.pipe()
    os.close(reading)
    for words in (command, [command[0], "--list"]):
        done = subprocess.run(words, cwd=ROOT, stdout=writing, stderr=subprocess.PIPE, text=True)
        assert (done.returncode, done.stderr) == (0, "")
    os.close(writing)


def test_a_record_that_cannot_be_saved_leaves_the_result_whole(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("RAILUP_HOME", str(tmp_path / "file/home"))
    result = Result({"id": "job-1"}, [error("job-failed", None, "It failed.", "Read its output.")])
    kept = result.recorded(lambda saved: state.Run("run").save(saved))
    assert (kept.data, kept.status, kept.findings[0]) == (result.data, result.status, result.findings[0])
    assert [(finding.id, finding.severity) for finding in kept.findings[1:]] == [("state-unwritable", "warning")]


def test_a_workload_whose_result_is_lost_is_said_to_go_on(trial):
    data = {"script": "x", "id": "wl-1", "status": "running", "cluster": "blue", "hosts": ["n1"]}
    body = f"from railup.flows.workloads.ending import with_reminder\nreturn with_reminder(Result({data}))"
    assert trial(body).stderr == ""
    done = trial(body, shell=">/dev/full")
    assert (done.returncode, "wl-1 goes on: it is running on n1" in done.stderr) == (1, True)
    assert "`workload-finish --cluster blue --id wl-1`" in done.stderr
