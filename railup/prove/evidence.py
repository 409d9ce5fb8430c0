"""What a run left behind, and a verdict with the checks that it rests on."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from railup.findings import Finding, Severity
from railup.model.measurements import EvidenceJson


def verdict_of(findings: list[Finding]) -> str:
    severities = {finding.severity for finding in findings}
    return "fail" if "error" in severities else "warn" if "warning" in severities else "pass"


def listed(items: list[str], separator: str = ", ", most: int = 8) -> str:
    return separator.join(items[:most]) + (f"{separator}and {len(items) - most} more" if len(items) > most else "")


@dataclass(frozen=True)
class Observed:
    status: int | None  # the launcher's; None if the time ran out, and -1 if the connection was lost
    output: str
    logs: str = ""  # the ranks' debug files, one after another
    rises: dict[str, dict[str, int]] = field(default_factory=dict)  # each host's counters over the run
    lost: tuple[str, ...] = ()  # the hosts that fell silent, or whose container ended


@dataclass(frozen=True)
class EvidenceCheck:
    name: str
    ok: bool
    detail: str
    severity: Severity | None = None  # of its finding, if it is not ok

    def as_json(self) -> EvidenceJson:
        data: EvidenceJson = {"name": self.name, "ok": self.ok, "detail": self.detail}
        return {**data, "severity": self.severity} if self.severity else data


@dataclass
class Verdict:
    transport: str = "unknown"
    checks: list[EvidenceCheck] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)

    @property
    def word(self) -> str:
        return verdict_of(self.findings)

    def confirm(self, name: str, detail: str) -> None:
        self.checks.append(EvidenceCheck(name, True, detail))

    def refute(
        self,
        name: str,
        id: str,
        detail: str,
        fix: str,
        host: str | None = None,
        severity: Severity = "error",
        devices: Iterable[str] = (),
    ) -> None:
        self.checks.append(EvidenceCheck(name, False, detail, severity))
        self.note(id, severity, detail, fix, host, devices)

    def note(
        self, id: str, severity: Severity, evidence: str, fix: str, host: str | None = None, devices: Iterable[str] = ()
    ) -> None:
        self.findings.append(Finding(id, severity, host, evidence, fix).about(*devices))
