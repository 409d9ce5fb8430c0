"""What a controller can ask of a host. Each public function is a request."""

import atexit
import base64
import contextlib
import functools
import json
import os
from typing import TYPE_CHECKING, Any, Callable, Dict, List, Optional, TypeVar, cast

from ansible_collections.railup.cluster.plugins.module_utils.consent import claims
from ansible_collections.railup.cluster.plugins.module_utils.errors import Refusal

from . import account, container, engine, gpus, process, store, supervision
from .claim import Claim, ClaimRequest, active_records
from .process import MACHINE
from .store import ACTIVE, Workload

if TYPE_CHECKING:
    from railup.model.record import ClusterRecord
    from railup.model.workloads import (
        ClaimAnswer,
        ClusterIdentity,
        HostOffer,
        HostWorkloads,
        LaunchJson,
        Polled,
        WorkloadRecord,
    )

T = TypeVar("T")

_claim: Optional[Claim] = None


def _request(function: Callable[..., T]) -> Callable[..., T]:
    @functools.wraps(function)
    def refusing(**arguments: Any) -> T:
        try:
            return function(**arguments)
        except OSError as error:
            raise Refusal("system-error", f"{error}.", "Check the host's free disk space.") from None

    return refusing


@_request
def workloads(cluster: str) -> "HostWorkloads":
    """The cluster's workloads here, and what is wrong with the records that cannot be read."""
    records, faults = [], []
    for workload in store.every():
        try:
            records.append(supervision.current_record(workload))
        except Refusal as refusal:
            faults.append(list(refusal.args))
    stored: Optional[ClusterRecord] = None
    with contextlib.suppress(Refusal):
        stored = _membership(cluster)
    return {
        "records": [record for record in records if record["cluster"] == cluster],
        "faults": faults,
        "member": stored.get("self") if stored else None,
        "members": list(stored.get("members", ())) if stored else [],
    }


@_request
def identity(cluster: str) -> "ClusterIdentity":
    """The cluster's record as it is stored, if there is one, and the names of the host's other clusters."""
    names = [path.split("/")[-2] for path in MACHINE.glob(f"{container.CLUSTERS}/*/cluster.json")]
    record = MACHINE.text(f"{container.CLUSTERS}/{cluster}/cluster.json")
    return {"record": record, "others": [name for name in names if name != cluster]}


@_request
def offer(cluster: str, count_gpus: bool) -> "HostOffer":
    """What the host has for a new workload."""
    stored = _membership(cluster)
    own, active = container.of_cluster(cluster), active_records()
    vendor = gpus.vendor_of(own["HostConfig"])
    found = gpus.find(MACHINE, vendor) if count_gpus else []
    return {
        "member": stored["self"],
        "address": stored["members"][stored["self"]]["address"],
        "stored": stored["settings"],
        "image": own["Config"]["Image"],
        "vendor": vendor,
        "holders": [gpus.holder(MACHINE, gpu, active) for gpu in found],
        "load": len(active),
        "is_locked": bool(claims.locks()),
        "runs_slurm": bool(found) and process.runs_slurmd(),
        "generation": stored["generation"],
        "members": len(stored["members"]),
        "aside": stored.get("aside", {}),
    }


@_request
def missing(paths: List[str]) -> List[str]:
    return [path for path in paths if not os.path.exists(path.encode("utf-8", "surrogateescape"))]


@_request
def has_image(image: str) -> bool:
    return engine.inspect("images", image) is not None


@_request
def pull(image: str) -> None:
    container.pull(image)


@_request
def try_out(image: str, command: List[str]) -> str:
    return container.try_out(image, command)


@_request
def claim(login_uid: str, **order: Any) -> "ClaimAnswer":
    """A claim that has not been started ends with this process, and so with the controller's connection."""
    global _claim
    _claim = made = Claim(ClaimRequest(**order), account.find(login_uid))
    atexit.register(made.give_up, "It was given up before it started.")
    return {"port": made.record["port"], "user": made.user.name, "public_key": made.public_key}


@_request
def start(launch: "LaunchJson") -> "WorkloadRecord":
    assert _claim
    return _claim.start(launch)


@_request
def poll(id: str, offsets: Dict[str, int], size: int) -> "Polled":
    """The record, and then more of the logs: those of a workload that has ended are therefore whole."""
    workload = Workload(id)
    record = supervision.current_record(workload)
    chunks = {stream: workload.read(stream, offset, size) for stream, offset in offsets.items()}
    return {"record": record, "chunks": {name: base64.b64encode(data).decode() for name, data in chunks.items()}}


@_request
def token(id: str) -> str:
    return Workload(id).read("token").decode()


@_request
def stop(id: str, status: str, reason: str) -> None:
    workload = Workload(id)
    if _claim and _claim.workload.id == id:
        _claim.give_up(reason)
    if os.path.isdir(workload.folder) and workload.load()["status"] in ACTIVE:
        workload.ask_to_stop(status, reason)


def _membership(cluster: str) -> "ClusterRecord":
    try:
        return cast(
            "ClusterRecord", dict(json.loads(MACHINE.text(f"{container.CLUSTERS}/{cluster}/cluster.json") or ""))
        )
    except ValueError:
        raise Refusal("not-provisioned", f"It is not a member of the cluster {cluster}.", "Run `provision`.") from None
