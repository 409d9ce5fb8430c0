"""A host's traffic counters, which show where the data really went."""

import re

from railup.prove.job import Place
from railup.stacks.base import Counter


def sent_bytes_file(place: Place) -> str:
    return f"/sys/class/net/{place.interface}/statistics/tx_bytes"


def rail_files(place: Place) -> dict[str, Counter]:
    """Where the first rail may count what it sends; a driver need not have any of them."""
    if not place.nic or not place.rails:
        return {}
    folder = f"/sys/class/infiniband/{place.rails[0].device}/ports/{place.rails[0].port}"
    return {f"{folder}/{counter.file}": counter for counter in place.nic.counters}


def command(place: Place) -> list[str]:
    return ["grep", "-Hs", "", sent_bytes_file(place), *rail_files(place)]


def parse(output: str) -> dict[str, int]:
    """Each counter's file and value."""
    return {file: int(value) for file, value in re.findall(r"^(/sys/\S+):(\d+)$", output, re.M)}


def rise(before: dict[str, int], after: dict[str, int]) -> dict[str, int]:
    return {file: after[file] - value for file, value in before.items() if file in after}
