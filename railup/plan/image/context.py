"""The build context of a recipe. An image's tag is a digest of it, so an unchanged recipe builds nothing."""

import hashlib
import json
import re
import shlex
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import jinja2

from railup import stacks
from railup.secrecy import redact
from railup.stacks.facts import Unsupported
from railup.stacks.stage import File, Stage

FOLDER = Path(__file__).parent / "recipe"
HELPER = "railup-build"
# DEB/RPM where the families' names differ; one that ends in ? is taken only if it is offered.
TOOLS = (
    *("ca-certificates", "gcc", "iproute2/iproute", "libc6-dev/glibc-devel"),
    *("openssh-client/openssh-clients", "openssh-server", "procps/procps-ng", "/findutils"),
)
MPI = ("libopenmpi-dev/openmpi-devel", "openmpi-bin/openmpi")
VERBS = ("ibverbs-providers/libibverbs", "ibverbs-utils/libibverbs-utils", "perftest", "rdma-core")
# What the plainest recipe installs on Debian.
PACKAGES = tuple(sorted({name.partition("/")[0] for name in TOOLS + MPI + VERBS} - {""}))
# Narrower than what logs hide, since a doubt here would refuse a sound recipe.
_LOGIN = re.compile(
    r"""://[^/\s@]+@|((token|secret|passw(or)?d|(api|access|private)[_-]?key)(_key)?=|\bBearer )[^\s&]""", re.I
)


@dataclass(frozen=True)
class Mpi:
    kind: str  # auto, base, package or source
    archive: File | None


@dataclass(frozen=True)
class ImageRecipe:
    base: str
    mpi: Mpi
    gpu: Stage | None
    nic: Stage
    mirrors: dict[str, str]  # for the package sources that match each pattern
    packages: list[str]
    extra_files: list[File]
    steps: list[str]

    @property
    def stages(self) -> list[Stage]:
        return [stage for stage in (self.gpu, self.nic) if stage]

    @property
    def files(self) -> list[File]:
        """Those that the build is sure to read."""
        archive = [self.mpi.archive] if self.mpi.archive and self.mpi.kind == "source" else []
        return archive + [file for stage in self.stages for file in stage.files] + self.extra_files


def render(recipe: ImageRecipe, nic_only: bool = False) -> dict[str, str]:
    """Each file's name and text, apart from those under `files/`."""
    lists = {"tools": TOOLS, "mpi_packages": MPI, "verbs": VERBS}
    template = _templates().get_template("nic.j2" if nic_only else "Dockerfile.j2")
    dockerfile = template.render(
        vars(recipe) | {name: " ".join(items) for name, items in lists.items()}, nic_only=nic_only
    )
    for line in dockerfile.splitlines():
        if _LOGIN.search(line):
            raise Unsupported(
                f"A login would stay in the image's history: {redact(line).strip()[:200]}",
                "Use an address with no login in it: go through railup_proxy, or fetch the file and give its path.",
                "secret-in-image",
            )
    return {"Dockerfile": dockerfile} | {name: text_of(name) for name in [HELPER, *([] if nic_only else _programs())]}


def compile_templates() -> None:
    """For a task that would otherwise only wait."""
    for template in FOLDER.glob("*.j2"):
        _templates().get_template(template.name)


def tag_of(files: dict[str, str]) -> str:
    return "railup/node:" + hashlib.sha256(json.dumps(files, sort_keys=True).encode()).hexdigest()[:12]


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader([FOLDER, *stacks.__path__]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    templates.filters |= {"quote": shlex.quote, "json": json.dumps}
    return templates


@cache
def _programs() -> list[str]:
    return sorted(source.name for source in FOLDER.glob("*.c"))


@cache
def text_of(name: str) -> str:
    return (FOLDER / name).read_text()
