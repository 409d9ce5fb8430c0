"""A verdict, and the checks that it rests on."""

from dataclasses import dataclass, field

from railup.findings import Finding, error


def verdict_of(findings: list[Finding]) -> str:
    severities = {finding.severity for finding in findings}
    return "fail" if "error" in severities else "warn" if "warning" in severities else "pass"


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    detail: str


@dataclass
class Verdict:
    transport: str = "unknown"
    checks: list[Check] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)

    @property
    def word(self) -> str:
        return verdict_of(self.findings)

    def confirm(self, name: str, detail: str) -> None:
        self.checks.append(Check(name, True, detail))

    def refute(self, name: str, id: str, detail: str, fix: str, host: str | None = None) -> None:
        self.checks.append(Check(name, False, detail))
        self.findings.append(error(id, host, detail, fix))
