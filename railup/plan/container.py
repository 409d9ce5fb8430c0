"""The cluster's container on a host."""

import hashlib
import json
from typing import Any

from railup.plan.host import Host, folder_of

CLUSTER_LABEL = "railup.cluster"
SPEC_LABEL = "railup.spec"
RESTART_POLICY = "unless-stopped"


def name_of(cluster: str) -> str:
    return f"railup-{cluster}"


def own(host: Host) -> dict[str, Any] | None:
    """This cluster's container, if the host has it. One that only shares its name is someone else's."""
    found = _named(host)
    return found if found and found["labels"].get(CLUSTER_LABEL) == host.cluster else None


def describe_jobs(container: dict[str, Any]) -> str:
    jobs = container["jobs"]
    listed = ", ".join(f"{job['program']} (process {job['pid']} of {job['user']})" for job in jobs[:4])
    return listed + (f" and {len(jobs) - 4} more" if len(jobs) > 4 else "")


def ask_before_stopping(host: Host, doing: str) -> None:
    current = own(host)
    if current and current["jobs"]:
        host.needs_restart_consent(f"{doing} {current['name']} would end {describe_jobs(current)}.")


def plan(host: Host) -> None:
    spec, current = _spec(host), own(host)
    digest = hashlib.sha256(json.dumps(spec, sort_keys=True).encode()).hexdigest()[:16]
    name, stale = spec["name"], _why_stale(host, current, digest) if current else None
    labels = {CLUSTER_LABEL: host.cluster, SPEC_LABEL: digest}
    host.steps["container"] = spec | {"labels": labels, "recreate": bool(stale)}
    if not current and _named(host):
        evidence = f"A container that railup did not make is named {name}."
        host.fault("container-name-taken", evidence, "Rename it, or choose another --cluster name.")
    elif not current:
        host.change("container", f"Start {name}, with sshd on {host.address} port {host.settings['railup_ssh_port']}")
    elif stale:
        ask_before_stopping(host, "Replacing")
        host.change("container", f"Replace {name}, as {stale}")
    elif current["state"] != "running":
        host.change("container", f"Start {name}, which is {current['state']}")
    elif current["restart"] != RESTART_POLICY:
        host.change("container", f"Make {name} come back after a reboot")


def _named(host: Host) -> dict[str, Any] | None:
    return next((item for item in host.survey["docker"]["containers"] if item["name"] == name_of(host.cluster)), None)


def _why_stale(host: Host, current: dict[str, Any], digest: str) -> str | None:
    if current["image_id"] != host.survey["docker"]["images"].get(host.steps["image"]["tag"]):
        return "its image has changed"
    if current["labels"].get(SPEC_LABEL) != digest:
        return "its settings have changed"
    if not {"ssh", "mpi"} <= host.survey["cluster"]["entries"].keys() or current["detached_mounts"]:
        return "a folder that it mounts was removed"
    if current["state"] not in ("running", "exited", "created", "paused"):
        return f"it is {current['state']}"
    return None


def _spec(host: Host) -> dict[str, Any]:
    folder, rdma = folder_of(host.cluster), bool(host.survey["rdma"])
    listen = f"{host.address}:{host.settings['railup_ssh_port']}"
    return {
        "name": name_of(host.cluster),
        "image": host.steps["image"]["tag"],
        "hostname": host.member,
        "command": ["/usr/sbin/sshd", "-D", "-e", "-f", "/root/.ssh/sshd_config", "-o", f"ListenAddress={listen}"],
        # Folders, not files: a file that is replaced on the host would stay as it was in the container.
        "volumes": [f"{folder}/ssh:/root/.ssh:ro", f"{folder}/mpi:/root/.openmpi:ro", f"{folder}/mpi:/root/.prte:ro"],
        "devices": ["/dev/infiniband"] if rdma else [],
        "ulimits": ["memlock:-1:-1"] if rdma else [],
        "shm_size": f"{host.settings['railup_shm_gb']}G",
        "restart_policy": RESTART_POLICY,
    }
