"""What an export runs, and with which of the surveyed settings."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from railup.errors import InputError
from railup.inputs.job import IMAGE, Mount
from railup.inputs.ranges import folded
from railup.launch import environment, network_plugin, ranks, torchrun
from railup.launch.job import Job, JobNode
from railup.model.settings import RunSettings
from railup.prove.request import BenchRequest
from railup.settings import run_settings

MARKER = "Written by `railup export`"
# What only railup's own run reads. Without the file, NCCL's lines reach the job's log, where `explain` finds them.
OWN_RUN_ONLY = ("RAILUP_RUN", "NCCL_DEBUG_FILE")


@dataclass(frozen=True)
class ExportRequest:
    """What the user asks for. None stands for what suits the hosts."""

    command: str | None = None  # None is the benchmark
    max_bytes: int | None = None  # the benchmark's
    name: str | None = None
    image: str | None = None
    launcher: str | None = None
    nodes: int | None = None
    gpus: int | None = None
    ranks_per_host: int | None = None
    seconds: float | None = None
    workdir: str | None = None
    mounts: list[Mount] = field(default_factory=list)
    env: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Image:
    name: str
    in_docker: bool = False  # it is in the hosts' Docker, and in no registry


@dataclass(frozen=True)
class Work:
    order: ExportRequest
    name: str
    image: Image
    torchrun: bool  # else each rank is started as MPI starts it
    node_count: int
    gpus: int  # on each node
    ranks: int  # on each node
    nodes: list[JobNode]
    job: Job | None  # the benchmark, if there is no command

    @property
    def settings(self) -> RunSettings:
        """One file serves all hosts."""
        return run_settings.of(self.nodes)

    @property
    def typical(self) -> JobNode:
        return _typical(self.nodes)

    @property
    def command(self) -> str:
        """What each rank runs, under `sh -c`."""
        if not self.job:
            return str(self.order.command)
        return ranks.text_of(torchrun.program(self.job) if self.job.torch else self.job.program)

    @property
    def variables(self) -> dict[str, str]:
        """Those on which all hosts agree, and the user's own."""
        first, *others = self._surveyed().values()
        agreed = {name: value for name, value in first.items() if all(other.get(name) == value for other in others)}
        return agreed | self.order.env

    @property
    def variables_by_host(self) -> dict[str, dict[str, str]]:
        """The rest."""
        common = self.variables
        return {
            host: {name: value for name, value in own.items() if name not in common}
            for host, own in self._surveyed().items()
        }

    def rank_script(self, torchrun: bool) -> str:
        """What stands between the scheduler and the command."""
        setup = network_plugin.setup(self._peers, self.order.env) if self.gpus else ""
        return ranks.script(self.variables_by_host, self.ranks if torchrun else None, setup)

    @property
    def _peers(self) -> list[JobNode]:
        return self.nodes * 2 if len(self.nodes) == 1 else self.nodes  # one host stands for many like it

    def _surveyed(self) -> dict[str, dict[str, str]]:
        """By host name, which is all that a rank knows of where it runs."""
        found: dict[str, dict[str, str]] = {}
        for node in self.nodes:
            own = self._variables_of(node)
            first = found.setdefault(node.hostname, own)
            names = (first.keys() | own.keys()) - self.order.env.keys()
            if differing := sorted(name for name in names if first.get(name) != own.get(name)):
                hosts = folded(other.name for other in self.nodes if other.hostname == node.hostname)
                cause = f"{hosts} have the same host name, {node.hostname}, and differ in {', '.join(differing)}."
                raise InputError(cause, "Give each a host name of its own, or export for one at a time, with --hosts.")
        return found

    def _variables_of(self, node: JobNode) -> dict[str, str]:
        if not self.job:
            own = environment.for_training(node, self._peers, self.order.env)
            return {"GLOO_SOCKET_IFNAME": node.interface} | own
        own = environment.for_benchmark(self.job, node, self._peers, "")
        return {name: value for name, value in own.items() if name not in OWN_RUN_ONLY}


def plan(order: ExportRequest, nodes: list[JobNode], cluster_image: Image | None, under_slurm: bool) -> Work:
    host, settings = _typical(nodes), run_settings.of(nodes)
    gpus = host.gpus if order.gpus is None else order.gpus
    if gpus > host.gpus:
        raise InputError(f"--gpus is {gpus}, and the hosts have {host.gpus}.", "Ask for no more than a host has.")
    named = order.image or (under_slurm and settings["railup_slurm_image"])
    known = Image(named) if named else cluster_image
    known = known or (Image(ready) if (ready := settings["railup_image"]) else None)
    image = known or Image(torchrun.image_for(host.hardware.gpu))
    if not under_slurm and (not re.fullmatch(IMAGE, image.name, re.ASCII) or "://" in image.name):
        raise InputError(f"Kubernetes cannot pull {image.name}.", "Give --image an image's name in a registry.")
    has_mpi = bool(known and (order.command or cluster_image))  # the benchmark's MPI programs come with `provision`
    by_torchrun = order.launcher == "torchrun" if order.launcher else not has_mpi
    count, job = order.ranks_per_host or gpus or 1, None
    if not order.command:
        engine = "auto" if gpus else "gloo" if by_torchrun else "mpi"
        launcher = "torchrun" if by_torchrun else "mpirun"
        job = BenchRequest(engine, launcher, max_bytes=order.max_bytes, ranks_per_host=count).job_for([host])
    name = order.name or ("railup-job" if order.command else "railup-bench")
    nodes = [node.for_image(image.name) for node in nodes]
    return Work(order, name, image, by_torchrun, order.nodes or len(nodes), gpus, count, nodes, job)


def image_of(inspected: dict[str, Any]) -> Image | None:
    """From `docker image inspect`: by its name in a registry, if it has been in one."""
    stored = {digest.partition("@")[0] for digest in inspected.get("RepoDigests") or []}
    tags = inspected.get("RepoTags") or []
    pushed = [tag for tag in tags if tag.rpartition(":")[0] in stored and not tag.startswith("railup/")]
    return Image(pushed[0]) if pushed else Image(tags[0], in_docker=True) if tags else None


def _typical(nodes: list[JobNode]) -> JobNode:
    """A host with as many GPUs and rails as most have."""
    shapes = [(node.gpus, len(node.rails)) for node in nodes]
    return nodes[shapes.index(Counter(shapes).most_common(1)[0][0])]
