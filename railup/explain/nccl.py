"""Collect what each process says in NCCL's and RCCL's debug lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from railup.explain.lines import NCCL_PREFIX, without_prefix

MOST_PROCESSES = 16_384
MOST_CHANNELS = 150_000
MOST_OF_A_KIND = 64

_CHANNEL = re.compile(
    r"(?:(\d{1,9})(?:\[\w+\])? *-> *(\d{1,9})(?:\[\w+\])? *)?(?:\[(send|receive)\] +)?"
    r"via (?:NET|COLLNET)/([A-Za-z][\w -]{0,30})/(\d{1,4})(?:\(\d+\))?(/GDRDMA)?"
)
_NETWORK = re.compile(r"(?:Using network|Assigned NET plugin) ((?:AWS )?[\w-]{1,30})")
_PROVIDER = re.compile(r"Selected [Pp]rovider is (\w{1,30})")
_VERSION = re.compile(r"[NR]CCL version *:? *(\d[\w.+:-]{0,60})")
_COMMUNICATOR = re.compile(r"\brank (\d{1,9}) n[rR]anks (\d{1,9})(?: nNodes (\d{1,9}))?")
_ENTRY = re.compile(r"(?<![{\w])(?<!, )\[(\d{1,4})\](=\{[^}]*\}|[^\s\[]+)")
_NIC = re.compile(r"([\w.+-]+):\d+(?::-?\d+){0,2}/(IB|RoCE)")
_VIRTUAL = re.compile(r"Made virtual device \[(\d{1,4})\] name=([\w.+-]{1,200})")
_WORDS = (" via ", " Using ", "Assigned NET", "rovider is", "CCL version", " nranks ", " nRanks ", "virtual device")


class Nic(NamedTuple):
    name: str
    link: str  # ib or roce


class Channel(NamedTuple):
    rank: int | None
    receives: bool
    network: str
    nic: int
    gpudirect: bool


@dataclass(slots=True)
class LoggedProcess:
    host: str  # empty where a line has lost NCCL's prefix
    network: str = ""
    provider: str = ""
    version: str = ""
    nics: dict[int, tuple[Nic, ...]] = field(default_factory=dict)  # by NCCL's index; shared, so never changed
    ranks: dict[int, bool] = field(default_factory=dict)  # whether each completed its start
    channels: dict[Channel, int] = field(default_factory=dict)  # how often each was named


class Example(NamedTuple):
    host: str
    line: str


class NcclReader:
    def __init__(self) -> None:
        self.processes: dict[tuple[str, str], LoggedProcess] = {}
        self.hosts: set[str] = set()
        self.most_ranks = self.most_nodes = 0  # in one communicator
        self.local_channels = self.is_rccl = False
        self.examples: dict[tuple[str, bool, bool], Example] = {}  # by network, receiving and GPUDirect
        self._channels = 0

    @staticmethod
    def wants(line: str) -> bool:
        return ("CCL " in line and any(word in line for word in _WORDS)) or "NET/" in line or "Using network" in line

    def records(self, line: str) -> Iterator[tuple[str, str, str]]:
        """The host, process id and text of each writer that shares the line."""
        host, pid, start = "", "", 0
        for prefix in NCCL_PREFIX.finditer(line):
            name = prefix["host"]
            if prefix.start() and name not in self.hosts and without_prefix(line[: prefix.start()]).strip():
                # The name may have run into the text before it.
                name = next((name[cut:] for cut in range(len(name)) if name[cut:] in self.hosts), name)
                end = prefix.end("host") - len(name)
                yield host, pid, line[start : end if name in self.hosts else prefix.end("host")]
            elif prefix.start():
                yield host, pid, line[start : prefix.start()]
            host, pid, start = name, prefix["pid"], prefix.end()
        yield host, pid, line[start:]

    def feed(self, line: str, repeats: int = 1) -> None:
        for host, pid, text in self.records(line):
            if host or self.wants(text):
                self._read(self._process(host, pid), text, line, repeats)

    def _process(self, host: str, pid: str) -> LoggedProcess:
        if (host, pid) not in self.processes:
            if len(self.processes) >= MOST_PROCESSES:
                host = pid = ""
            self.processes.setdefault((host, pid), LoggedProcess(host))
            self.hosts.update([host] if host else [])
        return self.processes[host, pid]

    def _read(self, process: LoggedProcess, text: str, line: str, repeats: int) -> None:
        if found := "NET/" in text and _CHANNEL.search(text, max(0, text.find(" -> ") - 24)):
            self._connect(process, _channel(*found.groups()), line, repeats)
        elif " via " in text:
            self.local_channels = True
        elif found := _NETWORK.search(text):
            process.network = found[1]
        elif found := _PROVIDER.search(text):
            process.provider = found[1].lower()
        elif found := _VERSION.search(text):
            process.version = found[1]
            self.is_rccl |= found[0].startswith("R")
        elif found := _COMMUNICATOR.search(text):
            rank = int(found[1])
            if len(process.ranks) < MOST_OF_A_KIND:
                process.ranks[rank] = process.ranks.get(rank, False) or "Init COMPLETE" in text
            self.most_ranks = max(self.most_ranks, int(found[2]))
            self.most_nodes = max(self.most_nodes, int(found[3] or 0))
        elif "Using [" in text:
            process.nics = _nics(text.partition("Using ")[2].partition(";")[0]) or process.nics
        elif (found := _VIRTUAL.search(text)) and "+" in found[2] and len(process.nics) < MOST_OF_A_KIND:
            process.nics = process.nics | {int(found[1]): tuple(Nic(name, "") for name in found[2].split("+"))}

    def _connect(self, process: LoggedProcess, channel: Channel, line: str, repeats: int) -> None:
        kind = (channel.network, channel.receives, channel.gpudirect)
        is_new_kind = kind not in self.examples and len(self.examples) < MOST_OF_A_KIND
        if is_new_kind:
            self.examples[kind] = Example(process.host, line)
        if channel in process.channels:
            process.channels[channel] += repeats
        elif self._channels < MOST_CHANNELS or is_new_kind:
            self._channels += 1
            process.channels[channel] = repeats


def _channel(sender: str | None, receiver: str | None, way: str | None, network: str, nic: str, direct: str) -> Channel:
    rank = receiver if way == "receive" else sender
    return Channel(int(rank) if rank else None, way == "receive", network, int(nic), bool(direct))


@lru_cache(maxsize=256)
def _nics(listing: str) -> dict[int, tuple[Nic, ...]]:
    entries = {
        int(index): tuple(Nic(name, link.lower()) for names, link in _NIC.findall(entry) for name in names.split("+"))
        for index, entry in _ENTRY.findall(listing)[:MOST_OF_A_KIND]
    }
    return {index: nics for index, nics in entries.items() if nics}
