"""What Slurm says of a job, and of a submission that it refuses."""

import re
from dataclasses import dataclass

from railup.errors import InputError, RailupError

ENDED = (
    *("BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED"),
    *("NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "REVOKED", "TIMEOUT"),
)
# Reasons for which a pending job would wait for ever.
HOPELESS = re.compile(r"Partition(NodeLimit|TimeLimit|Config)|BadConstraints|Invalid\w+|\w+Per(Job|Node)\w*")
SINFO_FIELDS = "%P|%D|%l|%G"
SACCT_FIELDS = "State,ExitCode,NodeList"
# What sbatch says of a request that can never be met, and the fix.
REFUSALS = (
    (r"invalid partition|No partition specified", "Name one with --queue; `sinfo` lists them."),
    (r"Invalid account", "Name yours with --team; `sacctmgr show associations user=$USER` lists them."),
    (r"generic resource|gres", "Ask for fewer GPUs, or for another --queue; `sinfo -o '%P %G'` shows what each has."),
    (r"Invalid node name", "Name nodes as `sinfo -N` does."),
    (
        r"node configuration|Node count|More processors",
        "Ask for fewer nodes or GPUs; `sinfo -o '%P %D %G'` shows them.",
    ),
    (r"time limit", "Ask for less time; `sinfo -o '%P %l'` shows each queue's limit."),
    (r"unrecognized option|Invalid directive|Invalid qos|Invalid feature", "Correct railup_slurm_sbatch_args."),
    (
        r"violates accounting|not permitted|Access/permission denied",
        "Choose another --queue or --team, or ask for less.",
    ),
)


@dataclass(frozen=True)
class JobState:
    state: str  # Slurm's word: PENDING, RUNNING, COMPLETED, TIMEOUT...
    reason: str | None = None
    nodes: str | None = None  # as a range, like gpu[01-04]
    exit_code: int | None = None  # once it has ended; 128 and the signal's number if one ended it

    @property
    def ended(self) -> bool:
        return self.state in ENDED


@dataclass(frozen=True)
class QueueOptions:
    nodes: int = 0
    gpus: int = 0  # the most on a node
    seconds: int | None = None  # a job's longest time


def from_sinfo(text: str, partition: str | None) -> QueueOptions:
    """A partition has a row for each kind of node; the default one's name ends in a star."""
    rows = [row for row in (line.split("|", 3) for line in text.splitlines()) if len(row) == 4 and row[1].isdecimal()]
    wanted = partition.split(",") if partition else []
    rows = [row for row in rows if (row[0].rstrip("*") in wanted if wanted else row[0].endswith("*"))]
    limits = [seconds for row in rows if (seconds := _seconds(row[2]))]
    gpus = max((gpus_in(row[3]) for row in rows), default=0)
    return QueueOptions(sum(int(row[1]) for row in rows), gpus, min(limits, default=None))


def gpus_in(resources: str) -> int:
    """Of a node's generic resources, like gpu:h100:8(S:0-1),shard:64."""
    return sum(map(int, re.findall(r"(?:^|,)gpu:(?:[^:,(]+:)?(\d+)(?=[(,]|$)", resources)))


def _seconds(limit: str) -> int | None:
    found = re.fullmatch(r"(?:(\d+)-)?(?:(\d+):)?(\d+):(\d+)", limit)
    units = zip(found.groups() if found else (), (86400, 3600, 60, 1), strict=False)
    return sum(int(count or 0) * unit for count, unit in units) or None


def from_scontrol(text: str) -> JobState | None:
    """Names and comments are free text, so each field is looked for where its line begins."""
    state = re.search(r"^ +JobState=(\w+) Reason=(\S+)", text, re.M)
    code = re.search(r"^ +Requeue=.* ExitCode=(\d+:\d+)", text, re.M)
    nodes = re.search(r"^ +NodeList=(\S*)", text, re.M)
    return _state(state[1], state[2], nodes[1] if nodes else "", code[1] if code else "") if state else None


def from_sacct(text: str) -> JobState | None:
    found = re.search(r"^([A-Z_]+)[^|\n]*\|(\d+:\d+)\|(.*)$", text, re.M)
    return _state(found[1], "", found[3], found[2]) if found else None


def job_id(said: str) -> str | None:
    """From `sbatch --parsable`, among the warnings that a site may add."""
    found = re.search(r"^(\d+)(?:;\S+)?$", said, re.M)
    return found[1] if found else None


def refusal(said: str, host: str) -> RailupError:
    cause = f"Slurm refused the job: {' '.join(said.split())[-600:] or 'sbatch gave no answer.'}"
    for pattern, fix in REFUSALS:
        if re.search(pattern, said, re.I):
            return InputError(cause, fix, host)
    return RailupError("slurm-failed", cause, "Check that `sbatch --wrap hostname` works there.", host)


def _state(word: str, reason: str, nodes: str, code: str) -> JobState:
    status, _, signal = code.partition(":")
    exit_code = (int(status) or (int(signal) and 128 + int(signal))) if code and word in ENDED else None
    reason, nodes = ("" if text in ("None", "(null)", "None assigned") else text for text in (reason, nodes))
    return JobState(word, reason or None, nodes or None, exit_code)
