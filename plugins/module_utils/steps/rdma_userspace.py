"""List libibverbs, its providers and what they need, but not the C library: an image must bring its own."""

import os
import re
from typing import TYPE_CHECKING, Dict, List

from railup.stacks import on_host

from ..machine import Machine

if TYPE_CHECKING:
    from railup.model.checks import RdmaFile, RdmaFileKind, RdmaUserspace

DRIVERS = "/etc/libibverbs.d"
LIBRARIES = ("libibverbs.so.1", "librdmacm.so.1", "libibumad.so.3")
OF_GLIBC = re.compile(r"ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s)\.so.*")


def files(machine: Machine) -> "List[RdmaFile]":
    # Reversed, so that the one which the loader takes wins.
    cache = dict(reversed(re.findall(r"^\s+(\S+) \(libc6,[^)]+\) => (\S+)$", machine.output("ldconfig", "-p"), re.M)))
    verbs = cache.get(LIBRARIES[0])
    if not verbs:
        return []
    own = [name for stack in on_host.described() for name in stack["libraries"]]
    kinds: Dict[str, RdmaFileKind] = {cache[name]: "library" for name in (*LIBRARIES, *own) if name in cache}
    kinds.update((path, "provider") for path in providers(machine, verbs, cache))
    for path in list(kinds):
        needed = re.findall(r"^\s+(\S+) => (/\S+)", machine.output("ldd", path), re.M)
        kinds.update(
            (found, "library") for name, found in needed if not OF_GLIBC.fullmatch(name) and found not in kinds
        )
    kinds.update((path, "program") for path in machine.glob("/usr/bin/ibv_dev*"))
    return [{"path": path, "kind": kind, "versions": versions(machine, path)} for path, kind in kinds.items()]


def providers(machine: Machine, verbs: str, cache: Dict[str, str]) -> List[str]:
    """As libibverbs finds them: in its own folder, and then on the loader's path."""
    private = re.search(rb"rdmav\d+\.so", machine.data(verbs) or b"")
    listed = "\n".join(machine.value(path) for path in machine.glob(DRIVERS + "/*"))
    names = (
        f"lib{name}-{private.group().decode()}" for name in re.findall(r"^driver\s+(\w+)", listed, re.M) if private
    )
    folders = (os.path.dirname(verbs) + "/libibverbs", "/usr/local/lib")
    places = ([f"{folders[0]}/{name}", cache.get(name, ""), f"{folders[1]}/{name}"] for name in names)
    return [path for path in (next(filter(os.path.isfile, paths), None) for paths in places) if path]


def versions(machine: Machine, path: str) -> List[str]:
    found = re.findall(rb"\0((?:GLIBC|IBVERBS)_(?:PRIVATE_\d+|[\d.]+))(?=\0)", machine.data(path) or b"")
    return sorted({name.decode() for name in found})


def run(check: bool) -> "RdmaUserspace":
    machine = Machine()
    return {"files": files(machine), "drivers": DRIVERS if machine.exists(DRIVERS) else None}
