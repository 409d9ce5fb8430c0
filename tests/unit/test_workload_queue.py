"""The parts of `--queue` that the lab's Slurm cannot show: vendors' images, Pyxis, accounting and rarer endings."""

import subprocess

import pytest
from support.workload_records import workload_record

from railup import settings
from railup.errors import InputError, RailupError
from railup.slurm.jobs import JobState
from railup.workloads import catalogue
from railup.workloads.order import WorkloadOrder
from railup.workloads.queued import facts
from railup.workloads.queued.script import Submission

RECORD = workload_record(max_runtime=60, members=["login"], apps={"amd": {"app": None, "image": "rocm"}})
STARTED = {"submitted": "7;site\n", "started": "0 gpu01 amd\n"}
STOPPED = "slurmstepd: error: *** JOB {} ON gpu01 CANCELLED AT 2026-01-01T00:00:00{} ***\n"
OOM = "slurmstepd: error: Detected 1 oom_kill event in StepId=7.0. Some of the step tasks have been OOM Killed.\n"


def submission(app="pytorch", **given):
    order = WorkloadOrder("workload", "true", gpus=8, seconds=90, team="vision", queue="gpu", env={"KEY": "secret"})
    apps = catalogue.choose_for_each(app, catalogue.load(None), ["nvidia", "amd"], None)
    return Submission(order, "wl-1", "/home/100%", "/work", apps, settings.effective({}, given))


@pytest.mark.parametrize("runtime", ["apptainer", "pyxis"])
def test_the_script_asks_for_the_order_and_holds_no_value(runtime):
    script = submission(railup_slurm_runtime=runtime).job()
    asked = {"--gpus-per-node=8", "--partition=gpu", "--account=vision", "--time=2", "--output=/home/100%%/stdout"}
    assert asked <= set(script.split())
    assert script.index("rocm/pytorch") < script.index("\nelse\n") < script.index("pytorch/pytorch")
    assert "secret" not in script
    subprocess.run(["bash", "-n"], input=script, text=True, check=True)


def test_a_version_for_one_vendor_is_refused_on_the_others_gpus():
    script = submission("pytorch:1.12").job()
    assert "vendor=amd unsuited=''" in script
    assert "vendor=nvidia unsuited='pytorch-rocm:1.12.1 is built for amd GPUs" in script


def test_slurm_runs_it_as_the_login():
    with pytest.raises(InputError, match="as the login"):
        WorkloadOrder("workload", queue="gpu", user="root")


@pytest.mark.parametrize(
    ("left", "job", "status", "code", "reason"),
    [
        ({"ended": "9 0\n"}, None, "finished", 0, "The command ended."),
        ({"ended": "9 0\n"}, JobState("COMPLETING"), "running", None, None),
        ({"ended": "9 0\n", "overdue": ""}, JobState("COMPLETED"), "timed-out", 0, "It reached its maximum runtime."),
        ({"stderr": STOPPED.format(7, " DUE TO TIME LIMIT")}, None, "timed-out", None, "It reached"),
        ({"stderr": STOPPED.format(7, " DUE TO PREEMPTION")}, None, "failed", None, "Slurm gave its place"),
        ({"stderr": STOPPED.format(8, ""), "ended": "9 0\n"}, None, "finished", 0, "The command ended."),
        ({"ended": "9 143\n"}, JobState("CANCELLED"), "failed", 143, "It was cancelled"),
        ({"ended": "9 143\n", "stop": "finished By me."}, JobState("CANCELLED"), "finished", 143, "By me."),
        ({"ended": "9 1\n", "stderr": OOM}, None, "failed", 1, "It ran out of memory."),
        ({}, JobState("OUT_OF_MEMORY", exit_code=137), "failed", 137, "It ran out of memory."),
        ({}, JobState("NODE_FAIL"), "failed", None, "Its node failed."),
        ({}, None, "failed", None, "It left no exit code"),
    ],
)
def test_how_it_ended(left, job, status, code, reason):
    record = facts.current(RECORD, STARTED | left, job)
    assert (record["status"], record["exit_code"], record["image"]) == (status, code, "rocm")
    assert record["deadline"] == "1970-01-01T00:01:00Z"
    if reason:
        assert record["reason"].startswith(reason)
        assert ("Out of memory" in facts.last_events(record, STARTED | left, job)) == ("memory" in reason)


def test_a_slurm_that_does_not_answer_ends_nothing():
    assert facts.current(RECORD, STARTED, None, slurm_answers=False)["status"] == "running"
    assert facts.current(RECORD, {}, None, slurm_answers=False)["status"] == "pending"


@pytest.mark.parametrize(("text", "said"), [(b'{"format": 2, "status": "x"}', "format 2"), (b"[", "damaged")])
def test_a_record_that_cannot_be_read_is_named(text, said):
    with pytest.raises(RailupError, match=said):
        facts.load(text, "record.json", "login")
