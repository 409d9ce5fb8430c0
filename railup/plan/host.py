"""One host in a plan: what is known about it, and what has been decided."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Generic, get_args

from railup import settings
from railup.findings import CONSENT_IDS, Finding, error, errors_in
from railup.model.checks import PortsOpened, PortsTried, Proof, SourceCheck
from railup.model.contact import Contact
from railup.model.hardware import HardwareSurvey
from railup.model.plan import Change, HostPlan, HostStatus
from railup.model.scope import Scope, ScopedRole
from railup.model.settings import GivenSettings, Settings
from railup.model.steps import Role, Steps
from railup.model.steps.install import InstallRole
from railup.model.steps.preflight import Sources
from railup.model.survey import SomeSurvey, Survey, SurveyResult
from railup.stacks.base import GpuStack, NicStack
from railup.stacks.facts import Facts, Unsupported

DRIVER_ROLES: tuple[Role, ...] = ("nic_driver", "gpu_driver", "reboot")
ROLE_ORDER: tuple[Role, ...] = (
    *DRIVER_ROLES,
    "rails",
    "gpu_services",
    "docker",
    "gpu_toolkit",
    "image",
    "ssh_trust",
    "container",
)
INSTALL_ROLES: tuple[InstallRole, ...] = get_args(InstallRole)
TOP = "/var/lib/railup"


def folder_of(cluster: str) -> str:
    """Where a host keeps a cluster's record and keys."""
    return f"{TOP}/clusters/{cluster}"


def fault_note_of(cluster: str) -> str:
    """Where a host that left a cluster as faulty keeps the reason."""
    return f"{TOP}/faulty/{cluster}"


def _no_sources() -> Sources:
    return Sources(repositories=[], files=[], packages=[], jobs=[], pull=[], registries=[], image=[], build_mirrors=[])


@dataclass
class Host(Generic[SomeSurvey]):
    """A plain `Host` has the whole survey. Code that needs only the hardware's takes `AnyHost`."""

    name: str
    given: GivenSettings
    contact: Contact
    surveyed: SurveyResult[SomeSurvey]  # the survey task's result, which may be a failure
    listened: PortsOpened = field(default_factory=PortsOpened)
    tried: PortsTried = field(default_factory=PortsTried)
    fetched: SourceCheck = field(default_factory=SourceCheck)
    probed: Proof = field(default_factory=Proof)
    answers: dict[str, dict[str, Any]] = field(default_factory=dict)  # to each of `checks.CHECKS`, by its name
    checksum_here: Callable[[str], str | None] = lambda path: None  # of a file on the controller, if it is there
    fresh_keys: dict[str, str] = field(default_factory=dict)
    dropped_out: bool = False  # it failed in an earlier step of this run
    awaits_drivers: bool = False  # its batch of the drivers has not had its turn yet
    scope: Scope | None = None

    stored: GivenSettings = field(default_factory=GivenSettings)  # see `take_stored`
    member: str = ""
    generation: int | None = None  # of its own record, if it has one of this cluster
    is_member_by_address: bool = False  # it is taken for that member only because it has its address
    address: str = ""
    interface: str = ""
    gpu: GpuStack | None = None
    nic: NicStack | None = None
    skipped: bool = False
    sources: Sources = field(default_factory=_no_sources)
    findings: list[Finding] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    steps: Steps = field(default_factory=Steps)
    # These two serve `plan.scope`.
    left_out: list[Finding] = field(default_factory=list)  # those of the roles that it does not take
    lacks: dict[ScopedRole, str] = field(default_factory=dict)  # by role, why others cannot build on it yet

    @property
    def was_read(self) -> bool:
        return "survey" in self.surveyed

    @property
    def survey(self) -> SomeSurvey:
        """Only of a host that `was_read`."""
        return self.surveyed["survey"]

    @cached_property
    def settings(self) -> Settings:
        return settings.effective(self.stored, self.given)

    def take_stored(self, stored: GivenSettings) -> None:
        """Its settings are resolved again, with those of its record."""
        self.stored, self.settings = stored, settings.effective(stored, self.given)

    @cached_property
    def facts(self: "Host[Survey]") -> Facts:
        return Facts(self.survey, self.settings)

    @property
    def cluster(self) -> str:
        return self.settings["railup_cluster"]

    @property
    def status(self) -> HostStatus:
        ids = {finding.id for finding in errors_in(self.findings)}
        if not ids:
            return "ok"
        return "unreachable" if "unreachable" in ids else "blocked" if ids <= CONSENT_IDS else "failed"

    @property
    def healthy(self) -> bool:
        return self.status == "ok" and not self.skipped and not self.dropped_out

    def takes(self, *roles: ScopedRole) -> bool:
        """Whether the run is to apply any of these roles to it."""
        return self.scope is None or any(role in self.scope for role in roles)

    def change(self, role: Role, what: str) -> None:
        self.changes.append({"role": role, "what": what})

    def fault(self, id: str, evidence: str, fix: str, *devices: str) -> None:
        self.findings.append(error(id, self.name, evidence, fix).about(*devices))

    @contextmanager
    def noting_faults(self) -> Iterator[None]:
        """A stack's refusal becomes a fault, and planning goes on to find the others."""
        try:
            yield
        except Unsupported as refusal:
            self.findings.append(replace(refusal.finding, host=self.name))

    def warn(self, id: str, evidence: str, fix: str, *devices: str) -> None:
        self.findings.append(Finding(id, "warning", self.name, evidence, fix).about(*devices))

    def note(self, id: str, evidence: str, fix: str, *devices: str) -> None:
        self.findings.append(Finding(id, "info", self.name, evidence, fix).about(*devices))

    def skip(self, evidence: str, fix: str) -> None:
        self.skipped = True
        self.findings = [Finding("not-a-member", "info", self.name, evidence, fix)]

    def needs_restart_consent(self, evidence: str) -> None:
        fix = "Wait until that work has ended, or give --allow-restart (railup_allow_restart) to go ahead."
        finding = error("restart-needs-consent", self.name, evidence, fix)
        if not self.settings["railup_allow_restart"] and finding not in self.findings:
            self.findings.append(finding)

    def as_json(self) -> HostPlan:
        return {
            "status": self.status,
            "skipped": self.skipped,
            "member": self.member or None,
            "was_read": self.was_read,
            "generation": self.generation,
            "address": self.address or None,
            "interface": self.interface or None,
            "findings": [finding.as_json() for finding in self.findings],
            "changes": sorted(self.changes, key=lambda change: (*ROLE_ORDER, "teardown").index(change["role"])),
            "roles": [role for role in ROLE_ORDER if any(change["role"] == role for change in self.changes)],
            **self.steps,
        }


AnyHost = Host[HardwareSurvey]
