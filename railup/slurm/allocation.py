"""Nodes that a job holds, and commands on them from the login host. No file system need be shared."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from railup.errors import InputError, RailupError
from railup.model.settings import Settings
from railup.remote.outcome import Outcome
from railup.slurm import batch, container, jobs
from railup.slurm.client import Slurm
from railup.slurm.container import SlurmContainer

Hear = Callable[[str], None]
USUAL_NODES = 2
# sshd takes ten sessions on a connection. Runs leave room for the commands that end them.
AT_ONCE, RUNS_AT_ONCE = 8, 6
IMAGE_IS = "railup: the image is "
# Ends the command and its children when standard input closes: at a time limit, on Ctrl-C, or with the controller.
_END_WITH_INPUT = """
set -m
"$@" </dev/null &
job=$!
{ cat; kill -- -$job; } >/dev/null 2>&1 &
set +m
wait $job
status=$?
kill -- -$! 2>/dev/null
exit $((status == 255 ? 254 : status))  # 255 is ssh's word for a lost connection
"""


@dataclass
class Allocation:
    slurm: Slurm
    id: str
    nodes: list[str]
    seconds: float
    runs: threading.Semaphore = field(default_factory=lambda: threading.Semaphore(RUNS_AT_ONCE))
    _turns: threading.Semaphore = field(default_factory=lambda: threading.Semaphore(AT_ONCE))

    def run(
        self,
        command: list[str],
        seconds: float,
        on_line: Hear | None = None,
        stdin: str | None = None,
        variables: Mapping[str, str] | None = None,
    ) -> Outcome:
        """On the login host."""
        wrapper = ["bash", "-c", _END_WITH_INPUT, "bash"] if stdin is None else []
        with self._turns:
            return self.slurm.run([*wrapper, *command], seconds, on_line, stdin, variables)

    def step_on(self, node: str) -> list[str]:
        """srun's options for one task."""
        return [*self._step, "--quiet", "--mpi=none", "--nodes=1", "--ntasks=1", f"--nodelist={node}"]

    def step_of(self, tasks: dict[str, int]) -> list[str]:
        """srun's options for so many tasks on each node, which come in Slurm's order."""
        if len(counts := set(tasks.values())) == 1:
            layout = [f"--nodes={len(tasks)}", f"--ntasks-per-node={counts.pop()}", f"--nodelist={','.join(tasks)}"]
        else:
            each = ",".join(node for node, count in tasks.items() for _ in range(count))
            layout = ["--distribution=arbitrary", f"--nodelist={each}"]
        return [*self._step, f"--ntasks={sum(tasks.values())}", *layout, "--overcommit", "--kill-on-bad-exit=1"]

    def in_container(
        self, box: SlurmContainer, options: list[str], command: list[str], bash_words: str = ""
    ) -> list[str]:
        """The command for the login host. `bash_words` are further options, for bash to expand there."""
        script = f'{_prelude(box)}\nsrun_container {bash_words} "$@"'
        return ["bash", "-c", script, "bash", *options, "--", *command]

    def prepare(self, box: SlurmContainer, on_line: Hear) -> SlurmContainer:
        """The container with its image converted, and in every node's reach."""
        script = f'{_prelude(box)}\nprepare_image && echo "{IMAGE_IS}$image"'
        job = [f"SLURM_JOB_ID={self.id}", f"SLURM_JOB_NUM_NODES={len(self.nodes)}"]
        outcome = self.run(["env", *job, "bash", "-c", script], self.seconds, on_line)
        said = outcome.output.strip().splitlines()
        if outcome.status != 0:
            cause = "The conversion outlasted the job." if outcome.status is None else " ".join(said[-3:])
            fix = "Check the image's name and the registry's login, or give --image the path of a converted one."
            raise RailupError("image-unavailable", cause, fix, self.slurm.name)
        return replace(box, image=said[-1].removeprefix(IMAGE_IS))

    @property
    def _step(self) -> list[str]:
        return [f"--jobid={self.id}", "--overlap", "--cpu-bind=none"]


@contextmanager
def allocate(slurm: Slurm, request: batch.Batch, say: Hear) -> Iterator[Allocation]:
    """The nodes, for as long as the block lasts. It waits in the queue for as long as that takes."""
    with slurm.holding(script_of(request)) as id:
        say(f"Submitted job {id} from {slurm.name}")
        nodes = slurm.output("scontrol", "show", "hostnames", _wait(slurm, id, say)).split()
        say(f"Job {id} runs on {len(nodes)} node{'s' * (len(nodes) > 1)}")
        yield Allocation(slurm, id, nodes, request.seconds or threading.TIMEOUT_MAX)


def script_of(request: batch.Batch) -> str:
    return batch.header(request) + "exec sleep infinity\n"


def whole_nodes(slurm: Slurm, settings: Settings, name: str, seconds: float) -> batch.Batch:
    """With all of their GPUs, and for no longer than the partition allows."""
    partition, nodelist = settings["railup_slurm_partition"], settings["railup_slurm_nodelist"]
    count = settings["railup_slurm_nodes"]
    listing = ["sinfo", "--noheader", "--exact", f"--format={jobs.SINFO_FIELDS}"]
    queue = jobs.from_sinfo(slurm.output(*listing, *[f"--nodes={nodelist}"] * bool(nodelist)), partition)
    named = len(set(slurm.output("scontrol", "show", "hostnames", nodelist).split())) if nodelist else 0
    if count and count < named:
        raise InputError(f"--nodes is {count}, and {named} nodes are named.", "Leave out one of the two.")
    return batch.Batch(
        name=name,
        nodes=count or named or min(USUAL_NODES, queue.nodes or USUAL_NODES),
        gpus=queue.gpus,
        partition=partition,
        account=settings["railup_slurm_account"],
        seconds=min(seconds, queue.seconds or seconds),
        output="/dev/null",
        nodelist=nodelist,
        exclusive=True,
        options=tuple(settings["railup_slurm_sbatch_args"]),
    )


def _prelude(box: SlurmContainer) -> str:
    """It goes on a command line. The login has run railup_slurm_setup already, and that may hold a password."""
    return container.prelude(box, with_setup=False)


def _wait(slurm: Slurm, id: str, say: Hear) -> str:
    """The job's nodes, once it runs."""
    pause, told = 0.3, None
    while (state := slurm.state(id)) and not state.ended:
        if state.state == "RUNNING" and state.nodes:
            return state.nodes
        if state.reason and jobs.HOPELESS.fullmatch(state.reason):
            cause = f"Slurm will never start job {id}: {state.reason}."
            raise InputError(
                cause, "Ask for fewer nodes or less time, or choose another --queue or --team.", slurm.name
            )
        if state.reason and state.reason != told:
            say(f"Job {id} is pending: {(told := state.reason)}")
        time.sleep(pause := min(pause * 1.5, 15))
    cause = f"Job {id} ended before it could be used: {state.state if state else 'Slurm has forgotten it'}."
    raise RailupError("slurm-failed", cause, f"`scontrol show job {id}` may say why.", slurm.name)
