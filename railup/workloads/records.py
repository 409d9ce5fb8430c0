"""One account of a workload from the records that its hosts keep."""

from railup import secrecy
from railup.model.workloads import WorkloadRecord, WorkloadSummary

ACTIVE = ("pending", "running")
# The first that any host has is the whole job's: a time limit on one host makes the others fail.
PRECEDENCE = ("running", "pending", "timed-out", "failed", "finished")


def summary(records: dict[str, WorkloadRecord]) -> WorkloadSummary:
    """From the records by host. What went wrong first is the cause, and the rest follows from it."""
    by_rank = dict(sorted(records.items(), key=lambda item: item[1]["rank"]))
    status = min((record["status"] for record in by_rank.values()), key=PRECEDENCE.index)
    telling = [record for record in by_rank.values() if record["status"] == status]
    first = min(telling, key=lambda record: record["ended"] or "") if status == "failed" else telling[0]
    command = first.get("command")
    return {
        "id": first["id"],
        "status": first["status"],
        "exit_code": first.get("exit_code"),
        "reason": first.get("reason"),
        "kind": first["kind"],
        "name": first.get("name"),
        "app": first.get("app"),
        "image": first.get("image"),
        "command": command and secrecy.shown("command", command),  # an earlier release stored it whole
        "team": first.get("team"),
        "queue": first.get("queue"),
        "submitted_by": first["submitted_by"],
        "user": first["user"],
        "max_runtime": first.get("max_runtime"),
        "created": first["created"],
        "started": first.get("started"),
        "deadline": first.get("deadline"),
        "ended": first.get("ended"),
        "work_folder": first.get("work_folder"),
        "slurm_job": first.get("slurm_job"),
        "hosts": _hosts(by_rank),
        "gpus": sum(len(record["gpus"]) for record in by_rank.values()),
    }


def _hosts(records: dict[str, WorkloadRecord]) -> list[str]:
    """Those that it ran on. One that gave no record, such as a member that has left, has its name in the cluster."""
    names: dict[int, str | None] = dict(enumerate(next(iter(records.values())).get("members", ())))
    names |= {record["rank"]: record.get("node", host) for host, record in records.items()}
    return [name for _, name in sorted(names.items()) if name]
