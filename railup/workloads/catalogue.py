"""Applications and their versions: railup's own, and those of the setting railup_apps."""

from dataclasses import dataclass
from typing import Any

from railup import stacks
from railup.errors import InputError
from railup.inputs.text import nearest
from railup.model.setting_values import AddedApp
from railup.stacks.facts import numbers_in

CLUSTER = "cluster"  # the application that is the cluster's own image
DEFAULT = "pytorch"
ONLY_VERSION = "latest"


@dataclass(frozen=True)
class App:
    name: str
    version: str | None
    image: str
    gpu: str | None = None  # the vendor that it is built for

    def __str__(self) -> str:
        return self.name if self.version is None else f"{self.name}:{self.version}"


def load(added: dict[str, str | AddedApp] | None) -> dict[str, list[App]]:
    """Each application's versions, the highest first. Versions that are added to a known one join its own."""
    entries: dict[str, Any] = {
        name: {"gpu": stack.name, "versions": dict(versions)}
        for stack in stacks.gpus().values()
        for name, versions in stack.apps.items()
    }
    entries = dict(sorted(entries.items()))
    for name, given in (added or {}).items():
        entry, known = {"image": given} if isinstance(given, str) else given, entries.get(name, {})
        versions = entry.get("versions") or {ONLY_VERSION: entry["image"]}
        entries[name] = known | entry | {"versions": known.get("versions", {}) | versions}
    return {
        name: sorted(
            (App(name, str(version), image, entry.get("gpu")) for version, image in entry["versions"].items()),
            key=lambda app: (app.version == ONLY_VERSION, numbers_in(app.version or "")),
            reverse=True,
        )
        for name, entry in entries.items()
    }


def choose_for_each(
    text: str, apps: dict[str, list[App]], vendors: list[str], cluster_image: str | None
) -> dict[str, App]:
    """For each of the vendors that has such an application."""
    chosen, refusals = {}, []
    for vendor in vendors:
        try:
            chosen[vendor] = choose(text, apps, vendor, cluster_image)
        except InputError as refusal:
            refusals.append(refusal)
    if not chosen:
        raise refusals[0]
    return chosen


def choose(text: str, apps: dict[str, list[App]], vendor: str | None, cluster_image: str | None) -> App:
    """From NAME or NAME:VERSION. `pytorch` is `pytorch-cuda` or `pytorch-rocm`, as the host's GPUs are."""
    name, _, version = (part.strip() for part in text.partition(":"))
    if name.lower() == CLUSTER and not version:
        if not cluster_image:
            raise InputError("railup knows no image of this cluster's.", "Give --image, or set railup_image.")
        return App(CLUSTER, None, cluster_image)
    names = {known.lower(): known for known in apps}
    stack = stacks.gpus()[vendor] if vendor else stacks.usual_gpu()
    found = names.get(name.lower()) or names.get(f"{name.lower()}-{(*stack.stage_names, stack.name)[0]}")
    if not found:
        fix = f"{nearest(name, [CLUSTER, DEFAULT, *apps])}`workload-apps` lists them, and --image takes any image."
        raise InputError(f"--app is {text!r}, which is not in the catalogue.", fix)
    exact = [app for app in apps[found] if app.version == version]
    for app in exact or [app for app in apps[found] if not version or f"{app.version}.".startswith(f"{version}.")]:
        return app
    offered = ", ".join(str(app.version) for app in apps[found])
    raise InputError(f"{found} has no version {version}.", f"Use one of {offered}, or add it to railup_apps.")
