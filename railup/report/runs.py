"""The runs that a report tells of, from records of any release. All their text is printable, and holds no secret."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from datetime import datetime, timezone
from pathlib import Path
from typing import Any, TypeVar

from railup import secrecy
from railup.findings import Finding
from railup.model.described import FindingJson, RailJson
from railup.model.measurements import BenchResult, CeilingPart, FabricLink, FabricResult, StoredResult, TableRow
from railup.model.results import FleetSurvey
from railup.prove import record, refusal
from railup.prove.evidence import EvidenceCheck
from railup.report import older_records
from railup.state import SavedRun

T = TypeVar("T")
TASKS = BENCH, FABRIC, SURVEY = "bench-allreduce", "check-fabric", "survey"
VERDICTS = ("pass", "warn", "fail")
STATUSES = ("done", "checked", "blocked", "refused")
COMPONENTS = {
    "gpu": "GPU",
    "gpu_driver": "GPU driver",
    "gpu_firmware": "GPU firmware",
    "nic_driver": "NIC driver",
    "nic_firmware": "NIC firmware",
    "ofed": "OFED",
    "nccl": "NCCL",
    "rccl": "RCCL",
    "os": "System",
    "kernel": "Kernel",
}

# Neither XML nor UTF-8 can hold these, and the last two groups would turn the text round.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff\u202a-\u202e\u2066-\u2069]")


@dataclass(frozen=True)
class Doubt(Finding):
    """Why a pass may not hold for the cluster as it is now."""

    run: str | None = None  # the id of the run that it is about

    def as_json(self) -> FindingJson:
        return {**super().as_json(), "run": self.run}


def doubt(id: str, run: str | None, host: str | None, evidence: str, fix: str) -> Doubt:
    return Doubt(id, "warning", host, evidence, fix, run=run)


@dataclass(frozen=True)
class Point:
    bytes: int
    time_us: float
    algbw: float
    busbw: float
    in_place_busbw: float
    wrong: int | None


@dataclass(frozen=True)
class RailUse:
    device: str
    sent_bytes: int | None
    port: int = 1
    rise: int | None = None
    troubles: dict[str, dict[str, int]] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.device if self.port == 1 else f"{self.device}:{self.port}"


@dataclass(frozen=True)
class PathSummary:
    name: str
    test: str
    typical: float
    expected: float | None


@dataclass(frozen=True)
class Figure:
    device: str | None
    bandwidth: float | None
    status: str


@dataclass(frozen=True)
class ReportedRun:
    id: str
    task: str
    started: datetime
    cluster: str
    verdict: str
    transport: str
    hosts: list[str]
    members: int
    findings: list[Finding]
    versions: dict[str, dict[str, str]]
    log_path: Path
    is_verdict: bool  # it was not refused, and did not have --check
    is_under_slurm: bool
    cluster_id: str | None
    generation: int | None  # of the hosts' record
    in_service: list[str] | None  # the members that were not set aside, if the record tells
    doubts: list[Doubt]

    @property
    def verdict_now(self) -> str:
        return "warn" if self.verdict == "pass" and self.doubts else self.verdict


@dataclass(frozen=True)
class Bench(ReportedRun):
    engine: str
    launcher: str
    collective: str
    algorithm: str | None
    ranks: int
    rows: list[Point]
    checks: list[EvidenceCheck]
    gpudirect: bool | None
    busbw: float | None  # of the largest message
    ceiling_busbw: float | None
    ceiling_parts: list[CeilingPart]
    shares: dict[str, float]  # those that pass and warn, if the figure was held to the ceiling
    single_host_busbw: dict[str, float]
    rails: dict[str, list[RailUse]]  # over TCP, each host's interface

    def at(self, size: int) -> float | None:
        return next((min(row.busbw, row.in_place_busbw) for row in self.rows if row.bytes == size), None)

    @property
    def setup(self) -> tuple[object, ...]:
        """Runs that share it can be compared."""
        return sorted(self.hosts), self.ranks, self.engine, self.collective, self.algorithm


@dataclass(frozen=True)
class Fabric(ReportedRun):
    paths: list[PathSummary]
    status: dict[str, str]
    figures: dict[str, dict[str, Figure]]  # by host, and then by path
    suspects: list[str]
    links: list[FabricLink]
    rounds: int

    @property
    def setup(self) -> tuple[object, ...]:
        return (sorted(self.hosts),)


@dataclass(frozen=True)
class SurveyRun(ReportedRun):
    rails: dict[str, list[RailJson]]


@dataclass(frozen=True)
class Report:
    runs: list[ReportedRun]  # at most one of each task, newest first
    history: list[ReportedRun]  # those with a verdict, and the ones before them, newest first
    notes: list[Finding]  # about the report itself

    @property
    def judged(self) -> list[ReportedRun]:
        return [run for run in self.runs if run.task != SURVEY]

    @property
    def earlier(self) -> list[ReportedRun]:
        return [run for run in self.history if all(run.id != own.id for own in self.runs)]

    @property
    def verdict(self) -> str:
        return max((run.verdict_now for run in self.judged), key=VERDICTS.index)

    @property
    def doubts(self) -> list[Doubt]:
        return list(dict.fromkeys(item for run in self.judged for item in run.doubts))

    def of(self, kind: type[T]) -> T | None:
        return next((run for run in self.runs if isinstance(run, kind)), None)


def plain(text: str) -> str:
    """Hidden as a record's values are, so a name or a verdict stays whole though a password is spelt the same."""
    return _UNPRINTABLE.sub("\ufffd", secrecy.recorded("", text))


def read(saved: SavedRun) -> ReportedRun:
    stored = _plain(saved.result)
    if saved.task == BENCH:
        older_records.complete(stored)
    result: StoredResult = stored
    findings = [Finding.from_json(finding) for finding in result["findings"]]
    if (status := result.get("status", "done")) not in STATUSES:
        raise ValueError(f"the status {status} is unknown")
    is_verdict = status == refusal.status_of(findings) == "done" and not result.get("check")
    verdict = VERDICTS[VERDICTS.index(str(result["verdict"]))] if is_verdict and saved.task != SURVEY else ""
    started = datetime.strptime(saved.started, "%Y-%m-%dT%H:%M:%SZ").replace(tzinfo=timezone.utc)
    hosts, members = list(result["hosts"]), max(result.get("members") or 0, len(result["hosts"]))
    aside = {finding.host for finding in findings if finding.id == "set-aside"}
    in_service = result.get("in_service") or (hosts if hosts and len(hosts) + len(aside) >= members else None)
    generation = result.get("generation")
    run = ReportedRun(
        id=plain(saved.id),
        task=saved.task,
        started=started,
        cluster=result.get("cluster", "default"),
        verdict=verdict,
        transport=result.get("transport", "unknown"),
        hosts=hosts,
        members=members,
        findings=findings,
        versions=result.get("versions", {}),
        log_path=saved.log_path,
        is_verdict=is_verdict,
        is_under_slurm=result.get("launcher") == "slurm",
        cluster_id=result.get("cluster_id"),
        generation=generation and int(generation),
        in_service=in_service and list(in_service),
        doubts=[],
    )
    if not is_verdict:
        return run
    if saved.task == SURVEY:
        return _survey(stored, run)
    return _bench(stored, run) if saved.task == BENCH else _fabric(stored, run)


def _bench(result: BenchResult, run: ReportedRun) -> ReportedRun:
    checks = [_made(EvidenceCheck, check) for check in result.get("evidence", [])]
    is_held = any(check.name == "bandwidth" for check in checks)
    rails = {host: [_made(RailUse, rail) for rail in rails] for host, rails in result.get("rails", {}).items()}
    if not any(rails.values()):
        rails = {host: [RailUse(use["name"], use["sent_bytes"])] for host, use in result.get("interfaces", {}).items()}
    return Bench(
        **vars(run),
        algorithm=result.get("algorithm"),
        gpudirect=result.get("gpudirect"),
        busbw=record.headline(result),
        ceiling_busbw=_number(result.get("ceiling_busbw")),
        engine=result["engine"],
        launcher=result.get("launcher") or "mpirun",
        collective=result.get("collective") or "all_reduce",
        ranks=int(result["ranks"]),
        rows=[_point(row) for row in result["rows"]],
        checks=checks,
        ceiling_parts=result.get("ceiling_parts", []),
        shares={"pass": _share(result["pass_share"]), "warn": _share(result["warn_share"])} if is_held else {},
        single_host_busbw={host: float(busbw) for host, busbw in result.get("single_host_busbw", {}).items()},
        rails=rails,
    )


def _point(row: TableRow) -> Point:
    time, algbw, busbw, in_place = (float(row[key]) for key in ("time_us", "algbw", "busbw", "in_place_busbw"))
    return Point(int(row["bytes"]), time, algbw, busbw, in_place, row["wrong"] and int(row["wrong"]))


def _fabric(result: FabricResult, run: ReportedRun) -> ReportedRun:
    paths, hosts = [_made(PathSummary, path) for path in result["rails"]], result["hosts"]
    return Fabric(
        **vars(run),
        paths=paths,
        status={name: host["status"] for name, host in hosts.items()},
        figures={
            name: {path.name: _made(Figure, host["rails"][path.name]) for path in paths} for name, host in hosts.items()
        },
        suspects=[item["host"] + (f" ({item['rail']})" if item["rail"] else "") for item in result["suspects"]],
        links=result["links"],
        rounds=int(result["rounds"]),
    )


def _survey(result: FleetSurvey, run: ReportedRun) -> ReportedRun:
    hosts = {name: host for name, host in result["hosts"].items() if host["status"] == "ok"}
    run = replace(run, versions={name: host["versions"] for name, host in hosts.items()})
    return SurveyRun(**vars(run), rails={name: host["rails"] for name, host in hosts.items()})


def _share(value: float | None) -> float:
    if value is None:
        raise ValueError("the bandwidth was judged by no share of the ceiling")
    return float(value)


def _number(value: float | None) -> float | None:
    return None if value is None else float(value)


def _made(kind: type[T], data: Mapping[str, object]) -> T:
    """A record may have more keys than are wanted here."""
    return kind(**{item.name: data[item.name] for item in fields(kind) if item.name in data})  # type: ignore[arg-type]


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {plain(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return plain(value) if isinstance(value, str) else value
