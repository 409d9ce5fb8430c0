"""Which address each host has on each rail: those that it is given, or a number of its own in the subnets."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from ipaddress import IPv4Address, IPv4Interface, IPv4Network
from itertools import chain, combinations

from railup.errors import InputError
from railup.inputs.rails import RailAddress, is_for_hosts, parse_address, parse_subnet
from railup.inputs.ranges import folded
from railup.model.record import MemberEntry
from railup.plan.host import Host
from railup.plan.rails import places
from railup.plan.rails.places import Place
from railup.settings import run_settings

NAME_RAILS = (
    "`survey` shows which ports were taken for rails, and railup_rails names others. A port whose interface is down"
    " looks like an unplugged one."
)


@dataclass
class RailHost:
    host: Host
    places: list[Place] | None  # None until the NIC's driver has brought the rails
    addresses: dict[int, RailAddress] = field(default_factory=dict)  # by the rail's number


@dataclass(frozen=True)
class Block:
    """The part of a subnet from which one rail takes its addresses."""

    subnet: IPv4Network
    start: int
    size: int

    def address(self, number: int) -> IPv4Address | None:
        """Number 0 and the last are left out of every block, so that a host can have one number on all rails."""
        is_usable = self.size == 2 or 0 < number < self.size - 1
        return self.subnet[self.start + number] if is_usable and 0 <= number < self.size else None


@dataclass(frozen=True)
class Book:
    taken: set[IPv4Address]
    claimed: dict[IPv4Address, str]  # each by its member

    def is_free(self, address: IPv4Address, member: str) -> bool:
        return address not in self.taken and self.claimed.get(address, member) == member


def given_to(host: Host) -> list[RailAddress]:
    return [parse_address(text) for text in host.settings["railup_rail_addresses"]]


def subnets_of(host: Host) -> list[IPv4Network]:
    """All that the host's rails are to be in."""
    given = [address.own.network for address in given_to(host)]
    return list(dict.fromkeys(given)) or [parse_subnet(text) for text in host.settings["railup_rail_subnets"]]


def assign(hosts: Sequence[RailHost], members: Mapping[str, MemberEntry], read: Sequence[Host]) -> None:
    """An address that a member has in the record, or that railup gave a host that was `read`, goes to no other."""
    absent = {name: entry for name, entry in members.items() if name not in {one.host.member for one in hosts}}
    holders = {IPv4Interface(text).ip: name for name, entry in absent.items() for text in entry.get("rails", [])}
    for one in hosts:
        _take_given(one)
        _refuse_fewer_rails(one, members)
    numbered = [one for one in hosts if one.host.settings["railup_rail_subnets"] and not given_to(one.host)]
    blocks = _blocks(numbered) if numbered else []
    numbered = [one for one in numbered if one.places and len(one.places) == len(blocks)]
    for one in numbered:
        _keep(one, blocks)
    _refuse_duplicates(hosts, holders)

    taken = {*holders, *(address.own.ip for one in hosts for address in one.addresses.values())}
    taken |= {address.gateway for one in hosts for address in one.addresses.values() if address.gateway}
    claims = [(name, entry.get("rails", [])) for name, entry in members.items()]
    claims += [(host.member, places.applied_addresses(host)) for host in read]
    claimed = {IPv4Interface(text).ip: name for name, texts in claims for text in texts}
    book = Book(taken, claimed)
    numbered.sort(key=lambda one: one.host.member)
    for one in numbered:
        _fill(one, blocks, _likely_numbers(one, blocks, members), book)
    smallest = min((block.size for block in blocks), default=1)
    awaited = {int(IPv4Address(entry["address"])) % smallest for entry in absent.values() if "rails" not in entry}
    for one in numbered:
        # 1 comes late, as a switch often has it.
        free = (number for number in chain(range(2, smallest), (1, 0)) if number not in awaited)
        if not _fill(one, blocks, free, book):
            evidence = (
                f"The subnets have room for {max(smallest - 2, smallest * (smallest == 2))} hosts, and none is left."
            )
            one.host.fault("rail-subnet-full", evidence, "Give larger subnets in railup_rail_subnets.")


def _take_given(one: RailHost) -> None:
    given = given_to(one.host)
    if given and one.places is not None and len(given) != len(one.places):
        evidence = f"railup_rail_addresses has {len(given)} addresses, and {_has(one.places)}."
        one.host.fault("rail-count", evidence, f"Give one for each rail. {NAME_RAILS}")
    elif given:
        one.addresses = dict(enumerate(given, 1))
    if clash := _clash(subnets_of(one.host)) if given else None:
        one.host.fault(
            "rail-overlap", f"In railup_rail_addresses, {clash}.", "Give each rail a subnet, or all the same."
        )


def _refuse_fewer_rails(one: RailHost, members: Mapping[str, MemberEntry]) -> None:
    """A device that is missing just now would lose its set-up, and the rails after it would move up."""
    host, is_counted = one.host, given_to(one.host) or len(one.host.settings["railup_rail_subnets"]) > 1
    had = len(members[host.member].get("rails", [])) if host.member in members else 0
    had = max([had, *(link["rail"] for link in places.applied_links(host))])
    if one.places is not None and len(one.places) < had and not (is_counted or host.settings["railup_rails"]):
        evidence = f"railup has set up {had} rails on it, and now {_has(one.places)}."
        host.fault("rail-count", evidence, "Mend the rail that is missing, or name those that stay in railup_rails.")


def _has(rails: Sequence[Place]) -> str:
    return f"the host has {len(rails)} rails: {', '.join(place.port['device'] for place in rails)}"


def _clash(subnets: Sequence[IPv4Network]) -> str | None:
    return next((f"{one} overlaps {other}" for one, other in combinations(subnets, 2) if one.overlaps(other)), None)


def _blocks(hosts: Sequence[RailHost]) -> list[Block]:
    """A host with another number of rails is refused: which of its rails is which could only be guessed."""
    subnets = [parse_subnet(text) for text in run_settings.of(one.host for one in hosts)["railup_rail_subnets"]]
    if clash := _clash(subnets):
        raise InputError(f"In railup_rail_subnets, {clash}.", "Give each rail a subnet of its own, or one for all.")
    counts = Counter(len(one.places) for one in hosts if one.places)
    count = len(subnets) if len(subnets) > 1 else max(counts, key=lambda own: (counts[own], own), default=1)
    for one in (one for one in hosts if one.places and len(one.places) != count):
        due = f"railup_rail_subnets has {count} subnets" if len(subnets) > 1 else f"Most hosts have {count} rails"
        fix = f"Mend a rail that is missing, or give this host railup_rail_addresses. {NAME_RAILS}"
        one.host.fault("rail-count", f"{due}, and {_has(one.places or [])}.", fix)
    if len(subnets) == count:
        return [Block(subnet, 0, subnet.num_addresses) for subnet in subnets]
    size = subnets[0].num_addresses >> (count - 1).bit_length()
    if size < 4:
        raise InputError(f"{subnets[0]} is too small for {count} rails.", "Give a larger one in railup_rail_subnets.")
    return [Block(subnets[0], rail * size, size) for rail in range(count)]


def _keep(one: RailHost, blocks: Sequence[Block]) -> None:
    """An address that a rail has in its subnet stays, whoever gave it."""
    for place, block in zip(one.places or [], blocks, strict=True):
        link = places.applied_link(one.host, place)
        own = [IPv4Interface(link["address"])] if link and link["address"] else []
        for address in own + places.ipv4_on(one.host, place.interface):
            if address.network == block.subnet and is_for_hosts(address.ip, block.subnet):
                one.addresses.setdefault(place.number, RailAddress(address))


def _likely_numbers(one: RailHost, blocks: Sequence[Block], members: Mapping[str, MemberEntry]) -> Iterator[int]:
    """That of its other rails; the one that it had before a reinstall; and that of its cluster address."""
    had = members[one.host.member].get("rails", []) if one.host.member in members else []
    for address in [*(own.own.ip for own in one.addresses.values()), *(IPv4Interface(text).ip for text in had)]:
        yield from (int(address) % block.size for block in blocks if address in block.subnet)
    if one.host.address:
        yield int(IPv4Address(one.host.address)) % min(block.size for block in blocks)


def _fill(one: RailHost, blocks: Sequence[Block], numbers: Iterator[int], book: Book) -> bool:
    """Give the rails that lack an address the first of the numbers that is free on all of them."""
    lacking = {rail: block for rail, block in enumerate(blocks, 1) if rail not in one.addresses}
    for number in numbers if lacking else []:
        offers = {rail: address for rail, block in lacking.items() if (address := block.address(number))}
        if len(offers) == len(lacking) and all(book.is_free(address, one.host.member) for address in offers.values()):
            book.taken.update(offers.values())
            for rail, address in offers.items():
                one.addresses[rail] = RailAddress(IPv4Interface((address, lacking[rail].subnet.prefixlen)))
            break
    return len(one.addresses) == len(blocks)


def _refuse_duplicates(hosts: Sequence[RailHost], absent: Mapping[IPv4Address, str]) -> None:
    holders = {address: [name] for address, name in absent.items()}
    for one in hosts:
        for address in one.addresses.values():
            holders.setdefault(address.own.ip, []).append(one.host.name)
    for gateway in {address.gateway for one in hosts for address in one.addresses.values()} & holders.keys():
        holders[IPv4Address(gateway)].append("a gateway")
    for one in hosts:
        for ip in dict.fromkeys(
            address.own.ip for address in one.addresses.values() if len(holders[address.own.ip]) > 1
        ):
            others = [name for name in holders[ip] if name != one.host.name]
            evidence = f"{ip} is also the address of {folded(others) if others else 'another of its rails'}."
            one.host.fault("rail-duplicate", evidence, "Give each rail of each host its own in railup_rail_addresses.")
