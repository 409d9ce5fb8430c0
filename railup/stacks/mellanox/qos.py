"""A ConnectX port's queues: through mlnx_qos where NVIDIA's driver has brought it, and else through dcb."""

import re
from typing import TYPE_CHECKING, Any, Dict, List, Set

from ansible_collections.railup.cluster.plugins.module_utils.errors import Failure
from ansible_collections.railup.cluster.plugins.module_utils.machine import Machine
from ansible_collections.railup.cluster.plugins.module_utils.rails.programs import put, run
from ansible_collections.railup.cluster.plugins.module_utils.rails.tunings import dcb

if TYPE_CHECKING:
    from railup.model.rails import Values

TRUST, OF_DSCP, CLASS = "trust", "the priority of DSCP ", "the forced traffic class"
UNFORCED = "-1"


def wanted(machine: Machine, options: Dict[str, Any]) -> "Values":
    """Only NVIDIA's driver has the files for ECN and for the class."""
    qos, ecn = options["qos"], str(int(options["qos"]["ecn"]))
    files = {
        f"ecn/roce_np/enable/{qos['priority']}": ecn,
        f"ecn/roce_rp/enable/{qos['priority']}": ecn,
        "ecn/roce_np/cnp_dscp": str(qos["cnp_dscp"]),
        "ecn/roce_np/cnp_802p_prio": str(qos["cnp_priority"]),
    }
    return {
        **({TRUST: "dscp"} if machine.has("mlnx_qos") else {}),
        f"{OF_DSCP}{qos['dscp']}": str(qos["priority"]),
        f"{OF_DSCP}{qos['cnp_dscp']}": str(qos["cnp_priority"]),
        **dcb.wanted_pauses(machine, qos),
        **{name: value for name, value in files.items() if machine.exists(f"{_net(options)}/{name}")},
        **({CLASS: str(4 * qos["dscp"] + 2 * qos["ecn"])} if machine.exists(_class_file(options)) else {}),
    }


def read(machine: Machine, options: Dict[str, Any]) -> "Values":
    interface = options["interface"]
    if machine.has("mlnx_qos"):
        found = parse(run(machine, "mlnx_qos", "-i", interface))
    else:
        entries = (entry.split(":") for entry in dcb.entries(machine, interface, "dscp-prio"))
        found = {**{OF_DSCP + dscp: priority for dscp, priority in entries}, **dcb.read_pfc(machine, interface)}
    patterns = ("ecn/roce_??/enable/*", "ecn/roce_np/cnp_*")
    for path in (path for pattern in patterns for path in machine.glob(f"{_net(options)}/{pattern}")):
        found[path[len(_net(options)) + 1 :]] = machine.value(path)
    forced = re.findall(r"(?:^|Global tclass=)(\d+)$", machine.value(_class_file(options)), re.M)
    return {**found, **dcb.read_pause(machine, interface), CLASS: "".join(forced[:1])}


def parse(said: str) -> "Values":
    """mlnx_qos lists the DSCPs only while they are trusted."""
    trust, lossless = re.search(r"trust state: *(\w+)", said), re.search(r"^\s*enabled((?:\s+[01]){8})", said, re.M)
    if not trust or not lossless:
        raise Failure(f"mlnx_qos shows no trust state or no PFC: {' '.join(said.split())[:200]}")
    found = {
        f"{OF_DSCP}{int(dscp)}": priority
        for priority, listed in re.findall(r"prio:(\d) dscp:([\d,]+)", said)
        for dscp in re.findall(r"\d+", listed)
    }
    priorities = [str(priority) for priority, flag in enumerate(lossless.group(1).split()) if flag == "1"]
    return {**found, TRUST: trust.group(1), dcb.PFC: " ".join(priorities)}


def write(machine: Machine, options: Dict[str, Any], values: "Values", wrong: Set[str]) -> None:
    dscps = [name[len(OF_DSCP) :] for name in values if name.startswith(OF_DSCP)]
    dcb.write_pause(machine, options["interface"], values, wrong)
    (_with_mlnx_qos if machine.has("mlnx_qos") else _with_dcb)(machine, options["interface"], values, dscps)
    for name in sorted(name for name in wrong if name.startswith("ecn/")):
        put(machine, f"{_net(options)}/{name}", values[name])
    if CLASS in wrong:
        put(machine, _class_file(options), values[CLASS] or UNFORCED)


def _with_mlnx_qos(machine: Machine, interface: str, values: "Values", dscps: List[str]) -> None:
    """A DSCP that was not listed had the card's usual priority, which is an eighth of it."""
    command = ("mlnx_qos", "-i", interface)
    flags = ",".join(str(int(str(priority) in values[dcb.PFC].split())) for priority in range(8))
    run(machine, *command, "--trust=dscp", f"--pfc={flags}")
    for dscp in dscps:
        run(machine, *command, f"--dscp2prio=set,{dscp},{values[OF_DSCP + dscp] or int(dscp) // 8}")
    if values.get(TRUST) == "pcp":
        run(machine, *command, f"--trust={values[TRUST]}")


def _with_dcb(machine: Machine, interface: str, values: "Values", dscps: List[str]) -> None:
    """The port trusts DSCPs while the table has any."""
    old = [entry for entry in dcb.entries(machine, interface, "dscp-prio") if entry.partition(":")[0] in dscps]
    dcb.edit(machine, interface, "del", "dscp-prio", old)
    new = [f"{dscp}:{values[OF_DSCP + dscp]}" for dscp in dscps if values[OF_DSCP + dscp]]
    dcb.edit(machine, interface, "add", "dscp-prio", new)
    dcb.write_pfc(machine, interface, values)


def _net(options: Dict[str, Any]) -> str:
    return f"/sys/class/net/{options['interface']}"


def _class_file(options: Dict[str, Any]) -> str:
    return f"/sys/class/infiniband/{options['device']}/tc/{options['port']}/traffic_class"
