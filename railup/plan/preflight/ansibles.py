"""Which Ansible manages a host with which Python."""

from datetime import date
from typing import NamedTuple

from railup.stacks.facts import numbers_in
from railup.stacks.tables import Source

Version = tuple[int, int]


class Core(NamedTuple):
    """An ansible-core that raised the bar. Those after it keep that, up to the next row."""

    release: Version
    oldest_python: Version  # on a host
    source: Source


_WHEELS = Source("ansible-core's wheels: ansible/module_utils/basic.py", date(2026, 12, 29))
CORES = (
    Core((2, 16), (3, 6), _WHEELS),
    Core((2, 17), (3, 7), _WHEELS),
    Core((2, 18), (3, 8), _WHEELS),
    Core((2, 20), (3, 9), _WHEELS),
)


def oldest_python(core: str) -> Version:
    release = tuple(numbers_in(core)[:2])
    return max((row.oldest_python for row in CORES if row.release <= release), default=CORES[0].oldest_python)


def way_to_manage(python: tuple[int, ...]) -> str:
    """For a host whose Python is too old for this controller's Ansible."""
    if python >= (3, 8):
        hosts, controller, extra = "3.8", "3.10 to 3.13", "python38-hosts"
    else:
        hosts, controller, extra = "3.6 or 3.7", "3.10 to 3.12", "python36-hosts"
    return (
        f"For Python {hosts} hosts, install railup under Python {controller} with an older ansible-core: "
        f"`pip install '.[{extra}]'` in its checkout."
    )
