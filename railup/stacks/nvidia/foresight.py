"""What goes with a driver that is yet to be installed, so that preflight can look for it, or refuse it."""

import re
from dataclasses import replace

from railup.model.survey import System
from railup.stacks.efa import gpudirect as efa
from railup.stacks.facts import Facts
from railup.stacks.nvidia import services
from railup.stacks.nvidia.driver import default_branch
from railup.stacks.nvidia.state import state_of
from railup.stacks.recipe import FOLLOWED_VERSION, Recipe

# The package with the modules' sources, under any of its names. Its version is the driver's.
MODULES_PACKAGE = r"(kmod-)?nvidia-.*dkms.*"
DRIVERS_NAME = "(?:nvidia|cuda-drivers)"


def services_after(facts: Facts, driver: Recipe) -> Recipe | None:
    """None also where nothing names a branch, so that it shows only after the install."""
    if not (driver.packages or driver.base):
        return None
    packages = [name for name in driver.packages + driver.base if re.search(DRIVERS_NAME, name)]
    steering = [*driver.pins, driver.stream or "", driver.lock.add if driver.lock else ""]
    named = re.search(rf"{DRIVERS_NAME}[^\d ]*(\d{{3}})\b", " ".join(packages + steering))
    if not named and any(map(services.PACKAGE.fullmatch, facts.packages)):
        return None  # the host's own Fabric Manager may turn out to fit
    branch = int(named[1]) if named else default_branch(facts)
    version = f"{branch}.0.0"  # stands for the one that the package manager will choose
    is_open = (
        not packages or "open" in " ".join(packages) or branch > facts.settings["railup_nvidia_last_proprietary_branch"]
    )
    later = services.recipe(_with_driver(facts, version, packages, is_open))
    wanted = [name.replace(version, FOLLOWED_VERSION) for name in later.packages]
    # The driver's own step enables the stream.
    return replace(later, packages=wanted, stream=None, follows=MODULES_PACKAGE) if named else None


def _with_driver(facts: Facts, version: str, packages: list[str], is_open: bool) -> Facts:
    installed = [f"{name.partition('=')[0]} {version}-1" for name in packages]
    system: System = {
        **facts.system,
        "modules": facts.modules | {"nvidia": version},
        "packages": "\n".join(facts.system["packages"].splitlines() + installed),
        "services": {name: unit for name, unit in facts.system["services"].items() if name != services.FABRIC_MANAGER},
    }
    # Amazon's efa tells what it can reach only of a driver that is loaded.
    answers = all(port["p2p"] is None for port in efa.ports(facts))
    vendors = facts.survey["vendors"] | {"nvidia": {**state_of(facts), "open": is_open, "answers": answers}}
    return Facts(
        {**facts.survey, "system": system, "vendors": vendors}, facts.settings | {"railup_nvidia_branch": None}
    )
