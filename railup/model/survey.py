"""The whole survey: the hardware's, and all the state that railup manages. Only root can take it."""

from typing import Generic, Literal

from typing_extensions import NotRequired, ReadOnly, TypedDict, TypeVar

from railup.model.checks import TaskResult
from railup.model.hardware import ClusterFiles, GpuProcess, Gpus, HardwareSurvey, Interfaces, Process, SystemBasics
from railup.model.rails import RailState


class System(SystemBasics):
    open_files: int  # the hard limit of process 1
    boot_id: str
    reboot_pending: str | None  # why, if an earlier run left one to do
    service_manager: Literal["systemd", "service"]
    services: dict[str, list[str]]  # what systemd says to `is-enabled` and to `is-active`
    lacks_apparmor_parser: bool
    packages: str  # one `name version` a line
    disabled_repositories: list[str]
    streams: dict[str, str]  # by dnf's module
    kernels: list[str]
    compiler: str  # that built the running kernel
    other_compilers: dict[str, str]  # by kernel
    zstd_modules: bool
    has_headers: bool
    refuses_unsigned_modules: bool
    modules_on_disk: dict[str, str]  # each with its version if it states one
    dkms: list[str]
    own_files: dict[str, str]  # the checksum of each of railup's boot files


class Listener(TypedDict):
    """The last three are absent if no process was found that has the socket."""

    address: str
    port: int
    pid: NotRequired[int]
    program: NotRequired[str]
    namespace: NotRequired[str]


class Firewall(TypedDict):
    tool: Literal["iptables", "nftables", "ufw", "firewalld"] | None
    rules: list[str]  # those that can stop traffic to or from the host


class Network(Interfaces):
    listeners: list[Listener]
    firewall: Firewall


class Container(TypedDict):
    name: str
    state: str
    image: str
    image_id: str
    base: str | None  # of an image that railup built
    restart: str
    labels: dict[str, str]  # only railup's
    namespace: str | None  # of its mounts, if it is railup's and runs
    detached_mounts: bool
    rdma_nodes: list[str]
    has_gpus: bool
    jobs: list[Process]


class WorkloadClaim(TypedDict):
    """A workload or job that runs, or that may yet start."""

    id: str
    cluster: str
    submitted_by: str
    gpus: int
    container: str
    started: bool


class DockerWork(TypedDict):
    """The part of `Docker` that tells whose work a step would end."""

    live_restore: bool
    cgroup_driver: str | None
    containers: list[Container]
    claims: list[WorkloadClaim]


class Docker(DockerWork):
    installed: bool
    running: bool
    error: str
    enabled: bool
    version: str | None
    has_own_route: bool  # to registries: a proxy or mirrors
    flags: list[str]  # the options on dockerd's command line
    config: str | None  # the text of daemon.json
    config_mode: str | None
    pending: str | None  # what an earlier run has yet to apply
    images: dict[str, str]  # each image's id, by tag, by digest and by itself
    image_contents: dict[str, str]  # by id, a digest of its layers and settings
    data_root: str
    containerd_root: str
    images_in_containerd: bool
    free_bytes: dict[str, int]  # by folder


class GpusAndHolders(Gpus):
    holders: list[int]  # the processes that keep the driver from being unloaded


class FolderEntry(TypedDict):
    mode: str
    uid: int
    sha256: str | None  # None for a folder, and for a private key


class ClusterFolder(ClusterFiles):
    others: ReadOnly[list[str]]  # the host's other clusters
    keys: ReadOnly[dict[str, str | None]]  # the public half of each private key; None if it is absent or damaged
    faulty: str | None  # the note that the host left as faulty
    entries: dict[str, FolderEntry]  # by their paths in the folder


class Survey(HardwareSurvey):
    system: ReadOnly[System]
    network: ReadOnly[Network]
    gpu: ReadOnly[GpusAndHolders]
    cluster: ReadOnly[ClusterFolder]
    docker: Docker
    rails: RailState


class GpuUsers(TypedDict):
    users: list[GpuProcess]


class HostWork(TypedDict):
    """The parts of a `Survey` that a step reads again before it could end someone's work."""

    docker: ReadOnly[DockerWork]
    gpu: ReadOnly[GpuUsers]


SomeSurvey = TypeVar("SomeSurvey", bound=HardwareSurvey, default=Survey, covariant=True)


class SurveyResult(TaskResult, Generic[SomeSurvey], total=False):
    survey: ReadOnly[SomeSurvey]
    busy: bool  # it failed as an earlier run's install is still at work
    refusal: list[str]  # it failed with this finding: an id, its cause and its fix
