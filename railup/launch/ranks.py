"""The shell script that stands between a scheduler and the command, which it finds in RAILUP_COMMAND.

The command is no argument, because torchrun halves `$$` in those and Open MPI 5 strips their outer quotes. The
scheduler's side also sets MASTER_ADDR and MASTER_PORT, and for torchrun RAILUP_NODES and RAILUP_NODE_RANK.
"""

import shlex

from railup.launch import torchrun

# Slurm hands down the login host's soft limit, which is too low for RDMA.
UNLOCK = 'ulimit -l "$(ulimit -H -l)" 2>/dev/null\n'
COMMAND = 'exec sh -c "$RAILUP_COMMAND"'
# So a PyTorch program needs no torchrun, and an MPI program takes no harm.
AS_RANK = """\
export RANK="${OMPI_COMM_WORLD_RANK:-$SLURM_PROCID}" WORLD_SIZE="${OMPI_COMM_WORLD_SIZE:-$SLURM_NTASKS}"
export LOCAL_RANK="${OMPI_COMM_WORLD_LOCAL_RANK:-$SLURM_LOCALID}"
"""


def text_of(program: list[str]) -> str:
    return f"exec {shlex.join(program)}"


def script(variables_by_host: dict[str, dict[str, str]], torchrun_ranks: int | None = None, setup: str = "") -> str:
    """It becomes one rank, or with `torchrun_ranks` a node's torchrun. `setup` runs once the variables are set."""
    first = UNLOCK + by_host(variables_by_host) + setup
    if torchrun_ranks is None:
        return f"{first}{AS_RANK}{COMMAND}\n"
    line = torchrun.command(
        ["sh", "-c", shlex.quote(COMMAND)],
        nodes='"$RAILUP_NODES"',
        node_rank='"${RAILUP_NODE_RANK:-$SLURM_NODEID}"',
        per_node=torchrun_ranks,
        address='"$MASTER_ADDR"',
        port='"$MASTER_PORT"',
    )
    return f"{first}exec {' '.join(line)}\n"


def by_host(variables_by_host: dict[str, dict[str, str]]) -> str:
    """A host that is not named gets what most of the named ones have."""
    groups: dict[str, list[str]] = {}
    for host, variables in variables_by_host.items():
        pairs = [f"{name}={value}" for name, value in variables.items()]
        groups.setdefault(shlex.join(["export", *pairs]) if pairs else ":", []).append(host)
    usual = max(groups, key=lambda line: len(groups[line]))
    if len(groups) == 1:
        return "" if usual == ":" else f"{usual}\n"
    arms = [
        f"    {'|'.join(shlex.quote(host.partition('.')[0]) for host in hosts)}) {line} ;;\n"
        for line, hosts in groups.items()
        if line != usual
    ]
    return f"railup_host=$(uname -n)\ncase ${{railup_host%%.*}} in\n{''.join(arms)}    *) {usual} ;;\nesac\n"
