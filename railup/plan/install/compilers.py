"""A module must be built by the compiler that built its kernel: the kernel's build passes it that one's options."""

import re
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from railup.model.steps.install import SearchPath
from railup.stacks.facts import Facts, numbers_in
from railup.stacks.tables import Source

# As a kernel records them: `x86_64-linux-gnu-gcc-12 (Ubuntu 12.3.0-1ubuntu1~22.04) 12.3.0`, `Debian clang version
# 19.1.7 (3)`, and before Linux 5.8, `gcc version 9.4.0 (Ubuntu 9.4.0-1ubuntu1~20.04.2)`.
CLANG = re.compile(r"\bclang version (\d+)\.")
GCC = re.compile(r"(\S*gcc(?:-[\d.]+)?|cc) (?:version |\(.*?\) )(\d+)\.")


class SystemGcc(NamedTuple):
    major: int
    source: Source


# What the package `gcc` is on each RHEL. A later one is a toolset.
_KERNELS = Source("published /proc/version lines of kernels built on that release", date(2026, 12, 26))
RHEL_GCC = {"8": SystemGcc(8, _KERNELS), "9": SystemGcc(11, _KERNELS), "10": SystemGcc(14, _KERNELS)}


@dataclass(frozen=True)
class Compiler:
    family: str  # gcc or clang
    major: int
    program: str  # what DKMS calls, if the host has a program of that name

    @classmethod
    def named_in(cls, text: str) -> "Compiler | None":
        if clang := CLANG.search(text):
            return cls("clang", int(clang[1]), "clang")
        gcc = GCC.match(text)
        return cls("gcc", int(gcc[2]), gcc[1]) if gcc else None


def of_running_kernel(facts: Facts) -> Compiler | None:
    return Compiler.named_in(facts.system.get("compiler", ""))


def packages(facts: Facts) -> list[str]:
    """Also for later kernels that are installed: a driver's package builds for the newest too, or fails."""
    running, others = numbers_in(facts.system["kernel"]), facts.system.get("other_compilers", {})
    texts = [facts.system.get("compiler", "")] + [text for name, text in others.items() if numbers_in(name) > running]
    found = filter(None, map(Compiler.named_in, texts))
    return list(dict.fromkeys(name for compiler in found for name in _packages_of(facts, compiler)))


def search_path(facts: Facts) -> SearchPath | None:
    compiler = of_running_kernel(facts)
    if not compiler:
        return None
    if facts.manager == "dnf":
        toolset = _toolset(facts, compiler)
        return {"folders": [f"/opt/rh/{toolset}/root/usr/bin"], "links": {}} if toolset else None
    if compiler.family == "clang":
        return {"folders": [f"/usr/lib/llvm-{compiler.major}/bin"], "links": {}}
    if compiler.program.endswith(f"gcc-{compiler.major}") and "/" not in compiler.program:
        return None
    links = dict.fromkeys(("gcc", "cc", compiler.program.rpartition("/")[2]), f"/usr/bin/gcc-{compiler.major}")
    return {"folders": [], "links": links | {"g++": f"/usr/bin/g++-{compiler.major}"}}


def advice(facts: Facts) -> list[tuple[str, str, str]]:
    kernel, compiler = facts.system["kernel"], of_running_kernel(facts)
    fix = "If the build fails, name the kernel's compiler, make, dkms and the headers in railup_build_packages."
    if facts.settings["railup_build_packages"]:
        return []
    if not compiler:
        said = facts.system.get("compiler")
        why = f"names a compiler that railup does not know ({said})" if said else "does not say what built it"
        return [("kernel-compiler-unknown", f"Kernel {kernel} {why}, so the system's gcc builds its modules.", fix)]
    if facts.manager == "dnf" and compiler.family == "gcc" and compiler.major < RHEL_GCC[facts.release].major:
        evidence = f"Kernel {kernel} was built by GCC {compiler.major}, and {facts.system_name} has only later ones."
        return [("kernel-compiler-missing", evidence, fix)]
    return []


def _packages_of(facts: Facts, compiler: Compiler) -> list[str]:
    if facts.manager == "apt":
        default = numbers_in(facts.packages.get("gcc", "").rpartition(":")[2])[:1]
        if compiler.family == "gcc" and default == [compiler.major]:
            return []  # it is the host's plain gcc
        tools = ("clang", "lld", "llvm") if compiler.family == "clang" else ("gcc", "g++")
        return [f"{tool}-{compiler.major}" for tool in tools]
    if compiler.family == "clang":
        return ["clang", "lld", "llvm"]
    toolset = _toolset(facts, compiler)
    return [f"{toolset}-gcc", f"{toolset}-gcc-c++"] if toolset else []


def _toolset(facts: Facts, compiler: Compiler) -> str | None:
    is_later = compiler.family == "gcc" and compiler.major > RHEL_GCC[facts.release].major
    return f"gcc-toolset-{compiler.major}" if is_later else None
