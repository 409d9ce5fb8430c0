"""The settings of a whole run. Ansible has a value for each host, and no host's may stand for the others'."""

from collections.abc import Iterable, Mapping
from typing import Any, Protocol

from railup import settings
from railup.errors import InputError
from railup.inputs.ranges import folded
from railup.model.settings import RunSettings, Settings
from railup.settings.rules import marked

# Lists of hosts, whose order means nothing.
UNORDERED = ("railup_remove", "railup_rotate_keys", "railup_release")
MOST_SHOWN = 3


class HasSettings(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def settings(self) -> Settings: ...


class _Agreed:
    """Each setting is resolved once, when it is first read: hosts may differ in those that the run does not use."""

    def __init__(self, by_host: Mapping[str, Mapping[str, object]]) -> None:
        self._by_host = by_host
        self._resolved: dict[str, object] = {}

    def __getitem__(self, name: str) -> Any:
        if name not in self._resolved:
            self._resolved[name] = self._resolve(name)
        return self._resolved[name]

    def _resolve(self, name: str) -> object:
        groups: list[tuple[Any, list[str]]] = []
        for host, own in self._by_host.items():
            value = own[name]
            same = next((hosts for other, hosts in groups if _are_alike(name, value, other)), None)
            if same is None:
                groups.append((value, [host]))
            else:
                same.append(host)
        if len(groups) > 1:
            raise _disagreement(name, groups)
        return groups[0][0]


def among(by_host: Mapping[str, Settings]) -> RunSettings:
    return _Agreed(by_host)


def of(hosts: Iterable[HasSettings]) -> RunSettings:
    return among({host.name: host.settings for host in hosts})


def _are_alike(name: str, value: Any, other: Any) -> bool:
    if name in UNORDERED:
        return set(value or ()) == set(other or ())
    return bool(value == other)


def _disagreement(name: str, groups: list[tuple[Any, list[str]]]) -> InputError:
    parts = [
        f"{'unset' if value in (None, [], {}) else settings.shown(name, value)} for {folded(hosts)}"
        for value, hosts in groups[:MOST_SHOWN]
    ]
    more = f", and {len(groups) - MOST_SHOWN} more values" * (len(groups) > MOST_SHOWN)
    if name == "railup_cluster":
        fix = "Run one cluster at a time, with --hosts or --limit."
    else:
        fix = f"It governs the whole run, so give all hosts one value: in --vars, or with `-e {name}=VALUE`."
        fix += " Hosts may have stored theirs in an earlier `provision`." * (name not in marked("RUN_ONLY"))
    return InputError(f"The hosts differ in {name}: {', '.join(parts)}{more}.", fix)
