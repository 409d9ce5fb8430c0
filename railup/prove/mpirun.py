"""The commands that start a job under mpirun, and that make sure it ends."""

import math

from railup.prove.job import FACTOR, Job, Place, over_rdma
from railup.stacks.base import ucx_environment

MARK = "railup-run-"
GRACE_SECONDS = 5

# Ends mpirun when standard input closes, which it does however the controller dies.
_TETHER = """
exec 3<&0
"$@" </dev/null 3<&- &
job=$!
{ while read -r _; do :; done; kill $job; } <&3 >/dev/null 2>&1 &
wait $job
status=$?
kill $! 2>/dev/null
exit $status
"""
# The mark comes in two halves, so that this script's own command line does not bear it.
_SWEEP = """
for signal in TERM 0 0 0 0 0 0 0 0 0 KILL KILL KILL KILL KILL KILL KILL KILL KILL KILL; do
    left=$(echo "$1$2" | grep -lsaF -f - /proc/[0-9]*/environ /proc/[0-9]*/cmdline | cut -d/ -f3 | sort -u)
    [ -n "$left" ] || exit 0
    kill -$signal $left 2>/dev/null
    sleep 0.2
done
echo "These processes did not end:" $left
exit 1
"""


def command(job: Job, places: list[Place], run_id: str) -> list[str]:
    """Every process of the run bears its mark: the ranks in their environment, the daemons in their arguments."""
    groups: dict[tuple[str, ...], list[Place]] = {}
    for place in places:
        variables = tuple(f"{name}={value}" for name, value in _environment(place, places).items())
        groups.setdefault(variables, []).append(place)
    slots, words = job.ranks_per_host, []
    for variables, group in groups.items():
        words += [
            *(":", "-np", str(slots * len(group)), "-H", ",".join(f"{place.address}:{slots}" for place in group)),
            *("env", f"RAILUP_RUN={MARK}{run_id}", *variables),
            *("timeout", "--foreground", "--signal=KILL", _limit(job, 2 * GRACE_SECONDS)),
            *("railup-allreduce", "-b", str(job.min_bytes), "-e", str(job.max_bytes)),
            *("-f", str(FACTOR), "-n", str(job.iterations)),
        ]
    common = ["--allow-run-as-root", "--map-by", "slot", "--bind-to", "none", "--mca", "railup_run", MARK + run_id]
    return ["mpirun", *common, *words[1:]]


def _environment(place: Place, places: list[Place]) -> dict[str, str]:
    """Each host has its own, since devices and GIDs differ between hosts."""
    if place.nic and over_rdma(places):
        return place.nic.mpi_environment(place.rails[0])
    if any(other.shared_interface for other in places):
        # Open MPI's own TCP transport hangs on an interface that has two addresses.
        return ucx_environment(place.interface, "tcp")
    return {"OMPI_MCA_pml": "ob1"}


def tethered(mpirun: list[str], job: Job, run_id: str) -> list[str]:
    """The host enforces the time limit too, in case the link to the controller is cut."""
    limit = ["timeout", "--foreground", f"--kill-after={GRACE_SECONDS}", _limit(job, GRACE_SECONDS)]
    return ["env", f"RAILUP_RUN={MARK}{run_id}", "sh", "-c", _TETHER, "sh", *limit, *mpirun]


def sweep(run_id: str) -> list[str]:
    """End what is left of this run in a container, and nothing else."""
    return ["sh", "-c", _SWEEP, "sh", MARK, run_id]


def _limit(job: Job, extra: int) -> str:
    return str(math.ceil(job.seconds) + extra)
