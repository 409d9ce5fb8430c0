"""The hosts' job environments as one script for any POSIX shell, in which each host finds its own."""

import shlex
from collections import Counter

from railup.errors import InputError
from railup.hardware.host_hardware import HostHardware
from railup.inputs.ranges import folded, grouped

HEADING = "# From `railup survey`. GID indexes move when a link or an address does: print this afresh for each job."


def script(described: list[HostHardware], aliases: dict[str, set[str]]) -> str:
    """`aliases` has what `uname -n` may say on each host, and in its container."""
    groups = grouped((hardware.name, _lines(hardware)) for hardware in described)
    if len(groups) == 1:
        return "\n".join([HEADING, *next(iter(groups)), ""])

    known = [{alias for name in names for alias in aliases[name]} for names in groups.values()]
    claims = Counter(alias for group in known for alias in group)
    lines = [HEADING, 'case "$(uname -n)" in']
    for exports, group in zip(groups, known, strict=True):
        if shared := sorted(alias for alias in group if claims[alias] > 1):
            hosts = folded(name for name, own in aliases.items() if shared[0] in own)
            cause = f"{hosts} have the same host name, {shared[0]}, and need different settings."
            raise InputError(cause, "Give each a host name of its own, or print one host's at a time, with --hosts.")
        pattern = "|".join(map(shlex.quote, sorted(group)))
        lines += [f"({pattern})", *(f"    {line}" for line in exports), "    ;;"]
    return "\n".join(
        [*lines, "(*)", '    echo "railup did not survey $(uname -n)." >&2', "    false", "    ;;", "esac", ""]
    )


def _lines(hardware: HostHardware) -> tuple[str, ...]:
    exports = (f"export {name}={_quoted(value)}" for name, value in hardware.env.items())
    return (*exports, *(f"unset {name}" for name, value in hardware.overrides.items() if value is None))


def _quoted(value: str) -> str:
    """zsh would take a bare `=eth0` for a program's name."""
    quoted = shlex.quote(value)
    return quoted if quoted != value or "=" not in value else f"'{value}'"
