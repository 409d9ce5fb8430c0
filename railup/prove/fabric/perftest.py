"""perftest's command lines, and what it prints."""

import re
from pathlib import Path

from railup.explain import causes_in, findings_for
from railup.findings import Finding, error
from railup.hardware.advice import ETHERNET
from railup.launch.job import JobNode
from railup.stacks.base import Rail
from railup.stacks.traits import Advice, Verb

_SERVER = Path(__file__).with_name("perftest_server.sh").read_text()
_LISTENING = re.compile(r"railup: listening on (\d+)")
_ROW = re.compile(r"BW average\[Gb/sec\].*\n(?:.*\n)*? *(\d+)\s+(\d+)\s+[\d.]+\s+(\d+\.\d+)\s+(\d+\.\d+)")
_TROUBLE = re.compile(r"(?i)fail|couldn't|cannot|unable|error|did not|not found|not supported|state is|invalid")

# A line that shows why a test failed, the finding's id, and the fix, with the fabric's own advice filled in.
FAULTS = (
    (r"failed to run command|exec: .*not found", "program-missing", "The image needs perftest on its PATH."),
    (r"Did not detect devices|IB device \S+ not found", "no-rdma-device", "`provision` repairs the container."),
    (r"Port number \d+ state is", "rail-down", "{link}"),
    (r"Couldn't allocate MR", "memlock-limit", "`provision` checks the container's limit."),
    (r"Failed to modify QP", "qp-peer-unreachable", "The two NICs have no path between them. {path}"),
    (r"Failed status 12\b", "retry-exceeded", "Packets do not reach the peer. {path}"),
    (r"Couldn't connect to", "socket-connect-failed", "Let the cluster addresses reach each other on high TCP ports."),
)


WRITE = Verb("ib_write_bw", "-s 1048576 -q 4 -t 32")
# A queue pair uses one member of a bond. A switch that picks members by a hash needs many to fill them evenly.
BOND_WRITE = Verb("ib_write_bw", "-s 1048576 -q 16 -t 32")
# What is still queued when the time is up must drain, and software takes long over that.
SOFT_WRITE = Verb("ib_write_bw", "-s 65536 -t 8")


def verbs_for(node: JobNode) -> list[Verb]:
    """The next is tried if the device does not support one."""
    if node.nic and node.nic.verbs:
        return list(node.nic.verbs)
    if any(rail.bond_members > 1 for rail in node.rails):
        return [BOND_WRITE]
    return [WRITE if node.nic and node.nic.pci_vendor else SOFT_WRITE]


def server(verb: Verb, node: JobNode, rail: Rail, seconds: int) -> list[str]:
    return ["sh", "-c", _SERVER, "sh", *_words(verb, node, rail, seconds)]


def client(verb: Verb, node: JobNode, rail: Rail, seconds: int, peer: JobNode, port: str) -> list[str]:
    """The cluster address only sets the test up."""
    return [*_words(verb, node, rail, seconds), "-p", port, peer.address]


def _words(verb: Verb, node: JobNode, rail: Rail, seconds: int) -> list[str]:
    gid, traffic_class = 0 if "SRD" in verb.options else rail.gid_index, node.hardware.traffic_class
    return [
        *(verb.program, "-d", rail.device, "-i", str(rail.port), *verb.options.split()),
        *([] if gid is None else ["-x", str(gid)]),
        *([] if traffic_class is None else [f"--tclass={traffic_class}"]),
        *("-D", str(seconds), "-F", "--report_gbits"),
    ]


def port_in(line: str) -> str | None:
    found = _LISTENING.fullmatch(line)
    return found[1] if found else None


def bandwidth(output: str, seconds: float = 0) -> float:
    """GB/s, or 0. The average has two decimals, so a very slow link's figure comes from its message rate.

    On a busy host perftest may fail to clock the CPU, and print no rate. Its count of messages still holds: those of
    the test's `seconds`, less a margin at each end.
    """
    row = _ROW.search(output)
    if not row:
        return 0.0
    size, messages, gbps, million_messages = map(float, row.groups())
    if seconds and not million_messages and "Correlation coefficient" in output:
        return size * messages / (seconds - 2 * (seconds // 4)) / 1e9
    return gbps / 8 if gbps >= 1 else size * million_messages / 1000


def fault(outputs: dict[str, str], timed_out: bool, advice: Advice = ETHERNET) -> Finding:
    """Why a test gave no figure, from what each end printed."""
    for pattern, id, fix in FAULTS:
        for host, output in outputs.items():
            if found := re.search(rf"^.*(?:{pattern}).*$", output, re.M):
                cause = next((item for item in findings_for(output) if item.id.startswith(("provider", "verbs"))), None)
                shown = f"{cause.evidence} {found[0].strip()}" if cause else found[0].strip()
                advised = cause.fix if cause else fix.format_map(vars(advice))
                return error(cause.id if cause else id, None, f"On {host}: {shown}", advised)
    for host, output in outputs.items():
        if causes := causes_in(output):
            return error(causes[0].id, None, f"On {host}: {causes[0].evidence}", causes[0].fix)
    said = [f"On {host}: {line.strip()}" for host, text in outputs.items() for line in text.splitlines()]
    ending = "perftest did not finish in time." if timed_out else "perftest gave no figure."
    evidence = " ".join([ending, *[line for line in said if _TROUBLE.search(line.partition(": ")[2])][:2]])
    return error("perftest-failed", None, evidence, "The log has the commands and their output.")
