"""What a controller can ask of a host. Each public method of `Agent` is a request."""

import base64
import contextlib
import json
import os
from typing import Any, Dict, List, Optional

from ansible_collections.railup.cluster.plugins.module_utils.consent import claims

from . import account, container, engine, gpus, keeping, process, store
from .claim import Claim, Order, active_records
from .process import MACHINE
from .store import ACTIVE, Record, Refusal, Workload


class Agent:
    def __init__(self, login_uid: str) -> None:
        self._login_uid = login_uid
        self._claim: Optional[Claim] = None

    def workloads(self, cluster: str) -> Dict[str, Any]:
        """The cluster's workloads here, and what is wrong with the records that cannot be read."""
        records, faults = [], []
        for workload in store.every():
            try:
                records.append(keeping.settled(workload))
            except Refusal as refusal:
                faults.append(refusal.args)
        stored: Dict[str, Any] = {}
        with contextlib.suppress(Refusal):
            stored = self._membership(cluster)
        return {
            "records": [record for record in records if record["cluster"] == cluster],
            "faults": faults,
            "member": stored.get("self"),
            "members": list(stored.get("members", ())),
        }

    def identity(self, cluster: str) -> Dict[str, Any]:
        """The cluster's record as it is stored, if there is one, and the names of the host's other clusters."""
        names = [path.split("/")[-2] for path in MACHINE.glob(f"{container.CLUSTERS}/*/cluster.json")]
        record = MACHINE.text(f"{container.CLUSTERS}/{cluster}/cluster.json")
        return {"record": record, "others": [name for name in names if name != cluster]}

    def offer(self, cluster: str, count_gpus: bool) -> Dict[str, Any]:
        """What the host has for a new workload."""
        stored = self._membership(cluster)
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

    def missing(self, paths: List[str]) -> List[str]:
        return [path for path in paths if not os.path.exists(path.encode("utf-8", "surrogateescape"))]

    def has_image(self, image: str) -> bool:
        return engine.inspect("images", image) is not None

    def pull(self, image: str) -> None:
        container.pull(image)

    def try_out(self, image: str, command: List[str]) -> str:
        return container.try_out(image, command)

    def claim(self, **order: Any) -> Dict[str, Any]:
        self._claim = made = Claim(Order(**order), account.find(self._login_uid))
        return {"port": made.record["port"], "user": made.user.name, "public_key": made.public_key}

    def start(self, launch: Dict[str, Any]) -> Record:
        assert self._claim
        return self._claim.start(launch)

    def poll(self, id: str, offsets: Dict[str, int], size: int) -> Dict[str, Any]:
        """The record, and then more of the logs: those of a workload that has ended are therefore whole."""
        workload = Workload(id)
        record = keeping.settled(workload)
        chunks = {stream: workload.read(stream, offset, size) for stream, offset in offsets.items()}
        return {"record": record, "chunks": {name: base64.b64encode(data).decode() for name, data in chunks.items()}}

    def token(self, id: str) -> str:
        return Workload(id).read("token").decode()

    def stop(self, id: str, status: str, reason: str) -> None:
        workload = Workload(id)
        if self._claim and self._claim.workload.id == id:
            self._claim.give_up(reason)
        if os.path.isdir(workload.folder) and workload.load()["status"] in ACTIVE:
            workload.ask_to_stop(status, reason)

    def close(self) -> None:
        if self._claim:
            self._claim.give_up("It was given up before it started.")

    def _membership(self, cluster: str) -> Dict[str, Any]:
        try:
            return dict(json.loads(MACHINE.text(f"{container.CLUSTERS}/{cluster}/cluster.json") or ""))
        except ValueError:
            raise Refusal(
                "not-provisioned", f"It is not a member of the cluster {cluster}.", "Run `provision`."
            ) from None
