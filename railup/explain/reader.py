"""Read a log in one pass, in memory that does not grow with its size."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from railup.explain.diagnosis import Sighting, diagnose, excerpt
from railup.explain.lines import batches, shapes, without_prefix
from railup.explain.nccl import NcclReader
from railup.explain.paths import RDMA, Paths, TransportEvidence, combined
from railup.explain.rules import Sign, rulebook
from railup.explain.table import Table, TableReader
from railup.findings import Finding, errors_in

MOST_SHAPE_BYTES = 4 << 20
BLOCK = 1 << 20

# How nccl-tests, Open MPI and UCX name the host that speaks.
_SPEAKER = re.compile(r"(?<![\w.-])([\w.-]+)(?:: Test \w+ failure| pid \d+: Test)|\[([A-Za-z][\w.-]*):\d+ *(?::\d+)?\]")


@dataclass
class LogReading:
    table: Table
    findings: list[Finding]
    transport: str
    proven: bool  # by `via NET/` lines, and not only by the network that NCCL chose
    whole: TransportEvidence
    paths: Paths
    lines: int

    @cached_property
    def hosts(self) -> dict[str, TransportEvidence]:
        return self.paths.by_host()

    @cached_property
    def ranks(self) -> dict[int, TransportEvidence]:
        return self.paths.by_rank()


class _Interest(NamedTuple):
    table: bool
    nccl: bool
    signs: tuple[Sign, ...]


_NONE = _Interest(False, False, ())


class _Reader:
    """Lines of one shape concern the same readers and rules, so most lines cost one look-up."""

    def __init__(self) -> None:
        self.table, self.nccl, self.lines = TableReader(), NcclReader(), 0
        self.sightings: dict[str, Sighting] = {}
        self._interests: dict[bytes, _Interest] = {}
        self._shape_bytes = 0
        self._last = ""

    def feed(self, lines: list[str]) -> None:
        self.lines += len(lines)
        heard: Counter[str] = Counter()
        suspects: Counter[tuple[str, str, str, tuple[Sign, ...]]] = Counter()
        around = [self._last, *lines, ""]
        for index, shape in enumerate(shapes(lines)):
            interest = self._interests.get(shape) or self._learn(shape, lines[index])
            if interest.table or self.table.waiting:
                self.table.feed(lines[index])
            if interest.nccl:
                heard[lines[index]] += 1
            if interest.signs:
                suspects[around[index], lines[index], around[index + 2], interest.signs] += 1
        for line, repeats in heard.items():
            self.nccl.feed(line, repeats)
        for suspect, repeats in suspects.items():
            self._match(*suspect, repeats)
        self._last = lines[-1]

    def _learn(self, shape: bytes, line: str) -> _Interest:
        self._shape_bytes += len(shape) + 100
        if self._shape_bytes > MOST_SHAPE_BYTES:
            self._interests, self._shape_bytes = {}, 0
        interest = _Interest(self.table.wants(line), self.nccl.wants(line), rulebook().signs_in(line))
        self._interests[shape] = _NONE if interest == _NONE else interest
        return interest

    def _match(self, before: str, line: str, after: str, signs: tuple[Sign, ...], repeats: int) -> None:
        matched: set[str] = set()
        if " NCCL WARN " in line and after and " NCCL " not in after:  # a wrap may have split the very word
            signs = rulebook().signs_in(_joined(line, after))
        for sign in signs:
            if sign.id in matched or (matched and rulebook().rules[sign.id].last_resort):
                continue
            if found := sign.pattern.search(line) or _across(sign, before, line) or _across(sign, line, after):
                matched.add(sign.id)
                self._saw(sign.id, found, repeats)

    def _saw(self, id: str, found: re.Match[str], repeats: int) -> None:
        line = found.string
        host = [host for host, _, _ in self.nccl.records(line[: found.start()] + " ")][-1]
        if not host and (speaker := _SPEAKER.search(line)):
            host = speaker[1] or speaker[2]
        if id in self.sightings:
            self.sightings[id].again(host, repeats)
        else:
            self.sightings[id] = Sighting(excerpt(line, found.start()), host, repeats)


def _across(sign: Sign, first: str, second: str) -> re.Match[str] | None:
    """A message that goes on in the next line, unless that is another of NCCL's."""
    if not first or not second or " NCCL " in second or sign.pattern.search(first) or sign.pattern.search(second):
        return None
    return sign.pattern.search(_joined(first, second))


def _joined(first: str, second: str) -> str:
    return f"{first.rstrip()} {without_prefix(second).lstrip()}"


def read_blocks(blocks: Iterable[str]) -> LogReading:
    """Read text that comes in blocks, cut anywhere."""
    reader = _Reader()
    for lines in batches(blocks):
        reader.feed(lines)
    table = reader.table.table
    paths = Paths(reader.nccl, table)
    whole, extent = paths.whole(), paths.extent
    if extent == "unknown" and reader.sightings.keys() & rulebook().between_hosts:
        extent = "several-hosts"
    transports = whole.transports | (paths.chosen if extent == "several-hosts" else set())
    transport = "socket" if "socket" in transports else combined(whole.transports or transports)
    conditions = {
        extent: True,
        "rdma": combined(whole.transports or paths.chosen) in RDMA and "socket" not in transports,
        "gpudirect": whole.gpudirect,
        "rccl": reader.nccl.is_rccl,
        "finished": table.footers and not table.open_line and not table.awaits_footer,
        "starting": not table.has_columns,
        "connected": table.row_count or whole.completed,
    }
    sightings = reader.sightings | _in_table(table) | _in_channels(reader.nccl, paths, whole)
    findings = diagnose(sightings, {name for name, holds in conditions.items() if holds})
    return LogReading(table, findings, transport, whole.transport == transport != "unknown", whole, paths, reader.lines)


def read_text(text: str) -> LogReading:
    return read_blocks(text[start : start + BLOCK] for start in range(0, len(text), BLOCK))


def read_lines(lines: Iterable[str]) -> LogReading:
    """Lines may come with or without their ends."""
    source = (line.removesuffix("\n") + "\n" for line in lines)
    return read_blocks(iter(lambda: "".join(itertools.islice(source, 4096)), ""))


def findings_for(text: str) -> list[Finding]:
    """What went wrong in a program's output, root cause first; nothing if no rule knows."""
    return read_text(text).findings


def causes_in(text: str) -> list[Finding]:
    """The errors that say why something failed, and not only that it did."""
    return [finding for finding in errors_in(findings_for(text)) if not rulebook().rules[finding.id].symptom]


def _in_table(table: Table) -> dict[str, Sighting]:
    lines = {"wrong-values": table.wrong_line, "run-incomplete": table.open_line}
    leaders = list(dict.fromkeys(device for device in table.devices if device.rank == 0))
    hosts = {device.host for device in leaders}
    is_each_alone = all(one.host == other.host for one, other in itertools.pairwise(table.devices) if other.rank)
    if table.overlap_line:
        lines["ranks-ran-alone"] = table.overlap_line
    elif leaders[1:] and is_each_alone and (len(hosts) > 1 or not any(device.rank for device in table.devices)):
        last = f"Pid {leaders[-1].pid} on {leaders[-1].host}"
        lines["tables-of-one-host"] = f"{len(leaders)} processes were each `Rank  0`, such as {last}."
    return {id: Sighting(excerpt(line)) for id, line in lines.items() if line}


def _in_channels(nccl: NcclReader, paths: Paths, whole: TransportEvidence) -> dict[str, Sighting]:
    if whole.gpudirect is not False:
        return {}
    kinds = [kind for kind in nccl.examples if not kind[2] and rulebook().kind_of(kind[0]) != "socket"]
    host, line = nccl.examples[max(kinds, key=lambda kind: kind[1])] if kinds else ("", "")
    hosts = {name for name, proof in paths.by_host().items() if proof.gpudirect is False}
    return {"no-gpudirect": Sighting(excerpt(line), host, max(1, len(hosts)), hosts)}
