"""The task that writes a report."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from railup import paths
from railup.cli.task import task
from railup.errors import InputError
from railup.flows.result import Progress, Result
from railup.inputs.quantities import parse_choice
from railup.model.results import ReportResult

if TYPE_CHECKING:
    from railup.flows.run.selection import Flags

SUFFIXES = {"html": ".html", "junit": ".xml", "prometheus": ".prom"}


@task(
    show="report.written",
    help={
        "out": "FILE to write (default: railup-report.html, .xml or .prom in this folder).",
        "format": "html, junit or prometheus (default: junit for a FILE.xml, prometheus for a FILE.prom, else html).",
        "run": "A run's id or folder, in place of the newest runs. Repeat it for a benchmark and a fabric check.",
    },
    on_failure={"path": None},
)
def report(
    flags: "Flags", progress: Progress, out: str | None = None, format: str | None = None, run: Sequence[str] = ()
) -> Result[ReportResult]:
    """Write the newest benchmark and fabric check as one HTML page, as JUnit XML or as Prometheus text.

    The page needs no other file. It has the verdicts and their evidence, bandwidth against message
    size, a host-by-rail heat map, versions, findings, and the change since earlier runs. It reads
    stored runs, and reaches no host. With --hosts it takes the newest runs on just those hosts.
    A pass counts as a warning if the members have changed since, a newer record cannot be read, or a
    run is dated in the future.

        report --out acceptance.html
        report --out results.xml
        report --out /var/lib/node_exporter/railup.prom

    Exit status: 0 written, whatever the verdict; 2 input refused, or no run to report.
    """
    from railup.flows.report import report as flow

    if out is not None and (out.strip() in ("", "-") or out.endswith("/") or os.path.isdir(paths.typed(out))):
        raise InputError(f"--out is '{out}', which names no file.", "Give a file's name, like report.html.")
    by_suffix = next((name for name, suffix in SUFFIXES.items() if (out or "").lower().endswith(suffix)), "html")
    format = by_suffix if format is None else parse_choice(format, "--format", list(SUFFIXES))
    return flow(flags, list(run), format, paths.typed(out or f"railup-report{SUFFIXES[format]}"))
