"""A host as the vendors' stacks see it: its survey and its settings, to read only."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from railup.errors import RailupError

RHEL_FAMILY = ("rhel", "rocky", "almalinux", "centos")


def numbers_in(version: str) -> list[int]:
    """A version in a form that can be compared."""
    return [int(number) for number in re.findall(r"\d+", version)]


class Unsupported(RailupError):
    """This host cannot get what its hardware or its settings ask for."""

    def __init__(self, cause: str, fix: str, id: str = "unsupported-mix") -> None:
        super().__init__(id, cause, fix)


@dataclass(frozen=True)
class Facts:
    survey: dict[str, Any]
    settings: dict[str, Any]

    def setting(self, name: str) -> Any:
        return self.settings[f"railup_{name}"]

    def required(self, name: str, why: str) -> Any:
        if not self.setting(name):
            raise Unsupported(f"railup_{name} is not set. {why}", f"Set railup_{name}.", "setting-needed")
        return self.setting(name)

    @property
    def system(self) -> dict[str, Any]:
        system: dict[str, Any] = self.survey["system"]
        return system

    @property
    def os(self) -> str:
        """`ubuntu`, `debian`, or `rhel` for that whole family."""
        return "rhel" if self.system["id"] in RHEL_FAMILY else str(self.system["id"])

    @property
    def release(self) -> str:
        """22.04 on Ubuntu; the major version elsewhere."""
        version: str = self.system["version"]
        return version if self.os == "ubuntu" else version.partition(".")[0]

    @property
    def manager(self) -> str:
        return "dnf" if self.os == "rhel" else "apt"

    @property
    def is_arm(self) -> bool:
        return bool(self.system["architecture"] == "aarch64")

    @cached_property
    def packages(self) -> dict[str, str]:
        return dict(line.split(" ", 1) for line in self.system["packages"].splitlines())

    @property
    def modules(self) -> dict[str, str]:
        """The loaded kernel modules, and the version of each that states one."""
        modules: dict[str, str] = self.system["modules"]
        return modules

    def pci(self, vendor: str, *classes: str) -> list[dict[str, Any]]:
        """Devices that are the host's own to use: not those that are passed to a virtual machine."""
        return [
            device
            for device in self.survey["pci"]
            if device["vendor"] == vendor and device["class"].startswith(classes) and device["driver"] != "vfio-pci"
        ]

    def only_on(self, what: str, *systems: str, arm: bool = True) -> None:
        if self.os not in systems or (self.is_arm and not arm):
            host = f"{self.system['id']} {self.system['version']} on {self.system['architecture']}"
            offered = " or ".join(systems) + ("" if arm else ", on x86_64")
            fix = f"Use {offered}, or install it yourself: railup adopts a driver that works."
            raise Unsupported(f"railup cannot install {what} on {host}.", fix)
