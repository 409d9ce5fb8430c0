"""Which member each host is. A host has many names; a member has one, which is its container's host name."""

import re
from collections.abc import Sequence

from railup.plan.host import AnyHost, Host
from railup.plan.members import identity
from railup.plan.members.cluster import Cluster

Known = dict[str, str]  # the members that the controller knows, by host


def member_name(name: str) -> str:
    """Without dots, as Open MPI cuts names at the first."""
    is_address = re.fullmatch(r"[\d.]+(-\d+)?", name) or ":" in name
    stem = f"ip-{name}" if is_address else name.partition(".")[0]
    return re.sub("[^A-Za-z0-9]+", "-", stem).strip("-")[:55] or "host"


def addresses_of(host: AnyHost) -> list[str]:
    return [offer["address"] for offer in host.survey["network"]["addresses"]] if host.was_read else []


def client_key_of(host: AnyHost) -> str | None:
    """A survey of the hardware alone has no keys."""
    return host.survey["cluster"].get("keys", {}).get("id_ed25519")


def assign(hosts: Sequence[AnyHost], cluster: Cluster, known: Known, former: list[str]) -> None:
    """Give each host that was read, and that has no record of its own, a unique name.

    It is a member, reinstalled, if it has that member's key or name, or else its address. A member that the
    controller knows as another host is never given away, as addresses and names move between machines.
    The `former` hosts are known to be no members.
    """
    taken = _without_clones(hosts, cluster, known)
    owners = set(known.values())
    by_key = {entry["client_key"]: name for name, entry in cluster.members.items()}
    by_address = {entry["address"]: name for name, entry in cluster.members.items()}

    def is_free(host: AnyHost, member: str | None) -> bool:
        if host.name in former and member in cluster.members:
            return False
        return bool(member) and member not in taken and (known.get(host.name) == member or member not in owners)

    def give(host: AnyHost, member: str | None) -> None:
        if member and not host.member and member not in taken:
            host.member = member
            taken.add(member)

    for host in hosts:
        give(host, by_key.get(client_key_of(host) or ""))
    for host in hosts:
        give(host, known.get(host.name) if is_free(host, known.get(host.name)) else None)
    for host in hosts:
        if member_name(host.name) in cluster.members and is_free(host, member_name(host.name)):
            give(host, member_name(host.name))
    for host in (host for host in hosts if not host.member):
        give(host, next((by_address[own] for own in addresses_of(host) if is_free(host, by_address.get(own))), None))
        host.is_member_by_address = bool(host.member)
        stem = name = member_name(host.name)
        number = 1
        while not host.member and (not is_free(host, name) or name in cluster.members):
            number += 1
            name = f"{stem}-{number}"
        give(host, name)


def _without_clones(hosts: Sequence[AnyHost], cluster: Cluster, known: Known) -> set[str]:
    """Of hosts whose disks were cloned from one member, one stays that member. Returns the names that are in use."""

    def doubt(host: AnyHost) -> tuple[bool, bool]:
        address = cluster.members[host.member]["address"] if host.member in cluster.members else None
        return known.get(host.name) != host.member, address not in addresses_of(host)

    taken: set[str] = set()
    for host in sorted((host for host in hosts if host.member), key=doubt):
        if host.member in taken:
            host.member = ""
        taken.add(host.member)
    return taken - {""}


def meant(hosts: Sequence[AnyHost], cluster: Cluster, known: Known) -> dict[str, str]:
    """The member that each host's name stands for, even if it was not read; empty if it stands for none."""
    found = {host.name: host.member or known.get(host.name, "") for host in hosts}
    read = {host.member: host for host in hosts if host.was_read}
    spoken_for = {*read, *known.values()}
    by_address = {entry["address"]: name for name, entry in cluster.members.items()}
    for host in (host for host in hosts if not found[host.name] and not identity.is_foreign(host)):
        addressed = by_address.get(host.name, "")
        if addressed and (addressed not in read or host.name in addresses_of(read[addressed])):
            found[host.name] = addressed
        elif host.name in cluster.members or member_name(host.name) not in spoken_for:
            found[host.name] = member_name(host.name)
    return found | {host.name: found[host.contact["same_as"]] for host in hosts if host.contact.get("same_as") in found}


def refuse_mistaken(hosts: list[Host], known: Known) -> None:
    """A name that now leads to another member than the controller knows, as after DHCP or an edit, names neither."""
    for host in hosts:
        was, first = known.get(host.name), host.contact.get("same_as")
        now = known.get(first, "") if first else host.member if host.generation is not None else ""
        if was and now and was != now:
            evidence = f"This name was that of the member {was}, and now leads to the member {now}."
            fix = "Correct its address, or run `provision` on all members so that this controller learns their names."
            host.fault("other-member", evidence, fix)


def is_mistaken(host: Host) -> bool:
    return any(finding.id == "other-member" for finding in host.findings)


def skip_second_names(hosts: list[Host]) -> None:
    """Where the names only pick members out, a machine that has two takes part under its first."""
    for host in (host for host in hosts if "same_as" in host.contact and not is_mistaken(host)):
        host.skipped, host.findings = True, []
