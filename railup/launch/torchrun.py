"""The torchrun line, and railup's own PyTorch benchmark."""

import zlib
from collections.abc import Iterator
from pathlib import Path

from railup.errors import InputError
from railup.launch import environment, job_cleanup, network_plugin, private_variables
from railup.launch.job import Job, JobNode
from railup.launch.launcher import Launcher, Need, StartCommand
from railup.settings import run_settings
from railup.stacks.base import GpuStack

# Below the ports that Linux hands to outgoing connections, and below Kubernetes' node ports.
FIRST_PORT, PORTS = 20000, 10000
COLLECTIVES = ("all_reduce", "all_gather", "reduce_scatter", "broadcast", "alltoall")
PLAIN_IMAGE = "pytorch/pytorch:2.9.1-cuda12.8-cudnn9-runtime"  # for hosts with no GPU
# Importing PyTorch takes many seconds; its version file says as much.
_VERSION = (
    "import importlib.util as u, runpy, sys; found = u.find_spec('torch') or sys.exit('python3 has no torch.');"
    " print(runpy.run_path(found.submodule_search_locations[0] + '/version.py')['__version__'])"
)
PYTORCH = Need(
    "PyTorch",
    f'python3 -c "{_VERSION}"',
    "Give the cluster a PyTorch image as railup_image_base, and run `provision`. Under Slurm, name one with --image.",
)


def image_for(gpu: GpuStack | None) -> str:
    """One with PyTorch, for where no image is named."""
    if gpu and not gpu.torch_image:
        raise InputError(f"railup knows no image for {gpu.name} GPUs.", "Give --image, or set railup_image.")
    return (gpu and gpu.torch_image) or PLAIN_IMAGE


class Torchrun(Launcher):
    name = "torchrun"

    def needs(self, job: Job) -> list[Need]:
        return [PYTORCH]

    def commands(self, job: Job, nodes: list[JobNode], mark: str) -> dict[str, list[str]]:
        return {
            node.name: ["env", *environment.words(environment.with_nulls(node, environment.shown(own))), *line]
            for node, own, line in _nodes(job, nodes, mark)
        }

    def starts(self, job: Job, nodes: list[JobNode], mark: str) -> dict[str, StartCommand]:
        starts = {}
        for node, own, line in _nodes(job, nodes, mark):
            variables, told = environment.split(node, environment.with_nulls(node, own))
            words = ["env", *environment.words(variables)]
            starts[node.name] = (
                StartCommand([*words, *private_variables.APPLY, *line], private_variables.exports(told))
                if told
                else StartCommand([*words, *line])
            )
        return starts


LAUNCHER = Torchrun()


def _nodes(job: Job, nodes: list[JobNode], mark: str) -> Iterator[tuple[JobNode, dict[str, str], list[str]]]:
    """Each with its variables, and what runs there once they are set."""
    rank, first = job_cleanup.limited(program(job), job.seconds), nodes[0]
    port = run_settings.of(nodes)["railup_torchrun_port"] or port_of(mark)
    entry = network_plugin.before([], nodes) if job.on_gpus else []
    for number, node in enumerate(nodes):
        line = command(rank, len(nodes), number, job.ranks_on(node), first.address, port)
        yield node, environment.for_benchmark(job, node, nodes, mark), [*entry, *line]


def command(
    program: list[str], nodes: int | str, node_rank: int | str, per_node: int, address: str, port: int | str
) -> list[str]:
    """One node's line, for any program. `address` is that of node 0.

    The rendezvous is static, so no node has to recognise its own name. Flags with underscores suit every version.
    torchrun halves each `$$` in the program's words, so a user's text must travel another way.
    """
    return [
        *("python3", "-m", "torch.distributed.run", f"--nnodes={nodes}", f"--node_rank={node_rank}"),
        *(f"--nproc_per_node={per_node}", f"--master_addr={address}", f"--master_port={port}"),
        *("--max_restarts=0", "--no_python", "--", *program),
    ]


def port_of(run_id: str) -> int:
    """Runs that share a host should not share a port."""
    return FIRST_PORT + zlib.crc32(run_id.encode()) % PORTS


def program(job: Job) -> list[str]:
    """What each rank of the benchmark runs. It travels as text, so any image with PyTorch will do."""
    if job.collective not in COLLECTIVES:
        raise InputError(f"The torch engine has no {job.collective}.", f"Use one of {', '.join(COLLECTIVES)}.")
    source = Path(__file__).with_name("torch_bench.py").read_text()
    backend = "nccl" if job.on_gpus else "gloo"  # on ROCm, PyTorch's `nccl` is RCCL
    return ["python3", "-c", source, *job.flags, "--collective", job.collective, "--backend", backend]
