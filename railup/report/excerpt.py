"""The part of a run's log that goes into the page."""

import re
from collections import deque
from collections.abc import Iterable
from itertools import dropwhile, islice

from railup.explain.lines import without_escapes
from railup.report.runs import plain
from railup.secrecy import redact

FIRST_LINES, LAST_LINES, LONGEST_LINE = 400, 100, 4000
# The settings that a vendor needs. Any other variable on a command line is the user's, and may be a secret.
OPEN = "NCCL_|RCCL_|OMPI_|PMIX_|PRTE_|UCX_|FI_|OFI_|HSA_|HIP_|CUDA_|GLOO_|TORCH_|RAILUP_|PATH=|LD_LIBRARY_PATH="

_PRIVATE = re.compile(rf"(?<=')((?!{OPEN})[A-Za-z_]\w*=)(?:'\"'\"'|[^'])*|(?<=\s)((?!{OPEN})[A-Za-z_]\w*=)\S*")


def of_log(log: Iterable[str]) -> str:
    """From the first command on: what comes before it is Ansible's."""
    lines = dropwhile(lambda line: not line.startswith("$ "), log)
    first = list(islice(lines, FIRST_LINES))
    last = deque(enumerate(lines), LAST_LINES)
    gap = [f"[{last[0][0]} lines are left out]"] if last and last[0][0] else []
    return "\n".join(map(_shown, [*first, *gap, *(line for _, line in last)]))


def _shown(line: str) -> str:
    line = plain(redact(without_escapes(_PRIVATE.sub(r"\1\2***", line) if line.startswith("$ ") else line).rstrip()))
    return line if len(line) <= LONGEST_LINE else f"{line[:LONGEST_LINE]} [cut]"
