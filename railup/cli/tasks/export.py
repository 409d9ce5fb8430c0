"""The task that hands jobs to schedulers."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from railup import paths
from railup.cli import slurm_flags
from railup.cli.task import task
from railup.errors import InputError
from railup.flows.result import Progress, Result
from railup.inputs.job import parse_command, parse_env, parse_image, parse_mounts
from railup.inputs.quantities import parse_choice, parse_count, parse_duration, parse_size
from railup.model.results import CdiExport, JobExport

if TYPE_CHECKING:
    from railup.flows.run.selection import Flags

LAUNCHERS = ("mpirun", "torchrun")
TARGETS = ["slurm-apptainer", "slurm-pyxis", "kubernetes", "cdi"]


@task(
    show="export.files",
    help={
        "to": f"One of {', '.join(TARGETS)}.",
        "out": "The folder for the files.",
        "command": "What each rank runs, under `sh -c` (default: the benchmark). Words after -- do as well.",
        "image": "An image's name; for Slurm also a path on the nodes (default: the cluster's, else PyTorch's).",
        "launcher": "mpirun, which starts ranks as MPI does, or torchrun (default: as suits the image).",
        "nodes": "How many nodes the job takes (default: as many as are surveyed).",
        "gpus": "GPUs on each node (default: all).",
        "ranks_per_host": "Ranks on each node (default: one for each GPU, or one).",
        "mount": "SRC:DST[:ro], a path of the nodes' to mount. May be repeated.",
        "env": "NAME=VALUE for every rank, or NAME for the value of your own variable. May be repeated.",
        "workdir": "The folder in the container in which the command starts.",
        "name": "The job's name.",
        "max_runtime": "The job's time limit, like 30m or 12h (default: the scheduler's).",
        "max_bytes": "The benchmark's largest message (default: as for bench-allreduce).",
        "waive": "HOST:WHAT, a shortfall to accept, as for bench-allreduce.",
        "allocate": "--hosts is a Slurm login host: survey nodes in a short job, with no root.",
        **slurm_flags.HELP,
    },
    on_failure={"files": []},
    choices={"to": TARGETS, "launcher": LAUNCHERS},
)
def export(
    flags: "Flags",
    progress: Progress,
    to: str | None = None,
    out: str | None = None,
    command: str | None = None,
    image: str | None = None,
    launcher: str | None = None,
    nodes: str | None = None,
    gpus: str | None = None,
    ranks_per_host: str | None = None,
    mount: Sequence[str] = (),
    env: Sequence[str] = (),
    workdir: str | None = None,
    name: str | None = None,
    max_runtime: str | None = None,
    max_bytes: str | None = None,
    queue: str | None = None,
    team: str | None = None,
    nodelist: str | None = None,
    waive: Sequence[str] = (),
    allocate: bool = False,
) -> Result[JobExport | CdiExport]:
    """Survey the hosts, and write job files with their devices and settings for Slurm or Kubernetes.

    The files run as they are: the benchmark, or your own command. No host is changed.
    `--to cdi` writes each host's CDI spec instead, for any container runtime.

        export --to slurm-apptainer --out jobs --nodes 16
        export --to kubernetes --out jobs --image registry.example/train:1 --launcher torchrun -- python train.py

    Exit status: 0 written, 1 a host could not be surveyed or has a rail down, 2 input refused.
    """
    from railup.exports.work import ExportRequest
    from railup.flows.export.job_files import export as flow

    if to is None or not (out or "").strip():
        raise InputError("export needs --to and --out.", f"Give --to {' or '.join(TARGETS)}, and a folder as --out.")
    to, folder = parse_choice(to, "--to", TARGETS), paths.typed(out or "")
    if folder.exists() and not folder.is_dir():
        raise InputError(f"--out is {folder}, which is a file.", "Name a folder; it is made if it is missing.")
    if command is not None and max_bytes is not None:
        raise InputError("--max-bytes is the benchmark's, and a command is given.", "Leave out one of the two.")
    if workdir is not None and not workdir.startswith("/"):
        raise InputError(f"--workdir is {workdir!r}.", "Give an absolute path in the container.")
    if to == "cdi":
        _refuse_for_cdi(
            command=command,
            launcher=launcher,
            nodes=nodes,
            gpus=gpus,
            ranks_per_host=ranks_per_host,
            name=name,
            workdir=workdir,
            max_runtime=max_runtime,
            max_bytes=max_bytes,
            queue=queue,
            team=team,
            nodelist=nodelist,
            mount=mount,
            env=env,
            waive=waive,
            allocate=allocate,
        )
    is_slurm = to.startswith("slurm-")
    flags = slurm_flags.with_slurm(flags, None if is_slurm or allocate else "Slurm", queue=queue, team=team)
    flags = slurm_flags.with_slurm(flags, None if allocate else "--allocate", nodelist=nodelist)
    flags = slurm_flags.with_slurm(flags, None, image=image if is_slurm else None)
    order = ExportRequest(
        command=None if command is None else parse_command(command),
        max_bytes=None if max_bytes is None else parse_size(max_bytes, "--max-bytes"),
        name=name,
        image=None if image is None or is_slurm else parse_image(image),
        launcher=None if launcher is None else parse_choice(launcher, "--launcher", LAUNCHERS),
        nodes=None if nodes is None else parse_count(nodes, "--nodes", 1, 100_000),
        gpus=None if gpus is None else parse_count(gpus, "--gpus", 0, 1024),
        ranks_per_host=None if ranks_per_host is None else parse_count(ranks_per_host, "--ranks-per-host", 1, 1024),
        seconds=None if max_runtime is None else parse_duration(max_runtime, "--max-runtime"),
        workdir=workdir,
        mounts=parse_mounts(mount),
        env=parse_env(env),
    )
    if to == "cdi":
        from railup.flows.export.cdi import export_cdi

        return export_cdi(flags, folder, order.image, progress)
    flags = replace(flags, settings=flags.settings | ({"railup_waive": ",".join(waive)} if waive else {}))
    return flow(flags, to, folder, order, allocate, progress)


def _refuse_for_cdi(**job: object) -> None:
    if given := ", ".join("--" + name.replace("_", "-") for name, value in job.items() if value):
        raise InputError(f"--to cdi writes no job, so it has no use for {given}.", f"Drop {given}.")
