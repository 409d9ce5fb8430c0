"""`bench-allreduce --launcher slurm`: the same proof, on nodes that a job holds, with no root and no `provision`."""

from dataclasses import dataclass, replace

from ansible_collections.railup.cluster.plugins.module_utils.consent.work import describe_processes
from railup import state
from railup.errors import RailupError
from railup.findings import Finding, error, errors_in
from railup.flows.bench import proving
from railup.flows.bench.runner import BenchmarkRunner
from railup.flows.result import INTERRUPTED, Progress, Result
from railup.flows.run import slurm_nodes
from railup.flows.run.selection import Flags
from railup.flows.run.slurm_login import Login, open_login
from railup.inputs.job import Mount
from railup.launch import torchrun
from railup.launch.job import Job, JobNode
from railup.launch.launcher import ConnectedNode
from railup.model.measurements import BenchResult
from railup.model.settings import Settings
from railup.prove import expected, refusal
from railup.prove.evidence import verdict_of
from railup.prove.record import NOTHING_MEASURED
from railup.prove.request import BenchRequest
from railup.slurm.allocation import allocate, script_of
from railup.slurm.batch import Batch
from railup.slurm.container import SlurmContainer
from railup.slurm.launcher import Srun
from railup.state import starts

# The job's limit covers the image's conversion, the run and a retest. It ends as soon as they are done.
SPARE_SECONDS, RUNS = 1800, 2
# An image may have the vendors' programs built without MPI. Each such rank would run alone.
_HAS_MPI = 'ldd "$(command -v "$1")" 2>/dev/null | grep -o libmpi; true'


@dataclass
class _SlurmRunner(BenchmarkRunner):
    launcher: Srun

    def lacks(self, job: Job) -> list[Finding]:
        contained = [self.launcher.connect(node, contained=True) for node in self.nodes]
        return BenchmarkRunner(contained, self.launcher, self.run, self.progress, tools=self.tools).lacks(job)


def bench_allreduce(flags: Flags, request: BenchRequest, progress: Progress) -> Result[BenchResult]:
    result = Result(NOTHING_MEASURED | {"launcher": "slurm", "members": 0, "took_part": 0, "job_id": None})
    with open_login(flags) as login:
        seconds = SPARE_SECONDS + RUNS * (request.seconds or Job.seconds)
        wanted = slurm_nodes.request(login, f"railup-{proving.TASK}", seconds)
        result.data["cluster"] = login.cluster
        if request.check:
            return _try_out(login, wanted, result)
        with starts.begin(proving.TASK, login.cluster) as run:
            try:
                _prove(login, wanted, request, run, progress, result)
            except (Exception, KeyboardInterrupt) as failure:
                result.findings += Result.of_failure(failure).findings
            result.findings += login.slurm.left
            return _conclude(run, result)


def _conclude(run: state.Run, result: Result[BenchResult]) -> Result[BenchResult]:
    """A job that never got its nodes says nothing about them."""
    data = result.data
    result.interrupted = INTERRUPTED in result.findings
    data["status"] = refusal.status_of(result.findings) if data["job_id"] else "refused"
    if data["verdict"] in ("pass", "warn"):
        data["verdict"] = verdict_of(result.findings)
    data |= {"took_part": len(data["hosts"]), "log": str(run.log_path)}
    return result.recorded(run.save)


def _try_out(login: Login, wanted: Batch, result: Result[BenchResult]) -> Result[BenchResult]:
    """The ranks' line follows from a survey of the nodes, and a dry run takes none."""
    script = script_of(wanted)
    evidence = f"Slurm would take this job: {login.slurm.try_out(script)}"
    fix = "The run's log has the ranks' line, and `export --allocate` writes a whole script."
    command = f"sbatch <<'END'\n{script}END"
    shown: BenchResult = {"verdict": None, "status": "checked", "command": command, "commands": {login.name: command}}
    return Result(result.data | shown, [Finding("job-accepted", "info", login.name, evidence, fix)])


def _prove(
    login: Login, wanted: Batch, request: BenchRequest, run: state.Run, progress: Progress, result: Result[BenchResult]
) -> None:
    def say(text: str) -> None:
        run.log(text)
        progress.note(text)

    def hear_conversion(line: str) -> None:
        (say if line.startswith(("Converting ", "Copying /")) else run.log)(line)

    with allocate(login.slurm, wanted, say) as allocation:
        result.data |= {"job_id": allocation.id, "members": len(allocation.nodes)}
        nodes, faults = slurm_nodes.survey(allocation, login.settings)
        # Rates are judged later, against the whole fleet's.
        result.findings += [expected.waived(fault, login.settings) for fault in faults if fault.id != "rail-slow"]
        result.findings += [] if login.settings["railup_allow_busy"] else _busy(nodes)
        if errors_in(result.findings):
            return
        box = _container(nodes, login.settings)
        result.data["image"] = box.image
        nodes = [node.for_image(box.image) for node in nodes]
        launcher = Srun(allocation, allocation.prepare(box, hear_conversion))
        request = _with_engine(request, launcher.connect(nodes[0], contained=True))
        look = slurm_nodes.look(allocation, login.settings, run.id)
        runner = _SlurmRunner([launcher.connect(node) for node in nodes], launcher, run, progress, look=look)
        data, findings = proving.prove(runner, request, f"slurm:{login.cluster}:{login.name}")
        result.data |= data
        result.findings += findings


def _container(nodes: list[JobNode], settings: Settings) -> SlurmContainer:
    gpu = next((node.hardware.gpu for node in nodes if node.gpus), None)
    return SlurmContainer(
        image=settings["railup_slurm_image"] or settings["railup_image"] or torchrun.image_for(gpu),
        settings=settings,
        # The ranks' logs outlast their container there. Apptainer mounts it by itself.
        mounts=[Mount("/tmp", "/tmp")] if settings["railup_slurm_runtime"] == "pyxis" else [],
        nic=next((node.hardware.nic_stack for node in nodes if node.rails), None),
        site_files=[file for node in nodes for file in node.hardware.site_files],
    )


def _with_engine(request: BenchRequest, connected: ConnectedNode) -> BenchRequest:
    """Unless an engine is named: the MPI program where the image has it, else PyTorch."""
    program = f"{request.collective}_perf" if connected.node.gpus else "railup-allreduce"
    found = connected.shell.run(["sh", "-c", _HAS_MPI, "sh", program], Job.seconds)
    if found.status != 0:
        cause = f"The container does not start: {' '.join(found.output.split())[-400:]}"
        fix = "Check --image and railup_slurm_runtime. railup_slurm_setup can load a module first."
        raise RailupError("container-down", cause, fix, connected.name)
    return replace(request, engine="torch") if request.engine == "auto" and "libmpi" not in found.output else request


def _busy(nodes: list[JobNode]) -> list[Finding]:
    """Slurm gave the nodes to this job alone, so such a process has outlived its own."""
    fix = slurm_nodes.BUSY_FIX
    users = {node.name: {user["pid"]: user for gpu in node.hardware.gpus for user in gpu.users} for node in nodes}
    return [
        error("gpus-busy", name, f"Its GPUs are in use by {describe_processes(list(found.values()))}.", fix)
        for name, found in users.items()
        if found
    ]
