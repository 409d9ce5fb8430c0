"""Whether the hosts reach each other: who tries whom, and who is to blame for a miss."""

from collections import Counter

from railup.model.checks import MissedPort
from railup.model.steps.preflight import PortToTry
from railup.plan.host import Host
from railup.plan.members.addresses import HOW_TO_SET
from railup.plan.preflight import readiness

MOST_PEERS = 32  # in a larger cluster each host tries this many of those that follow it

ALLOW = {
    "ufw": "ufw allow proto tcp from {source} to {address} port 1024:65535",
    "firewalld": "firewall-cmd --permanent --zone=trusted --add-source={source} && firewall-cmd --reload",
    "nftables": "nft insert rule {chain} ip saddr {source} tcp dport 1024-65535 accept",
    "iptables": "iptables -I INPUT -p tcp -s {source} --dport 1024:65535 -j ACCEPT",
}


def plan_listeners(hosts: list[Host]) -> None:
    """Hosts with other faults take part too, so that one run reports everything."""
    for host in hosts if len(hosts) > 1 else []:
        ports = [] if readiness.listeners_on_port(host) else [host.settings["railup_ssh_port"]]
        host.steps["listen"] = {"address": host.address, "ports": ports}


def plan_attempts(hosts: list[Host]) -> None:
    listening = [host for host in hosts if "listener" in host.listened]
    for at, host in enumerate(listening):
        peers = (listening[(at + step) % len(listening)] for step in range(1, min(len(listening), MOST_PEERS + 1)))
        host.steps["attempts"] = [port for peer in peers for port in _ports(peer)]


def judge(hosts: list[Host]) -> None:
    """Blame as few hosts as explain every miss, the receiving end first."""
    by_name = {host.name: host for host in hosts}
    for host in hosts:
        for result in (host.listened, host.tried):
            if result.get("failed") or result.get("unreachable"):
                host.fault("port-check-failed", str(result.get("msg")), "Check the host's link, then run this again.")
    misses = [(host.name, miss) for host in hosts for miss in host.tried.get("missed", [])]
    while misses:
        pairs = dict.fromkeys((source, miss["host"]) for source, miss in misses)
        received = Counter(target for _, target in pairs)
        involved = received + Counter(source for source, _ in pairs)
        blamed = max(involved, key=lambda name: (involved[name], _has_rules(by_name[name]), received[name]))
        _report(by_name[blamed], [(s, miss) for s, miss in misses if blamed in (s, miss["host"])], by_name)
        misses = [(source, miss) for source, miss in misses if blamed not in (source, miss["host"])]


def _ports(peer: Host) -> list[PortToTry]:
    listener, port = peer.listened["listener"], peer.settings["railup_ssh_port"]
    expected = {listener["high_port"]: listener["token"]}
    if peer.steps["listen"]["ports"]:
        expected[port] = listener["token"]
    elif not any(finding.id == "port-in-use" for finding in peer.findings):
        expected[port] = ""  # its own sshd, which says nothing if it has lost its key; the logins will judge it
    return [{"host": peer.name, "address": peer.address, "port": at, "expect": text} for at, text in expected.items()]


def _has_rules(host: Host) -> bool:
    return bool(host.survey["network"]["firewall"]["tool"])


def _report(host: Host, misses: list[tuple[str, MissedPort]], by_name: dict[str, Host]) -> None:
    lines = [
        f"{source} cannot reach {miss['host']} at {by_name[miss['host']].address}:{miss['port']} ({miss['error']})."
        for source, miss in misses
    ]
    firewall = host.survey["network"]["firewall"]
    evidence = " ".join(lines[:4]) + (f" {len(lines) - 4} more attempts failed." if len(lines) > 4 else "")
    if firewall["rules"]:
        evidence += f" Rules on {host.name} that can block this: " + "; ".join(firewall["rules"])
    port = host.settings["railup_ssh_port"]
    fix = f"Allow TCP between the cluster addresses, both ways, on port {port} and on 1024-65535, which MPI picks from"
    sources = [by_name[source].address for source, miss in misses if miss["host"] == host.name]
    if firewall["tool"] and sources:
        chain = firewall["rules"][0].partition(":")[0] if firewall["rules"] else ""
        rule = ALLOW[firewall["tool"]].format(source=sources[0], address=host.address, chain=chain)
        fix += f"; on {host.name}, for each peer: `{rule}`."
    else:
        fix += ", in the hosts' firewalls and in any security group."
    host.fault("socket-connect-failed", evidence, f"{fix} Is {host.address} the wrong address? {HOW_TO_SET}")
