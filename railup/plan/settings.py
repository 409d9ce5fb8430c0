"""The `railup_*` settings. Their names, types and defaults are those of the roles' argument specs."""

import ipaddress
import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import yaml

from railup import paths
from railup.errors import InputError
from railup.findings import redact
from railup.inputs.text import nearest

Settings = dict[str, Any]

PREFIX = "railup_"
SET_BY_RAILUP = {"railup_plan"}
# Consent and choices for one run; the hosts never store them.
RUN_ONLY = {
    "railup_allow_busy",
    "railup_allow_reboot",
    "railup_allow_restart",
    "railup_cluster",
    "railup_lock_wait",
    "railup_max_failed",
    "railup_remove",
}
# A new member does not inherit these from the others.
HOST_ONLY = {"railup_cluster_address"}


def _matches(pattern: str) -> Callable[[Any], object]:
    return re.compile(pattern, re.ASCII).fullmatch


def _between(least: int, most: int) -> tuple[Callable[[Any], object], str]:
    return (lambda number: least <= number <= most), f"a whole number from {least} to {most}"


URL = (_matches(r"https?://[\w.~:/@%+\[\]!=,-]+"), "an http or https address")
FINGERPRINT = (_matches(r"[\dA-Fa-f]{40}|[\dA-Fa-f]{4}( +[\dA-Fa-f]{4}){9}"), "a fingerprint of 40 hexadecimal digits")

INTERFACE = (_matches(r"\w[\w.-]{0,14}"), "an interface's name")
VERSION = (_matches(r"\w[\w.+~-]*"), "a version, as the vendor writes it")
PACKAGES = (lambda names: all(map(_matches(r"\w[\w.+:~=*-]*"), names)), "a list of package names")
RULES_BY_ENDING = {"_mirror": URL, "_key_fingerprint": FINGERPRINT}


def _are_overrides(overrides: dict[str, Any]) -> bool:
    word = _matches(r"[\w./-]+")
    tests = {"uri": URL[0], "key_url": URL[0], "suite": word}

    def fits(key: str, value: Any) -> bool:
        if key == "components":
            return isinstance(value, list) and all(isinstance(item, str) and word(item) for item in value)
        return isinstance(value, str) and bool(tests[key](value))

    return all(
        f"railup_{name}_key_fingerprint" in catalogue()
        and isinstance(fields, dict)
        and all(map(fits, fields, fields.values()))
        for name, fields in overrides.items()
    )


# What a value must be beyond its type: a test, and the words for it.
RULES: dict[str, tuple[Callable[[Any], object], str]] = {
    "railup_cluster": (_matches(r"[A-Za-z0-9][\w.-]{0,39}"), "up to 40 letters, digits, dots, dashes or underscores"),
    "railup_cluster_address": (ipaddress.IPv4Address, "an IPv4 address"),
    "railup_cluster_interface": INTERFACE,
    "railup_cluster_network": (lambda text: ipaddress.IPv4Network(text, strict=False), "an IPv4 CIDR like 10.0.0.0/24"),
    "railup_amd_driver_version": VERSION,
    "railup_amd_newest_kernel": (_matches(r"\d+\.\d+"), 'a kernel series like "6.14"'),
    "railup_gpu_count": _between(1, 1024),
    "railup_gpu_packages": PACKAGES,
    "railup_nic_driver_version": VERSION,
    "railup_nic_file_sha256": (_matches(r"[\dA-Fa-f]{64}"), "a SHA-256 checksum of 64 hexadecimal digits"),
    "railup_nic_packages": PACKAGES,
    "railup_nvidia_branch": (_matches(r"\d{3}(\.\d+){0,2}"), 'a branch like "580", or a full version'),
    "railup_proxy": URL,
    "railup_reboot_timeout": _between(30, 86400),
    "railup_repositories": (_are_overrides, "a mapping of repository names to uri, key_url, suite and components"),
    "railup_softroce_interface": INTERFACE,
    "railup_toolkit_version": (_matches(r"\d+\.\d+\.\d+"), 'a full version like "1.17.8"'),
    "railup_docker_version": (_matches(r"\d+(\.\d+){0,2}|\d+:\d[\w.~+-]*"), 'a version like "28.3.2" or "28"'),
    "railup_image_base": (_matches(r"\w[\w./:@-]*"), "an image's name, like debian:12"),
    "railup_lock_wait": _between(0, 86400),
    "railup_max_failed": _between(0, 1_000_000),
    "railup_min_free_gb": _between(0, 1_000_000),
    "railup_shm_gb": _between(1, 1_000_000),
    "railup_ssh_port": _between(1, 65535),
}
_TRUTH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
_TYPE_WORDS = {"bool": "true or false", "int": "a whole number", "str": "text", "list": "a list", "dict": "a mapping"}


@cache
def catalogue() -> dict[str, dict[str, Any]]:
    """Every setting's option in the argument specs."""
    options: dict[str, dict[str, Any]] = {}
    for file in sorted(paths.COLLECTION.glob("roles/*/meta/argument_specs.yml")):
        specs = yaml.load(file.read_text(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        for entry in specs["argument_specs"].values():
            options |= entry.get("options", {})
    return {name: option for name, option in options.items() if name not in SET_BY_RAILUP}


def checked(given: Mapping[str, Any], where: str) -> Settings:
    """The given settings in their proper types. None stands for `back to the default`."""
    settings = {}
    for name, value in given.items():
        if name not in catalogue():
            hint = nearest(name, catalogue()) or nearest(PREFIX + name, catalogue())
            raise InputError(f"{name} ({where}) is not a setting.", f"{hint}docs/settings.md lists them all.")
        settings[name] = None if value is None or value == "" else _convert(name, value, where)
    return settings


def storable(stored: Settings, given: Settings) -> Settings:
    """What a host keeps: what it had, overridden by what is given now."""
    return {name: value for name, value in (stored | given).items() if value is not None and name not in RUN_ONLY}


def effective(stored: Settings, given: Settings) -> Settings:
    defaults = {name: option.get("default") for name, option in catalogue().items()}
    return defaults | {name: value for name, value in (stored | given).items() if value is not None}


def _convert(name: str, value: Any, where: str) -> Any:
    option = catalogue()[name]
    kind, choices = option["type"], option.get("choices")
    by_ending = (rule for ending, rule in RULES_BY_ENDING.items() if name.endswith(ending))
    test, wanted = RULES.get(name) or next(by_ending, (lambda _: True, _TYPE_WORDS[kind]))
    if choices:
        test, wanted = choices.__contains__, "one of " + ", ".join(map(str, choices))
    shown = f"{name} ({where}) is {redact(repr(value))[:100]}."
    if kind == "str" and isinstance(value, float):
        raise InputError(f"{shown} YAML read it as a number, which drops a final 0.", "Put it in quotes.")
    try:
        converted = _as(kind, value)
        if test(converted):
            return converted
    except (ValueError, KeyError):
        pass
    raise InputError(shown, f"Make it {wanted}.")


def _as(kind: str, value: Any) -> Any:
    if kind == "dict" and isinstance(value, dict):
        return value
    if kind == "list" and isinstance(value, list | str):
        return [_as("str", item) for item in (value if isinstance(value, list) else value.split(","))]
    if kind == "bool":
        return _TRUTH[str(value).strip().lower()]
    if kind in ("int", "str") and isinstance(value, int | str) and not isinstance(value, bool):
        return int(value) if kind == "int" else str(value).strip()
    raise ValueError(value)
