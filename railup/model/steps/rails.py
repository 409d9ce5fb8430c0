"""The input of the role `rails`."""

from railup.model.rails import RailChange, RailEnd
from railup.model.steps.install import InstallStep


class RailsStep(InstallStep):
    """What it installs is the subnet manager."""

    change: RailChange | None  # None if nothing is to change, or the rails have no devices yet
    diff: str  # of the boot files
    ends: list[RailEnd]
