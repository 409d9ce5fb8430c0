"""The input of the role `preflight`: the sources and the ports to try."""

from typing_extensions import TypedDict, final

from railup.model.setting_values import DaemonJson
from railup.model.steps.image import StagedFile
from railup.model.steps.install import FileToInstall, InstallRole, PackageJob, RepositoryToAdd


class JobToTry(PackageJob):
    role: InstallRole
    repositories: list[RepositoryToAdd]
    steering: list[str]  # the packages that steer the choice of those that follow
    follows: str | None


class ImageToPull(TypedDict):
    name: str
    registry: str
    repository: str
    reference: str
    architecture: str
    setting: str  # the one that chooses it
    hosts: int  # how many may pull it


@final
class Download(TypedDict):
    source: str


class BuildMirror(TypedDict):
    url: str
    is_needed: bool


class Sources(TypedDict):
    """What a host will have to fetch."""

    repositories: list[RepositoryToAdd]
    files: list[FileToInstall]
    packages: list[str]  # those that must come from the host's own repositories
    jobs: list[JobToTry]
    pull: list[ImageToPull]
    registries: list[str]
    image: list[Download | StagedFile | RepositoryToAdd]  # for its build
    build_mirrors: list[BuildMirror]


class SourcesToTry(Sources):
    engine: DaemonJson  # what is planned for Docker's way to a registry
    folders: list[str]  # to measure


class SourcesStep(TypedDict):
    manager: str
    sources: SourcesToTry


class ListenStep(TypedDict):
    address: str
    ports: list[int]


class PortToTry(TypedDict):
    host: str
    address: str
    port: int
    expect: str
