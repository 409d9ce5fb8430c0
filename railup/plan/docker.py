"""The Docker engine: install it, adopt it, or bring it to a pinned version."""

import json
from typing import Any

from railup.plan import container, daemon_json
from railup.plan.host import Host

ENGINE = ("docker-ce", "docker-ce-cli")
COMPANIONS = ("containerd.io", "docker-buildx-plugin")
# apt would remove these to make room for docker-ce, and whatever runs on them would stop.
CONFLICTS = ("containerd", "docker-cli", "docker.io", "podman-docker", "runc")
VALIDATES_FROM = 23


def plan(host: Host) -> None:
    engine, system = host.survey["docker"], host.survey["system"]
    step: dict[str, Any] = {"repository": None, "packages": [], "service_manager": system["service_manager"]}
    host.steps["docker"] = step
    installs = _plan_engine(host, step)
    if "python3-requests" not in system["packages"]:
        step["packages"].append("python3-requests")
        host.change("docker", "Install python3-requests, which Ansible's Docker modules need")
    if not installs and not engine["running"]:
        host.change("docker", "Start Docker, which is installed but not running")
    elif not installs and not engine["enabled"]:
        host.change("docker", "Start Docker at boot, so that the container comes back")
    step["pinned"] = bool(host.settings["railup_docker_version"])
    step["config"] = _plan_config(host, installs)


def _plan_engine(host: Host, step: dict[str, Any]) -> bool:
    """Return whether docker-ce's packages are to be installed."""
    engine, system, pin = host.survey["docker"], host.survey["system"], host.settings["railup_docker_version"]
    packages = system["packages"]
    half_installed = "docker-ce" not in packages and "containerd.io" in packages and not engine["running"]
    if engine["installed"] and not half_installed:
        have = packages.get("docker-ce") or engine["version"] or ""
        if not pin or satisfies(have, pin):
            return False
        if "docker-ce" not in packages:
            evidence = f"railup_docker_version is {pin}, and the host's engine ({have or 'stopped'}) is not docker-ce."
            host.fault("docker-conflict", evidence, "Unset the version to keep that engine, or remove it yourself.")
            return False
        _ask_before_restart(host, f"Changing docker-ce from {have} to {pin}", survives=False)
        host.change("docker", f"Change docker-ce from {have} to {pin}")
    elif conflicts := [name for name in CONFLICTS if name in packages]:
        evidence = f"Installing docker-ce would remove {', '.join(conflicts)}, which something may be using."
        host.fault("docker-conflict", evidence, "Remove them yourself, or install docker.io, which railup adopts.")
        return False
    else:
        host.change("docker", f"Install docker-ce{f' {pin}' if pin else ''}, as the host has no engine")

    tree = f"{host.settings['railup_docker_mirror'].rstrip('/')}/linux/{system['id']}"
    fingerprint = host.settings["railup_docker_key_fingerprint"].replace(" ", "").upper()
    step["repository"] = {
        "uri": tree,
        "suite": system["codename"],
        "key_url": f"{tree}/gpg",
        "fingerprint": fingerprint,
    }
    step["packages"] = [f"{name}={apt_pattern(pin)}" if pin else name for name in ENGINE] + list(COMPANIONS)
    if system["lacks_apparmor_parser"]:
        step["packages"].append("apparmor")
    return True


def satisfies(installed: str, pin: str) -> bool:
    if ":" in pin:
        return installed == pin
    numbers = installed.rpartition(":")[2].partition("-")[0].partition("+")[0].split(".")
    return numbers[: pin.count(".") + 1] == pin.split(".")


def apt_pattern(pin: str) -> str:
    """Docker's versions look like 5:28.3.2-1~ubuntu.24.04~noble."""
    return pin if ":" in pin else f"5:{pin}-*" if pin.count(".") == 2 else f"5:{pin}.*"


def _plan_config(host: Host, installs: bool) -> dict[str, Any] | None:
    engine = host.survey["docker"]
    try:
        current = daemon_json.parse(engine["config"])
    except ValueError as error:
        evidence = f"/etc/docker/daemon.json does not parse: {error}."
        host.fault("daemon-json-broken", evidence, "Correct the file; railup does not overwrite it.")
        return None
    merged = daemon_json.merge(current, host.settings["railup_docker_daemon"])
    keys = [key for key in merged if merged[key] != current.get(key)]
    if clashes := daemon_json.clashes(keys, engine["flags"]):
        evidence = f"dockerd gets {', '.join(clashes)} as a flag, and does not start if daemon.json has it too."
        host.fault("daemon-json-conflict", evidence, "Take it out of railup_docker_daemon, or out of Docker's unit.")
    if not keys and not engine["pending"]:
        return None
    action = "reload" if daemon_json.RELOADABLE.issuperset(keys) and engine["pending"] != "restart" else "restart"
    if action == "restart":
        _ask_before_restart(host, "Restarting Docker for its new settings", survives=engine["live_restore"])
    what = f"Merge {', '.join(keys)} into daemon.json" if keys else "Finish an interrupted change of daemon.json"
    host.change("docker", f"{what}, and {action} Docker")
    major = (engine["version"] or "0").partition(".")[0]
    return {
        "content": json.dumps(merged, indent=2) + "\n" if keys else engine["config"] or "{}\n",
        "before": engine["config"] or "{}\n",
        "exists": engine["config"] is not None,
        "mode": engine["config_mode"] or "0644",
        "state": f"{action}ed",
        "pending": action,
        "validates": installs or (major.isdigit() and int(major) >= VALIDATES_FROM),
    }


def _ask_before_restart(host: Host, what: str, survives: bool) -> None:
    own = container.own(host)
    running = [item for item in host.survey["docker"]["containers"] if item["state"] in ("running", "paused")]
    hit = [item["name"] for item in running if item is not own]
    if own and own["jobs"]:
        hit.append(f"{own['name']} with {container.describe_jobs(own)}")
    if hit and not survives:
        host.needs_restart_consent(f"{what} would stop these containers: {', '.join(hit)}.")
