"""Each role's input. A host's plan has only those that its verb needs."""

from typing import Literal

from typing_extensions import TypedDict

from railup.model.described import HardwareJson, RailJson
from railup.model.rails import RailToTry
from railup.model.settings import GivenSettings
from railup.model.steps.container import ContainerStep, KeptContainer
from railup.model.steps.image import CdiStep, CheckedItem, CommitStep, ImageOutcome, ImageStep, PrefetchStep, VerifyStep
from railup.model.steps.install import DockerStep, InstallRole, InstallStep, RebootStep
from railup.model.steps.members import KeygenStep, LeavingStep, MemberLogin, ProofStep, TeardownStep, TrustStep
from railup.model.steps.preflight import ListenStep, PortToTry, SourcesStep
from railup.model.steps.rails import RailsStep

Role = InstallRole | Literal["reboot", "image", "ssh_trust", "container", "teardown"]
# In a rollout, `drivers` stands for the drivers' roles and the reboot.
RolledRole = Role | Literal["drivers"]


class ExpectedGpus(TypedDict):
    vendor: str | None
    count: int


class PlannedHardware(TypedDict):
    gpus: ExpectedGpus
    nic_stack: str | None
    rails: list[RailJson]


class ReadyMember(TypedDict):
    container: str
    nic_stack: str | None
    rails: list[RailJson]
    has_rdma: bool
    shared_interface: bool  # the interface of its cluster address has other addresses too


class Steps(TypedDict, total=False):
    batch: dict[RolledRole, int]  # its batch in each role that has work
    proxy: dict[str, str]  # as environment variables

    # provision
    sources: SourcesStep
    listen: ListenStep
    attempts: list[PortToTry]
    nic_driver: InstallStep
    gpu_driver: InstallStep
    reboot: RebootStep
    rails: RailsStep  # only where a setting asks for it
    rails_to_try: list[RailToTry]
    gpu_services: InstallStep
    docker: DockerStep
    gpu_toolkit: InstallStep
    prefetch: PrefetchStep
    image: ImageStep
    keygen: KeygenStep
    ssh_trust: TrustStep
    container: ContainerStep | KeptContainer
    login: MemberLogin  # its own
    logins: list[MemberLogin]  # those that it tries
    proof: ProofStep
    hardware: PlannedHardware

    # teardown, and its outcome
    leaves_as: str | None  # None if it leaves without being a member
    leaving: LeavingStep
    teardown: TeardownStep
    is_clean: bool

    # use
    ready: ReadyMember
    settings: GivenSettings  # with the stored ones
    node: HardwareJson  # for a launch in the cluster's container
    node_on_host: HardwareJson  # for a container that mounts the host's own files, if that differs

    # the image verbs
    commit: CommitStep
    verify: VerifyStep
    checks: list[CheckedItem]
    cdi: CdiStep
    outcome: ImageOutcome
