"""A finding: one thing that railup saw, with its evidence and its fix."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any, Literal

from railup.secrecy import redact

Severity = Literal["error", "warning", "info"]

# Errors that only wait for the user to say yes.
CONSENT_IDS = {"restart-needs-consent", "reboot-needs-consent", "gpus-busy", "run-needs-consent"}


@dataclass(frozen=True)
class Finding:
    id: str
    severity: Severity
    host: str | None
    evidence: str
    fix: str
    step: str | None = None

    def as_json(self) -> dict[str, Any]:
        return asdict(self) | {"evidence": redact(self.evidence), "fix": redact(self.fix)}


def error(id: str, host: str | None, evidence: str, fix: str) -> Finding:
    return Finding(id, "error", host, evidence, fix)


def errors_in(findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.severity == "error"]
