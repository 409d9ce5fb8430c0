"""A Pollara card's queues and congestion control, through nicctl. Each command names the one card or port."""

import re
from typing import TYPE_CHECKING, Any, Dict, List, Set

from ansible_collections.railup.cluster.plugins.module_utils.errors import Failure
from ansible_collections.railup.cluster.plugins.module_utils.machine import Machine
from ansible_collections.railup.cluster.plugins.module_utils.rails.programs import run
from railup.stacks.ainic.probe import parse_qos

if TYPE_CHECKING:
    from railup.model.rails import Values

KIND, MAP, PFC, SCHEDULE = "classification", "the priority of each DSCP", "PFC", "scheduling"
PAUSE = {"Pause type": "--pause-type", "RX pause": "--rx-pause", "TX pause": "--tx-pause"}
DCQCN, CNP = "DCQCN", "the DSCP of CNPs"
CARD = r"^NIC\s*:[^\n]*\(([0-9a-f:.]+)\)(.*?)(?=^NIC\s*:|\Z)"


def wanted(machine: Machine, options: Dict[str, Any]) -> "Values":
    """Other traffic gets the lowest free priority and a tenth of a full link; CNPs go first, up to 10 Gb/s."""
    qos = options["qos"]
    other = min({0, 1, 2} - {qos["priority"], qos["cnp_priority"]})
    priorities = {qos["dscp"]: qos["priority"], qos["cnp_dscp"]: qos["cnp_priority"]}
    shares = [f"{other}:10:0", f"{qos['priority']}:90:0", f"{qos['cnp_priority']}:0:10"]
    return {
        KIND: "dscp",
        MAP: "".join(str(priorities.get(dscp, other)) for dscp in range(64)),
        SCHEDULE: " ".join(sorted(shares)),
        PFC: str(qos["priority"]) if qos["pfc"] else "",
        **({"Pause type": "pfc", "RX pause": "enable", "TX pause": "enable"} if qos["pfc"] else {}),
        DCQCN: "Enabled" if qos["ecn"] else "Disabled",
        **({CNP: str(qos["cnp_dscp"])} if qos["ecn"] else {}),
    }


def read(machine: Machine, options: Dict[str, Any]) -> "Values":
    said, port = _of_card(machine, options, "qos"), _of_card(machine, options, "port")
    cards = parse_qos(said)
    if not cards:
        raise Failure(f"`nicctl show qos` shows no PFC for {options['device']}.")
    priorities = {dscp: priority for priority, dscps in cards[0]["dscps"].items() for dscp in dscps}
    rows = re.findall(r"^\s*(\d) +(?:DWRR|strict) +(\S+) +(\S+)", said, re.M | re.I)
    congestion = run(machine, "nicctl", "show", "dcqcn", "--roce-device", options["device"])
    return {
        KIND: "dscp" if cards[0]["by_dscp"] else "pcp",
        MAP: "".join(priorities.get(dscp, "0") for dscp in range(64)),
        SCHEDULE: " ".join(sorted(":".join(row).replace("N/A", "0") for row in rows)),
        PFC: " ".join(map(str, cards[0]["lossless"])),
        **{name: re.sub("abled$", "able", _field(port, name).lower()) for name in PAUSE},
        DCQCN: _field(congestion, "Status"),
        CNP: _field(congestion, "DSCP value used for CNP"),
    }


def write(machine: Machine, options: Dict[str, Any], values: "Values", wrong: Set[str]) -> None:
    """The card refuses to schedule a priority that has no DSCP yet."""
    said = _of_card(machine, options, "port")
    address, port = re.findall(r"\(([0-9a-f:.]+)\)", said)[0], _field(said, "Port").partition(" ")[0]

    def update(*words: str) -> None:
        run(machine, "nicctl", "update", *words)

    if wrong & set(PAUSE):
        update("port", "-p", port, *(word for name, flag in PAUSE.items() for word in (flag, values[name])))
    if wrong & {KIND, MAP, SCHEDULE, PFC}:
        update("qos", "--classification-type", "dscp", "-b", address)
        lossless = read(machine, options)[PFC].split()
        for priority in sorted(set(lossless) - set(values[PFC].split())):
            update("qos", "-p", port, "pfc", "--priority", priority, "--no-drop", "disable")
        for priority in sorted(set(values[MAP])):
            dscps = ",".join(str(dscp) for dscp, own in enumerate(values[MAP]) if own == priority)
            update("qos", "-p", port, "dscp-to-priority", "--dscp", dscps, "--priority", priority)
        if values[SCHEDULE]:
            update("qos", "-p", port, "scheduling", *_schedule(values[SCHEDULE]))
        for priority in values[PFC].split():
            update("qos", "-p", port, "pfc", "--priority", priority, "--no-drop", "enable")
        if values[KIND] != "dscp":
            update("qos", "--classification-type", values[KIND], "-b", address)
    profile = ("dcqcn", "--roce-device", options["device"], "--profile-id", "1")
    if wrong & {DCQCN, CNP} and (values.get(CNP) or values[DCQCN] == "Enabled"):
        update(*profile, *(["--cnp-dscp", values[CNP]] if values.get(CNP) else []))
    if wrong & {DCQCN, CNP} and values[DCQCN] != "Enabled":
        update(*profile, "--disable")


def _schedule(rows: str) -> List[str]:
    priorities, shares, limits = map(",".join, zip(*(row.split(":") for row in rows.split())))
    return ["--priority", priorities, "--dwrr", shares, "--rate-limit", limits]


def _of_card(machine: Machine, options: Dict[str, Any], subject: str) -> str:
    """nicctl names a card by a bridge above its NIC."""
    for card in re.finditer(CARD, run(machine, "nicctl", "show", subject), re.M | re.S):
        if card.group(1) in options["path"]:
            return card.group()
    raise Failure(f"`nicctl show {subject}` does not list {options['device']}. It needs a physical function.")


def _field(said: str, name: str) -> str:
    return "".join(re.findall(rf"^\s*{name} *: *(.*\S)", said, re.M)[:1])
