"""The input of the roles about membership: `ssh_trust`, `proof`, `teardown` and `workloads`."""

from typing_extensions import NotRequired, TypedDict

from railup.model.rails import RailChange
from railup.model.steps.common import FileToWrite, StepGuard


class KeygenStep(TypedDict):
    folder: str
    folders: list[str]  # to make in it
    keys: list[str]
    reload: str | None  # a container whose sshd is to read its key again
    guards: list[StepGuard]


class TrustStep(TypedDict):
    files: list[FileToWrite]


class MemberLogin(TypedDict):
    name: str
    address: str
    port: int


class ProofStep(TypedDict):
    commands: dict[str, str]  # to run in the container, by name


class LeavingStep(TypedDict):
    cluster: str
    guards: list[StepGuard]


class TeardownStep(TypedDict):
    container: str | None
    folder: str
    workloads: list[str]
    purges: bool
    rails: NotRequired[RailChange]  # that takes their set-up back
