"""The task that names a slow host."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from railup import paths
from railup.cli.task import task, with_consent
from railup.errors import InputError
from railup.flows.result import Progress, Result
from railup.inputs.quantities import parse_bandwidth, parse_count, parse_duration
from railup.model.measurements import FabricResult
from railup.prove.fabric.options import NOTHING_CHECKED, Options
from railup.prove.refusal import status_of

if TYPE_CHECKING:
    from railup.flows.run.selection import Flags

LEAST_SECONDS = 2  # perftest leaves out the start and the end of a test


@task(
    show="fabric.verdict",
    help={
        "all_pairs": "Test every pair, to find bad links. It takes a round for each host.",
        "good_hosts": "FILE: also write the good hosts here, for --hosts @FILE.",
        "min_bandwidth": "GB/s that each rail must reach.",
        "slow_percent": "A host is slow below this share of the typical figure (default: 80).",
        "skip_gpus": "Leave out the GPUs' all-reduce, and test the network alone.",
        "duration": "How long each perftest runs in each direction (default: 4s).",
        "timeout": "The time limit for all tests, like 90s or 2h (default: 1h).",
        "waive": "HOST:WHAT: accept a shortfall of gpus, rails, rates or a rail's device. May be repeated.",
        "allow_busy": "Consent to running while a job is using the hosts' GPUs.",
    },
    on_failure=NOTHING_CHECKED | {"status": status_of},
)
def check_fabric(
    flags: "Flags",
    progress: Progress,
    all_pairs: bool = False,
    good_hosts: str | None = None,
    min_bandwidth: str | None = None,
    slow_percent: str = "80",
    skip_gpus: bool = False,
    duration: str = "4s",
    timeout: str = "1h",
    waive: Sequence[str] = (),
    allow_busy: bool = False,
) -> Result[FabricResult]:
    """Name the host and the rail that slow the cluster down, and list the good hosts.

    Disjoint pairs are tested at once, rail by rail: first at full MTU, then with perftest on RDMA
    or the mpi engine on TCP. GPU hosts also run the all-reduce alone and in pairs. A suspect is
    retested against a good host on a quiet fabric. Three rounds suffice at any size.

        check-fabric
        check-fabric --good-hosts good.txt, then: bench-allreduce --hosts @good.txt
        check-fabric --all-pairs --hosts gpu[01-08]

    Exit status: 0 pass or warn, 1 fail, 2 input refused, 3 the GPUs are busy.
    """
    from railup.flows.fabric.check import check_fabric as flow

    options = Options(
        all_pairs=all_pairs,
        gpus=not skip_gpus,
        share=parse_count(slow_percent.rstrip("% "), "--slow-percent", 1, 99) / 100,
        least=0 if min_bandwidth is None else parse_bandwidth(min_bandwidth, "--min-bandwidth"),
        perftest_seconds=round(parse_duration(duration, "--duration")),
        seconds=parse_duration(timeout, "--timeout"),
        good_hosts=None if good_hosts is None else _writable(good_hosts),
    )
    if options.perftest_seconds < LEAST_SECONDS:
        raise InputError(f"--duration is {duration!r}.", f"Give {LEAST_SECONDS}s or more.")
    flags = replace(flags, settings=flags.settings | ({"railup_waive": ",".join(waive)} if waive else {}))
    return flow(with_consent(flags, allow_busy=allow_busy), options, progress)


def _writable(path: str) -> Path:
    """Refused now, and not after all the tests."""
    file = paths.typed(path)
    if file.is_dir() or not file.parent.is_dir() or not os.access(file if file.exists() else file.parent, os.W_OK):
        raise InputError(f"--good-hosts is {path!r}, which cannot be written.", "Name a file in a folder that exists.")
    return file
