"""A queued workload's record, from what was stored, what its job has left, and what Slurm says."""

import json
import re
import time

from railup.errors import RailupError
from railup.model.workloads import WorkloadRecord
from railup.slurm import jobs
from railup.slurm.jobs import JobState
from railup.workloads.host import memory
from railup.workloads.records import ACTIVE

FORMAT = 1  # of record.json, and of the other files in its folder
TOP = ".railup/workloads"  # under the login's home, with a folder for each cluster
FILES = ("submitted", "started", "overdue", "stop", "ended", "inside/port", "stderr")
WAITING = ("PENDING", "CONFIGURING", "REQUEUED", "REQUEUE_HOLD", "RESV_DEL_HOLD")
# Slurm's states, with the words that it writes to standard error, which outlast its memory of the job.
ENDINGS = (
    ("TIMEOUT", "DUE TO TIME LIMIT", "timed-out", "It reached its maximum runtime."),
    ("PREEMPTED", "DUE TO PREEMPTION", "failed", "Slurm gave its place to another job."),
    ("NODE_FAIL", "DUE TO NODE FAILURE", "failed", "Its node failed."),
    ("CANCELLED", "CANCELLED AT", "failed", "It was cancelled in Slurm."),
)

JobFiles = dict[str, str]  # the ends of its FILES, where they exist


def stored_text(record: WorkloadRecord) -> str:
    return json.dumps(record | {"format": FORMAT}, indent=2)


def load(text: bytes, path: str, host: str) -> WorkloadRecord:
    try:
        record: WorkloadRecord = json.loads(text)
        version, _ = int(record["format"]), record["status"]
    except (ValueError, KeyError, TypeError) as error:
        fix = "Remove its folder if that workload is over."
        raise RailupError("record-damaged", f"{path} is damaged ({error}).", fix, host) from None
    if version > FORMAT:
        cause = f"{path} has format {version}, and this railup reads up to {FORMAT}."
        raise RailupError("record-newer", cause, "Upgrade railup.", host)
    return record


def job_of(facts: JobFiles) -> str | None:
    return jobs.job_id(facts.get("submitted", ""))


def current(
    record: WorkloadRecord, facts: JobFiles, job: JobState | None, slurm_answers: bool = True
) -> WorkloadRecord:
    """`job` is None once Slurm has forgotten it."""
    record = record | {"slurm_job": job_of(facts), "node": job.nodes if job else None}
    if started := re.fullmatch(r"(\d{1,11}) ([\w.-]+) (\w+)\n", facts.get("started", "")):
        start, limit = int(started[1]), record["max_runtime"]
        record |= {"started": stamp(start), "deadline": stamp(start + limit) if limit else None, "node": started[2]}
        if app := record["apps"].get(started[3]):
            record |= {"app": app["app"], "image": app["image"]}
    if port := re.fullmatch(r"(\d+)\n", facts.get("inside/port", "")):
        record["port"] = int(port[1])
    ended = re.fullmatch(r"(\d{1,11}) (\d+)\n", facts.get("ended", ""))
    if job and not job.ended:
        waits = job.state in WAITING
        return record | {"status": "pending" if waits else "running", "reason": job.reason if waits else None}
    if not slurm_answers and not ended:
        return record | {"status": "running" if started else "pending"}
    code = int(ended[2]) if ended else job.exit_code if job and started else None
    status, reason = _ending(record, facts, job, code)
    return record | {
        "status": status,
        "reason": reason,
        "exit_code": code,
        "ended": stamp(int(ended[1]) if ended else time.time()),
    }


def last_events(record: WorkloadRecord, facts: JobFiles, job: JobState | None) -> str:
    """What syslog lacks once the workload has ended."""
    assert record["status"] not in ACTIVE
    code = "no exit code" if record["exit_code"] is None else f"exit code {record['exit_code']}"
    events = [
        memory.refused_in(facts.get("stderr", "").encode()),
        memory.KILLED.format("a process of the workload") if _was_killed_for_memory(facts, job) else None,
        f"Ended as {record['status']}, with {code}. {record['reason']}",
    ]
    return "".join(event(record, record["ended"], text) for text in events if text)


def event(record: WorkloadRecord, when: str | None, text: str) -> str:
    return f"{when} {record['node'] or record['members'][0]} {text}\n"


def stamp(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def _ending(record: WorkloadRecord, facts: JobFiles, job: JobState | None, code: int | None) -> tuple[str, str]:
    if "overdue" in facts:
        return ENDINGS[0][2:]
    if "stop" in facts:
        status, _, reason = facts["stop"].partition(" ")
        return status, reason
    said = " ".join(re.findall(rf"\*\*\* JOB {record['slurm_job']} ON .*", facts.get("stderr", "")))
    for state, words, status, reason in ENDINGS:
        if (job and job.state == state) or words in said:
            return status, reason
    if not record["started"]:
        return "failed", "Its job left no trace, as when the node does not share the login's home."
    if code == 0:
        return "finished", "The command ended."
    if _was_killed_for_memory(facts, job):
        return "failed", "It ran out of memory."
    return "failed", "The command failed." if code else "It left no exit code, and Slurm has forgotten the job."


def _was_killed_for_memory(facts: JobFiles, job: JobState | None) -> bool:
    said = re.search(r"error: Detected \d+ oom.kill event", facts.get("stderr", ""))
    return bool(said or (job and job.state == "OUT_OF_MEMORY"))
