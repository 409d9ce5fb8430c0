"""What the hosts answer to the checks of preflight and of the proof, and to the questions about an image.

A result has only the keys of `TaskResult` if its task failed, and is empty if the task did not run.
"""

from typing import Literal

from typing_extensions import NotRequired, TypedDict

from railup.model.hardware import Process


class TaskResult(TypedDict, total=False):
    """How a failure is told, by Ansible and by a direct call alike."""

    failed: bool
    unreachable: bool
    msg: str
    module_stdout: str
    module_stderr: str


class SourceFault(TypedDict):
    kind: str  # what was tried, or the name of the repository
    error: str
    package: NotRequired[str]  # this and the next two if the kind is `package`
    role: NotRequired[str]
    offers: NotRequired[list[str] | None]  # None if only the packages' combination fails
    why: NotRequired[Literal["missing", "architecture", "login", "insecure", "unreachable"]]  # if the kind is `pull`
    setting: NotRequired[str]


class SourceDoubt(TypedDict):
    kind: Literal["sources", "mirror", "build-mirror", "after-file", "packages", "pull"]
    error: str


class PackageSizes(TypedDict, total=False):
    """In bytes. It is empty if the package manager could not say."""

    download: int
    installed: int


class Layer(TypedDict):
    size: int
    is_packed: bool


class Disk(TypedDict):
    free: int
    device: int | str  # the same for folders that share a file system


class SourceCheck(TaskResult, total=False):
    faults: list[SourceFault]
    doubts: list[SourceDoubt]
    packages: PackageSizes
    images: dict[str, list[Layer]]
    disks: dict[str, Disk]  # by folder


class PortListener(TypedDict):
    token: str  # what it answers with
    high_port: int


class PortsOpened(TaskResult, total=False):
    listener: PortListener


class MissedPort(TypedDict):
    host: str
    port: int
    error: str


class PortsTried(TaskResult, total=False):
    missed: list[MissedPort]


class KeysMade(TaskResult, total=False):
    made: dict[str, str]  # the public half of each new key


class TrustCheck(TaskResult, total=False):
    reached: list[str]  # the members whose containers let this one log in


class CommandOutput(TypedDict):
    status: int
    output: str


class ContainerCheck(TaskResult, total=False):
    answers: dict[str, CommandOutput]  # by the question's name


class ImageCheck(ContainerCheck, total=False):
    environment: dict[str, str]
    labels: dict[str, str]
    refusal: str | None  # why no container of the image starts


class ImageCommit(TaskResult, total=False):
    left_out: list[str]  # paths


RdmaFileKind = Literal["library", "provider", "program"]


class RdmaFile(TypedDict):
    path: str
    kind: RdmaFileKind
    versions: list[str]  # of the glibc and libibverbs symbols that it names


class RdmaUserspace(TaskResult, total=False):
    files: list[RdmaFile]  # libibverbs comes first
    drivers: str | None  # the folder that lists the providers


class CdiCheck(TypedDict, total=False):
    host: RdmaUserspace
    image: ImageCheck


class Proof(ImageCheck, ImageCommit, CdiCheck):
    """What a run found after its changes. Each playbook has one such check, and so fills one of these parts."""


class GpuWorkload(TypedDict):
    id: str
    user: str


class GpuWork(TypedDict):
    """Who has a host's GPUs at this moment."""

    is_locked: bool
    workloads: list[GpuWorkload]
    processes: list[Process]
