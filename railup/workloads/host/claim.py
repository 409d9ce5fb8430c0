"""Take GPUs and a port for a workload, atomically, and then make and start its container."""

import os
import random
import secrets
import socket
import tempfile
import time
from typing import TYPE_CHECKING, List, NamedTuple, Optional, cast

from ansible_collections.railup.cluster.plugins.module_utils.consent import claims
from ansible_collections.railup.cluster.plugins.module_utils.errors import Refusal
from ansible_collections.railup.cluster.plugins.module_utils.machine import execute

from . import account, admission, container, engine, gpus, store, supervision, supervisor
from .process import MACHINE
from .store import ACTIVE, Workload

if TYPE_CHECKING:
    from railup.model.workloads import LaunchJson, WorkloadRecord, WorkloadRequest

# Below the kernel's ephemeral ports, so that no outgoing connection takes one before the workload listens.
PORTS = range(20000, 30000)


class ClaimRequest(NamedTuple):
    about: "WorkloadRequest"  # the controller's part of the record
    user: Optional[str]  # None is the login
    gpus: int
    port: bool
    keys: bool = False
    allow_busy: bool = False  # take GPUs that processes outside of workloads use
    beside_slurm: bool = False  # take GPUs that Slurm hands out too


class Claim:
    """It lasts while this process lives, or until `start` hands it to a supervisor."""

    def __init__(self, order: ClaimRequest, login: account.Account) -> None:
        self.order, self.login, self.workload = order, login, Workload(order.about["id"])
        self.user = account.find(order.user) if order.user else login
        self.key, self.public_key = _make_key() if order.keys else ("", "")
        self._owner: Optional[int] = None
        if order.gpus and not order.beside_slurm:
            admission.refuse_slurm_node()
        with admission.admitted(order.about["cluster"], bool(order.gpus)):
            self.access = container.access_of(order.about["cluster"])
            active = active_records()
            self.gpus = self._choose_gpus(active)
            self.record = self._new_record(_free_port(active) if order.port else None)
            os.mkdir(self.workload.folder, 0o700)
            self._owner = self.workload.own(wait=True)
            self.workload.save(self.record)
        numbers = ", ".join(str(gpu.number) for gpu in self.gpus) or "none"
        self.workload.note(
            f"Accepted from {self.record['submitted_by']}. Image: {self.record['image']}. GPUs: {numbers}."
        )

    def start(self, launch: "LaunchJson") -> "WorkloadRecord":
        if self._owner is None:  # its GPUs may be someone else's by now
            raise Refusal("workload-ended", "It was given up before it started.", "Start it again.")
        try:
            ending = self.workload.asked_to_stop()
            if ending:
                raise Refusal("workload-ended", ending[1], "Start it again.")
            self._make_container(launch)
            supervision.install(self.workload)
            self.record["handed_over"] = time.monotonic()
            self.workload.save(self.record)
        except Refusal as refusal:
            self.give_up(f"It did not start. {refusal.args[1]}")
            raise
        supervision.spawn(self.workload)
        self._let_go()
        while self.record["status"] == "pending":
            time.sleep(0.1)
            is_late = not self.record["started"] and not claims.is_due(self.record)
            needs_repair = is_late or self.workload.outcome()
            self.record = supervision.current_record(self.workload) if needs_repair else self.workload.load()
        return self.record

    def give_up(self, reason: str) -> None:
        if self._owner is not None:
            supervisor.record_end(self.workload, self.record, ("failed", reason))
            self._let_go()

    def _let_go(self) -> None:
        if self._owner is not None:
            os.close(self._owner)
        self._owner = None

    def _choose_gpus(self, active: List["WorkloadRecord"]) -> List[gpus.HostGpu]:
        wanted = self.order.gpus
        found = gpus.find(MACHINE, gpus.vendor_of(self.access)) if wanted else []
        considered = [gpu._replace(pids=[]) for gpu in found] if self.order.allow_busy else found
        free = [gpu for gpu in considered if not gpus.holder(MACHINE, gpu, active)]
        if len(free) < wanted:
            raise Refusal("no-free-gpus", f"{len(free)} GPUs are free, and {wanted} are needed.", "Try again later.")
        return free[:wanted]

    def _new_record(self, port: Optional[int]) -> "WorkloadRecord":
        record = dict(
            self.order.about,
            status="pending",
            created=store.stamp(),
            boot=claims.boot(),
            user=self.user.name,
            gpus=[gpu.number for gpu in self.gpus],
            gpu_ids=[gpu.id for gpu in self.gpus],
            port=port,
            container=f"railup-{self.workload.id}",
            removed=False,
            **dict.fromkeys(("work_folder", "started", "deadline", "ended", "exit_code", "reason")),
        )
        return cast("WorkloadRecord", record)

    def _make_container(self, launch: "LaunchJson") -> None:
        given = [mount["source"] for mount in launch["mounts"] if mount["target"] == container.WORK]
        self.record["work_folder"] = (
            given[0] if given else account.make_work_folder(launch["work_top"], self.workload.id, self.login, self.user)
        )
        private = {f"{account.HOME}/.ssh/id_ed25519": self.key} if self.key else {}
        if self.record["jupyter"]:
            private["/railup/token"] = token = secrets.token_hex(24)
            self.workload.write("token", token)
        self.record["container_id"] = engine.create(
            self.record["container"], container.config(self.record, launch, self.access, self.gpus, self.user)
        )
        container.add_files(self.record["container"], launch, private, self.user)


def active_records() -> List["WorkloadRecord"]:
    records = []
    for workload in store.every():
        try:
            records.append(supervision.current_record(workload))
        except Refusal:
            if workload.is_owned():  # it lives, and nobody can tell which GPUs it has
                raise
    return [record for record in records if record["status"] in ACTIVE]


def _free_port(active: List["WorkloadRecord"]) -> int:
    for port in random.sample(sorted(set(PORTS) - {record["port"] for record in active}), 200):
        with socket.socket() as trial:
            try:
                trial.bind(("", port))
            except OSError:
                continue
        return port
    raise Refusal("port-in-use", f"No port from {PORTS[0]} to {PORTS[-1]} is free.", "Look with `ss -ltnp`.")


def _make_key() -> List[str]:
    """A key for this job on this host alone. Its private half goes nowhere but into the container."""
    with tempfile.TemporaryDirectory() as folder:
        status, _, errors = execute(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "", "-f", f"{folder}/key"])
        if status:
            raise Refusal("system-error", f"ssh-keygen fails: {errors.strip()}", "Check the host's /tmp and OpenSSH.")
        return [MACHINE.text(f"{folder}/key") or "", MACHINE.value(f"{folder}/key.pub")]
