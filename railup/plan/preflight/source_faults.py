"""What it means that a host cannot fetch something, and which setting overrides it."""

import re
from typing import Final, Literal

from railup.findings import Finding, Severity
from railup.model.checks import SourceFault
from railup.model.settings import SettingName
from railup.plan.host import Host

OVERRIDES: Final = "railup_package_overrides"
FIXES = {
    "file": "Check railup_nic_file and railup_nic_file_sha256.",
    "mirror": "Mend the host's own repositories, or set railup_proxy. If the installs would work all the same, set "
    "railup_skip_checks to [packages].",
    "build-mirror": "Name a mirror that the host reaches in railup_image_apt_mirror, or set railup_proxy. If the build "
    "would work all the same, set railup_skip_checks to [mirror].",
    "packages": "Mend that on the host. If the installs would work all the same, set railup_skip_checks to [packages].",
    "download": "Mend that mirror, or set railup_proxy. If the installs would work all the same, set "
    "railup_skip_checks to [packages].",
    "registry": "Name a registry that the host reaches, or set railup_proxy.",
    "image": "Let the host reach it, or set railup_proxy or that download's mirror, or give it in railup_image_files.",
}
# By why a pull would fail: the finding's id and the fix.
PULL_FAULTS = {
    "missing": ("image-unavailable", "Name an image that exists in {setting}."),
    "architecture": ("image-unavailable", "Name an image for this architecture in {setting}."),
    "login": ("registry-login", "Check the name in {setting}, and give a login in railup_registry_logins."),
    "insecure": (
        "registry-insecure",
        "Give the registry a certificate, or list it under insecure-registries in railup_docker_daemon.",
    ),
    "unreachable": (
        "source-unusable",
        "Name an image in a registry that the host reaches ({setting}), or set railup_proxy. With "
        "railup_image_sharing, one host with a way out is enough.",
    ),
}
PULLS_ANYWAY = "If Docker can pull it all the same, set railup_skip_checks to [image]."
# By what preflight could not settle: the finding's severity and its fix.
DOUBTS: dict[str, tuple[Severity, str]] = {
    "sources": ("info", "Mend or remove that source. The run does not need it."),
    "mirror": ("warning", "Mend the host's own repositories. The run needs nothing from them."),
    "build-mirror": ("warning", "If the build then fails, check railup_image_apt_mirror and railup_proxy."),
    "after-file": ("info", "If they are missing then, name others in railup_nic_packages."),
    "packages": ("warning", "The run goes on, so a missing package shows only when it is installed."),
    "pull": ("warning", "The run goes on, so a missing image shows only when Docker pulls it."),
}
PackageSetting = Literal["railup_nic_packages", "railup_gpu_packages", "railup_package_overrides"]
# By role, the settings that choose the packages' version, and the packages themselves.
CHOSEN_BY: dict[str, tuple[SettingName | None, PackageSetting]] = {
    "nic_driver": ("railup_nic_driver_version", "railup_nic_packages"),
    "gpu_driver": (None, "railup_gpu_packages"),
    "rails": (None, OVERRIDES),
    "gpu_services": (None, OVERRIDES),
    "docker": ("railup_docker_version", OVERRIDES),
    "gpu_toolkit": ("railup_toolkit_version", OVERRIDES),
}


def judge(host: Host) -> None:
    if host.fetched.get("failed") or host.fetched.get("unreachable"):
        host.fault("source-check-failed", str(host.fetched.get("msg")), "Check the host's link, then run this again.")
    for fault in host.fetched.get("faults", []):
        kind = fault["kind"]
        if kind == "package":
            host.fault("package-unavailable", fault["error"] + _on_offer(fault), _package_fix(host, fault))
        elif kind == "pull":
            id, fix = PULL_FAULTS[fault["why"]]
            host.fault(id, fault["error"], f"{fix.format(setting=fault['setting'])} {PULLS_ANYWAY}")
        elif "has the fingerprint" in fault["error"]:
            fix = f"Find out why before you trust this source. For its own key, set railup_{kind}_key_fingerprint."
            host.fault("key-mismatch", fault["error"], fix)
        else:
            fix = f"Let the host reach it, or set railup_{kind}_mirror or railup_proxy. Check the version."
            host.fault("source-unusable", fault["error"], FIXES.get(kind, fix))
    for doubt in host.fetched.get("doubts", []):
        severity, fix = DOUBTS[doubt["kind"]]
        id = "source-skipped" if doubt["kind"] in ("sources", "mirror") else "source-unchecked"
        host.findings.append(Finding(id, severity, host.name, doubt["error"], fix))


def _on_offer(fault: SourceFault) -> str:
    if fault["offers"] is None:
        return ""
    return f" On offer: {', '.join(fault['offers'])}." if fault["offers"] else " Nothing like it is on offer."


def _package_fix(host: Host, fault: SourceFault) -> str:
    name, role, settings = fault["package"], fault["role"], host.settings
    version_setting, by_name = CHOSEN_BY[role]
    by_version = version_setting or (host.gpu.driver_setting if host.gpu else by_name)
    if name in settings[OVERRIDES].values():
        return f"Name a package that is on offer in {OVERRIDES}."
    if by_name != OVERRIDES and name in settings[by_name]:
        return f"Name packages that are on offer in {by_name}."
    if name in settings["railup_build_packages"]:
        return "Name packages that are on offer in railup_build_packages."
    if host.facts.system["kernel"].partition("+")[0] in name:
        return f"Update the kernel and reboot, or add a repository that has it. {OVERRIDES} names another package."
    has_version = re.search(r"[=:]|-\d", name)
    is_driver = has_version and host.gpu and host.gpu.module in name
    if name in host.sources["packages"] and not is_driver:
        where = {"rhel": " (dkms is in EPEL)", "debian": " (drivers are in contrib and non-free)"}.get(
            host.facts.os, ""
        )
        return f"Give the host a repository that has it{where}, or name another package in {OVERRIDES}."
    if role == "gpu_services" and has_version:
        return f"It must have the driver's version. Set {by_version} to one on offer, and railup installs that driver."
    if has_version:
        return f"Set {by_version} to a version that is on offer."
    if fault["offers"] and role != "gpu_services":
        return f"Give the host a repository with what it needs, or choose another version with {by_version}."
    return f"Name what to install in its place in {by_name}."
