"""A host's traffic counters, which show where the data really went."""

import re

from railup.prove.job import Place


def sent_bytes_file(place: Place) -> str:
    return f"/sys/class/net/{place.interface}/statistics/tx_bytes"


def command(place: Place) -> list[str]:
    return ["grep", "-Hs", "", sent_bytes_file(place)]


def parse(output: str) -> dict[str, int]:
    """Each counter's file and value."""
    return {file: int(value) for file, value in re.findall(r"^(/sys/\S+):(\d+)$", output, re.M)}


def rise(before: dict[str, int], after: dict[str, int]) -> dict[str, int]:
    return {file: after[file] - value for file, value in before.items() if file in after}
