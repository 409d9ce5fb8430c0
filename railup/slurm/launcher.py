"""The benchmark as a step of a Slurm job: srun starts each rank in a container, with no mpirun and no sshd."""

from collections.abc import Sequence
from dataclasses import dataclass

from railup.launch import environment, network_plugin, private_variables, ranks, torchrun
from railup.launch.job import Job, JobNode
from railup.launch.launcher import ConnectedNode, Hear, Launcher, Need, StartCommand, program_need
from railup.remote.outcome import Outcome
from railup.slurm import mpi
from railup.slurm.allocation import Allocation
from railup.slurm.container import SlurmContainer


@dataclass(frozen=True)
class NodeShell:
    """Runs a command on a node, or with `box` in a new container there."""

    allocation: Allocation
    node: str
    box: SlurmContainer | None = None

    def run(self, command: list[str], seconds: float, on_line: Hear | None = None, sent: str = "") -> Outcome:
        assert not sent, "srun passes variables on itself"
        step = self.allocation.step_on(self.node)
        if not self.box:
            return self.allocation.run(["srun", *step, *command], seconds, on_line)
        quietly = ["env", "APPTAINER_SILENT=1", *self.allocation.in_container(self.box, step, command)]
        # A node may have to unpack the image first.
        return self.allocation.run(quietly, max(seconds, self.allocation.seconds), on_line)


@dataclass
class Srun(Launcher):
    allocation: Allocation
    box: SlurmContainer
    name = "slurm"

    def connect(self, node: JobNode, contained: bool = False) -> ConnectedNode:
        """The ranks' containers share the node's processes and /tmp, so ending ranks and taking logs need none."""
        shell = NodeShell(self.allocation, node.name, self.box if contained else None)
        return ConnectedNode(node, shell, lambda *words: list(words))

    def needs(self, job: Job) -> list[Need]:
        if job.torch:
            return [torchrun.PYTORCH]
        need = program_need(job)
        return [Need(need.name, need.test, "Name an image that has it with --image, or use --engine torch.")]

    def commands(self, job: Job, nodes: list[JobNode], mark: str) -> dict[str, list[str]]:
        variables = {
            node.hostname: environment.shown(environment.for_benchmark(job, node, nodes, mark)) for node in nodes
        }
        return {nodes[0].name: self._line(job, nodes, mark, variables)}

    def starts(self, job: Job, nodes: list[JobNode], mark: str) -> dict[str, StartCommand]:
        variables, told = {}, {}
        for node in nodes:
            own = environment.for_benchmark(job, node, nodes, mark)
            _, told[node.hostname] = environment.split(node, own)
            variables[node.hostname] = {name: value for name, value in own.items() if name not in told[node.hostname]}
        script = ranks.by_host(told)
        line = self._line(job, nodes, mark, variables, private_variables.APPLY if script else [])
        return {nodes[0].name: StartCommand(line, script)}

    def launch(self, connected: ConnectedNode, start: StartCommand, job: Job, mark: str, on_line: Hear) -> Outcome:
        variables = {private_variables.VARIABLE: start.private} if start.private else None
        with self.allocation.runs:
            return self.allocation.run(start.command, job.seconds, on_line, variables=variables)

    def _line(
        self, job: Job, nodes: list[JobNode], mark: str, variables: dict[str, dict[str, str]], entry: Sequence[str] = ()
    ) -> list[str]:
        settings, first = self.box.settings, nodes[0]
        port = settings["railup_torchrun_port"] or torchrun.port_of(mark)
        common = {"MASTER_ADDR": first.address, "MASTER_PORT": str(port)} if job.torch else mpi.IN_CONTAINERS
        command = {"RAILUP_COMMAND": ranks.text_of(torchrun.program(job) if job.torch else job.program)}
        script = ranks.script(variables, setup=network_plugin.setup(nodes) if job.on_gpus else "")
        rank = ["env", *map("=".join, (common | command).items()), *entry, "sh", "-c", script]
        step = self.allocation.step_of({node.name: job.ranks_on(node) for node in nodes})
        pmi = "none" if job.torch else mpi.plugin(settings)
        return self.allocation.in_container(self.box, step, rank, f"--mpi={pmi}")
