"""The host's files that every container gets, read-only and at the same path."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ansible_collections.railup.cluster.plugins.module_utils.probes.site import (
    FILE_VARIABLES,
    NCCL_CONF,
    TOPOLOGY_FOLDER,
)
from railup import stacks
from railup.hardware import overrides, pcie
from railup.inputs.job import Mount, parse_mounts
from railup.model.hardware import SitePath
from railup.model.settings import HostOrRunSettings
from railup.stacks.base import GpuStack, NicStack, Note, Rail
from railup.stacks.facts import HardwareFacts

# What Docker, Apptainer and Pyxis all take as a mount's path, and what is short enough to name its copy.
_MOUNTABLE = re.compile(r"(/(?!\.\.?(/|$))[\w.@+=~-]+)+", re.ASCII)
MOST_PATH_LENGTH = 200
PLAIN_PATH = "Name a readable file by its absolute path, with no quotes, spaces, commas or colons."


@dataclass(frozen=True)
class SiteFile:
    path: str
    reason: str
    is_folder: bool = False
    real_path: str | None = None  # where a link leads
    sha256: str | None = None
    follows_kernel: bool = False  # its name has the kernel's release, so a reboot can take it away
    is_for_gpus: bool = False  # their stack has asked for it

    @property
    def lasting(self) -> "SiteFile":
        """For a job file, which outlives the kernel."""
        return SiteFile(posixpath.dirname(self.path), self.reason, is_folder=True) if self.follows_kernel else self


def is_mountable(path: str) -> bool:
    return bool(_MOUNTABLE.fullmatch(path)) and len(path) <= MOST_PATH_LENGTH


def looked_at(facts: HardwareFacts, path: str) -> SitePath | None:
    """None if the survey did not look there."""
    return facts.survey["site"].get(path)


def variables_in(facts: HardwareFacts, conf: str) -> dict[str, str]:
    """The libraries never overwrite a variable, so a name's first line wins."""
    entry = looked_at(facts, conf)
    return dict(reversed(entry["lines"])) if entry else {}


def confs_read(facts: HardwareFacts, gpu: GpuStack | None) -> list[str]:
    """The settings files that the GPUs' library reads, the stronger first."""
    own = overrides.given(facts).get("NCCL_CONF_FILE")
    return list(dict.fromkeys([*([own] if own else []), gpu.conf if gpu else NCCL_CONF]))


def as_told(facts: HardwareFacts, gpu: GpuStack | None) -> HardwareFacts:
    """With the site's variables beneath railup_env, for a stack that asks what its library has been told."""
    told = {name: value for conf in confs_read(facts, gpu)[::-1] for name, value in variables_in(facts, conf).items()}
    return facts.with_settings(facts.settings | {"railup_env": told | facts.settings["railup_env"]})


def undoes_a_null(facts: HardwareFacts, conf: str) -> bool:
    """The library would set again what railup_env unsets. Such a file stays out, and the rest of it is exported."""
    return any(value is None and name in variables_in(facts, conf) for name, value in overrides.given(facts).items())


def of(facts: HardwareFacts, gpu: GpuStack | None, nic: NicStack | None) -> list[SiteFile]:
    confs = {NCCL_CONF: "NCCL's settings"}
    confs |= {one.conf: f"{one.library}'s settings" for one in stacks.gpus().values() if one.conf not in confs}
    wanted = confs | {TOPOLOGY_FOLDER: "Crusoe's topologies"}
    wanted |= {path: f"{name} in {source}" for name, path, source in _named(facts, list(confs))}
    found = {}
    for path, reason in wanted.items():
        entry, kind = looked_at(facts, path), "folder" if path == TOPOLOGY_FOLDER else "file"
        if entry and entry["kind"] == kind and is_mountable(path) and not undoes_a_null(facts, path):
            real_path = entry["real"] if entry["real"] != path else None
            found[path] = SiteFile(path, reason, kind == "folder", real_path, entry["sha256"])
    if virtual := _virtual_topology(facts, gpu):
        found.setdefault(virtual, SiteFile(virtual, "the topology that NCCL reads by default"))
    for path in gpu.host_files(as_told(facts, gpu), nic) if gpu else []:
        follows_kernel = bool(facts.system["kernel"]) and facts.system["kernel"] in posixpath.basename(path)
        found.setdefault(
            path, SiteFile(path, "the GPUs' library reads it", follows_kernel=follows_kernel, is_for_gpus=True)
        )
    folders = tuple(f"{file.path}/" for file in found.values() if file.is_folder)
    return [file for file in found.values() if not file.path.startswith(folders)]


def mounts_with(settings: HostOrRunSettings, given: Iterable[Mount]) -> list[Mount]:
    """Those of railup_container_mounts, and a job's own, which take their places."""
    return list(
        {mount.target: mount for mount in [*parse_mounts(settings["railup_container_mounts"]), *given]}.values()
    )


def lasting(files: Iterable[SiteFile], mounts: list[Mount]) -> list[SiteFile]:
    """For a job file: each path once, and none that a mount covers."""
    return uncovered(list({file.lasting.path: file.lasting for file in files}.values()), mounts)


def uncovered(files: list[SiteFile], mounts: list[Mount]) -> list[SiteFile]:
    """The user's own mount, at a file's place or above it, has the last word."""
    return [file for file in files if not f"{file.path}/".startswith(tuple(f"{mount.target}/" for mount in mounts))]


def check(facts: HardwareFacts, gpu: GpuStack | None, rails: list[Rail], env: dict[str, str]) -> Iterator[Note]:
    """`env` has the variables that jobs get."""
    confs = confs_read(facts, gpu)
    for name, path, source in _named(facts, confs):
        entry = looked_at(facts, path)
        if not entry or env.get(name) != path or (entry["kind"] == "file" and is_mountable(path)):
            continue
        if source == "railup_env" and not entry["kind"]:
            evidence = f"{name} in railup_env names {path}, which is not on the host, so the image must have it."
            yield Note("site-file-missing", "info", evidence, "If it does not, put the file on the host.")
        else:
            state = "railup cannot pass on" if entry["kind"] else "the host does not have"
            evidence = f"{name} in {source} names {path!r}, which {state}. Jobs run without it, and may be slow."
            yield Note("site-file-missing", "warning", evidence, f"Put it back, or correct {source}. {PLAIN_PATH}")
    if (entry := looked_at(facts, confs[-1])) and entry["kind"] in ("folder", "other"):
        evidence = f"{confs[-1]} is not a settings file that railup can read, so jobs run without it."
        yield Note("site-file-missing", "warning", evidence, "Make it a file that everyone can read, or remove it.")
    if gpu and variables_in(facts, NCCL_CONF) and not any(variables_in(facts, conf) for conf in confs):
        evidence = f"The host has {NCCL_CONF}, and {gpu.library} reads {gpu.conf}, so its settings count for nothing."
        yield Note("site-file-unread", "info", evidence, f"If they are meant for {gpu.library}, link {gpu.conf} to it.")
    if not env.get("NCCL_TOPO_FILE") and not _virtual_topology(facts, gpu) and gpu:
        yield from _unknown_topology(facts, rails, env, confs[-1])


def _named(facts: HardwareFacts, confs: list[str]) -> list[tuple[str, str, str]]:
    """Each variable that names a file, with the path and with who says so."""
    given = overrides.given(facts)
    own = given.get("NCCL_CONF_FILE")
    sources = {conf: variables_in(facts, conf) for conf in [*confs, *([own] if own else [])]}
    named = [(name, found.get(name), source) for source, found in sources.items() for name in FILE_VARIABLES]
    named += [(name, given.get(name), "railup_env") for name in FILE_VARIABLES]
    return [(name, path, source) for name, path, source in named if path]


def _virtual_topology(facts: HardwareFacts, gpu: GpuStack | None) -> str | None:
    return gpu.topology_file(facts) if gpu else None


def _unknown_topology(facts: HardwareFacts, rails: list[Rail], env: dict[str, str], conf: str) -> Iterator[Note]:
    """A hypervisor may flatten the bus. A NIC's plug-in brings topologies of its own."""
    with_plugin = {stack.rdma_module for stack in stacks.nics().values() if stack.plugin}
    ports = {port["device"]: port["pci"] for port in facts.survey["rdma"]["ports"]}
    cards = [card for rail in rails if (card := ports.get(rail.device)) and card["driver"] not in with_plugin]
    is_forced = env.get("NCCL_NET_GDR_LEVEL", "").upper() in ("PHB", "SYS", "3", "4", "5")
    if not facts.system["virtual"] or not cards or is_forced or any(pcie.is_near_gpu(facts, card) for card in cards):
        return
    evidence = (
        "On this virtual host no rail shares a PCIe switch with a GPU, and no topology file is known."
        " NCCL or RCCL may then turn GPUDirect off, and run far below the rails' rate."
    )
    folder = looked_at(facts, TOPOLOGY_FOLDER)
    offered = [name for name in folder["names"] if name.endswith(".xml")] if folder else []
    which = (
        f"this machine's file in {TOPOLOGY_FOLDER} ({', '.join(offered)})" if offered else "the cloud's topology file"
    )
    fix = (
        f"Set NCCL_TOPO_FILE to {which}, in {conf} or in railup_env. With no such file, set NCCL_NET_GDR_LEVEL to SYS."
    )
    yield Note("site-topology-unknown", "warning", evidence, fix)
