"""What is set beside the addresses: ARP, QoS, ACS and a subnet manager. What no setting speaks of stays as it is."""

from collections.abc import Sequence

from railup.findings import Finding
from railup.hardware import health, pcie
from railup.hardware.rails.ports import is_infiniband
from railup.inputs.rails import parse_qos, traffic_class
from railup.model.rails import Qos, RailLink, Tuning
from railup.plan.host import Host
from railup.plan.rails import places
from railup.plan.rails.addresses import RailHost

OWN_KINDS = ("sysctl", "acs", "opensm")


def plan(one: RailHost, links: list[RailLink], hosts: Sequence[RailHost]) -> list[Tuning]:
    return [*_arp(links), *_qos(one), *_acs(one), *_subnet_managers(one, hosts)]


def _applied(host: Host, kind: str | None) -> list[Tuning]:
    """None stands for the vendors' kinds."""
    applied = host.survey["rails"]["applied"]
    tunings = applied["tunings"] if applied else []
    return [tuning for tuning in tunings if (tuning["kind"] == kind if kind else tuning["kind"] not in OWN_KINDS)]


def _arp(links: list[RailLink]) -> list[Tuning]:
    """Left alone, Linux answers ARP for any of its addresses on any port. A strict rp_filter knows one way back."""
    tunings = []
    for link in (link for link in links if link["address"]):
        name = link["interface"]
        values = {"arp_ignore": "1", "arp_announce": "2"} | ({"rp_filter": "2"} if link["table"] else {})
        options = {"interface": name, "values": values}
        tunings.append(Tuning(kind="sysctl", name=f"ARP on {name}", options=options, interfaces=[], is_file=False))
    return tunings


def qos_of(host: Host) -> Qos | None:
    return parse_qos(given) if (given := host.settings["railup_rail_qos"]) else None


def _qos(one: RailHost) -> list[Tuning]:
    host, qos = one.host, qos_of(one.host)
    if not qos or not host.nic:
        return _applied(host, None)
    if (chosen := host.settings["railup_traffic_class"]) is not None and chosen >> 2 != qos["dscp"]:
        evidence = f"railup_traffic_class is {chosen}, which is DSCP {chosen >> 2}; railup_rail_qos has {qos['dscp']}."
        host.fault("bad-input", evidence, "Set railup_traffic_class to null: it follows from railup_rail_qos.")
    if limit := host.nic.qos_limit(host.facts, qos):
        fix = f"Jobs get the traffic class {traffic_class(qos)} all the same. The vendor's own driver may set more."
        host.warn("qos-not-set", limit, fix)
    tunings = {
        tuning["name"]: tuning
        for place in one.places or []
        for interface in places.physical(host, place)
        for tuning in host.nic.qos(place.port, interface, qos)
    }
    return list(tunings.values())


def for_switches(qos: Qos | None, mtu: int | None) -> Finding:
    needs = [f"carry packets of {mtu} bytes, without their Ethernet headers"] if mtu else []
    if qos:
        needs += [
            f"trust DSCP, and put DSCP {qos['dscp']} in priority {qos['priority']}",
            f"put DSCP {qos['cnp_dscp']} in priority {qos['cnp_priority']}, and serve that first",
            f"have PFC on for priority {qos['priority']} alone" if qos["pfc"] else "have PFC off",
            f"mark priority {qos['priority']} with ECN" if qos["ecn"] else "mark nothing with ECN",
        ]
    evidence = f"On every port of the rails, the switches must: {'; '.join(needs)}."
    return Finding("switch-settings", "info", None, evidence, "railup changes no switch. Have them set so.")


def _acs(one: RailHost) -> list[Tuning]:
    host, earlier = one.host, _applied(one.host, "acs")
    if not (is_asked := host.settings["railup_disable_acs"]):
        return earlier if is_asked is None else []
    if host.facts.system["virtual"] or any(device["driver"] == "vfio-pci" for device in host.survey["pci"]):
        role = "is a virtual machine" if host.facts.system["virtual"] else "passes devices to virtual machines"
        evidence = f"railup_disable_acs is set, and the host {role}, for which ACS must stay on."
        host.fault("acs-needed", evidence, "Set railup_disable_acs to false for this host.")
        return earlier
    cards = [place.port["pci"] for place in one.places or [] if place.port["pci"]]
    known = {bridge for tuning in earlier for bridge in tuning["options"]["bridges"]}
    if not (bridges := sorted({*known, *health.redirecting(pcie.gpus_of(host.facts) + cards)})):
        return []
    return [Tuning(kind="acs", name="ACS", options={"bridges": bridges}, interfaces=_wires(one), is_file=False)]


def _wires(one: RailHost) -> list[str]:
    return sorted({name for place in one.places or [] for name in place.port["interfaces"]})


def _subnet_managers(one: RailHost, hosts: Sequence[RailHost]) -> list[Tuning]:
    """One host starts one for each rail that is active nowhere, as each rail may be a fabric of its own."""
    host, earlier = one.host, _applied(one.host, "opensm")
    if not (is_asked := host.settings["railup_subnet_manager"]):
        return earlier if is_asked is None else []
    tunings = {tuning["name"]: tuning for tuning in earlier}
    for place in (place for place in one.places or [] if is_infiniband(place.port) and place.port["state"] == "INIT"):
        ends = [(other, own.port) for other in hosts for own in other.places or [] if own.number == place.number]
        is_served = any(port["state"] == "ACTIVE" or _runs_one(other.host, port["device"]) for other, port in ends)
        able = [
            other for other, port in ends if port["state"] == "INIT" and other.host.settings["railup_subnet_manager"]
        ]
        if not is_served and able[0] is one:
            options = {"device": place.port["device"], "port": place.port["port"]}
            name = f"opensm on {options['device']}:{options['port']}"
            tunings[name] = Tuning(kind="opensm", name=name, options=options, interfaces=[], is_file=False)
    if tunings and host.facts.system["service_manager"] != "systemd":
        evidence = "railup runs a subnet manager as a service of systemd's, which the host does not have."
        host.fault("no-subnet-manager", evidence, "Set railup_subnet_manager to false for this host.")
    return list(tunings.values())


def _runs_one(host: Host, device: str) -> bool:
    return any(tuning["options"]["device"] == device for tuning in _applied(host, "opensm"))
