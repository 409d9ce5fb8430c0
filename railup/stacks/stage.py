"""A vendor's stage of the image, and what the stacks need in order to make one."""

import re
from dataclasses import KW_ONLY, dataclass, field, replace
from datetime import date
from typing import Any, NamedTuple

from railup.model.hardware import RdmaPort
from railup.stacks.facts import Configuration, HardwareFacts
from railup.stacks.recipe import Repository
from railup.stacks.tables import Source

Advice = tuple[str, str, str]  # a warning's id, evidence and fix

# What the build makes of the base's own system.
CODENAME = "$(railup-build os VERSION_CODENAME)"
SYSTEM = "$(railup-build os ID)$(railup-build os VERSION_ID)"


class RdmaCore(NamedTuple):
    system: str
    release: str
    version: int
    source: Source


_ARCHIVES = Source("the distributions' package archives", date(2026, 12, 26))
RDMA_CORES = (
    RdmaCore("ubuntu", "22.04", 39, _ARCHIVES),
    RdmaCore("ubuntu", "24.04", 50, _ARCHIVES),
    RdmaCore("ubuntu", "26.04", 61, _ARCHIVES),
    RdmaCore("debian", "12", 44, _ARCHIVES),
    RdmaCore("debian", "13", 56, _ARCHIVES),
)


@dataclass(frozen=True)
class File:
    """A file that the build reads."""

    key: str  # in railup_image_files
    name: str  # in the build context
    about: str
    source: str | None = None  # an address, `host:PATH`, or a path on the controller
    sha256: str | None = None

    @classmethod
    def chosen(cls, facts: Configuration, default: "File") -> "File":
        given = facts.settings["railup_image_files"].get(default.key, {})
        sha256 = given.get("sha256") or default.sha256
        return replace(default, source=given.get("source") or default.source, sha256=sha256 and sha256.lower())

    @property
    def is_settled(self) -> bool:
        """Otherwise the operator must supply it, or its checksum."""
        return bool(self.source and self.sha256)

    @property
    def address(self) -> str | None:
        return self.source if self.is_settled and "://" in str(self.source) else None

    @property
    def pattern(self) -> str:
        """A file that the operator puts into the context may keep the version in its name."""
        return self.name if self.is_settled or "." not in self.name else self.name.replace(".", "*.", 1)


@dataclass
class Stage:
    name: str
    template: str = "script.j2"  # railup's own, or one under stacks/
    _: KW_ONLY
    packages: list[str] = field(default_factory=list)  # these two are for railup's own template
    script: str = ""
    parts: dict[str, Any] = field(default_factory=dict)  # for the template
    files: list[File] = field(default_factory=list)
    keys: list[Repository] = field(default_factory=list)  # the package repositories whose keys it fetches
    repositories: list[str] = field(default_factory=list)  # the git repositories that it clones
    newest_ubuntu: str | None = None  # for the default base
    optional: bool = False  # the image may go without it, for want of a GPU's toolkit
    bases: str = ""  # a pattern for the names of bases that have that toolkit
    advice: list[Advice] = field(default_factory=list)

    @classmethod
    def inbox(cls) -> "Stage":
        return cls("inbox", "inbox.j2")


def is_given(facts: Configuration, key: str) -> bool:
    return key in facts.settings["railup_image_files"]


def signed(facts: Configuration, repository: Repository) -> Repository:
    """With the user's fingerprint. The other overrides name the host's system, which need not be the base's."""
    return repository.for_host(facts.with_settings(facts.settings | {"railup_repositories": {}}))


def tests_source(facts: Configuration, stage: Stage, project: str) -> Stage:
    """nccl-tests or rccl-tests: the operator's archive, or else the vendor's git repository."""
    if is_given(facts, "tests"):
        stage.files = [File("tests", "tests.tar.gz", f"The source archive of {project}")]
    else:
        stage.repositories = [f"{str(facts.settings['railup_image_tests_mirror']).rstrip('/')}/{project}.git"]
    return stage


def ports_of(facts: HardwareFacts | None, vendor: str) -> list[RdmaPort]:
    ports = facts.survey["rdma"]["ports"] if facts else []
    return [port for port in ports if port["pci"] and port["pci"]["vendor"] == vendor]


def rdma_core_in(base: str) -> int | None:
    """The release of rdma-core that a base's distribution offers, where its name tells; 0 if older than the table."""
    found = re.search(r"(ubuntu)[-:]?(\d\d\.\d\d)|(debian)[-:]?(\d\d)", base)
    if not found:
        return None
    name, release = filter(None, found.groups())
    return max((row.version for row in RDMA_CORES if row.system == name and row.release <= release), default=0)
