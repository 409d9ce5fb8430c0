"""Workloads, jobs and the catalogue."""

from rich.text import Text

from railup.cli.show.text import say, table
from railup.flows.result import Result
from railup.model.workloads import (
    AppList,
    NotStarted,
    Started,
    StartedJob,
    WorkloadList,
    WorkloadLogs,
    WorkloadSummary,
    WorkloadTunnel,
)
from railup.workloads.records import ACTIVE

STYLES = {"pending": "yellow", "running": "green", "finished": "none"}
COMMAND_WIDTH = 40


def started(result: Result[Started | NotStarted]) -> None:
    if "status" in result.data:  # else the findings say what is known
        _started(result.data)


def _started(data: Started) -> None:
    where = f"as Slurm's job {data['slurm_job']}" if data["queue"] else f"on {', '.join(data['hosts'])}"
    until = f", until {data['deadline']}" if data["deadline"] and data["status"] in ACTIVE else ""
    say(f"{data['id']}: ", _status(data), f" {where}{until}. Work folder: {data['work_folder']}")
    cluster = "" if data["cluster"] == "default" else f" --cluster {data['cluster']}"
    next_step = "workload-connect" if data["command"] is None else "workload-logs --follow"
    say(f"Next: {next_step}{cluster} --id {data['id']}")


def job(result: Result[StartedJob | NotStarted]) -> None:
    """Standard output is the job's own, unless it was detached."""
    data = result.data
    if "status" in data and data["detached"]:
        _started(data)
    elif "status" in data:
        _ended(data, stderr=True)


def ended(result: Result[WorkloadSummary]) -> None:
    _ended(result.data)


def _ended(data: WorkloadSummary, stderr: bool = False) -> None:
    say(f"{data['id']}: ", _status(data), f". Work folder: {data['work_folder']}", stderr=stderr)


def listing(result: Result[WorkloadList]) -> None:
    if not result.data["workloads"]:
        say(f"The cluster {result.data['cluster']} has no workloads{' that could be read' * bool(result.findings)}.")
        return
    columns = ["id", "status", "name", "hosts", "GPUs", "queue", "team", "by", "created", "end", "runs"]
    table(columns, [_row(workload) for workload in result.data["workloads"]])


def downloaded(result: Result[WorkloadLogs]) -> None:
    for file in result.data["files"]:
        say(file)


def tunnel(result: Result[WorkloadTunnel]) -> None:
    say(result.data["url"])
    say(f"The tunnel is process {result.data['pid']}, and ends with the workload.", stderr=True)


def apps(result: Result[AppList]) -> None:
    rows: list[list[str | Text]] = [
        [app["name"], app["version"] or "", app["gpu"] or "any", app["image"]] for app in result.data["apps"]
    ]
    table(["app", "version", "GPUs", "image"], [*rows, ["cluster", "", "any", "the cluster's own"]])


def _row(workload: WorkloadSummary) -> list[str | Text]:
    hosts, runs = workload["hosts"], workload["command"] or f"JupyterLab ({workload['app'] or workload['image']})"
    cells = [
        workload["name"],
        ",".join(hosts) if len(hosts) < 4 else f"{hosts[0]} and {len(hosts) - 1} more",
        str(workload["gpus"]),
        *(workload[key] for key in ("queue", "team", "submitted_by", "created")),
        workload["ended"] or workload["deadline"],
        runs if len(runs) <= COMMAND_WIDTH else runs[: COMMAND_WIDTH - 3] + "...",
    ]
    return [workload["id"], _status(workload), *(_one_line(cell or "-") for cell in cells)]


def _status(workload: WorkloadSummary) -> Text:
    status, code = workload["status"], workload["exit_code"]
    detail = f"exit code {code}" if status == "failed" and code else workload["reason"] if status == "pending" else None
    return Text(f"{status} ({detail})" if detail else status, STYLES.get(status, "red"))


def _one_line(text: str) -> str:
    """A colleague's text must not steer this terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
