"""The image's recipe. Its tag is a digest of the recipe, so an unchanged recipe builds nothing."""

import hashlib
import json
from functools import cache
from pathlib import Path

import jinja2

from railup.plan.host import Host

RECIPE = Path(__file__).parent / "recipe"
PACKAGES = (
    "ca-certificates",
    "gcc",
    "ibverbs-providers",
    "ibverbs-utils",
    "iproute2",
    "libc6-dev",
    "libopenmpi-dev",
    "openmpi-bin",
    "openssh-client",
    "openssh-server",
    "perftest",
    "procps",
    "rdma-core",
)


@cache
def context(base: str) -> dict[str, str]:
    """The build context: each file's name and text."""
    template = jinja2.Template(
        (RECIPE / "Dockerfile.j2").read_text(),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    return {
        "Dockerfile": template.render(base=base, packages=PACKAGES),
        "allreduce.c": (RECIPE / "allreduce.c").read_text(),
    }


def tag_of(files: dict[str, str]) -> str:
    return "railup/node:" + hashlib.sha256(json.dumps(files, sort_keys=True).encode()).hexdigest()[:12]


def plan(host: Host) -> None:
    base = host.settings["railup_image_base"]
    files = context(base)
    tag = tag_of(files)
    builds = tag not in host.survey["docker"]["images"]
    host.steps["image"] = {"tag": tag, "base": base, "build": builds, "files": files if builds else {}}
    if builds:
        host.change("image", f"Build {tag} from {base}, as the host has no image of this recipe")
