"""Settings that govern a whole run. Ansible has a value for each host, and no host's may stand for the others'."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, Protocol

from railup import settings
from railup.errors import InputError
from railup.inputs.ranges import folded
from railup.inputs.text import nearest
from railup.plan.host import Host
from railup.plan.members.member_names import member_name
from railup.settings import Settings
from railup.settings.rules import marked

EVERY_RUN = ("railup_cluster", "railup_cluster_id", "railup_lock_wait")
# By the plan's verb. The hosts store none of these, so they are judged before anything is planned.
BY_VERB = {
    "provision": ("railup_batch", "railup_max_failed", "railup_rotate_keys"),
    "teardown": ("railup_remove",),
    "set_aside": ("railup_set_aside", "railup_release"),
    "image.push": ("railup_image_name", "railup_image_source"),
}
# Each host may have its own, but a blank one would fall back on something that nobody named.
NEVER_BLANK = {
    "image.build": ("railup_image_name",),
    "image.commit": ("railup_image_name", "railup_image_container"),
    "image.cdi": ("railup_cdi_image",),
}
# Their hosts must be in the run itself.
OF_THE_PLAY = ("railup_remove", "railup_rotate_keys")
# Their hosts may also be members that take no part.
OF_THE_CLUSTER = {
    "provision": ("railup_image_builder", "railup_readmit"),
    "image.build": ("railup_image_builder",),
    "set_aside": ("railup_set_aside", "railup_release"),
    "use": ("railup_waive",),
}
MOST_SHOWN = 3


class HasSettings(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def settings(self) -> Mapping[str, Any]: ...


class Agreed(Mapping[str, Any]):
    """The settings of several hosts as one. Reading one on which they differ is refused."""

    def __init__(self, by_host: Mapping[str, Mapping[str, Any]]) -> None:
        self._by_host = by_host

    def __getitem__(self, name: str) -> Any:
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

    def __iter__(self) -> Iterator[str]:
        return iter(settings.catalogue())

    def __len__(self) -> int:
        return len(settings.catalogue())


def of(hosts: Iterable[HasSettings]) -> Agreed:
    return Agreed({host.name: host.settings for host in hosts})


def lock_wait(given: Mapping[str, Settings]) -> int:
    """Seconds to wait for the lock of hosts that are given these settings, if they are of one cluster."""
    return int(_settled(EVERY_RUN, given)["railup_lock_wait"])


def check(verb: str, hosts: list[Host]) -> None:
    """Before a plan: refuse what governs it and is blank, differs between hosts, or names a host that the run lacks."""
    given = {host.name: host.given for host in hosts}
    _refuse_blank(NEVER_BLANK.get(verb, ()), given)
    unnamed = [host for host, own in given.items() if "railup_image_name" not in own]
    if unnamed and verb in ("image.commit", "image.push"):
        raise InputError(f"railup_image_name is not set, for {folded(unnamed)}.", "Give the new image's name there.")
    for name, value in _settled((*EVERY_RUN, *BY_VERB.get(verb, ())), given).items():
        if name in OF_THE_PLAY and (unknown := sorted(set(_hosts_in(name, value)) - given.keys())):
            fix = f"{nearest(unknown[0], given)}Use the inventory's names, and keep those hosts within --limit."
            raise InputError(f"{name} names {', '.join(unknown)}, and the play has no such host.", fix)


def check_names(verb: str, hosts: list[Host], members: Collection[str], known: Collection[str]) -> None:
    """Once the record's `members` are known: refuse a host that is none of them, nor in the run, nor `known` here.

    A stored name is let be, as its host may have left since.
    """
    if not members:  # no record could be read, which the plan reports
        return
    names = {*members, *known, *(host.name for host in hosts)}
    for name in OF_THE_CLUSTER.get(verb, ()):
        named = {item for host in hosts for item in _hosts_in(name, host.given.get(name))}
        # A member outside a playbook's --limit is known only by its name in the record.
        is_record_name = name in BY_VERB["set_aside"]
        unknown = sorted(item for item in named - names if is_record_name or member_name(item) not in members)
        if unknown:
            fix = f"{nearest(unknown[0], names)}Name a host of this run, or a member."
            raise InputError(f"{name} names {', '.join(unknown)}, and the cluster has no such host.", fix)


def _settled(names: Collection[str], given: Mapping[str, Settings]) -> Settings:
    _refuse_blank(names, given)
    agreed = Agreed({host: settings.effective({}, own) for host, own in given.items()})
    return {name: agreed[name] for name in names}


def _refuse_blank(names: Iterable[str], given: Mapping[str, Settings]) -> None:
    for name in names:
        if blank := [host for host, own in given.items() if name in own and _is_blank(own[name])]:
            is_list = settings.catalogue()[name]["type"] in ("list", "dict")
            fix = "Give it a value, or leave it out."
            if name == "railup_remove":
                fix = "Name the hosts that leave. To remove the whole cluster, leave railup_remove out."
            raise InputError(f"{name} {'names no host' if is_list else 'is blank'}, for {folded(blank)}.", fix)


def _is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, list | dict) and not any(value))


def _hosts_in(name: str, value: Any) -> list[str]:
    items = [value] if isinstance(value, str) else list(value or ())
    if name == "railup_waive":
        return [item.rpartition(":")[0] for item in items if ":" in item]
    return [item for item in items if (name, item) != ("railup_rotate_keys", "all")]


def _are_alike(name: str, value: Any, other: Any) -> bool:
    if name in (*OF_THE_PLAY, "railup_release"):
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
