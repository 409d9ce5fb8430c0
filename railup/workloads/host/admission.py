"""Whether a host may take a new workload: not while Slurm or another railup run may be using it."""

import contextlib
import time
from typing import Iterator, Optional

from ansible_collections.railup.cluster.plugins.module_utils.consent import claims
from ansible_collections.railup.cluster.plugins.module_utils.errors import Refusal

from . import container, process, store

LOCK_SECONDS = 30  # it outlasts the survey for which `run` locks the hosts


def refuse_slurm_node() -> None:
    if process.runs_slurmd():
        cause = "It is a Slurm node, and Slurm would give the same GPUs to its own jobs."
        raise Refusal("gpus-busy", cause, "Go through Slurm, or drain the node and give --allow-busy.")


@contextlib.contextmanager
def admitted(cluster: str, wants_gpus: bool) -> Iterator[None]:
    """No run is in the way, and one that comes now will see the claim that is written here."""
    deadline = time.monotonic() + LOCK_SECONDS
    while True:
        obstacle = _obstacle(wants_gpus)
        if not obstacle:
            container.of_cluster(cluster)  # a host that has been torn down gets no store
            with store.claiming():
                obstacle = _obstacle(wants_gpus)
                if not obstacle:
                    yield
                    return
        if time.monotonic() >= deadline:
            raise Refusal("cluster-locked", obstacle, "Try again when that has ended.")
        time.sleep(0.2)


def _obstacle(wants_gpus: bool) -> Optional[str]:
    """The lock comes before the ranks, since they start while it is held and may outlast it."""
    if claims.is_closed():
        return "Another railup run, such as `provision` or `teardown`, is changing it in a way that ends workloads."
    if wants_gpus and claims.locks():
        return "Another railup run, such as a benchmark or `provision`, is at work on it and may need its GPUs."
    if wants_gpus and process.runs_benchmark():
        return "The ranks of a benchmark that has lost its controller still run on it. They end at their time limit."
    return None
