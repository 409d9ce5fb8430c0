"""A workload's record, what a host's agent answers, and the results of the tasks for workloads and jobs."""

from typing import final

from typing_extensions import NotRequired, TypedDict

from railup.model.hardware import Process
from railup.model.results import RunResult


class WorkloadApp(TypedDict):
    app: str | None  # None for an image that the user names
    image: str | None  # None while Slurm is yet to choose a node, whose GPUs decide


class WorkloadRequest(WorkloadApp):
    """The controller's part of the record."""

    id: str
    cluster: str
    kind: str  # `workload` on one host, or `run` across the cluster
    name: str | None
    team: str | None
    queue: str | None
    command: str | None
    jupyter: bool
    max_runtime: float | None
    submitted_by: str
    members: list[str]  # by rank
    rank: int


class WorkloadOutcome(TypedDict):
    status: str
    reason: str | None
    exit_code: int | None
    ended: str | None


class InDocker(TypedDict, total=False):
    boot: str  # the host's, when it was claimed
    gpu_ids: list[str]
    container: str
    container_id: str
    removed: bool  # its container is
    handed_over: float  # this and the next by the host's monotonic clock
    clock: float
    pid: int
    birth: str | int | None  # what tells that process from a later one; 0 if it had none
    killed_for_memory: bool


class InSlurm(TypedDict, total=False):
    slurm_job: str | None
    node: str | None
    apps: dict[str, WorkloadApp]  # by the GPUs' vendor


class WorkloadRecord(WorkloadRequest, WorkloadOutcome, InDocker, InSlurm):
    """record.json, on each of its hosts or in the login's home on a Slurm site."""

    format: NotRequired[int]  # once it is stored
    created: str
    user: str
    gpus: list[int]
    port: int | None
    work_folder: str | None
    started: str | None
    deadline: str | None


class ClusterIdentity(TypedDict):
    record: str | None  # the cluster's, as it is stored
    others: list[str]  # the host's other clusters


class HostWorkloads(TypedDict):
    records: list[WorkloadRecord]
    faults: list[list[str]]  # for each record that cannot be read: a finding's id, its cause and its fix
    member: str | None
    members: list[str]


class HoldingWorkload(TypedDict):
    id: str
    submitted_by: str
    team: str | None
    deadline: str | None
    max_runtime: float | None


class GpuHolder(TypedDict, total=False):
    """It has one of the two."""

    workload: HoldingWorkload
    process: Process


class HostOffer(TypedDict):
    """`Offer` explains the keys."""

    member: str
    address: str
    stored: dict[str, object]  # the settings, unchecked
    image: str
    vendor: str | None
    holders: list[GpuHolder | None]
    load: int
    is_locked: bool
    runs_slurm: bool
    generation: int
    members: int
    aside: dict[str, str]


class ClaimAnswer(TypedDict):
    port: int | None
    user: str
    public_key: str


class MountJson(TypedDict):
    source: str
    target: str
    read_only: bool


class LaunchJson(TypedDict):
    """What goes into a workload's container."""

    command: list[str]
    env: dict[str, str]
    files: dict[str, str]  # each one's text
    hostname: str
    addresses: dict[str, str]  # for /etc/hosts
    mounts: list[MountJson]
    site_files: list[str]
    workdir: str | None
    work_top: str


class Polled(TypedDict):
    record: WorkloadRecord
    chunks: dict[str, str]  # by stream, in base64


class WorkloadSummary(WorkloadOutcome, WorkloadApp):
    """One account from the records of all of its hosts."""

    id: str
    kind: str
    name: str | None
    command: str | None
    team: str | None
    queue: str | None
    submitted_by: str
    user: str
    max_runtime: float | None
    created: str
    started: str | None
    deadline: str | None
    work_folder: str | None
    slurm_job: str | None
    hosts: list[str]
    gpus: int


class Attempted(RunResult, total=False):
    members: int
    took_part: int


@final
class NotStarted(Attempted, total=False):
    id: str  # if it may run all the same


class Started(WorkloadSummary, Attempted):
    pass


class StartedJob(Started):
    launcher: str
    detached: bool


class WorkloadList(TypedDict):
    cluster: str
    workloads: list[WorkloadSummary]


class WorkloadLogs(TypedDict):
    id: str
    status: str
    files: list[str]
    stream: NotRequired[str]  # this and the next unless it was downloaded
    text: NotRequired[str]


class WorkloadTunnel(TypedDict):
    id: str
    url: str
    port: int
    token: str
    pid: int


class AppJson(TypedDict):
    name: str
    version: str | None
    image: str
    gpu: str | None


class AppList(TypedDict):
    apps: list[AppJson]
