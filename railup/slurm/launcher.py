"""The benchmark as a step of a Slurm job: srun starts each rank in a container, with no mpirun and no sshd."""

from collections.abc import Sequence
from dataclasses import dataclass

from railup.launch import environment, network_plugin, private_variables, ranks, torchrun
from railup.launch.job import Job, Place
from railup.launch.launcher import Hear, Launcher, Need, Site, Start, program_need
from railup.remote.outcome import Outcome
from railup.slurm import mpi
from railup.slurm.allocation import Allocation
from railup.slurm.container import Container


@dataclass(frozen=True)
class NodeShell:
    """Runs a command on a node, or with `box` in a new container there."""

    allocation: Allocation
    node: str
    box: Container | None = None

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
    box: Container
    name = "slurm"

    def site(self, place: Place, contained: bool = False) -> Site:
        """The ranks' containers share the node's processes and /tmp, so ending ranks and taking logs need none."""
        shell = NodeShell(self.allocation, place.name, self.box if contained else None)
        return Site(place, shell, lambda *words: list(words))

    def needs(self, job: Job) -> list[Need]:
        if job.torch:
            return [torchrun.PYTORCH]
        need = program_need(job)
        return [Need(need.name, need.test, "Name an image that has it with --image, or use --engine torch.")]

    def commands(self, job: Job, places: list[Place], mark: str) -> dict[str, list[str]]:
        variables = {
            place.hostname: environment.shown(environment.for_benchmark(job, place, places, mark)) for place in places
        }
        return {places[0].name: self._line(job, places, mark, variables)}

    def starts(self, job: Job, places: list[Place], mark: str) -> dict[str, Start]:
        variables, told = {}, {}
        for place in places:
            own = environment.for_benchmark(job, place, places, mark)
            _, told[place.hostname] = environment.split(place, own)
            variables[place.hostname] = {name: value for name, value in own.items() if name not in told[place.hostname]}
        script = ranks.by_host(told)
        line = self._line(job, places, mark, variables, private_variables.APPLY if script else [])
        return {places[0].name: Start(line, script)}

    def launch(self, site: Site, start: Start, job: Job, mark: str, on_line: Hear) -> Outcome:
        variables = {private_variables.VARIABLE: start.private} if start.private else None
        with self.allocation.runs:
            return self.allocation.run(start.command, job.seconds, on_line, variables=variables)

    def _line(
        self, job: Job, places: list[Place], mark: str, variables: dict[str, dict[str, str]], entry: Sequence[str] = ()
    ) -> list[str]:
        settings, first = self.box.settings, places[0]
        port = settings["railup_torchrun_port"] or torchrun.port_of(mark)
        common = {"MASTER_ADDR": first.address, "MASTER_PORT": str(port)} if job.torch else mpi.IN_CONTAINERS
        command = {"RAILUP_COMMAND": ranks.text_of(torchrun.program(job) if job.torch else job.program)}
        script = ranks.script(variables, setup=network_plugin.setup(places) if job.on_gpus else "")
        rank = ["env", *map("=".join, (common | command).items()), *entry, "sh", "-c", script]
        step = self.allocation.step_of({place.name: job.ranks_on(place) for place in places})
        pmi = "none" if job.torch else mpi.plugin(settings)
        return self.allocation.in_container(self.box, step, rank, f"--mpi={pmi}")
