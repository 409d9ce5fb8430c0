"""Rules for the settings of workloads."""

from typing import Any

from railup import stacks
from railup.inputs.job import IMAGE
from railup.inputs.rules import Rule, matches

_NAME = matches(r"\w[\w.+-]*")


def _is_image(value: Any) -> bool:
    """A name, or for Slurm the path of a file."""
    return isinstance(value, str) and bool(matches(f"/?{IMAGE}")(value))


def _is_app(app: Any) -> bool:
    if not isinstance(app, dict):
        return _is_image(app)
    if app.get("gpu") not in (None, *stacks.gpus()) or set(app) - {"gpu"} not in ({"image"}, {"versions"}):
        return False
    versions = app.get("versions", {"only": app.get("image")})
    return (
        isinstance(versions, dict)
        and bool(versions)
        and all(isinstance(name, str) and _NAME(name) and _is_image(image) for name, image in versions.items())
    )


def _are_apps(apps: dict[Any, Any]) -> bool:
    return all(
        isinstance(name, str) and _NAME(name) and name.lower() != "cluster" and _is_app(app)
        for name, app in apps.items()
    )


RULES: dict[str, Rule] = {
    "railup_apps": (
        _are_apps,
        'a mapping of names other than cluster, like {a: IMAGE, b: {gpu: amd, versions: {"1.0": IMAGE}}},'
        " with each version in quotes",
    ),
    "railup_work_folder": (matches(r"~?/[^:\n]*|~"), "a path that starts with / or ~/, and has no colon"),
}
