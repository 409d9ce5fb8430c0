"""What the container must see, and whether it does."""

import re
from dataclasses import replace

from railup.findings import Finding, error, errors_in
from railup.hardware import health, severity
from railup.hardware.rails import gaps, rail_choice, working
from railup.plan import hardware
from railup.plan.host import Host
from railup.stacks.base import GpuStack, Rail

LIST_RAILS = "IBV_SHOW_WARNINGS=1 ibv_devinfo"
REPAIR = "`provision` replaces a container that lacks its devices."


def plan(host: Host, foresee: bool) -> None:
    """With `foresee`, a shortfall that will fail the proof is a warning now, unless a role may yet mend it."""
    _judge_health(host)
    commands = {"gpus": host.gpu.list_gpus} if host.gpu else {}
    commands |= {"rails": LIST_RAILS, "memlock": "ulimit -l"} if host.nic else {}
    found, faults = _shortfalls(host)
    is_mending = any(change["role"] in ("nic_driver", "rails") for change in host.changes)
    if foresee and host.status == "ok" and not is_mending:
        host.findings += [replace(fault, severity="warning") for fault in faults]
    host.steps["proof"] = {"commands": commands}
    host.steps["hardware"] = {
        "gpus": {"vendor": host.gpu.name if host.gpu else None, "count": hardware.expected_gpus(host)},
        "nic_stack": host.nic.name if host.nic else None,
        "rails": [rail.as_json() for rail in found],
    }


def _judge_health(host: Host) -> None:
    """A GPU's fault stops its host before any change, or as soon as a new driver shows it.

    So does the loss of every GPU, as the host would be given the container of one that has none.
    """
    notes = health.of_gpus(host.facts, host.gpu) if host.gpu else gaps.in_gpus(host.facts, None).notes
    faults = [note for note in notes if note.severity == "error"]
    host.findings += severity.judge(host.name, faults, host.settings, [change["role"] for change in host.changes])


def _shortfalls(host: Host) -> tuple[list[Rail], list[Finding]]:
    """The rails that work, and the errors about what the host lacks."""
    choice = rail_choice.choose(host.facts, host.nic)
    found, faults = working.examine(host.name, host.facts, host.nic, choice) if host.nic else ([], [])
    notes = gaps.in_gpus(host.facts, host.gpu).notes if host.gpu else []
    notes = notes + gaps.in_rails(host.facts, host.nic, choice).notes
    return found, faults + errors_in(severity.judge(host.name, notes, host.settings))


def judge(host: Host) -> None:
    answers, (found, faults) = host.probed.get("answers", {}), _shortfalls(host)
    if host.gpu:
        host.findings += judge_gpus(host.name, host.gpu, hardware.expected_gpus(host), **answers["gpus"])
    host.findings += faults
    if host.nic:
        host.findings += judge_rails(host.name, found, answers["rails"]["output"])
        if (limit := answers["memlock"]["output"]) != "unlimited":
            evidence = f"Locked memory in the container is limited: `ulimit -l` says {limit}."
            host.fault("memlock-limit", evidence, "Docker must be able to raise the limit; rootless Docker cannot.")


def judge_rails(host: str, expected: list[Rail], devinfo: str) -> list[Finding]:
    """The host's view of a rail proves nothing about the container's: it needs the node and a provider that fits."""
    active = {
        (block.split()[0], int(port))
        for block in devinfo.split("hca_id:")[1:]
        for port in re.findall(r"port:\s+(\d+)\s+state:\s+PORT_ACTIVE", block)
    }
    missing = [rail.device for rail in expected if (rail.device, rail.port) not in active]
    if not missing:
        return []
    said = " ".join(
        line.strip() for line in devinfo.splitlines() if re.search("Warning|No IB|Failed|not found|rror", line)
    )
    evidence = f"ibv_devinfo in the container does not show {', '.join(missing)} as active. {said[:400]}".strip()
    provider = "Build the image with the provider that matches the host's driver: see railup_image_nic."
    if "does not support the kernel ABI" in devinfo:
        return [error("provider-abi-mismatch", host, evidence, provider).about(*missing)]
    if re.search("couldn't load driver|no userspace device-specific driver", devinfo):
        return [error("verbs-provider-missing", host, evidence, provider).about(*missing)]
    return [error("no-rdma-device", host, evidence, REPAIR).about(*missing)]


def judge_gpus(host: str, stack: GpuStack, expected: int, status: int, output: str) -> list[Finding]:
    seen = len(re.findall("^GPU ", output, re.M))
    said = " ".join(line for line in output.splitlines() if not line.startswith("GPU "))[-400:]
    if note := stack.explain_listing(output, said):
        return [note.on(host)]
    if status or seen < expected:
        evidence = f"The container can use {0 if status else seen} of the host's {expected} GPUs. {said}".strip()
        fix = "See `dmesg` on the host. railup_gpu_count sets how many to expect."
        return [error("gpu-not-visible", host, evidence, fix)]
    return []
