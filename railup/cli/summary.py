"""Results as people read them."""

import shlex
import sys
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from railup.findings import errors_in, redact
from railup.flows.result import Result

COLOURS = {"ok": "green", "pass": "green", "warn": "yellow", "warning": "yellow", "blocked": "yellow", "info": "blue"}


def provision(result: Result) -> None:
    data, hosts = result.data, result.data["hosts"]
    columns = ["address", "container", "image"]
    if any(host.get("nic_stack") or host.get("gpus", {}).get("count") for host in hosts.values()):
        columns += ["gpus", "rails"]
    _hosts(data, columns, done="ready")
    ready = sum(host["ready"] for host in hosts.values())
    if data["check"]:
        _say(f"{sum(host['changed'] for host in hosts.values())} changes are due. Nothing was changed.")
    elif ready:
        changes = sum(host["changed"] for host in hosts.values())
        _say(f"Cluster {data['cluster']}: {ready} of {data['members']} members ready, trust proven, {changes} changes.")
    elif not any(host["changed"] for host in hosts.values()):
        _say("Nothing was changed.")
        if {"ok", "failed", "unreachable"} & {host["status"] for host in hosts.values()} > {
            "ok"
        } and not result.interrupted:
            _say("To go on with the healthy hosts, give --exclude or --max-failed.")


def teardown(result: Result) -> None:
    data = result.data
    _hosts(data, [], done="removed")
    removed = sum(host["removed"] for host in data["hosts"].values())
    if data["check"]:
        _say("Nothing was changed.")
    elif removed:
        _say(f"Cluster {data['cluster']}: {removed} removed, {data['members']} left. Docker and the image stay.")


def bench(result: Result) -> None:
    data = result.data
    if data["status"] == "blocked":
        _say("Nothing was run.")
        return
    _say("")
    for check in data.get("evidence", []):
        _say(_coloured(f"{'ok' if check['ok'] else 'FAILED':7}"), f"{check['name']:10}{check['detail']}")
    about = f"engine {data['engine']}, transport {data['transport']}, {data['took_part']} of {data['members']} members"
    if data["verdict"] != "fail" and data["ranks"] > 1:
        about += f", peak bus bandwidth {data['peak_busbw']:.3g} GB/s"
    _say("Verdict: ", _coloured(data["verdict"].upper()), f" ({about})")


def lab_up(result: Result) -> None:
    data = result.data
    program = "railup" if Path(sys.argv[0]).name == "railup" else "invoke"
    _say(f"The lab is up, with the fresh hosts {', '.join(data['hosts'])}.")
    _say(f"  Provision them: {program} provision --inventory {shlex.quote(data['inventory'])}")
    _say(f"  Log in:         ssh -F {shlex.quote(data['ssh_config'])} {data['hosts'][0]}")


def lab_down(result: Result) -> None:
    _say("The lab is down." if result.data["stopped"] else "No such lab was up.")


def findings(result: Result, only_errors: bool = False) -> None:
    errors = errors_in(result.findings)
    for finding in errors if only_errors else result.findings:
        where = "".join(f"{part}: " for part in (finding.host, finding.step) if part)
        evidence = redact(finding.evidence).replace("\n", "\n    ")
        is_error = finding.severity == "error"
        _say(_coloured(finding.severity), f" [{finding.id}] {where}{evidence}", stderr=is_error)
        if finding.severity != "info":
            _say(f"    Fix: {redact(finding.fix)}", stderr=is_error)
    if "log" in result.data and (errors or ("verdict" in result.data and not only_errors)):
        _say(f"Log: {result.data['log']}", stderr=bool(errors))


def _hosts(data: dict[str, Any], columns: list[str], done: str) -> None:
    table = Table("host", "status", "changes", *columns, box=None, pad_edge=False)
    for name, host in data["hosts"].items():
        waited = host["status"] == "ok" and not (host[done] or host["changed"] or data["check"])
        cells = [str(host["changed"]), *(_cell(host.get(column)) for column in columns)]
        table.add_row(Text(name), Text("untouched") if waited else _coloured(host["status"]), *map(Text, cells))
    console = Console(width=None if sys.stdout.isatty() else 400)
    console.print()
    console.print(table)
    for name, host in data["hosts"].items() if data["check"] else []:
        for change in host["changes"]:
            _say(f"{name}: {redact(change)}")


def _cell(value: Any) -> str:
    if isinstance(value, dict):
        return f"{value['count']} {value['vendor']}" if value["count"] else "-"
    if isinstance(value, list):
        return ",".join(rail["device"] for rail in value) or "-"
    return value or "-"


def _coloured(word: str) -> Text:
    return Text(word, "bold " + COLOURS.get(word.strip().lower(), "red"))


def _say(*parts: str | Text, stderr: bool = False) -> None:
    Console(stderr=stderr).print(Text.assemble(*parts), soft_wrap=True)
