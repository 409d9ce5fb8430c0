"""What `survey` found. What several hosts have in common is said once."""

import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from rich.text import Text

from railup.cli.show.text import coloured, say, table
from railup.findings import errors_in
from railup.flows.result import Result
from railup.inputs.ranges import grouped
from railup.model.described import OtherPort, RailJson
from railup.model.results import FleetSurvey, SurveyedHost, UnreadHost
from railup.secrecy import shown

Row = list[str | Text]
MOST_NAMED = 4


def survey(result: Result[FleetSurvey]) -> None:
    hosts = {name: host for name, host in result.data["hosts"].items() if host["status"] == "ok"}
    if "script" in result.data:
        _script(result)
    elif hosts:
        for section in (_gpus, _ports, _site_files, _settings):
            _once_for_alike(hosts, section)
        columns = ["host", "GPUs", "NICs", "rails", "ceiling", "interface", "GPU driver", "NIC driver", "NIC firmware"]
        table(columns, [_summary(name, host) for name, host in result.data["hosts"].items()])
        say()


def _script(result: Result[FleetSurvey]) -> None:
    """The shell reads standard output, so the findings that would follow it there go to standard error."""
    sys.stdout.write(result.data["script"])
    for finding in result.findings:
        if finding.severity == "warning":
            say(coloured("warning"), f" [{finding.id}] {finding.host or 'all'}: {finding.evidence}", stderr=True)
    result.findings = errors_in(result.findings)


def _summary(name: str, host: SurveyedHost | UnreadHost) -> Row:
    if host["status"] != "ok":
        return [name, coloured(host["status"])]
    gpus, rates = host["gpus"], Counter(rail["rate_gbps"] for rail in host["rails"])
    return [
        name,
        f"{gpus['count']} x {gpus['model']}" if gpus["count"] else "-",
        _cell(host["nic_stack"]),
        " + ".join(f"{count} x {_cell(rate)} Gb/s" for rate, count in rates.items()) or "-",
        _cell(host["ceiling_busbw"], " GB/s"),
        " ".join(filter(None, (host["interface"], host["address"]))) or "-",
        *(_cell(host["versions"].get(key)) for key in ("gpu_driver", "nic_driver", "nic_firmware")),
    ]


def _once_for_alike(hosts: dict[str, SurveyedHost], section: Callable[[SurveyedHost], list[str]]) -> None:
    for lines, names in grouped((name, tuple(section(host))) for name, host in hosts.items()).items():
        if lines:
            title = f"All {len(names)} hosts" if len(names) == len(hosts) > MOST_NAMED else ", ".join(names)
            say("\n", Text(title, "bold cyan"), "\n", Text(lines[0], "bold"), *(f"\n{line}" for line in lines[1:]))


def _gpus(host: SurveyedHost) -> list[str]:
    beside = [rail for rail in host["rails"] if rail["closeness"] in ("PIX", "PXB")]
    rows = [
        [
            *(gpu["index"], gpu["model"], gpu["memory_bytes"] and f"{gpu['memory_bytes'] / 2**30:.0f} GiB"),
            *(gpu["pci_address"], gpu["numa_node"]),
            ",".join(rail["device"] for rail in beside if gpu["pci_address"] in rail["near_gpus"]),
        ]
        for gpu in host["gpus"]["devices"]
    ]
    return _aligned(["GPU", "model", "memory", "PCI address", "NUMA", "rails on its switch"], rows)


def _ports(host: SurveyedHost) -> list[str]:
    indexes = {gpu["pci_address"]: str(gpu["index"]) for gpu in host["gpus"]["devices"]}
    rows: list[list[object]] = []
    reasons = defaultdict(list)
    for rail in host["rails"]:
        now, most = (rate and round(rate) for rate in (rail["pcie_current"], rail["pcie_capable"]))
        near = ",".join(indexes[address] for address in rail["near_gpus"] if address in indexes)
        gid = None if rail["gid_index"] is None else f"{rail['gid_index']} IPv{6 if ':' in str(rail['address']) else 4}"
        figures = [rail["rate_gbps"], gid, rail["mtu"], most if now == most else f"{now} of {most}"]
        rows.append(
            [
                _name(rail),
                "yes",
                rail["interface"],
                rail["link_layer"],
                *figures,
                near and f"{rail['closeness']} {near}",
            ]
        )
        reasons[f"A rail, as {rail['reason']}"].append(_name(rail))
    for port in host["other_ports"]:
        rate = port["rate_gbps"] if port["state"] == "ACTIVE" else port["state"]
        rows.append([_name(port), "no", ",".join(port["interfaces"]), port["link_layer"], rate, *[None] * 4])
        reasons[f"Left out, as {port['reason']}"].append(_name(port))
    columns = ["port", "rail", "interface", "link", "Gb/s", "GID", "MTU", "PCIe GB/s", "to GPU"]
    return _aligned(columns, rows) + [f"{reason}: {', '.join(names)}" for reason, names in reasons.items()]


def _site_files(host: SurveyedHost) -> list[str]:
    """With the start of each checksum, so that hosts whose files differ are shown apart."""
    rows = [
        [" -> ".join(filter(None, (file["path"], file["real_path"]))), (file["sha256"] or "")[:8], file["reason"]]
        for file in host["site_files"]
    ]
    return _aligned(["The host's files that jobs get", "SHA-256", "why"], rows)


def _settings(host: SurveyedHost) -> list[str]:
    way = "over the first rail and not TCP" if host["rails"] else "over TCP"
    return [
        "Settings for jobs",
        *(f"{name}={shown(name, value)}  # {host['env_reasons'][name]}" for name, value in host["env"].items()),
        f"For MPI's own messages, {way}:",
        *(f"{name}={value}" for name, value in host["mpi_env"].items()),
    ]


def _aligned(columns: list[str], rows: Sequence[Sequence[object]]) -> list[str]:
    """As lines, which can be compared between hosts, and which a narrow terminal wraps and does not cut."""
    cells = [columns, *([_cell(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells] if rows else []


def _name(port: RailJson | OtherPort) -> str:
    return f"{port['device']}:{port['port']}"


def _cell(value: object, unit: str = "") -> str:
    return "-" if value in (None, "") else f"{value:g}{unit}" if isinstance(value, float) else f"{value}{unit}"
