"""The plan as JSON: what the playbooks read as `railup_plan`, and what the tasks read of a run."""

from typing import Final, Literal

from typing_extensions import NotRequired, TypedDict

from railup.model.described import FindingJson
from railup.model.record import MemberEntry
from railup.model.steps import Role, RolledRole, Steps

PlanVerb = Literal[
    "provision",
    "teardown",
    "outcome",
    "set_aside",
    "use",
    "image.build",
    "image.cdi",
    "image.commit",
    "image.pull",
    "image.push",
    "image.verify",
]
PlanStage = Literal["preflight", "after drivers", "after rails", "converge", "proof", "outcome"]
HostStatus = Literal["ok", "failed", "unreachable", "blocked"]


class Change(TypedDict):
    role: Role
    what: str


class HostPlan(Steps):
    status: HostStatus
    skipped: bool
    member: str | None
    was_read: bool
    generation: int | None  # of its own record, if it has one of this cluster
    address: str | None
    interface: str | None
    findings: list[FindingJson]
    changes: list[Change]
    roles: list[Role]  # those that have work, in their order


class PlannedCluster(TypedDict):
    """As it is to be."""

    name: str
    id: str
    generation: int
    seen: int  # the newest generation that a host of this run has stored
    members: dict[str, MemberEntry]
    aside: dict[str, str]
    left: list[str]


class Round(TypedDict):
    """One batch of one role."""

    role: RolledRole
    batch: int
    of: int
    least_left: int  # it begins only if so many hosts are still in the run


class WholePlan(TypedDict):
    go: bool  # whether the healthy hosts may be changed
    cluster: PlannedCluster
    unknown: list[str]  # the members that neither take part nor are known to the controller
    leaving: list[str]
    rounds: list[Round]
    driver_rounds: list[Round]
    shared: dict[str, str]  # the texts with which the hosts' files begin
    has_hardware: bool
    findings: list[FindingJson]
    hosts: dict[str, HostPlan]


class PlanInPlay(WholePlan):
    """As the action `plan` returns it."""

    verb: PlanVerb
    taking_part: list[str]  # the hosts that it does not leave out
    reported: bool  # a task that started the playbook can now read it


class ScheduledTasks(TypedDict):
    tasks: Literal["check", "draft"]  # a file of the role's tasks
    title: str
    name: NotRequired[str]  # the check's


class ChecksDraft(TypedDict):
    """What the roles `preflight` and `proof` need of a plan, to run their checks."""

    schedule: list[ScheduledTasks]
    calls: dict[str, dict[str, dict[str, object]]]  # the arguments, by check and by host
    has_proof_to_judge: bool
    faulty: list[str]


# What the tasks read where a run ended before it had a plan, or where the plan lacks a host.
NO_CLUSTER: Final = PlannedCluster(name="", id="", generation=0, seen=0, members={}, aside={}, left=[])
NO_PLAN: Final = WholePlan(
    go=False,
    cluster=NO_CLUSTER,
    unknown=[],
    leaving=[],
    rounds=[],
    driver_rounds=[],
    shared={},
    has_hardware=False,
    findings=[],
    hosts={},
)
UNPLANNED: Final = HostPlan(
    status="failed",
    skipped=False,
    member=None,
    was_read=False,
    generation=None,
    address=None,
    interface=None,
    findings=[],
    changes=[],
    roles=[],
)
