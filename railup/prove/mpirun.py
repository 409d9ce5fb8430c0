"""The commands that start a job under mpirun, and that make sure it ends."""

import math

from railup.prove.job import FACTOR, Job, Place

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
    slots = job.ranks_per_host
    return [
        *("mpirun", "--allow-run-as-root", "-np", str(slots * len(places))),
        *("-H", ",".join(f"{place.address}:{slots}" for place in places)),
        *("--map-by", "slot", "--bind-to", "none"),
        *("--mca", "pml", "ob1", "--mca", "btl", "^openib,uct,ofi,usnic"),
        *("--mca", "railup_run", MARK + run_id, "-x", "RAILUP_RUN"),
        *("timeout", "--foreground", "--signal=KILL", _limit(job, 2 * GRACE_SECONDS)),
        *("railup-allreduce", "-b", str(job.min_bytes), "-e", str(job.max_bytes)),
        *("-f", str(FACTOR), "-n", str(job.iterations)),
    ]


def tethered(mpirun: list[str], job: Job, run_id: str) -> list[str]:
    """The host enforces the time limit too, in case the link to the controller is cut."""
    limit = ["timeout", "--foreground", f"--kill-after={GRACE_SECONDS}", _limit(job, GRACE_SECONDS)]
    return ["env", f"RAILUP_RUN={MARK}{run_id}", "sh", "-c", _TETHER, "sh", *limit, *mpirun]


def sweep(run_id: str) -> list[str]:
    """End what is left of this run in a container, and nothing else."""
    return ["sh", "-c", _SWEEP, "sh", MARK, run_id]


def _limit(job: Job, extra: int) -> str:
    return str(math.ceil(job.seconds) + extra)
