"""The NVIDIA Container Toolkit, its runtime, and its CDI spec."""

import json
from typing import Any

from railup.stacks.facts import Facts, numbers_in
from railup.stacks.nvidia.state import state_of
from railup.stacks.recipe import Recipe, Repository, mirror

KEY_FINGERPRINT = "C95B321B61E88C1809C4F759DDCAE044F796ECB0"
KEYRING = "/usr/share/keyrings/nvidia-container-toolkit-keyring.gpg"
PACKAGES = [
    "nvidia-container-toolkit",
    "nvidia-container-toolkit-base",
    "libnvidia-container-tools",
    "libnvidia-container1",
]
FIRST_SAFE = [1, 17, 8]  # fixes CVE-2025-23266
# Made at each boot, so that it follows the driver. The toolkit's own refresh, from 1.18, writes the same file.
CDI_SPEC = "/run/cdi/nvidia.yaml"
CDI_OPT_IN = range(25, 29)  # Docker's versions that have CDI, and may have it off


def recipe(facts: Facts) -> Recipe:
    state, pin = state_of(facts), facts.settings["railup_toolkit_version"]
    have = facts.packages.get(PACKAGES[0], "").partition("-")[0]
    result = Recipe(f"the NVIDIA Container Toolkit {pin or ''}".strip())
    if not state["has_toolkit"] or (pin and have != pin):
        joint = "-" if facts.os == "rhel" else "="
        result.packages = [f"{name}{joint}{pin}-1" for name in PACKAGES] if pin else PACKAGES[:1]
        result.replace = bool(have)
    elif have and numbers_in(have) < FIRST_SAFE:
        evidence = f"The container toolkit is {have}, which lets a container escape (CVE-2025-23266)."
        result.advice.append(("toolkit-outdated", evidence, "Set railup_toolkit_version to 1.17.8 or later."))
    if facts.settings["railup_nvidia_docker2"] and "nvidia-docker2" not in facts.packages:
        result.packages.append("nvidia-docker2")
    result.repositories = [_repository(facts)] if result.packages else []
    if not any(spec.startswith("/etc/") for spec in state["cdi_specs"]):  # a second spec would conflict with the site's
        result.at_boot = [f"nvidia-ctk cdi generate --output={CDI_SPEC}"]
        result.run_now = not state["cdi_specs"]
    return result


def daemon_json(facts: Facts) -> dict[str, Any]:
    """Neither key replaces one that the host has, in the file or as a flag."""
    engine = facts.survey["docker"]
    try:
        current = json.loads(engine["config"] or "{}")
        has_runtime, has_cdi = "nvidia" in current.get("runtimes", {}), "cdi" in current.get("features", {})
    except (ValueError, AttributeError, TypeError):
        return {}  # the plan for Docker reports the file
    wanted: dict[str, Any] = {}
    if not has_runtime and "add-runtime" not in engine["flags"]:
        wanted["runtimes"] = {"nvidia": {"path": "nvidia-container-runtime", "args": []}}
    major = numbers_in(engine["version"] or "")[:1]
    # For a toolkit that is adopted, a key that needs a restart is not worth one.
    if not has_cdi and not state_of(facts)["has_toolkit"] and (not major or major[0] in CDI_OPT_IN):
        wanted["features"] = {"cdi": True}
    return wanted


def _repository(facts: Facts) -> Repository:
    top = mirror(facts, "toolkit")
    if facts.os == "rhel":
        return Repository(
            "toolkit", f"{top}/stable/rpm/{facts.system['architecture']}", f"{top}/gpgkey", [KEY_FINGERPRINT]
        )
    uri = f"{top}/stable/deb/{'arm64' if facts.is_arm else 'amd64'}"
    return Repository("toolkit", uri, f"{top}/gpgkey", [KEY_FINGERPRINT], "/", [], KEYRING)
