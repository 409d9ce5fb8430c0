"""The disk space that a host's plan needs, by file system."""

from contextlib import suppress
from typing import NamedTuple

from railup import stacks
from railup.model.checks import Disk, Layer
from railup.plan.host import INSTALL_ROLES, Host
from railup.plan.install import daemon_json
from railup.stacks.facts import numbers_in
from railup.stacks.image import ImageSizes

Layers = dict[str, list[Layer]]  # by image

GB = 10**9
LEAST_FREE_BYTES = 100 * 10**6  # left over after the run, and needed by one that installs and builds nothing
DOWNLOADS, PROGRAMS, MODULE_BUILDS, VENDOR_FILES = "/var/cache", "/usr", "/var/lib/dkms", "/var/tmp"
CONTAINERD_STORE_FROM = 29  # a fresh engine of this version keeps its images with containerd

# Estimates, for what nothing on the host or in the registry reports.
UNPACKING = 3  # a layer's size unpacked, over its size packed
PACKAGES_BYTES = MODULE_BUILD_BYTES = GB
VENDOR_FILE_BYTES = 2 * GB


class SpaceNeed(NamedTuple):
    folder: str
    size: int
    purpose: str
    perhaps: int = 0  # more, if an image of unknown size is as large as most of its kind


class Store(NamedTuple):
    folder: str
    keeps_packed: bool  # besides the unpacked layers


def folders(host: Host) -> list[str]:
    """Those to measure on the host; none if the run puts nothing large there."""
    return sorted({need.folder for need in _needs(host, {})})


def layers_seen(hosts: list[Host]) -> Layers:
    """A host that gets its image from another has not asked the registry itself."""
    return {name: found for host in reversed(hosts) for name, found in host.fetched.get("images", {}).items() if found}


def check(host: Host, seen: Layers, is_ahead: bool = True) -> None:
    """Once the run is under way, and no longer `is_ahead`, part of the need has been met."""
    needs, override = _needs(host, seen) if is_ahead else [], host.settings["railup_min_free_gb"]
    surveyed = host.survey["docker"]["free_bytes"]
    disks = {folder: Disk(free=free, device=folder) for folder, free in surveyed.items()}
    spare = LEAST_FREE_BYTES if override is None else min(override * GB, LEAST_FREE_BYTES)
    if not needs:
        needs = [SpaceNeed(min(surveyed, key=surveyed.__getitem__), 0, "")]
    else:
        disks |= host.fetched.get("disks", {})
        if override is not None:
            needs, spare = [SpaceNeed(_store(host).folder, override * GB, "")], 0
    by_device: dict[int | str, list[SpaceNeed]] = {}
    for need in needs:
        if need.folder in disks:
            by_device.setdefault(disks[need.folder]["device"], []).append(need)
    for shared in by_device.values():
        shared.sort(key=lambda need: -need.size)
        folder, total = shared[0].folder, sum(need.size for need in shared) + spare
        free, most = disks[folder]["free"], total + sum(need.perhaps for need in shared)
        if total <= free < most:
            evidence = f"{folder} has {_gb(free)} free. The image's size is not known, and it may take {_gb(most)}."
            fix = "Free some space there, or set railup_min_free_gb to the real need."
            host.warn("disk-may-fill", evidence, fix, folder)
        elif free < total:
            parts = ", ".join(f"{_gb(need.size)} for {need.purpose}" for need in shared if need.purpose)
            evidence = f"{folder} has {_gb(free)} free, and {_gb(total)} are needed{f': {parts}' if parts else ''}."
            other = (
                "set railup_min_free_gb, which replaces this figure" if override is None else "lower railup_min_free_gb"
            )
            host.fault("disk-full", evidence, f"Free some space there, or {other}.", folder)


def _gb(size: int) -> str:
    return f"{size / GB:.1f} GB" if size >= GB // 10 else f"{size / GB:.2g} GB"


def _needs(host: Host, seen: Layers) -> list[SpaceNeed]:
    needs = _package_needs(host) + _image_needs(host, seen)
    # With nothing else, the store is named all the same: railup_min_free_gb applies to it.
    return [*needs, SpaceNeed(_store(host).folder, 0, "")] if needs else []


def _package_needs(host: Host) -> list[SpaceNeed]:
    jobs = [job for role in INSTALL_ROLES if (step := host.steps.get(role)) and (job := step["job"])]
    if not jobs:
        return []
    sizes = host.fetched.get("packages") or {"download": PACKAGES_BYTES // UNPACKING, "installed": PACKAGES_BYTES}
    needs = [SpaceNeed(DOWNLOADS, sizes["download"], "downloads"), SpaceNeed(PROGRAMS, sizes["installed"], "packages")]
    if any(job["dkms"] for job in jobs):
        needs.append(SpaceNeed(MODULE_BUILDS, MODULE_BUILD_BYTES, "building modules"))
    if any(job["file"] and job["file"]["installer"] for job in jobs):
        needs.append(SpaceNeed(VENDOR_FILES, VENDOR_FILE_BYTES, "the vendor's installer"))
    return needs


def _image_needs(host: Host, seen: Layers) -> list[SpaceNeed]:
    step = host.steps.get("image")
    if not step or not any(step[way] for way in ("build", "pull", "load", "receive")):
        return []
    store, name = _store(host), step["base"] or step["tag"]
    named = next((image for image in stacks.gpu_images().values() if any(word in name for word in image.words)), None)
    figures, needs = named.sizes if named else ImageSizes(), []
    if step["pull"] or step["load"] or step["receive"]:
        known = host.fetched.get("images", {}).get(name) or seen.get(name)
        layers = known or [{"size": figures.base, "is_packed": True}]
        # An image for a GPU host is likely to hold the vendor's toolkit, whatever it is called.
        likely = host.gpu.image.sizes if host.gpu and host.gpu.image and not (known or named) else figures
        unpacked = sum(layer["size"] * (UNPACKING if layer["is_packed"] else 1) for layer in layers)
        # The classic store holds a packed layer only until it is unpacked.
        packed = (sum if store.keeps_packed else max)(layer["size"] for layer in layers)
        how = " packed and unpacked" if store.keeps_packed else ""
        needs.append(
            SpaceNeed(store.folder, packed + unpacked, name + how, (likely.base - figures.base) * (UNPACKING + 1))
        )
        if step["load"] and (step["load"]["is_upload"] or "://" in step["load"]["source"]):
            needs.append(SpaceNeed(DOWNLOADS, packed, "the image's archive"))
    if step["base"]:
        size = figures.build + (figures.build // UNPACKING if store.keeps_packed else 0)
        needs.append(SpaceNeed(store.folder, size, "the build"))
    return needs


def _store(host: Host) -> Store:
    """Where the engine keeps images, once the run has installed it and applied its settings."""
    engine, config = host.survey["docker"], host.settings["railup_docker_daemon"]
    with suppress(ValueError):  # the plan for Docker reports a broken file
        config = daemon_json.merge(daemon_json.parse(engine["config"]), config)
    features = config.get("features")
    in_containerd = features.get("containerd-snapshotter") if isinstance(features, dict) else None
    if in_containerd is None and engine["running"]:
        in_containerd = engine["images_in_containerd"]
    elif in_containerd is None:
        version = host.facts.packages.get("docker-ce") or host.settings["railup_docker_version"] or ""
        major = numbers_in(version.rpartition(":")[2])[:1]
        is_new = major >= [CONTAINERD_STORE_FROM] if major else not engine["installed"]
        in_containerd = is_new and config.get("storage-driver", "overlayfs") == "overlayfs"
    if in_containerd:
        return Store(engine["containerd_root"], keeps_packed=True)
    return Store(str(config.get("data-root") or engine["data_root"]), keeps_packed=False)
