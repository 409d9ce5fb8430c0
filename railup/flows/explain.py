"""`explain`: say what a log shows. It needs no hosts."""

from railup.explain import LogReading, TransportEvidence, read_blocks
from railup.findings import Finding, errors_in
from railup.flows.result import Result
from railup.inputs.text import stream_text
from railup.model.measurements import ExplainResult


def explain(log: str) -> Result[ExplainResult]:
    reading = read_blocks(stream_text(log, "log"))
    table, whole = reading.table, reading.whole
    hosts = list(dict.fromkeys([*(device.host for device in table.devices), *sorted(whole.hosts)]))
    data: ExplainResult = {
        "transport": reading.transport,
        "transport_proven": reading.proven,
        "gpudirect": whole.gpudirect,
        "rows": [row.as_json() for row in table.rows],
        "avg_busbw": table.avg_busbw,
        "peak_busbw": table.peak_busbw,
        "collective": table.collective,
        "hosts": hosts,
        "ranks": max(len({device.rank for device in table.devices}), reading.paths.ranks),
        "networks": sorted(whole.networks),
        "nics": sorted(whole.nics),
        "versions": sorted(whole.versions - {name.partition("+")[0] for name in whole.versions if "+" in name}),
        "lines": reading.lines,
        "recognised": bool(
            reading.findings or table.row_count or table.footers or hosts or whole != TransportEvidence()
        ),
    }
    return Result(data, [*reading.findings, *_remarks(reading, data["recognised"])])


def _remarks(reading: LogReading, recognised: bool) -> list[Finding]:
    table = reading.table
    if not recognised:
        evidence = f"Nothing was recognised in {reading.lines} lines: no table, no NCCL line and no known fault."
        fix = "This does not show that the run was healthy. Give its whole output, with NCCL_DEBUG=INFO set."
        return [Finding("nothing-recognised", "warning", None, evidence, fix)]
    remarks = []
    if table.row_count > len(table.rows):
        evidence = f"The first {len(table.rows)} of {table.row_count} rows are listed. The peak covers them all."
        remarks.append(Finding("rows-left-out", "info", None, evidence, "Split the log to see the rest."))
    if table.awaits_footer and not errors_in(reading.findings):
        evidence = f"The table stops at {table.rows[-1].bytes} bytes, with no footer: the log is cut, or the run hung."
        remarks.append(Finding("table-cut", "info", None, evidence, "Give the whole log."))
    return remarks
