"""Commands that make sure a job ends. Each of its processes bears a mark, in its environment or its arguments."""

import math

MARK = "railup-run-"
GRACE_SECONDS = 5

# Ends the command when standard input closes, which it does however the controller dies.
_TETHER = """
exec 3<&0
"$@" </dev/null 3<&- &
job=$!
{ while read -r _; do :; done; kill $job; } <&3 >/dev/null 2>&1 &
wait $job
status=$?
{ kill -KILL $!; wait $!; } 2>/dev/null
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


def mark_of(id: str) -> str:
    return MARK + id


def tethered(command: list[str], mark: str, seconds: float) -> list[str]:
    """The host enforces the time limit too, in case the link to the controller is cut."""
    limit = ["timeout", "--foreground", f"--kill-after={GRACE_SECONDS}", str(math.ceil(seconds) + GRACE_SECONDS)]
    return ["env", f"RAILUP_RUN={mark}", "sh", "-c", _TETHER, "sh", *limit, *command]


def limited(rank: list[str], seconds: float) -> list[str]:
    """A rank that has lost its launcher still ends, a little after the launcher would have."""
    return ["timeout", "--foreground", "--signal=KILL", str(math.ceil(seconds) + 2 * GRACE_SECONDS), *rank]


def sweep(mark: str) -> list[str]:
    """End, in a container, the processes whose mark begins with this one, and nothing else."""
    return ["sh", "-c", _SWEEP, "sh", MARK, mark.removeprefix(MARK)]
