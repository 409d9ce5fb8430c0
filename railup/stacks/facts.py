"""A host as the vendors' stacks see it: its survey and its settings, to read only."""

import copy
import re
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from typing_extensions import Self

from railup.errors import RailupError
from railup.model.hardware import HardwareSurvey, PciDevice, SystemBasics
from railup.model.settings import Settings
from railup.model.survey import Survey, System
from railup.stacks.distributions import DISTRIBUTIONS, RHEL_FAMILY, Distribution

# For a system that railup does not know, by the words of its ID and ID_LIKE.
RPM_FAMILIES = {*RHEL_FAMILY, "fedora"}


def numbers_in(version: str) -> list[int]:
    """A version in a form that can be compared."""
    return [int(number) for number in re.findall(r"\d+", version)]


class Unsupported(RailupError):
    """This host cannot get what its hardware or its settings ask for."""

    def __init__(
        self, cause: str, fix: str, id: str = "unsupported-mix", devices: tuple[str, ...] = (), host: str | None = None
    ) -> None:
        super().__init__(id, cause, fix, host)
        self.finding = self.finding.about(*devices)


class Configuration:
    """The settings alone, for what is decided with no host too."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def setting(self, name: str) -> Any:
        """By a name that mypy cannot check, as one of a user's own stack is. Else read `settings`."""
        settings: Mapping[str, object] = self.settings
        if f"railup_{name}" not in settings:
            cause = f"A stack reads railup_{name}, which is not a setting."
            raise Unsupported(cause, "Add it to that stack's `settings`.", "stack-broken")
        return settings[f"railup_{name}"]

    def required(self, name: str, why: str) -> Any:
        if not self.setting(name):
            raise Unsupported(f"railup_{name} is not set. {why}", f"Set railup_{name}.", "setting-needed")
        return self.setting(name)

    def with_settings(self, settings: Settings) -> Self:
        changed = copy.copy(self)
        changed.settings = settings
        return changed


class HardwareFacts(Configuration):
    """With the hardware survey, which is all that `survey`, `export` and a Slurm job have."""

    def __init__(self, survey: HardwareSurvey, settings: Settings) -> None:
        super().__init__(settings)
        self.survey = survey

    @property
    def system(self) -> SystemBasics:
        return self.survey["system"]

    @property
    def system_name(self) -> str:
        like = self.system["like"]
        name = f"{self.system['id'] or 'a system without a name'} {self.system['version']}".strip()
        return f"{name} (like {like[0]})" if like and self.system["id"] not in (*RHEL_FAMILY, "ubuntu") else name

    @property
    def _own(self) -> tuple[str, str]:
        name, version = self.system["id"], self.system["version"]
        return "rhel" if name in RHEL_FAMILY else name, version if name == "ubuntu" else version.partition(".")[0]

    @property
    def is_known(self) -> bool:
        return "-".join(self._own) in DISTRIBUTIONS

    @property
    def distribution(self) -> Distribution | None:
        """The system whose packages the host takes; None if railup may install nothing on it."""
        return DISTRIBUTIONS.get("-".join(self._own)) or DISTRIBUTIONS.get(self.settings["railup_os_like"] or "")

    @property
    def os(self) -> str:
        """`ubuntu`, `debian`, or `rhel` for that whole family; else the system's own name."""
        return (self.distribution or self._own)[0]

    @property
    def release(self) -> str:
        """22.04 on Ubuntu; the major version elsewhere."""
        return (self.distribution or self._own)[1]

    @property
    def manager(self) -> str:
        names = {self.os} if self.distribution else {self.os, *self.system["like"]}
        return "dnf" if names & RPM_FAMILIES else "apt"

    @property
    def is_arm(self) -> bool:
        return self.system["architecture"] == "aarch64"

    @property
    def modules(self) -> dict[str, str]:
        """The loaded kernel modules, and the version of each that states one."""
        return self.system["modules"]

    def state(self, stack: str) -> Mapping[str, Any]:
        """What that stack's probe has found."""
        return self.survey["vendors"].get(stack, {})

    def pci(self, vendor: str, *classes: str) -> list[PciDevice]:
        """Devices that are the host's own to use: not those that are passed to a virtual machine."""
        return [
            device
            for device in self.survey["pci"]
            if device["vendor"] == vendor and device["class"].startswith(classes) and device["driver"] != "vfio-pci"
        ]

    def cannot_install(self, what: str) -> Unsupported:
        return Unsupported(
            f"The host needs {what}, which railup cannot install on {self.system_name}.",
            "Install it yourself: railup adopts what works. If this system takes the packages of "
            f"{', '.join(DISTRIBUTIONS)}, say which in railup_os_like.",
            "unsupported-os",
        )

    def known_distribution(self, what: str) -> Distribution:
        """For a recipe that is about to install `what`."""
        if not self.distribution:
            raise self.cannot_install(what)
        return self.distribution

    def only_on(self, what: str, *systems: str, arm: bool = True) -> None:
        self.known_distribution(what)
        if self.os not in systems or (self.is_arm and not arm):
            host = f"{self.system['id']} {self.system['version']} on {self.system['architecture']}"
            offered = " or ".join(systems) + ("" if arm else ", on x86_64")
            fix = f"Use {offered}, or install it yourself: railup adopts a driver that works."
            raise Unsupported(f"railup cannot install {what} on {host}.", fix)


class Facts(HardwareFacts):
    """With the whole survey, for deciding what to install and to run."""

    survey: Survey

    def __init__(self, survey: Survey, settings: Settings) -> None:
        super().__init__(survey, settings)

    @property
    def system(self) -> System:
        return self.survey["system"]

    @property
    def builder_repositories(self) -> list[str]:
        """CodeReady Builder, under any of its names, where the host has it switched off. EPEL's packages lean on it."""
        names = self.system["disabled_repositories"]
        return [
            name
            for name in names
            if re.fullmatch(r"(?i)crb|powertools|codeready-builder-(?!.*(debug|source|eus|beta)).*", name)
        ]

    @cached_property
    def packages(self) -> dict[str, str]:
        return dict(line.split(" ", 1) for line in self.system["packages"].splitlines())

    def versions_of(self, package: str) -> list[str]:
        """Of a package that can be installed several times, as a kernel can."""
        return re.findall(rf"^{re.escape(package)} (.+)$", self.system["packages"], re.M)

    def extra_modules(self, module: str) -> list[str]:
        """The package that brings a module which the running kernel lacks. Ubuntu split its kernels until 7.0."""
        is_split = self.os == "ubuntu" and numbers_in(self.system["kernel"])[:1] < [7]
        lacks = module not in self.system["modules_on_disk"]
        return [f"linux-modules-extra-{self.system['kernel']}"] if is_split and lacks else []
