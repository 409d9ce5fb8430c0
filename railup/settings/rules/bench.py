"""Rules for the settings of the benchmark's launch and verdict."""

import shlex

from railup.inputs.rules import Rule, between, matches

RUN_ONLY = {"railup_waive"}
# On a line with a part for each kind of host these would reach only the first, or undo the placement.
_NOT_FOR_MPIRUN = {":", "-x", "-n", "-np", "--np", "-N", "-H", "-host", "--host", "-hostfile", "--hostfile"}
_BANDWIDTH: Rule = (lambda number: 0 < number < 1e6, "a number of GB/s above 0")

RULES: dict[str, Rule] = {
    "railup_min_busbw": _BANDWIDTH,
    "railup_mpirun_args": (
        lambda text: not _NOT_FOR_MPIRUN & set(shlex.split(text)),
        "options like `--bind-to numa`; variables go in railup_env, and railup gives the hosts and ranks",
    ),
    "railup_pass_percent": between(1, 100),
    "railup_peer_percent": between(0, 100),
    "railup_rail_count": between(1, 1024),
    "railup_rail_gbps": (lambda number: 0 < number < 1e6, "a number of Gb/s above 0"),
    "railup_retests": between(0, 10),
    "railup_single_host_busbw": _BANDWIDTH,
    "railup_waive": (lambda names: all(map(matches(r"\S+"), names)), "a list like [gpu03:mlx5_2, gpu07:gpus]"),
    "railup_warn_percent": between(0, 100),
}
