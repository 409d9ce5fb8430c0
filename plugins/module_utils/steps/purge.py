"""Remove what a cluster leaves on a host after its container and keys: images, logs, caches and work folders."""

import contextlib
import json
import os
import re
import shutil
from typing import TYPE_CHECKING, Any, Dict, Iterator, List, NamedTuple, Optional, Set

from .. import background, run_summaries
from ..consent import claims, work
from ..containers import builds
from ..errors import Failure, Refusal
from ..machine import Machine, execute
from ..rails import store

if TYPE_CHECKING:
    from railup.model.results import Purge

TOP, CACHE, IMAGES = "/var/lib/railup", "/var/cache", "railup/node"
DOCKER_SECONDS = 600
CACHED = re.compile(r"railup-(build|image-\w+|[0-9a-f]{16}[\w.-]*)")
NETWORK = re.compile(r"nfs4?|lustre|gpfs|cifs|smb3|ceph|beegfs|wekafs|panfs|virtiofs|9p|fuse\.(?!fuse-overlayfs).*")


class Leftover(NamedTuple):
    kind: str
    name: str  # a path, or an image's tag
    kept_as: Optional[str] = None  # why it stays


class Others(NamedTuple):
    """What is not the cluster's, and may use what is."""

    clusters: List[str]
    images: Set[str]  # by id and by tag
    folders: Set[str]


@background.busy()
def run(cluster: str, check: bool) -> Dict[str, Any]:
    """With `check` it lists what would go once the cluster's containers have."""
    machine = Machine()
    purge: Purge = {"removed": [], "stays": []}
    try:
        records = _records(machine)
        others = _others(machine, cluster, records)
        leftovers = [*_workloads(machine, cluster, records, others), *_images(machine, others)]
        for item in [*leftovers, *_logs_and_caches(machine, cluster, others), *_rails(machine, cluster, others, check)]:
            if item.kept_as:
                purge["stays"].append({"kind": item.kind, "name": item.name, "why": item.kept_as})
                continue
            size = _size(machine, item)
            if not check:
                _remove(machine, item)
            purge["removed"].append({"kind": item.kind, "name": item.name, "bytes": size})
    except (Failure, OSError) as failure:
        return {"failed": True, "msg": f"The purge stopped: {failure}", "purge": purge}
    if machine.exists(f"{TOP}/faulty/{cluster}"):
        why = "it says why the host left as faulty"
        purge["stays"].append({"kind": "note", "name": f"{TOP}/faulty/{cluster}", "why": why})
    for folder in () if check else (claims.TOP, f"{TOP}/clusters", TOP, run_summaries.TOP, "/var/log/railup"):
        with contextlib.suppress(OSError):
            os.rmdir(folder)
    return {"changed": bool(purge["removed"]), "purge": purge}


def _records(machine: Machine) -> Dict[str, Dict[str, Any]]:
    """By the workload's id. One that cannot be read is empty."""
    records: Dict[str, Dict[str, Any]] = {}
    for id in machine.names(claims.TOP):
        records[id] = {}
        with contextlib.suppress(ValueError, TypeError):
            records[id] = dict(json.loads(machine.value(f"{claims.TOP}/{id}/record.json")))
    return records


def _others(machine: Machine, cluster: str, records: Dict[str, Dict[str, Any]]) -> Others:
    ids = _docker(machine, "ps", "--all", "--quiet").split()
    described = json.loads(_docker(machine, "container", "inspect", *ids)) if ids else []
    images = set()
    folders = {
        own.get("work_folder") for id, own in records.items() if own.get("cluster") != cluster or not _made_it(id, own)
    }
    for item in described:
        labels = item["Config"].get("Labels") or {}
        if item["Name"] != f"/railup-{cluster}" and labels.get(work.WORKLOAD_LABEL) != cluster:
            images |= {item["Image"], labels.get(work.PREVIOUS_LABEL, "")}
            folders |= {mount.get("Source") for mount in item.get("Mounts") or []}
    clusters = [path.split("/")[-2] for path in machine.glob(f"{TOP}/clusters/*/cluster.json")]
    real = {os.path.realpath(folder) for folder in folders if folder}
    return Others([name for name in clusters if name != cluster], images, real)


def _made_it(id: str, record: Dict[str, Any]) -> bool:
    """railup names a work folder after its workload. Any other is one that the user has mounted."""
    return bool(os.path.basename(record.get("work_folder") or "") == id)


def _workloads(
    machine: Machine, cluster: str, records: Dict[str, Dict[str, Any]], others: Others
) -> Iterator[Leftover]:
    for id, record in records.items():
        folder = record.get("work_folder")
        if not record:
            yield Leftover("log", f"{claims.TOP}/{id}", "its record does not say whose it is")
        elif record.get("cluster") == cluster:
            if folder and os.path.lexists(folder):
                is_own = _made_it(id, record)
                yield Leftover(
                    "work folder", folder, _why_kept(machine, folder, others) if is_own else "you mounted it"
                )
            yield Leftover("log", f"{claims.TOP}/{id}", _why_kept(machine, f"{claims.TOP}/{id}", others))


def _images(machine: Machine, others: Others) -> Iterator[Leftover]:
    listing = _docker(machine, "image", "ls", "--no-trunc", "--format", "{{.Repository}}:{{.Tag}} {{.ID}}", IMAGES)
    for tag, id in re.findall(r"^([^<\s]+) (\S+)$", listing, re.M):
        yield Leftover("image", tag, "another container or cluster uses it" if {tag, id} & others.images else None)


def _logs_and_caches(machine: Machine, cluster: str, others: Others) -> Iterator[Leftover]:
    if machine.exists(f"{run_summaries.TOP}/{cluster}"):
        yield Leftover(
            "log", f"{run_summaries.TOP}/{cluster}", _why_kept(machine, f"{run_summaries.TOP}/{cluster}", others)
        )
    for path in (f"{CACHE}/{name}" for name in machine.names(CACHE) if CACHED.fullmatch(name)):
        if others.clusters:
            yield Leftover("cache", path, f"the cluster {others.clusters[0]} uses it too")
        elif path == str(builds.TOP) and any(map(builds.is_held, builds.TOP.glob("*/*lock"))):
            yield Leftover("cache", path, "a build is at work in it")
        else:
            yield Leftover("cache", path, _why_kept(machine, path, others))


def _rails(machine: Machine, cluster: str, others: Others, check: bool) -> Iterator[Leftover]:
    """The step `rails` has taken the set-up itself back, and left an empty record."""
    try:
        record = store.load(machine)
    except Refusal:
        yield Leftover("rails' set-up", store.TOP, "its record cannot be read")
        return
    if record:
        owner, why = record["setup"]["cluster"], None
        if owner != cluster or others.clusters:
            why = f"the cluster {owner} made it" if owner != cluster else f"the cluster {others.clusters[0]} may use it"
        elif not check:
            why = "it was not taken back"
        yield Leftover("rails' set-up", store.TOP, None if store.is_empty(record["setup"]) else why)


def _why_kept(machine: Machine, path: str, others: Others) -> Optional[str]:
    real = os.path.realpath(path)
    mounts = _mounts(machine)
    holder = max((place for place in mounts if _is_within(real, place)), key=len, default="")
    inside = [place for place in mounts if _is_within(place, real)]
    if os.path.islink(path):
        return "it is a link"
    if inside:
        return f"{inside[0]} is a mount"
    if NETWORK.fullmatch(mounts.get(holder, "")):
        return "it is on a file system that other hosts may share"
    if any(_is_within(folder, real) for folder in others.folders):
        return "another container, job or cluster has mounted it"
    return None


def _mounts(machine: Machine) -> Dict[str, str]:
    """Each one's type, by its place. The kernel writes a space in a path as an octal escape."""
    found = re.findall(r"^\S+ \S+ \S+ \S+ (\S+) .*? - (\S+) ", machine.value("/proc/self/mountinfo"), re.M)
    return {re.sub(r"\\([0-7]{3})", lambda code: chr(int(code.group(1), 8)), place): kind for place, kind in found}


def _is_within(path: str, folder: str) -> bool:
    return f"{path}/".startswith(folder.rstrip("/") + "/")


def _size(machine: Machine, item: Leftover) -> Optional[int]:
    if item.kind == "image":
        return int(_docker(machine, "image", "inspect", "--format", "{{.Size}}", item.name))
    said = machine.run("du", "--summarize", "--bytes", "--", item.name)[1].split()
    return int(said[0]) if said else None


def _remove(machine: Machine, item: Leftover) -> None:
    if item.kind == "image":
        _docker(machine, "image", "rm", item.name)
    elif os.path.isdir(item.name):
        shutil.rmtree(item.name)  # it follows no link
    else:
        os.unlink(item.name)


def _docker(machine: Machine, *words: str) -> str:
    if not machine.has("docker"):
        return ""
    status, output, errors = execute(["docker", *words], DOCKER_SECONDS)
    if status:
        raise Failure(f"`docker {' '.join(words[:2])}` failed: {errors.strip()}")
    return output
