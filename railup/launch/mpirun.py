"""The mpirun line, in the words that Open MPI 4 and 5 both know."""

import shlex
from itertools import pairwise

from railup.hardware.overrides import Overrides
from railup.inputs.ranges import grouped
from railup.launch import environment, job_cleanup, network_plugin, private_variables
from railup.launch.job import Job, JobNode
from railup.launch.launcher import Launcher, Need, StartCommand, program_need
from railup.settings import run_settings

PLACEMENT = {"map-by": "slot", "bind-to": "none"}


class Mpirun(Launcher):
    name = "mpirun"

    def needs(self, job: Job) -> list[Need]:
        return [Need("mpirun", "mpirun --version", "The image needs Open MPI 4 or 5 on its PATH."), program_need(job)]

    def commands(self, job: Job, nodes: list[JobNode], mark: str) -> dict[str, list[str]]:
        variables = {
            node.name: environment.with_nulls(node, environment.shown(own))
            for node, own in _variables(job, nodes, mark)
        }
        return {nodes[0].name: command(_rank(job, nodes), nodes, _counts(job, nodes), variables, mark)}

    def starts(self, job: Job, nodes: list[JobNode], mark: str) -> dict[str, StartCommand]:
        variables, scripts, chosen = {}, {}, _chosen(nodes)
        for node, own in _variables(job, nodes, mark):
            wanted = {name: value for name, value in own.items() if name not in chosen} | {"RAILUP_RUN": mark}
            variables[node.name], told = environment.split(node, environment.with_nulls(node, wanted))
            scripts[node.address] = private_variables.exports(told) if told else ""
        rank, counts = _rank(job, nodes), _counts(job, nodes)
        if not any(scripts.values()):
            return {nodes[0].name: StartCommand(command(rank, nodes, counts, variables, mark))}
        line = command([*private_variables.APPLY, *rank], nodes, counts, variables, mark)
        return {nodes[0].name: StartCommand(_passing_on(line, private_variables.VARIABLE), _by_host(scripts))}


LAUNCHER = Mpirun()


def command(
    program: list[str], nodes: list[JobNode], ranks: dict[str, int], variables: dict[str, Overrides], mark: str
) -> list[str]:
    """For the first node's container. Hosts that need the same variables share them on the line.

    `-x` cannot give hosts different values, so `env` does. The ranks bear the mark in their environment, and Open MPI's
    daemons in their arguments.
    """
    options, chosen, settings = _options(nodes), _chosen(nodes), {}
    for node in nodes:
        pairs = (variables[node.name] | {"RAILUP_RUN": mark}).items()
        settings[node.address] = environment.words({name: value for name, value in pairs if name not in chosen})
    # Open MPI 5 finds no slots at the address of the host that it runs on.
    names = ["localhost", *(node.address for node in nodes[1:])]
    slots = ",".join(f"{name}:{ranks[node.name]}" for name, node in zip(names, nodes, strict=True))
    hosts = ["-np", str(sum(ranks[node.name] for node in nodes)), "-H", slots]
    given = {word.lstrip("-").partition("=")[0] for word in options}
    placement = [word for name, value in PLACEMENT.items() if name not in given for word in (f"--{name}", value)]
    marks = ["--mca", "railup_run", mark, "--mca", "prte_railup_run", mark]
    return ["mpirun", "--allow-run-as-root", *placement, *marks, *options, *hosts, *_env(settings), *program]


def _variables(job: Job, nodes: list[JobNode], mark: str) -> list[tuple[JobNode, dict[str, str]]]:
    return [(node, environment.for_benchmark(job, node, nodes, mark)) for node in nodes]


def _rank(job: Job, nodes: list[JobNode]) -> list[str]:
    rank = job_cleanup.limited(job.program, job.seconds)
    return network_plugin.before(rank, nodes) if job.on_gpus else rank


def _counts(job: Job, nodes: list[JobNode]) -> dict[str, int]:
    return {node.name: job.ranks_on(node) for node in nodes}


def _options(nodes: list[JobNode]) -> list[str]:
    return shlex.split(run_settings.of(nodes)["railup_mpirun_args"] or "")


def _chosen(nodes: list[JobNode]) -> set[str]:
    """The variables that would beat the user's own options."""
    return {f"OMPI_MCA_{name}" for option, name in pairwise(_options(nodes)) if option.endswith("mca")}


def _passing_on(line: list[str], name: str) -> list[str]:
    """Open MPI 4 refuses `-x` beside its own list of variables."""
    if "mca_base_env_list" not in line:
        return [line[0], "-x", name, *line[1:]]
    at = line.index("mca_base_env_list") + 1
    return [*line[:at], f"{line[at]};{name}", *line[at + 1 :]]


def _env(words_by_address: dict[str, list[str]]) -> list[str]:
    first, *others = words_by_address.values()
    if all(words == first for words in others):
        return ["env", *first]
    lines = {address: f'exec env {shlex.join(words)} "$@"' for address, words in words_by_address.items()}
    return ["sh", "-c", _by_host(lines), "sh"]


def _by_host(lines_by_address: dict[str, str]) -> str:
    """A line for sh. A rank knows its host by the address at which sshd took the login of Open MPI's daemon.

    The first host has no such login. A part of the line for each, after a colon, crashes Debian's and Ubuntu's Open
    MPI 5 (https://github.com/open-mpi/ompi/issues/13303).
    """
    groups = grouped((f"*\\ {address}", line) for address, line in lines_by_address.items())
    first, *others = groups
    patterns = {"|".join(groups[line]): line for line in others} | {"*": first}
    cases = "".join(f"{pattern}) {line};; " for pattern, line in patterns.items())
    return f"case ${{SSH_CONNECTION% *}} in {cases}esac"
