"""The input of the roles that install: the drivers, the reboot, the GPU's services, Docker and the toolkit."""

from typing import Literal

from typing_extensions import NotRequired, TypedDict

from railup.model.steps.common import FileToWrite, StepGuard, Upload

InstallRole = Literal["nic_driver", "gpu_driver", "rails", "gpu_services", "docker", "gpu_toolkit"]


class RepositoryToAdd(TypedDict):
    name: str
    uri: str
    key_url: str
    fingerprints: list[str]
    suite: str
    components: list[str]
    keyring: str


class FileToInstall(TypedDict):
    source: str
    sha256: str
    suffix: str
    installer: list[str]
    upload: str | None


class BranchToLock(TypedDict):
    add: str
    drop: str | None


class SearchPath(TypedDict):
    """What must come first on PATH, for DKMS to find the compiler under the plain name that it calls."""

    folders: list[str]
    links: dict[str, str]  # a plain name, and the program that it stands for


class PackageJob(TypedDict):
    """`stacks.recipe.Recipe` says what most of these mean."""

    stream: str | None
    lock: BranchToLock | None
    enable: list[str]
    compiler: SearchPath | None
    stages: list[list[str]]  # the packages, in the order of their transactions
    file: FileToInstall | None
    replace: bool
    dkms: list[str]
    kernel: str
    rebuild: bool
    hold: list[str]


class InstallStep(TypedDict):
    """What the role `install` applies."""

    manager: str
    repositories: list[RepositoryToAdd]
    upload: Upload | None
    job: PackageJob | None
    files: list[FileToWrite]
    initramfs: list[str] | None  # the command that rebuilds it
    reboot: str | None  # why
    modules: list[str]
    optional_modules: list[str]
    commands: list[str]
    sysctl: dict[str, str]
    services: list[str]
    guards: list[StepGuard]  # for the packages
    service_guards: list[StepGuard]
    restart_guards: NotRequired[list[StepGuard]]  # if the container toolkit has a job, after which Docker restarts


class DaemonConfig(TypedDict):
    content: str
    surveyed: str  # the checksum of the file that it was merged from
    mode: str
    action: Literal["reload", "restart"]
    validates: bool
    guards: list[StepGuard]


class DockerStep(InstallStep):
    service_manager: str
    config: DaemonConfig | None


class RebootStep(TypedDict):
    needed: bool
    timeout: int
    guards: list[StepGuard]
    covered: list[str]  # the ids of the work that the consent to a reboot covers
