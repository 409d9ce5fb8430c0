"""The task that explains a log."""

from railup.cli.task import task
from railup.errors import InputError
from railup.flows.result import Progress, Result
from railup.model.measurements import ExplainResult


@task(
    show="explain.reading",
    help={"log": "FILE: any NCCL, RCCL, MPI, torchrun or Docker log, gzipped or not; - reads standard input."},
    on_failure={"transport": "unknown", "rows": [], "avg_busbw": None, "peak_busbw": None},
)
def explain(progress: Progress, log: str | None = None) -> Result[ExplainResult]:
    """Say what a log shows: the transport, the table, and each fault with its line and its fix.

    The root cause comes first, and repeats are folded. It needs no hosts.

        explain --log slurm-1234.out
        kubectl logs job/train | railup explain --log -

    Exit status: 0 no error found, 1 a finding is an error, 2 input refused.
    """
    from railup.flows.explain import explain as flow

    if log is None:
        raise InputError("No log was named.", "Give --log FILE, or --log - to read standard input.")
    return flow(log)
