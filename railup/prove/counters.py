"""A host's counters, which show where the data really went and what troubled it on the way."""

import re
from dataclasses import dataclass

from railup.launch.job import JobNode
from railup.stacks.base import Rail

LARGEST_PACKET = 4096  # RDMA's largest MTU

Counts = dict[str, int]

# The interfaces whose driver statistics are wanted come first, then `--`, then the files.
_READ = """
PATH=$PATH:/usr/sbin:/sbin
while [ "$1" != -- ]; do ethtool -S "$1" 2>/dev/null | sed "s|^ *|$1/|"; shift; done
grep -Hs '' "$@"
"""


@dataclass(frozen=True)
class Traffic:
    """What one rail did during a run."""

    rail: Rail
    counter: str | None  # None if its driver has none
    rise: int
    unit_bytes: int | None  # None for packets
    troubles: dict[str, Counts]  # the counters that rose, by kind

    @property
    def sent_bytes(self) -> int | None:
        return self.rise * self.unit_bytes if self.counter and self.unit_bytes else None

    @property
    def most_bytes(self) -> int:
        """Packets are taken to be full."""
        return self.rise * (self.unit_bytes or LARGEST_PACKET)


def sent_bytes_file(node: JobNode) -> str:
    return f"/sys/class/net/{node.interface}/statistics/tx_bytes"


def key_of(rail: Rail, name: str) -> str:
    """A name with a slash is a file under the port's folder, and any other a line of `ethtool -S`."""
    folder = f"/sys/class/infiniband/{rail.device}/ports/{rail.port}" if "/" in name else rail.interface
    return f"{folder}/{name}"


def command(node: JobNode) -> list[str]:
    nic = node.nic
    names = [counter.file for counter in nic.counters] + [item.name for item in nic.trouble_counters] if nic else []
    files = [key_of(rail, name) for rail in node.rails for name in names if "/" in name]
    interfaces = [rail.interface for rail in node.rails if rail.interface and any("/" not in name for name in names)]
    return ["sh", "-c", _READ, "sh", *interfaces, "--", sent_bytes_file(node), *files]


def parse(output: str) -> Counts:
    return {key: int(value) for key, value in re.findall(r"^(\S+/\S+): ?(\d+)$", output, re.M)}


def rise(before: Counts, after: Counts) -> Counts:
    return {key: after[key] - value for key, value in before.items() if key in after}


def traffic(node: JobNode, rises: Counts) -> list[Traffic]:
    found = []
    for rail in node.rails if node.nic else []:
        assert node.nic
        troubles: dict[str, Counts] = {}
        for item in node.nic.trouble_counters:
            if (count := rises.get(key_of(rail, item.name), 0)) > 0:
                troubles.setdefault(item.kind, {})[item.name.rpartition("/")[2]] = count
        counter = next((item for item in node.nic.counters if key_of(rail, item.file) in rises), None)
        if counter:
            name, count = counter.file.rpartition("/")[2], rises[key_of(rail, counter.file)]
            found.append(Traffic(rail, name, count, counter.unit_bytes, troubles))
        else:
            found.append(Traffic(rail, None, 0, None, troubles))
    return found
