"""The verdict on a run. Every check needs evidence of its own: what is missing fails."""

import re
from collections import Counter

from railup.prove import transport
from railup.prove.evidence import Verdict
from railup.prove.job import Job, Place
from railup.prove.table import Table

# A line that shows why a launch failed, the finding's id, and the fix.
LAUNCH_FAULTS = (
    (r"Host key verification failed|Permission denied \(", "ssh-host-key", "`provision` repairs the members' keys."),
    (r"ssh: connect to host", "ssh-refused", "`provision` starts the containers and checks the ports between them."),
    (r"(orted|prted): (command )?not found", "mpi-orted-not-found", "Give every member the same image."),
    (
        r"UD endpoint .* timeout|retry count exceeded",
        "retry-exceeded",
        "The rails do not reach each other; try `ib_write_bw` between them.",
    ),
    (r"ibv_\w+\(?.* failed: Cannot allocate memory", "memlock-limit", "`provision` checks the container's limit."),
    (r"is not available, please use one or more of", "no-rdma-device", "`provision` checks the container's devices."),
    (r"railup-allreduce: out of memory", "out-of-memory", "Lower --max-bytes or --ranks-per-host."),
    (
        r"connect\(\) to .* failed|failed to TCP connect",
        "socket-connect-failed",
        "`provision` names the firewall rule.",
    ),
)


def judge(
    job: Job, places: list[Place], table: Table, status: int | None, output: str, rises: dict[str, dict[str, int]]
) -> Verdict:
    """`status` is mpirun's, or None if the time ran out; `rises` has each host's counters over the run."""
    verdict = Verdict()
    _check_end(verdict, job, table, status, output)
    if table.ranks or status == 0:
        _check_ranks(verdict, job, places, table)
    if table.rows:
        _check_sums(verdict, table)
    if verdict.word != "fail":
        transport.check(verdict, job, places, rises)
    return verdict


def _check_end(verdict: Verdict, job: Job, table: Table, status: int | None, output: str) -> None:
    whole = [row.bytes for row in table.rows] == job.sizes and table.out_of_bounds is not None
    progress = f"{len(table.rows)} of {len(job.sizes)} sizes"
    if status is None:
        detail = f"The time limit of {job.seconds:g} s ran out after {progress}."
        fix = "If rows were still coming, raise --timeout or lower --max-bytes. Else `provision` checks the links."
        verdict.refute("run", "run-incomplete", detail, fix)
    elif whole and (status == 0 or table.out_of_bounds):
        verdict.confirm("run", f"All {len(job.sizes)} sizes ran, up to {job.sizes[-1]} bytes.")
    else:
        ending = "The connection was lost" if status < 0 else f"mpirun ended with status {status}"
        id, line, fix = _launch_fault(output)
        verdict.refute("run", id, f"{ending} after {progress}. {line}".strip(), fix)


def _launch_fault(output: str) -> tuple[str, str, str]:
    """Open MPI's own long message is the same for every cause; the line before it tells."""
    for pattern, id, fix in LAUNCH_FAULTS:
        if found := re.search(rf"^.*(?:{pattern}).*$", output, re.M):
            return id, found[0].strip(), fix
    said = [line.strip() for line in output.splitlines() if re.match(r"\s*[^\s#\d-]", line)]
    return "run-incomplete", " ".join(said[:3])[:400], "Read the log. `provision` repairs the containers."


def _check_ranks(verdict: Verdict, job: Job, places: list[Place], table: Table) -> None:
    numbers, seen = sorted(rank for rank, _ in table.ranks), Counter(host for _, host in table.ranks)
    expected = Counter({place.hostname: job.ranks_per_host for place in places})
    if numbers.count(0) > 1:
        detail = f"{numbers.count(0)} processes were rank 0, so each ran alone."
        verdict.refute("ranks", "ranks-ran-alone", detail, "The program and mpirun must come from the same MPI.")
    elif numbers != list(range(expected.total())) or seen != expected:
        detail = f"Expected ranks on {_tally(expected)}, and saw them on {_tally(seen)}."
        verdict.refute("ranks", "ranks-misplaced", detail, "Run `provision`, which checks who answers at each address.")
    else:
        names = ", ".join(place.name for place in places)
        verdict.confirm("ranks", f"{len(numbers)} of {expected.total()} ran, {job.ranks_per_host} on each of: {names}.")


def _tally(ranks: Counter[str]) -> str:
    return ", ".join(f"{host} ({count})" for host, count in ranks.items()) or "no host"


def _check_sums(verdict: Verdict, table: Table) -> None:
    wrong = max(sum(row.wrong or 0 for row in table.rows), table.out_of_bounds or 0)
    if wrong:
        fix = "Trust no figure from this run. Find the host at fault by running subsets with --hosts."
        verdict.refute("sums", "wrong-values", f"{wrong} values were wrong.", fix)
    elif any(row.wrong is None for row in table.rows):
        verdict.refute("sums", "sums-unchecked", "The program did not check its sums.", "Run it with checks on.")
    else:
        verdict.confirm("sums", f"Every rank checked every value at {len(table.rows)} sizes; none was wrong.")
