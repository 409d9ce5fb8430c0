"""Host lists: names, addresses, user@host:port, ranges, and @FILE."""

import ipaddress
import re
from collections.abc import Iterator
from dataclasses import dataclass

from railup.errors import InputError
from railup.inputs.text import read_text

MAX_HOSTS = 20_000
FORMS = "Write hosts as NAME, ADDRESS, USER@HOST:PORT, gpu[01-08] or @FILE, with commas between them."

_ITEM = re.compile(r"(?:\[[^\]]*\]|[^,;\s])+")
_RANGE = re.compile(r"\[(\d+(?:-\d+)?(?:\s*,\s*\d+(?:-\d+)?)*|\d+:\d+)\]", re.ASCII)
_HOST = re.compile(
    r"(?:(?P<user>\w[\w.@-]*)@)?"
    r"(?:(?:(?P<name>\w[\w.-]{0,252})|\[(?P<bracketed>[\da-fA-F:.]+)\])(?::(?P<port>\d{1,5}))?|(?P<bare>[\da-fA-F:.]+))",
    re.ASCII,
)
_SLOTS = re.compile(r"\b(?:slots|max[-_]slots|cpu|count)\s*=\s*\d+")
_BELOW_SSH_PORTS = {1, 2, 4, 8, 16}


@dataclass(frozen=True)
class HostSpec:
    name: str
    user: str | None = None
    port: int | None = None
    address: str | None = None  # where it differs from the name


def parse_hosts(text: str, flag: str = "--hosts") -> list[HostSpec]:
    """The hosts in order, each once."""
    specs: dict[HostSpec, None] = {}
    for item, place in _items(text, flag):
        for word in _expand(item, place):
            specs[_parse(word, place)] = None
            if len(specs) > MAX_HOSTS:
                raise _too_many(flag)
    if not specs:
        raise InputError(f"{flag} names no host.", FORMS)
    return _distinguish(list(specs), flag)


def _items(text: str, flag: str) -> Iterator[tuple[str, str]]:
    for part in [text.strip()] if text.strip().startswith("@") and "," not in text else _ITEM.findall(text):
        if not part.startswith("@"):
            yield part, flag
            continue
        for number, line in enumerate(read_text(part[1:], "host file").split("\n"), 1):
            place = f"{part[1:]}, line {number}"
            for item in _ITEM.findall(_SLOTS.sub("", line.partition("#")[0])):
                host, _, count = item.strip("\"'").rpartition(":")
                # MPICH's hostfiles give slots as HOST:8.
                is_slots = ":" not in host and count.isdecimal() and int(count) in _BELOW_SSH_PORTS
                yield host if host and is_slots else item.strip("\"'"), place


def _expand(item: str, place: str) -> Iterator[str]:
    found = _RANGE.search(item)
    if not found:
        yield item
        return
    for span in found[1].split(","):
        first, *rest = re.split("[-:]", span.strip())
        last = rest[0] if rest else first
        if len(last) > 9 or len(first) > 9 or int(last) - int(first) > MAX_HOSTS:
            raise _too_many(place)
        if int(last) < int(first):
            raise InputError(f"The range in '{item}' ({place}) runs backwards.", f"Write it as [{last}-{first}].")
        for number in range(int(first), int(last) + 1):
            yield from _expand(f"{item[: found.start()]}{number:0{len(first)}}{item[found.end() :]}", place)


def _parse(word: str, place: str) -> HostSpec:
    found = _HOST.fullmatch(word)
    refusal = InputError(f"{word[:80]!r} ({place}) is not a host.", FORMS)
    if not found:
        raise refusal
    name = found["name"]
    try:
        if not name or re.fullmatch(r"[\d.]+", name):
            name = str(ipaddress.ip_address(name or found["bracketed"] or found["bare"]))
    except ValueError:
        raise refusal from None
    port = int(found["port"]) if found["port"] else None
    if port is not None and not 0 < port < 65536:
        raise InputError(f"The port in '{word}' ({place}) is out of range.", "Ports run from 1 to 65535.")
    return HostSpec(name, found["user"], port)


def _distinguish(specs: list[HostSpec], flag: str) -> list[HostSpec]:
    """Hosts behind one address, on different ports, are named HOST-PORT."""
    ports: dict[str, set[int | None]] = {}
    for spec in specs:
        ports.setdefault(spec.name, set()).add(spec.port)
    named: dict[str, HostSpec] = {}
    for spec in specs:
        if len(ports[spec.name]) > 1 and spec.port:
            spec = HostSpec(f"{spec.name}-{spec.port}", spec.user, spec.port, spec.name)
        if named.setdefault(spec.name, spec) != spec:
            raise InputError(f"{flag} gives {spec.name} with two different users.", "Name each host once.")
    return list(named.values())


def _too_many(place: str) -> InputError:
    return InputError(f"{place} names more than {MAX_HOSTS} hosts.", "Check the ranges.")


def check_name(name: str) -> str:
    """Refuse an inventory's host name that could be taken for an option, a pattern or a template."""
    if not re.fullmatch(r"[\w:][\w.:-]*", name, re.ASCII):
        raise InputError(f"{name[:80]!r} cannot be a host's name.", "Use letters, digits, dots and dashes.")
    return name
