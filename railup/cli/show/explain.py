"""What a log shows."""

from typing import Final

from railup.cli.show.text import say, table
from railup.explain.diagnosis import LogFinding
from railup.flows.result import Result
from railup.model.measurements import ExplainResult

COLUMNS: Final = ("bytes", "time_us", "algbw", "busbw", "in_place_busbw", "wrong")
MOST_ROWS = 100
MOST_NAMES = 6


def reading(result: Result[ExplainResult]) -> None:
    data = result.data
    if not data["recognised"]:
        return
    if data["rows"]:
        rows = data["rows"][:MOST_ROWS]
        table(list(COLUMNS), [["N/A" if row[name] is None else str(row[name]) for name in COLUMNS] for row in rows])
        more = len(data["rows"]) - len(rows)
        say(f"and {more} more rows, which --json lists\n" if more else "")
    for name, value in _summary(data).items():
        if value:
            say(f"{name + ':':11}{value}")
    found = [finding for finding in result.findings if isinstance(finding, LogFinding)]
    for finding in found:
        if finding.count > 1:
            where = f", on {_some(list(finding.hosts))}" if finding.hosts else ""
            say(f"{'Repeats:':11}{finding.id} {finding.count} times{where}")
    say("" if found else "No known fault was found.")


def _summary(data: ExplainResult) -> dict[str, str | int]:
    if data["transport"] == "unknown":
        how = "no line shows data going between hosts; NCCL_DEBUG=INFO prints such lines"
    else:
        how = "proven by `via NET/` lines" if data["transport_proven"] else "chosen by NCCL; no channel proves it"
    figures = {"peak": data["peak_busbw"], "average": data["avg_busbw"]}
    return {
        "Transport": f"{data['transport']} ({how})",
        "GPUDirect": {True: "yes", False: "no", None: ""}[data["gpudirect"]],
        "Network": _some(data["networks"]),
        "NICs": _some(data["nics"], 16),
        "Library": _some(data["versions"]),
        "Hosts": _some(data["hosts"]),
        "Ranks": data["ranks"],
        "Bandwidth": ", ".join(f"{name} {value:g} GB/s" for name, value in figures.items() if value is not None),
    }


def _some(names: list[str], most: int = MOST_NAMES) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
