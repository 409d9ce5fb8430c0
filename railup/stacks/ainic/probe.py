"""AMD's Pollara cards: the bundles that the host takes packages from, and each card's priorities."""

import re
from typing import TYPE_CHECKING, List

from ansible_collections.railup.cluster.plugins.module_utils.machine import Machine

if TYPE_CHECKING:
    from railup.model.host_stacks import ProbeReading
    from railup.stacks.ainic.state import AinicQos, AinicState

SOURCES = ("/etc/apt/sources.list", "/etc/apt/sources.list.d/*.list", "/etc/apt/sources.list.d/*.sources")
BUNDLE = r"^[^#\n]*/amdainic/pensando/\w+/(\d[\w.-]*)"


def read(machine: Machine) -> "ProbeReading":
    """nicctl answers only to root, and not for a virtual function."""
    state: AinicState = {"bundles": [], "qos": []}
    if machine.exists("/sys/bus/pci/drivers/ionic"):
        state = {"bundles": _bundles(machine), "qos": parse_qos(machine.output("nicctl", "show", "qos"))}
    return {"state": state}


def parse_qos(text: str) -> "List[AinicQos]":
    """One entry a card. Its address may be that of the card's own bridge, above the NIC."""
    cards: List[AinicQos] = []
    for address, said in re.findall(r"^NIC\s*:[^\n]*\(([0-9a-f:.]+)\)(.*?)(?=^NIC\s*:|\Z)", text, re.M | re.S):
        lossless = re.search(r"PFC no-drop priorities *:(.*)", said)
        mapped = re.findall(r"^\s*DSCP +: *([\d, -]+?) *==> priority *: *(\d)", said, re.M)
        if lossless:
            cards.append(
                {
                    "address": address,
                    "by_dscp": bool(re.search(r"Classification type *: *DSCP", said)),
                    "dscps": {priority: _numbers(listed) for listed, priority in mapped},
                    "lossless": _numbers(lossless.group(1)),
                    "strict": [int(priority) for priority in re.findall(r"^\s*(\d) +strict\b", said, re.M | re.I)],
                }
            )
    return cards


def _numbers(listed: str) -> List[int]:
    """From a list like `0-23, 25`."""
    ranges = re.findall(r"(\d{1,2})(?:-(\d{1,2}))?", listed)
    return sorted(number for first, last in ranges for number in range(int(first), int(last or first) + 1))


def _bundles(machine: Machine) -> List[str]:
    files = (path for pattern in (*SOURCES, "/etc/yum.repos.d/*.repo") for path in machine.glob(pattern))
    stanzas = (stanza for path in files for stanza in re.split(r"\n\s*\n", machine.value(path)))
    enabled = (stanza for stanza in stanzas if not re.search(r"^enabled *[:=] *(no|false|0)", stanza, re.M | re.I))
    return sorted({bundle for stanza in enabled for bundle in re.findall(BUNDLE, stanza, re.M)})
