"""The files by which the rails' set-up lasts over a reboot. Each is railup's own, and names one interface."""

import uuid

import yaml

from ansible_collections.railup.cluster.plugins.module_utils.rails import kernel, store
from railup.model.rails import Manager, RailLink, Tuning

MARK = "# Written by railup, which writes it again if it is changed. `teardown --purge` removes it.\n"
PATHS: dict[Manager, str] = {
    "netplan": "/etc/netplan/90-railup-{}.yaml",
    "networkd": "/etc/systemd/network/09-railup-{}.network",  # only the first file that matches counts
    "NetworkManager": "/etc/NetworkManager/system-connections/railup-{}.nmconnection",
}
SYSCTL = "/etc/sysctl.d/90-railup-rails.conf"
UNIT = """\
[Unit]
Description=railup: set the rails' QoS, ACS and subnet manager
After=network.target openibd.service

[Service]
Type=oneshot
RemainAfterExit=yes
ExecStart={python} -I {script}

[Install]
WantedBy=multi-user.target
"""


def path_of(manager: Manager, interface: str) -> str | None:
    return PATHS[manager].format(interface) if manager in PATHS else None


def of(links: list[RailLink], tunings: list[Tuning], python: str | None) -> dict[str, str]:
    """`python` is None on a host without systemd."""
    writers = {"netplan": _netplan, "networkd": _networkd, "NetworkManager": _network_manager}
    files = {link["file"]: writers[link["manager"]](link) for link in links if link["file"]}
    settings = [
        f"net/ipv4/conf/{tuning['options']['interface']}/{name} = {value}\n"
        for tuning in tunings
        if tuning["kind"] == "sysctl"
        for name, value in sorted(tuning["options"]["values"].items())
    ]
    if settings and files:
        files[SYSCTL] = "".join(settings)
    if python and any(tuning["kind"] != "sysctl" for tuning in tunings):
        files[store.UNIT] = UNIT.format(python=python, script=store.AT_BOOT)
    return {path: MARK + text for path, text in files.items()}


def _priority(link: RailLink) -> int:
    return kernel.RULES_FROM + link["rail"]


def _networkd(link: RailLink) -> str:
    """The address stays while the link is down, so that a flap moves no GID."""
    sections = [
        ["[Match]", f"Name={link['interface']}"],
        ["[Link]", "RequiredForOnline=no", *([f"MTUBytes={link['mtu']}"] if link["mtu"] else [])],
        ["[Network]", "ConfigureWithoutCarrier=yes", "IPv6AcceptRA=no"],
    ]
    sections[-1] += [f"Address={link['address']}"] if link["address"] else []
    for route in kernel.own_routes(link):
        way = f"Gateway={route['gateway']}" if route["gateway"] else "Scope=link"
        sections.append(["[Route]", f"Destination={route['to']}", way, f"Table={route['table']}"])
    if rule := kernel.own_rule(link):
        lines = [f"From={rule['source']}", f"Table={rule['table']}", f"Priority={_priority(link)}"]
        sections.append(["[RoutingPolicyRule]", *lines])
    return _sections(sections)


def _network_manager(link: RailLink) -> str:
    """With eui64 the link-local address is the card's own, and takes no further GID."""
    name = f"railup-{link['interface']}"
    ipv4 = ["method=manual", f"address1={link['address']}"] if link["address"] else ["method=disabled"]
    for number, route in enumerate(kernel.own_routes(link), 1):
        ipv4.append(f"route{number}={','.join(filter(None, [route['to'], route['gateway']]))}")
        ipv4.append(f"route{number}_options=table={route['table']}")
    if rule := kernel.own_rule(link):
        ipv4.append(f"routing-rule1=priority {_priority(link)} from {rule['source']} table {rule['table']}")
    connection = [f"id={name}", f"uuid={uuid.uuid5(uuid.NAMESPACE_OID, name)}", "type=ethernet"]
    return _sections(
        [
            ["[connection]", *connection, f"interface-name={link['interface']}", "autoconnect-priority=999"],
            ["[ethernet]", *([f"mtu={link['mtu']}"] if link["mtu"] else [])],
            ["[ipv4]", *ipv4],
            ["[ipv6]", "method=link-local", "addr-gen-mode=eui64"],
        ]
    )


def _netplan(link: RailLink) -> str:
    device: dict[str, object] = {"renderer": link["backend"], "match": {"name": link["interface"]}, "optional": True}
    device |= {"ignore-carrier": True, "accept-ra": False} if link["backend"] == "networkd" else {}
    device |= {"mtu": link["mtu"]} if link["mtu"] else {}
    device |= {"addresses": [link["address"]]} if link["address"] else {}
    if rule := kernel.own_rule(link):
        device["routes"] = [
            {"to": route["to"], **({"via": route["gateway"]} if route["gateway"] else {"scope": "link"})}
            | {"table": link["table"]}
            for route in kernel.own_routes(link)
        ]
        device["routing-policy"] = [{"from": rule["source"], "table": link["table"], "priority": _priority(link)}]
    whole = {"network": {"version": 2, "ethernets": {f"railup-{link['interface']}": device}}}
    return yaml.safe_dump(whole, sort_keys=False)


def _sections(sections: list[list[str]]) -> str:
    return "\n".join("".join(f"{line}\n" for line in lines) for lines in sections)
