"""Rules for the image's settings."""

from typing import Any

from railup import stacks
from railup.inputs.rules import PACKAGES, SHA256, URL, VERSION, Rule, matches
from railup.stacks.base import GpuStack

RUN_ONLY = {
    "railup_cdi_image",
    "railup_image_container",
    "railup_image_name",
    "railup_image_rebuild",
    "railup_image_source",
    "railup_registry_logins",
}
SECRET = {"railup_registry_logins"}
UNSPLIT = {"railup_image_steps"}

HOST = r"[A-Za-z0-9][\w.-]*(:\d+)?"
PATH = r"[a-z0-9][a-z0-9._-]*(/[a-z0-9][a-z0-9._-]*)*"
NAME = (matches(r"\w[\w./:@-]*"), "an image's name, like debian:12")


def _are_files(files: dict[str, Any]) -> bool:
    def fits(key: str, value: Any) -> bool:
        is_path = isinstance(value, str) and value.isprintable() and "://" not in value
        return bool({"source": is_path or URL[0](str(value)), "sha256": SHA256[0](str(value))}[key])

    return all(
        matches(r"\w[\w.-]*")(str(name))
        and isinstance(name, str)
        and isinstance(fields, dict)
        and all(map(fits, fields, fields.values()))
        for name, fields in files.items()
    )


def _are_logins(logins: dict[str, Any]) -> bool:
    return all(
        matches(HOST)(str(registry))
        and isinstance(login, dict)
        and login.keys() == {"user", "password"}
        and all(isinstance(value, str) for value in login.values())
        for registry, login in logins.items()
    )


def _targets() -> Rule:
    images = (stack.image for stack in stacks.shipped() if isinstance(stack, GpuStack))
    forms = sorted((image.targets for image in images if image and image.targets), reverse=True)
    is_target = matches("|".join(pattern for pattern, _ in forms))
    return (lambda names: all(map(is_target, names))), "a list like " + " or ".join(f"[{one}]" for _, one in forms)


RULES: dict[str, Rule] = {
    "railup_cdi_image": NAME,
    "railup_image": NAME,
    "railup_image_source": NAME,
    "railup_image_base": NAME,
    "railup_image_builder": (matches(r"\w[\w.:-]*"), "a host's name"),
    "railup_image_container": (matches(r"\w[\w.-]*"), "a container's name"),
    "railup_image_files": (_are_files, "a mapping of names to `source` and `sha256` (64 hexadecimal digits, as text)"),
    "railup_image_gpu_targets": _targets(),
    "railup_image_mpi_version": (matches(r"[45]\.\d+\.\d+"), 'a full version of Open MPI 4 or 5, like "4.1.4"'),
    "railup_image_name": (matches(rf"({HOST}/)?{PATH}(:\w[\w.-]*)?"), "a name in lower case, like team/train:1"),
    "railup_image_nccl_version": VERSION,
    "railup_image_nic_version": VERSION,
    "railup_image_packages": PACKAGES,
    "railup_image_registry": (matches(rf"{HOST}(/{PATH})?/?"), "a registry with no https://, like mirror.example.com"),
    "railup_image_repository": (matches(rf"({HOST}/)?{PATH}"), "a name with no tag, like registry.example.com/node"),
    "railup_image_tests_version": VERSION,
    "railup_registry_logins": (_are_logins, "a mapping of registries to `user` and `password`, both as text"),
}
