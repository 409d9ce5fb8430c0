"""Whether each rail reaches the same rail of its peers, at full MTU and from the right address; and if not, why."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from ipaddress import IPv4Interface
from typing import cast

from railup.hardware.rails.ports import link_of
from railup.inputs.ranges import folded
from railup.model.rails import RailEcho, RailEnd, RailLink, RailsTried, RailToTry
from railup.plan.host import Host
from railup.plan.rails import places
from railup.plan.rails.places import Place

CHECK = "rails_tried"
PEERS = 2  # each host tries those that follow it, so that one broken host can be told from its peers
CABLES = "Swap the cables, or the switch ports' VLANs. Rails are numbered by their place beside the GPUs."


@dataclass(frozen=True, eq=False)
class End:
    host: Host
    own: RailEnd

    @property
    def ip(self) -> str:
        return str(IPv4Interface(self.own["address"]).ip)

    def __str__(self) -> str:
        return f"rail {self.own['rail']} ({self.own['device']}, {self.own['interface']})"


@dataclass(frozen=True)
class Attempt:
    source: End
    target: End
    echo: RailEcho


def ends(host: Host, rails: Sequence[Place], links: Sequence[RailLink]) -> list[RailEnd]:
    """The rails that have an IPv4 address, or are to have one by these links."""
    state, found = host.survey["rails"], []
    for place in (place for place in rails if place.interface):
        own = [(link["address"], link["gateway"]) for link in links if link["interface"] == place.interface]
        gateways = (route["gateway"] for route in state["routes"] if route["interface"] == place.interface)
        gateway = next(filter(None, gateways), None)
        offers = own + [(str(address), gateway) for address in places.ipv4_on(host, place.interface)]
        for address, via in [(address, via) for address, via in offers if address][:1]:
            now, device = state["links"][place.interface], place.port["device"]
            mtu = next((link["mtu"] for link in links if link["interface"] == place.interface), None) or now["mtu"]
            found.append(
                RailEnd(
                    rail=place.number,
                    device=device,
                    interface=place.interface,
                    address=address,
                    gateway=via,
                    mac=now["mac"],
                    mtu=mtu,
                )
            )
    return found


def _ends_of(host: Host) -> list[End]:
    is_due = "rails" in host.steps and host.takes("rails", "proof")
    return [End(host, own) for own in host.steps["rails"]["ends"]] if is_due else []


def plan(hosts: Sequence[Host]) -> None:
    able = [host for host in hosts if _ends_of(host)]
    for at, host in enumerate(able):
        peers = [able[(at + step) % len(able)] for step in range(1, min(PEERS, len(able) - 1) + 1)]
        host.steps["rails_to_try"] = [_to_try(end, peers) for end in _ends_of(host)]


def _to_try(end: End, peers: Sequence[Host]) -> RailToTry:
    facts = end.host.facts
    gateways = [other.own["gateway"] for other in _ends_of(end.host) if other.own["gateway"]]
    return {
        "interface": end.own["interface"],
        "address": end.ip,
        "peers": [other.ip for peer in peers if (other := _counterpart(end, peer))],
        "asked": [*dict.fromkeys(gateways), *(other.ip for peer in peers for other in _ends_of(peer))],
        "is_in_vrf": link_of(facts, link_of(facts, end.own["interface"])["master"])["is_vrf"],
    }


def _counterpart(end: End, peer: Host) -> End | None:
    """The one in the same place, unless someone else's addresses put another in this rail's subnet."""
    subnet = IPv4Interface(end.own["address"]).network
    near = [other for other in _ends_of(peer) if IPv4Interface(other.ip).ip in subnet]
    offers = near or _ends_of(peer)
    return next((other for other in offers if other.own["rail"] == end.own["rail"]), next(iter(near), None))


def judge(hosts: Sequence[Host]) -> None:
    """A host whose rail works with some peer is not blamed for a peer whose rail works with none."""
    everyone = [end for host in hosts for end in _ends_of(host)]
    by_address = {end.ip: end for end in everyone}
    attempts = [
        Attempt(end, by_address[ip], echo)
        for end in everyone
        if end.own["interface"] in _tried(end.host)["rails"]
        for ip, echo in _tried(end.host)["rails"][end.own["interface"]]["echoes"].items()
        if ip in by_address
    ]
    sound = {end for attempt in attempts if attempt.echo["full"] for end in (attempt.source, attempt.target)}
    sizes = Counter((end.own["rail"], end.own["mtu"]) for end in everyone)
    usual = dict(sorted(sizes, key=lambda size: (sizes[size], size)))
    odd = {end for end in everyone if end.own["mtu"] != usual[end.own["rail"]]}
    sound -= odd
    made: dict[End, list[Attempt]] = {}
    for attempt in attempts:
        made.setdefault(attempt.source, []).append(attempt)
    for end in (end for end in everyone if not end.host.dropped_out):
        if end not in made:
            evidence = f"No other host in this run has its {end}, so that is not proven to reach any."
            end.host.warn("rails-unproven", evidence, "Run `provision` with another host.", end.own["device"])
        evidence = f"Its {end} has MTU {end.own['mtu']}, and other hosts have {usual[end.own['rail']]}."
        of_size = [("mtu-mismatch", evidence, "Give all hosts one railup_rail_mtu.")] if end in odd else []
        for id, evidence, fix in [*of_size, *_faults(made.get(end, []), sound)][:1]:
            end.host.fault(id, evidence, fix, end.own["device"])
        _warn_of_wrong_answers(made.get(end, []))


def _tried(host: Host) -> RailsTried:
    return {"rails": {}, **cast(RailsTried, host.answers.get(CHECK, {}))}


def _answers(end: End) -> dict[str, list[str]]:
    return _tried(end.host)["rails"][end.own["interface"]]["answers"]


def _faults(attempts: Sequence[Attempt], sound: set[End]) -> Iterator[tuple[str, str, str]]:
    """The clearest first."""
    due = [one for one in attempts if one.source not in sound or one.target in sound]
    for one in due:
        if wrong := _wrong_end(one):
            yield "rail-miscabled", f"Its {one.source} is cabled to {wrong}.", CABLES
    for one in (one for one in due if one.echo["leaves_by"] != one.source.own["interface"]):
        way = f"leave by {one.echo['leaves_by']}" if one.echo["leaves_by"] else "have no route"
        evidence = f"Packets from {one.source.ip} to {one.target.ip} {way}, and should take its {one.source}."
        yield "rail-misrouted", evidence, "Look at `ip link`, `ip rule` and `ip route show table all` on the host."
    for one in (one for one in due if one.echo["small"] and not one.echo["full"]):
        evidence = f"On its {one.source}, packets of {one.echo['mtu']} bytes get no answer from {one.target.host.name};"
        evidence += " small ones do."
        yield "mtu-mismatch", evidence, "Give the rail one MTU on all hosts, and no less on the switches."
    if silent := [one for one in due if not one.echo["small"]]:
        end, names = silent[0].source, folded(one.target.host.name for one in silent)
        is_linked = any(one.target.own["mac"] in _answers(end).get(one.target.ip, []) for one in silent)
        said = " ".join(f"{text}." for text in [silent[0].echo["error"]] if text)
        if is_linked:
            evidence = f"On its {end}, {names} answers ARP, and no echo. {said}"
            yield (
                "rail-unreachable",
                evidence.strip(),
                "Let ICMP's echoes pass on the rails, and check the peer's routes.",
            )
        beyond = f", and whether {end.own['gateway']} routes to the peers" if end.own["gateway"] else ""
        evidence = f"Its {end} gets no answer from {names}, from the address {end.ip}. {said}"
        yield "rail-unreachable", evidence.strip(), f"Check its cable, the switch port and its VLAN{beyond}."


def _wrong_end(attempt: Attempt) -> str | None:
    """Linux may take a packet on any port, so an echo can pass where RoCE, which needs the right card, would not."""
    end, target, answers = attempt.source, attempt.target, _answers(attempt.source)
    heard = {mac for macs in answers.values() for mac in macs}
    ports = [other for other in _ends_of(target.host) if other.own["mac"] in heard]
    is_direct = IPv4Interface(target.ip).ip in IPv4Interface(end.own["address"]).network
    if is_direct and ports and target.own["mac"] not in heard:
        return f"the network of {target.host.name}'s {' and '.join(map(str, ports))}, and not to its {target}"
    others = [other for other in _ends_of(end.host) if other.own["gateway"] in answers]
    if end.own["gateway"] and end.own["gateway"] not in answers and others and not attempt.echo["small"]:
        return f"the gateway of its {others[0]}, {others[0].own['gateway']}"
    return None


def _warn_of_wrong_answers(attempts: Sequence[Attempt]) -> None:
    for one in attempts:
        macs, right = _answers(one.source).get(one.target.ip, []), one.target.own["mac"]
        if right in macs and (wrong := [mac for mac in macs if mac != right]):
            names = {link["mac"]: name for name, link in one.target.host.survey["rails"]["links"].items()}
            who = ", ".join(f"its {names[mac]}" if mac in names else mac for mac in wrong)
            evidence = f"ARP for {one.target.host.name}'s {one.target.ip} is also answered by {who}, on {one.source}."
            fix = "Traffic can go to the wrong port. Set arp_ignore=1 on that interface, or find that machine."
            one.source.host.warn("wrong-arp-answer", evidence, fix, one.source.own["device"])
