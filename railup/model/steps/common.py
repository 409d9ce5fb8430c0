"""What the inputs of several roles are made of."""

from typing import Literal

from typing_extensions import NotRequired, TypedDict

# The keys of `module_utils/work.py`'s HARMS.
Harm = Literal[
    "container-removal",
    "workload-removal",
    "docker-restart",
    "docker-stop",
    "systemd-reload",
    "gpu-driver-change",
    "reboot",
]
# From the controller to the host.
Upload = TypedDict("Upload", {"from": str, "to": str})


class StepGuard(TypedDict):
    """What a step must not do without consent."""

    harm: Harm
    cluster: str
    evidence: str  # up to the list of the work


class FileToWrite(TypedDict):
    """It has `content`, a link's `target`, or `absent`."""

    path: str
    shared: NotRequired[str]  # the name of the plan's shared text that goes before the content
    content: NotRequired[str]
    target: NotRequired[str]
    absent: NotRequired[bool]
