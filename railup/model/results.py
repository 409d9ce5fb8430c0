"""What the tasks give as their JSON, besides `findings`, and keep in a run's record.

The results of the benchmark and the fabric check are in `measurements`, and those of workloads in `workloads`.
"""

from typing import Literal, final

from typing_extensions import NotRequired, TypedDict

from railup.model.described import FindingJson, GpuJson, PublicHardware, RailJson
from railup.model.steps import ExpectedGpus
from railup.model.steps.image import CheckedItem


class RunResult(TypedDict, total=False):
    """The keys that a run on a cluster adds as it ends."""

    cluster: str
    cluster_id: str | None
    log: str | None


class HostChanges(TypedDict):
    status: str
    changed: int
    changes: list[str]


class ProvisionedHost(HostChanges):
    ready: bool
    address: str | None
    container: str | None
    image: str | None
    gpus: NotRequired[ExpectedGpus]  # this and the next two if the host was planned for
    nic_stack: NotRequired[str | None]
    rails: NotRequired[list[RailJson]]
    diff: NotRequired[str]  # under --check, of the rails' boot files


class ProvisionResult(RunResult):
    check: bool
    hosts: dict[str, ProvisionedHost]
    members: int
    took_part: int


class Purged(TypedDict):
    kind: str
    name: str  # a path, or an image's tag
    bytes: int | None  # None if it could not be measured in a minute


class NotPurged(TypedDict):
    kind: str
    name: str
    why: str


class Purge(TypedDict):
    removed: list[Purged]  # under --check, what would be
    stays: list[NotPurged]


class RemovedHost(HostChanges):
    removed: bool
    purge: NotRequired[Purge]


class TeardownResult(RunResult):
    check: bool
    hosts: dict[str, RemovedHost]
    members: int


class PlayResult(RunResult):
    """The record of a playbook or of roles that were run directly."""

    check: bool
    roles: list[str]  # those that have run to their end
    hosts: dict[str, RemovedHost]
    findings: list[FindingJson]


class SetAsideResult(RunResult):
    aside: dict[str, str]  # each host's reason
    members: int


class MemberChange(RunResult, total=False):
    """What a report reads of the record of a teardown, a set-aside or a rotation of keys."""

    check: bool
    hosts: dict[str, RemovedHost]
    aside: dict[str, str]


class ForgetResult(TypedDict):
    cluster: str
    copies: list[str]


class GpuSummary(ExpectedGpus):
    model: str | None
    devices: list[GpuJson]


class SurveyedHost(PublicHardware):
    status: Literal["ok"]
    gpus: GpuSummary
    ceiling_busbw: float | None
    findings: list[FindingJson]


class UnreadHost(TypedDict):
    status: Literal["failed", "unreachable"]
    findings: list[FindingJson]


class FleetSurvey(TypedDict):
    hosts: dict[str, SurveyedHost | UnreadHost]
    cluster: NotRequired[str]
    script: NotRequired[str]


class ImageHost(HostChanges):
    done: bool
    image: str | None
    id: str | None
    pushed: NotRequired[str | None]
    left_out: NotRequired[list[str]]
    checks: NotRequired[list[CheckedItem]]


class ImageResult(RunResult):
    check: bool
    hosts: dict[str, ImageHost]


class VerifyResult(RunResult):
    verdict: Literal["pass", "warn", "fail"]
    hosts: dict[str, ImageHost]


class RenderResult(TypedDict):
    dockerfile: str
    base: str
    files: list[str]
    needs: list[str]


@final
class JobExport(TypedDict):
    files: list[str]
    to: str
    cluster: str
    hosts: list[str]
    members: int
    took_part: int
    nodes: int
    ranks_per_node: int
    image: str
    launcher: Literal["torchrun", "mpirun"]


@final
class CdiExport(RunResult):
    to: Literal["cdi"]
    files: list[str]
    specs: dict[str, str]  # each host's file
    device: str | None
    members: int
    took_part: int


class ReportResult(TypedDict):
    path: str
    format: str
    verdict: str
    runs: list[str]


class LabUpResult(TypedDict):
    hosts: list[str]
    inventory: str
    ssh_config: str
    vars: str
    share: str


class LabDownResult(TypedDict):
    stopped: bool


class CompletionResult(TypedDict):
    script: str
