"""Rules for the settings of the cluster and of what its hosts install."""

import ipaddress
from typing import Any

from railup.inputs.rules import INTERFACE, PACKAGES, SHA256, URL, VERSION, Rule, between, matches
from railup.settings import catalogue

CHECKS = ("addresses", "image", "mirror", "packages")
RUN_ONLY = {
    "railup_allow_busy",
    "railup_allow_reboot",
    "railup_allow_restart",
    "railup_batch",
    "railup_cluster",
    "railup_cluster_id",
    "railup_hosts",
    "railup_lock_wait",
    "railup_max_failed",
    "railup_purge",
    "railup_readmit",
    "railup_release",
    "railup_remove",
    "railup_rotate_keys",
    "railup_set_aside",
    "railup_skip_checks",
}


def _are_overrides(overrides: dict[str, Any]) -> bool:
    word = matches(r"[\w./-]+")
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


def _are_replacements(replacements: dict[str, Any]) -> bool:
    names = [*replacements, *(name for name in replacements.values() if name != "")]
    return all(isinstance(name, str) for name in names) and bool(PACKAGES[0](names))


def _are_reasons(reasons: dict[str, Any]) -> bool:
    return all(isinstance(text, str) and text.isprintable() and 0 < len(text) <= 200 for text in reasons.values())


RULES: dict[str, Rule] = {
    "railup_cluster": (matches(r"[A-Za-z0-9][\w.-]{0,39}"), "up to 40 letters, digits, dots, dashes or underscores"),
    "railup_cluster_address": (ipaddress.IPv4Address, "an IPv4 address"),
    "railup_cluster_id": (matches(r"\w{1,64}"), "a cluster's id, as the finding other-cluster gives it"),
    "railup_cluster_interface": INTERFACE,
    "railup_cluster_network": (lambda text: ipaddress.IPv4Network(text, strict=False), "an IPv4 CIDR like 10.0.0.0/24"),
    "railup_build_packages": PACKAGES,
    "railup_gpu_count": between(1, 1024),
    "railup_gpu_packages": PACKAGES,
    "railup_nic_driver_version": VERSION,
    "railup_nic_file_sha256": SHA256,
    "railup_nic_packages": PACKAGES,
    "railup_package_overrides": (_are_replacements, 'a mapping of package names to other names, or to ""'),
    "railup_skip_checks": (lambda names: all(name in CHECKS for name in names), "a list of " + ", ".join(CHECKS)),
    "railup_proxy": URL,
    "railup_required_stacks": (lambda names: all(map(matches(r"\w+"), names)), "a list of stacks' names"),
    "railup_reboot_timeout": between(30, 86400),
    "railup_repositories": (_are_overrides, "a mapping of repository names to uri, key_url, suite and components"),
    "railup_docker_version": (matches(r"\d+(\.\d+){0,2}|\d+:\d[\w.~+-]*"), 'a version like "28.3.2" or "28"'),
    "railup_batch": (matches(r"[1-9]\d{0,6}|([1-9]\d?|100)%"), "a number of hosts, or a share like 25%"),
    "railup_set_aside": (_are_reasons, "a mapping of hosts to reasons, each one line of up to 200 characters"),
    "railup_lock_wait": between(0, 86400),
    "railup_max_failed": between(0, 1_000_000),
    "railup_min_free_gb": between(0, 1_000_000),
    "railup_shm_gb": between(1, 1_000_000),
    "railup_ssh_port": between(1, 65535),
}
