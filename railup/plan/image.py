"""The image's recipe. Its tag is a digest of the recipe, so an unchanged recipe builds nothing."""

import hashlib
import json
from functools import cache
from pathlib import Path

import jinja2

from railup.plan import sources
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
        **{source.name: source.read_text() for source in sorted(RECIPE.glob("*.c"))},
    }


def tag_of(files: dict[str, str]) -> str:
    return "railup/node:" + hashlib.sha256(json.dumps(files, sort_keys=True).encode()).hexdigest()[:12]


def must_pull(host: Host) -> bool:
    base, images = host.settings["railup_image_base"], host.survey["docker"]["images"]
    return not {tag_of(context(base)), base, f"{base}:latest"} & images.keys()


def plan(host: Host) -> None:
    base = host.settings["railup_image_base"]
    files = context(base)
    tag = tag_of(files)
    builds = tag not in host.survey["docker"]["images"]
    host.steps["image"] = {"tag": tag, "base": base, "build": builds, "files": files if builds else {}}
    if builds:
        host.change("image", f"Build {tag} from {base}, as the host has no image of this recipe")
    engine_settings = host.settings["railup_docker_daemon"]
    if must_pull(host) and not (
        host.survey["docker"]["has_own_route"] or {"registry-mirrors", "proxies"} & engine_settings.keys()
    ):
        host.sources["registry"] = sources.registry_of(base)
