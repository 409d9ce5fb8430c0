"""One host in a plan: what is known about it, and what has been decided."""

from dataclasses import dataclass, field
from typing import Any

from railup.findings import Finding, error, errors_in
from railup.plan import settings
from railup.plan.settings import Settings

Survey = dict[str, Any]

ROLE_ORDER = ("docker", "image", "ssh_trust", "container")
TOP = "/var/lib/railup"
CONSENT_IDS = {"restart-needs-consent", "reboot-needs-consent"}


def folder_of(cluster: str) -> str:
    """Where a host keeps a cluster's record and keys."""
    return f"{TOP}/clusters/{cluster}"


@dataclass
class Host:
    name: str
    given: Settings
    contact: dict[str, Any]  # what `remote.lock.acquire` said of it
    surveyed: dict[str, Any]  # the survey task's result, which may be a failure
    listened: dict[str, Any] = field(default_factory=dict)  # the results of the port check's tasks
    tried: dict[str, Any] = field(default_factory=dict)
    fresh_keys: dict[str, str] = field(default_factory=dict)
    dropped_out: bool = False  # it failed in an earlier step of this run

    stored: Settings = field(default_factory=dict)
    member: str = ""
    address: str = ""
    interface: str = ""
    skipped: bool = False
    findings: list[Finding] = field(default_factory=list)
    changes: list[dict[str, str]] = field(default_factory=list)
    steps: dict[str, Any] = field(default_factory=dict)  # each role's input

    @property
    def survey(self) -> Survey:
        return self.surveyed.get("survey") or {}

    @property
    def settings(self) -> Settings:
        return settings.effective(self.stored, self.given)

    @property
    def cluster(self) -> str:
        return str(self.settings["railup_cluster"])

    @property
    def status(self) -> str:
        ids = {finding.id for finding in errors_in(self.findings)}
        if not ids:
            return "ok"
        return "unreachable" if "unreachable" in ids else "blocked" if ids <= CONSENT_IDS else "failed"

    @property
    def healthy(self) -> bool:
        return self.status == "ok" and not self.skipped and not self.dropped_out

    def change(self, role: str, what: str) -> None:
        self.changes.append({"role": role, "what": what})

    def fault(self, id: str, evidence: str, fix: str) -> None:
        self.findings.append(error(id, self.name, evidence, fix))

    def warn(self, id: str, evidence: str, fix: str) -> None:
        self.findings.append(Finding(id, "warning", self.name, evidence, fix))

    def skip(self, evidence: str, fix: str) -> None:
        self.skipped = True
        self.findings = [Finding("not-a-member", "info", self.name, evidence, fix)]

    def needs_restart_consent(self, evidence: str) -> None:
        if not self.settings["railup_allow_restart"]:
            fix = "Wait until that work has ended, or give --allow-restart (railup_allow_restart) to go ahead."
            self.fault("restart-needs-consent", evidence, fix)

    def as_json(self) -> dict[str, Any]:
        return {
            "status": self.status,
            "skipped": self.skipped,
            "member": self.member or None,
            "address": self.address or None,
            "interface": self.interface or None,
            "findings": [finding.as_json() for finding in self.findings],
            "changes": self.changes,
            "roles": [role for role in ROLE_ORDER if any(change["role"] == role for change in self.changes)],
            **self.steps,
        }
