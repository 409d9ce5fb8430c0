"""What `provision` and `teardown` did."""

from collections.abc import Mapping
from typing import TypeVar

from rich.text import Text

from railup.cli.show.text import coloured, say, table
from railup.findings import redact
from railup.flows.cluster import purge
from railup.flows.result import Result
from railup.inputs.ranges import FLEET, folded, grouped
from railup.model.results import (
    ForgetResult,
    HostChanges,
    ProvisionedHost,
    ProvisionResult,
    SetAsideResult,
    TeardownResult,
)

T = TypeVar("T")


def provision(result: Result[ProvisionResult]) -> None:
    data, hosts = result.data, result.data["hosts"]
    has_addresses = len(hosts) <= FLEET
    has_hardware = any(host.get("nic_stack") or ("gpus" in host and host["gpus"]["count"]) for host in hosts.values())

    def cells(host: ProvisionedHost) -> tuple[str, ...]:
        address = [host["address"] or "-"] if has_addresses else []
        container = [host["container"] or "-", host["image"] or "-"]
        hardware = _hardware(host) if has_hardware else ()
        return *_cells(host, host["ready"], data["check"]), *address, *container, *hardware

    columns = ["address"] * has_addresses + ["container", "image"] + ["gpus", "rails"] * has_hardware
    _table(columns, {name: cells(host) for name, host in hosts.items()})
    ready = sum(host["ready"] for host in hosts.values())
    if data["check"]:
        _changes(hosts, {name: host["address"] for name, host in hosts.items()})
        _diffs({name: host["diff"] for name, host in hosts.items() if "diff" in host})
        say(f"{sum(host['changed'] for host in hosts.values())} changes are due. Nothing was changed.")
    elif ready:
        changes = sum(host["changed"] for host in hosts.values())
        say(f"Cluster {data['cluster']}: {ready} of {data['members']} members ready, trust proven, {changes} changes.")
    elif not any(host["changed"] for host in hosts.values()):
        say("Nothing was changed.")
        if {"ok", "failed", "unreachable"} & {host["status"] for host in hosts.values()} > {
            "ok"
        } and not result.interrupted:
            say("To go on with the healthy hosts, give --exclude or --max-failed.")


def teardown(result: Result[TeardownResult]) -> None:
    data = result.data
    _table([], {name: _cells(host, host["removed"], data["check"]) for name, host in data["hosts"].items()})
    removed = sum(host["removed"] for host in data["hosts"].values())
    purged = {name: host["purge"] for name, host in data["hosts"].items() if "purge" in host}
    if data["check"]:
        _changes(data["hosts"], {})
    if purged:
        say("\n".join(purge.listing(purged, "would" if data["check"] else "did")))
    if data["check"]:
        say("Nothing was changed.")
    elif removed:
        staying = "" if purged else " Docker and the image stay. So do logs and work folders, which --purge removes."
        say(f"Cluster {data['cluster']}: {removed} removed, {data['members']} left.{staying}")
    elif not any(host["changed"] for host in data["hosts"].values()):
        say("Nothing was removed.")


def forget(result: Result[ForgetResult]) -> None:
    say(f"Cluster {result.data['cluster']} is forgotten here. No host was touched.")
    say(f"What was known of it is in {' and '.join(result.data['copies'])}.")


def standing(result: Result[SetAsideResult]) -> None:
    data = result.data
    for reason, hosts in grouped(data["aside"].items()).items():
        say(f"Set aside: {folded(hosts)}: {reason}")
    if data["members"]:
        serving = data["members"] - len(data["aside"])
        say(f"Cluster {data['cluster']}: {serving} of {data['members']} members in service.")


def _cells(host: HostChanges, is_done: bool, check: bool) -> tuple[str, ...]:
    waited = host["status"] == "ok" and not (is_done or host["changed"] or check)
    return "untouched" if waited else host["status"], str(host["changed"])


def _hardware(host: ProvisionedHost) -> tuple[str, ...]:
    gpus = host.get("gpus")
    rails = ",".join(rail["device"] for rail in host.get("rails", []))
    return f"{gpus['count']} {gpus['vendor']}" if gpus and gpus["count"] else "-", rails or "-"


def _table(columns: list[str], cells: dict[str, tuple[str, ...]]) -> None:
    """In a fleet, hosts that are alike share a row."""
    rows: list[list[str | Text]] = [
        [names, status if status == "untouched" else coloured(status), *rest]
        for names, (status, *rest) in _labelled(list(cells.items()), len(cells) > FLEET)
    ]
    table(["host", "status", "changes", *columns], rows)


def _changes(hosts: Mapping[str, HostChanges], addresses: Mapping[str, str | None]) -> None:
    is_fleet = len(hosts) > FLEET
    changes = [
        (name, change.replace(f" {addresses.get(name)} ", " its address ") if is_fleet else change)
        for name, host in hosts.items()
        for change in host["changes"]
    ]
    for names, change in _labelled(changes, is_fleet):
        say(f"{names}: {redact(change)}")


def _diffs(diffs: Mapping[str, str]) -> None:
    shown = list(diffs)[: 1 if len(diffs) > FLEET else None]
    for name in shown:
        say(f"The rails' files on {name}:\n{diffs[name].rstrip()}")
    if len(shown) < len(diffs):
        say("--json has those of the other hosts.")


def _labelled(pairs: list[tuple[str, T]], together: bool) -> list[tuple[str, T]]:
    return [(folded(hosts), item) for item, hosts in grouped(pairs).items()] if together else pairs
