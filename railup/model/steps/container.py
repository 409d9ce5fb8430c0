"""The input of the role `container`."""

from typing_extensions import NotRequired, TypedDict

from railup.model.steps.common import StepGuard


class DeviceRequest(TypedDict):
    """As Docker's API has it."""

    driver: str
    count: int
    capabilities: list[list[str]]


class ContainerAccess(TypedDict):
    """What a container may use of its host. A key that is not required is left out where it would be empty."""

    variables: NotRequired[dict[str, str]]  # those that its GPUs and NICs need
    capabilities: NotRequired[list[str]]
    mounts: NotRequired[list[str]]
    own_flags: NotRequired[list[str]]
    volumes: list[str]
    devices: list[str]
    device_requests: list[DeviceRequest]
    groups: list[str]
    privileged: bool
    ulimits: list[str]
    shm_size: str
    env: dict[str, str]


class ContainerOptions(ContainerAccess):
    """What becomes the flags of `docker run`."""

    hostname: str
    etc_hosts: dict[str, str]


class ContainerSpec(ContainerOptions):
    """Its digest is a label of the container, so a new key replaces every container that runs."""

    name: str
    image: str
    command: list[str]
    restart_policy: str


class SiteCopies(TypedDict):
    folder: str
    sources: dict[str, str]  # the host's paths, by their copies' names


class ContainerStep(ContainerSpec):
    labels: dict[str, str]
    flags: list[str]
    recreate: bool
    site: SiteCopies
    named: dict[str, str]  # the host's paths that the settings name, for the next survey
    is_customised: bool
    guards: list[StepGuard]


class KeptContainer(TypedDict):
    """A run that only replaces keys leaves the container as it is."""

    name: str
