"""A workload's container. It is modelled on the cluster's own, and gets no more of that than it needs."""

import contextlib
import os
import secrets
from typing import TYPE_CHECKING, Any, Dict, List

from ansible_collections.railup.cluster.plugins.module_utils.errors import Refusal
from ansible_collections.railup.cluster.plugins.module_utils.machine import execute

from . import account, engine, gpus
from .engine import ContainerFile

if TYPE_CHECKING:
    from railup.model.workloads import LaunchJson, WorkloadRecord

WORK = "/work"
CLUSTERS = "/var/lib/railup/clusters"
LIMITS = ("Ulimits", "ShmSize", "CapAdd")
HARDWARE = ("Devices", "DeviceRequests", "Privileged", "Runtime", "SecurityOpt")
PULL_SECONDS = 4 * 3600
# The supervisor keeps the logs, and a restart would escape it.
ALWAYS = {"NetworkMode": "host", "LogConfig": {"Type": "none"}, "RestartPolicy": {"Name": "no"}}


def of_cluster(cluster: str) -> Dict[str, Any]:
    found = engine.inspect("containers", f"railup-{cluster}")
    if not found or (found["Config"]["Labels"] or {}).get("railup.cluster") != cluster:
        raise Refusal("container-down", f"Its container railup-{cluster} is missing.", "Run `provision`.")
    return found


def access_of(cluster: str) -> Dict[str, Any]:
    """What `provision` gave the cluster's container: its HostConfig, and as `Env` the variables beyond its image's."""
    own = of_cluster(cluster)
    image = (engine.inspect("images", own["Image"]) or own)["Config"] or {}
    added = [entry for entry in own["Config"]["Env"] or [] if entry not in (image.get("Env") or [])]
    surveyed = own["Config"]["Labels"].get("railup.variables", "").split()  # each launch brings fresh ones
    pairs = (entry.split("=", 1) for entry in added if "=" in entry)
    return dict(own["HostConfig"], Env={name: value for name, value in pairs if name not in surveyed})


def pull(image: str) -> None:
    """Docker's own client does it, as that knows the host's logins to registries."""
    status, _, errors = execute(["docker", "pull", "--quiet", "--", image], PULL_SECONDS)
    if status:
        fix = "Check the name. If the host cannot reach the registry, load the image there or set up a mirror."
        raise Refusal("image-pull-failed", f"{image} is not on the host, and: {errors.strip()[-400:]}", fix)


def try_out(image: str, command: List[str]) -> str:
    """What a short command prints in the image."""
    name = f"railup-trial-{secrets.token_hex(4)}"
    environment = [f"{name}={value}" for name, value in gpus.hiding().items()]
    engine.create(name, {"Image": image, "Entrypoint": command, "Env": environment, "HostConfig": ALWAYS})
    try:
        output = engine.attach(name)
        engine.start(name)
        return b"".join(data for stream, data in output if stream == "stdout").decode("utf-8", "replace")
    finally:
        with contextlib.suppress(Refusal):
            engine.remove(name)


def config(
    record: "WorkloadRecord",
    launch: "LaunchJson",
    access: Dict[str, Any],
    chosen: List[gpus.HostGpu],
    user: account.Account,
) -> Dict[str, Any]:
    """A job across hosts gets all the hardware of the cluster's container. A single workload gets just its GPUs."""
    whole_host = record["kind"] == "run"
    granted = {key: access.get(key) for key in HARDWARE} if whole_host else gpus.access_to(chosen, access)
    inherited = [bind for bind in access["Binds"] or [] if whole_host and not bind.startswith(CLUSTERS)]
    work = {"source": record["work_folder"], "target": WORK, "read_only": False}
    mounts = {mount["target"]: mount for mount in [*_of_the_site(launch, access), work, *launch["mounts"]]}
    if not whole_host and not access.get("Privileged") and access.get("SecurityOpt"):
        granted["SecurityOpt"] = access["SecurityOpt"]
    environment = dict(access["Env"], USER=user.name, LOGNAME=user.name)
    if _has_own_home(launch, user):
        environment["HOME"] = account.HOME
    if not chosen:
        environment.update(gpus.hiding())
    return {
        "Image": record["image"],
        "Entrypoint": launch["command"],
        "Env": [f"{name}={value}" for name, value in dict(environment, **launch["env"]).items()],
        "User": f"{user.uid}:{user.gid}",
        "WorkingDir": launch["workdir"] or WORK,
        "Hostname": launch["hostname"],
        "Healthcheck": {"Test": ["NONE"]},
        "Labels": {
            "railup.workload": record["id"],
            "railup.workload.cluster": record["cluster"],
            "railup.workload.gpus": str(len(chosen)),
        },
        "HostConfig": dict(
            ALWAYS,
            Init=True,
            Binds=[bind for bind in inherited if bind.split(":")[1] not in mounts],
            Mounts=[
                {"Type": "bind", "Source": mount["source"], "Target": target, "ReadOnly": mount["read_only"]}
                for target, mount in mounts.items()
            ],
            ExtraHosts=[f"{name}:{address}" for name, address in launch["addresses"].items()],
            GroupAdd=sorted({*map(str, user.groups), *(access["GroupAdd"] or [])}),
            **{key: access.get(key) for key in LIMITS},
            **granted,
        ),
    }


def _of_the_site(launch: "LaunchJson", access: Dict[str, Any]) -> List[Dict[str, Any]]:
    """The mounts of railup_container_mounts, and the site's files that those do not cover."""
    given = [
        {"source": mount["Source"], "target": mount["Target"], "read_only": bool(mount.get("ReadOnly"))}
        for mount in access.get("Mounts") or []
    ]
    covered = tuple(mount["target"] + "/" for mount in given)
    paths = [path for path in launch.get("site_files", []) if not (path + "/").startswith(covered)]
    return given + [{"source": path, "target": path, "read_only": True} for path in paths]


def add_files(name: str, launch: "LaunchJson", private: Dict[str, str], user: account.Account) -> None:
    """Put railup's files into the new container. Docker would write through a mount, so nothing goes under one."""
    owner = (user.uid, user.gid)
    files = {path: ContainerFile(text) for path, text in launch["files"].items()}
    files.update({path: ContainerFile(text, 0o600, owner) for path, text in private.items()})
    for folder in {account.HOME, *(os.path.dirname(path) for path in files if path.startswith(account.HOME))}:
        files[folder] = ContainerFile(None, 0o700, owner)
    files["/railup"] = ContainerFile(None, 0o755)
    mounted = {mount["target"] for mount in launch["mounts"]}
    if _has_own_home(launch, user) and not mounted & {"/etc", "/etc/passwd", "/etc/group"}:
        texts = account.entries(user, engine.get_text(name, "/etc/passwd"), engine.get_text(name, "/etc/group"))
        files.update({path: ContainerFile(text) for path, text in texts.items()})
    engine.put_files(name, files)


def _has_own_home(launch: "LaunchJson", user: account.Account) -> bool:
    """Root keeps the image's, unless there are settings to be found in the home."""
    return user.uid != 0 or any(path.startswith(account.HOME) for path in launch["files"])
