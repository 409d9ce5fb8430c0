"""Turn a step that failed into a finding: the cause, and what to do about it."""

import re
from pathlib import Path

from railup.findings import Finding, error
from railup.remote.ansible import Event

AGAIN = "then run the command again; it goes on from here."

# What the failure says, the finding's id, and the fix. The first match wins.
BY_TEXT = (
    (r"No space left|not enough free space|enough free space", "disk-full", f"Free some space on the host, {AGAIN}"),
    (
        r"has the fingerprint",
        "key-mismatch",
        "Do not trust this source until you know why. If it signs with its own key, set that key's fingerprint "
        "(railup_docker_key_fingerprint for Docker).",
    ),
    (r"dpkg was interrupted", "dpkg-interrupted", f"Run `sudo dpkg --configure -a` on the host, {AGAIN}"),
    (r"Could not get lock|Failed to lock", "package-lock", f"Let the host's other apt or dpkg finish, {AGAIN}"),
    (
        r"no available installation candidate for docker|Version '.*' for 'docker",
        "docker-version-missing",
        "Set railup_docker_version to one that `apt-cache madison docker-ce` lists on the host.",
    ),
    (r"refused the new daemon.json", "daemon-json-refused", "Correct railup_docker_daemon."),
    (r"Host key verification failed", "ssh-host-key", "Run `provision` on all members, so that they share their keys."),
)
BY_MODULE = {
    "apt_source": (
        "repository-failed",
        "Let the host reach the repository, or point railup at a mirror (railup_docker_mirror for Docker).",
    ),
    "apt": ("install-failed", f"Check that `sudo apt-get update` works on the host, {AGAIN}"),
    "service": ("service-failed", f"See why in `journalctl -u docker` on the host, {AGAIN}"),
    "docker_image_pull": (
        "image-pull-failed",
        "Check railup_image_base, and that the host reaches its registry; or load the image there with `docker load`.",
    ),
    "image_build": (
        "image-build-failed",
        "railup_image_base must be a Debian or Ubuntu image whose apt sources the host can reach.",
    ),
    "docker_container": ("container-failed", f"See `docker logs` and Docker's own log on the host, {AGAIN}"),
    "trust_check": (
        "trust-failed",
        "Check that those members' containers run and that no firewall blocks the port; `provision` on all members "
        "repairs their keys.",
    ),
}


def explain(event: Event) -> Finding:
    failed = next((item for item in event.result.get("results", []) if item.get("failed")), event.result)
    message = str(failed.get("msg") or "").strip()
    details = [str(failed.get(key) or "").strip() for key in ("stderr", "module_stderr")]
    lines = "\n".join([message, *(detail for detail in details if detail not in message)]).strip().splitlines()
    said = "\n".join(_shortened(line) for line in (lines if len(lines) <= 12 else [lines[0], *lines[-11:]]))
    if event.state == "unreachable":
        id, fix = "unreachable", f"Restore the connection to the host, {AGAIN}"
    else:
        by_text = ((id, fix) for pattern, id, fix in BY_TEXT if re.search(pattern, said))
        id, fix = next(by_text, BY_MODULE.get(event.action, ("step-failed", f"Remove the cause, {AGAIN}")))
    return Finding(id, "error", event.host, said or "The step gave no reason.", fix, event.step)


def unexplained(status: int, log: Path) -> Finding:
    last = "\n".join([_shortened(line) for line in log.read_text(errors="replace").splitlines() if line.strip()][-6:])
    fix = "Check the inventory and ansible.cfg; --verbose shows all that Ansible says."
    return error("ansible-failed", None, f"Ansible ended with status {status}:\n{last}", fix)


def _shortened(line: str) -> str:
    """Nested errors name their cause last."""
    return line if len(line) <= 500 else f"{line[:150]} ... {line[-345:]}"
