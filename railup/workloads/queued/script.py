"""The batch script of a workload, and the script that puts it in Slurm's queue."""

import math
import shlex
from dataclasses import dataclass, field
from pathlib import Path

from railup import stacks
from railup.inputs.job import Mount
from railup.model.settings import Settings
from railup.model.workloads import WorkloadRecord
from railup.slurm import batch, container
from railup.slurm.batch import Share, quote
from railup.workloads import launch
from railup.workloads.catalogue import App
from railup.workloads.order import GRACE_SECONDS, OWN_FOLDER, WORK, WorkloadOrder
from railup.workloads.queued import facts, site

HERE = Path(__file__).parent
# Values may be secrets, so they are in no argument, and not in the script that Slurm keeps.
WITH_VARIABLES = ["sh", "-c", f'. {OWN_FOLDER}/environment && exec "$@"', "sh"]


@dataclass(frozen=True)
class Submission:
    order: WorkloadOrder
    id: str
    folder: str
    work_top: str
    apps: dict[str, App]  # by the GPUs' vendor, which only the node knows
    settings: Settings
    in_docker: bool = False
    share: Share = field(default_factory=Share)

    @property
    def work_folder(self) -> str:
        given = [mount.source for mount in self.order.mounts if mount.target == WORK]
        return given[0] if given else f"{self.work_top.rstrip('/')}/{self.id}"

    def job(self) -> str:
        order = self.order
        request = batch.Batch(
            name=order.name or self.id,
            gpus=order.gpus or 0,
            partition=order.queue,
            account=order.team,
            seconds=order.seconds,
            output=batch.literal(f"{self.folder}/stdout"),
            error=batch.literal(f"{self.folder}/stderr"),
            nodelist=self.settings["railup_slurm_nodelist"],
            share=self.share,
            options=tuple(self.settings["railup_slurm_sbatch_args"]),
        )
        program = launch.JUPYTER if order.command is None else launch.COMMAND
        start = container.srun([*WITH_VARIABLES, *program], ["--ntasks=1", "--mpi=none", "--cpu-bind=none"])
        return (
            f"{batch.header(request)}\n"
            f"folder={quote(self.folder)} limit={math.ceil(order.seconds or 0)} grace={GRACE_SECONDS}\n"
            f"{site.FUNCTIONS.read_text()}\n"
            f"{self._by_vendor()}"
            f"run_workload() {{\n    {start}\n}}\n\n{(HERE / 'supervise.sh').read_text()}"
        )

    def submit(self, record: WorkloadRecord, token: str | None) -> str:
        """Bash that prints what sbatch says. The workload has a record only if Slurm has taken it, and then always."""
        variables = launch.variables(self.order, self.id)
        inside = launch.scripts(self.order) | ({"token": token} if token else {})
        inside["environment"] = "".join(f"export {name}={shlex.quote(value)}\n" for name, value in variables.items())
        accepted = f"Accepted from {record['submitted_by']}, for the queue {self.order.queue}."
        files = {f"inside/{name}": text for name, text in inside.items()} | {
            "job.sh": self.job(),
            "draft": facts.stored_text(record),
            "syslog": facts.event(record, record["created"], accepted),
        }
        folder, work = quote(self.folder), quote(self.work_folder)
        is_own = all(mount.target != WORK for mount in self.order.mounts)
        steps = [
            *([f"mkdir -p -- {work}"] if is_own else []),
            f"(umask 077 && mkdir -p -- {folder}/inside)",
            *(f"printf %s {quote(text)} >{folder}/{name}" for name, text in files.items()),
            f"{batch.words(batch.sbatch(files['job.sh']))} --parsable <{folder}/job.sh >{folder}/submitted",
        ]
        undo = f"rm -rf -- {folder}" + f"; rmdir -- {work} 2>/dev/null" * is_own
        return (
            "trap '' HUP PIPE\nif "
            + " &&\n".join(steps)
            + f"\nthen mv {folder}/draft {folder}/record.json; cat {folder}/submitted\nelse {undo}; exit 1\nfi\n"
        )

    def _by_vendor(self) -> str:
        """The usual vendor's lines also serve a node with no GPU."""
        others = sorted((one for one in stacks.gpus().values() if not one.is_usual), key=stacks.shipped().__contains__)
        branches = "el".join(f"if [ -e {stack.common_nodes[0]} ]; then\n{self._on(stack.name)}\n" for stack in others)
        return f"{branches}else\n{self._on(stacks.usual_gpu().name)}\nfi\n"

    def _on(self, vendor: str) -> str:
        app = self.apps.get(vendor) or next(iter(self.apps.values()))
        is_unsuited = bool(self.order.gpus) and app.gpu not in (None, vendor)
        unsuited = f"{app} is built for {app.gpu} GPUs, which this node does not have." if is_unsuited else ""
        mounts = [Mount(f"{self.folder}/inside", OWN_FOLDER), Mount(self.work_folder, WORK)]
        mounts += [mount for mount in self.order.mounts if mount.target != WORK]
        box = container.SlurmContainer(
            app.image,
            self.settings | {"railup_slurm_cdi_device": None},  # that is for the NICs, and this is one node
            mounts,
            workdir=self.order.workdir or WORK,
            gpus=bool(self.order.gpus),
            in_docker=self.in_docker,
        )
        return f"vendor={vendor} unsuited={quote(unsuited)}\n{site.prelude(box, vendor)}"
