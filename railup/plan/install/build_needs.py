"""What a host needs before DKMS can build a module for its running kernel."""

import re

from railup.plan.install import compilers
from railup.stacks.facts import Facts, numbers_in
from railup.stacks.recipe import Recipe

# The packages that follow a kernel series, like linux-image-generic-hwe-22.04 and linux-image-cloud-amd64.
KERNEL_SERIES = re.compile(r"linux-image-(?!extra|unsigned|.*(?:dbg|template))([a-z].*)")
# From RHEL 9 on, dkms requires NAME-devel-matched for each of these whose NAME-core is installed. Left to choose,
# dnf takes the newest, and with it the core of a newer kernel without that kernel's modules.
MATCHED_KERNELS = ("kernel", "kernel-64k", "kernel-debug", "kernel-rt")
FIRST_WITH_MATCHED = 9


def packages(facts: Facts, recipe: Recipe) -> list[str]:
    """Those that the host lacks. They must be installed in one transaction."""
    if chosen := facts.settings["railup_build_packages"]:
        return [name for name in chosen if name not in facts.packages]
    tools = ["gcc", *compilers.packages(facts), "make", "dkms"]
    tools += ["zstd"] if facts.system.get("zstd_modules") else []  # dkms calls it, and does not depend on it
    only_rebuilds = not (recipe.base or recipe.file or recipe.packages)
    missing = [name for name in tools if name not in facts.packages]
    return missing + (_for_dnf(facts, only_rebuilds) if facts.os == "rhel" else _for_apt(facts))


def _for_apt(facts: Facts) -> list[str]:
    """Headers for the kernel that runs, and the package that brings those of later kernels."""
    kinds = (KERNEL_SERIES.fullmatch(name) for name in facts.packages)
    lasting = [f"linux-headers-{kind[1]}" for kind in kinds if kind]
    headers = [] if facts.system["has_headers"] else [f"linux-headers-{facts.system['kernel']}"]
    return [name for name in lasting if name not in facts.packages] + headers


def _for_dnf(facts: Facts, only_rebuilds: bool) -> list[str]:
    has_dkms, (name, version) = "dkms" in facts.packages, _running_kernel(facts)
    names = [] if has_dkms or "epel-release" in facts.packages or facts.system["id"] == "rhel" else ["epel-release"]
    names += [] if facts.system["has_headers"] else [f"{name}-devel-{version}"]
    # A driver's package may need a later dkms than the host's.
    if int(facts.release) < FIRST_WITH_MATCHED or (has_dkms and only_rebuilds):
        return names
    for kind in MATCHED_KERNELS:
        newest = max(facts.versions_of(f"{kind}-core"), key=numbers_in, default=None)
        if (kind == name or newest) and f"{kind}-devel-matched" not in facts.packages:
            names.append(f"{kind}-devel-matched-{version if kind == name else newest}")
    return names


def _running_kernel(facts: Facts) -> tuple[str, str]:
    """Its package's name and version. `uname -r` shows a variant as +64k, and another maker's kernel not at all."""
    version, _, variant = facts.system["kernel"].partition("+")
    if variant:
        return f"kernel-{variant}", version
    makers = (name for name in ("kernel-uek", "kernel-ml", "kernel-lt") if _has_version(facts, name, version))
    return next(makers, "kernel"), version


def _has_version(facts: Facts, name: str, version: str) -> bool:
    return version.rpartition(".")[0] in facts.versions_of(name) + facts.versions_of(f"{name}-core")
