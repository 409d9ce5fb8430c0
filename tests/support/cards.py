"""Stand-ins for the vendors' QoS tools, as a machine whose programs keep a card's state.

They print the forms that published outputs have, and refuse what the vendors' scripts say that the real ones refuse.
"""

import copy

from ansible_collections.railup.cluster.plugins.module_utils.machine import Machine
from support.sysroot import put

QOS = {"dscp": 26, "priority": 3, "cnp_dscp": 48, "cnp_priority": 6, "pfc": True, "ecn": True}
BRIDGE, PORT = "0000:12:01.0", "00000000-0001-4242-4242-000000000001"
OPTIONS = {"interface": "rail0", "device": "dev0", "port": 1, "path": ["pci0000:10", BRIDGE, "0000:14:00.0"]}


class Card(Machine):
    programs = ("dcb", "ethtool")

    def __init__(self, root):
        super().__init__(str(root))
        self.folder, self.commands, self.is_deaf = root, [], False
        ets = {"tc-bw": ["50", "50"] + ["0"] * 6, "tc-tsa": ["ets"] * 2 + ["strict"] * 6, "prio-tc": list("00010002")}
        self.state = {"pause": "on", "pfc": set(), "dscp-prio": [], "dgram-port-prio": [], **ets}

    def has(self, program):
        return program in self.programs

    def run(self, program, *words):
        if not self.has(program):
            return 127, "", "No such file or directory"
        self.commands.append(" ".join([program, *words]))
        before = copy.deepcopy(self.state)
        try:
            return 0, getattr(self, program)(*words) or "", ""
        except ValueError as refusal:
            return 1, "", str(refusal)
        finally:
            self.state = before if self.is_deaf else self.state

    def snapshot(self):
        files = {str(path): path.read_text().strip() for path in self.folder.rglob("*") if path.is_file()}
        return copy.deepcopy(self.state), {path: text for path, text in files.items() if text not in ("", "-1")}

    def set_pfc(self, priorities):
        """PFC and the link's own pause turn each other off."""
        self.state |= {"pfc": priorities} | ({"pause": "off"} if priorities else {})

    def ethtool(self, verb, interface, *words):
        if verb == "--pause":
            self.state |= {"pause": words[1]} | ({"pfc": set()} if words[1] == "on" else {})
        return "Pause parameters for {}:\nAutonegotiate:\toff\nRX:\t\t{pause}\nTX:\t\t{pause}\n".format(
            interface, **self.state
        )

    def dcb(self, *words):
        is_numeric = words[0] == "-N"
        subject, verb, _, _, *rest = words[is_numeric:]
        if (subject, verb) == ("pfc", "show"):
            return (
                "prio-pfc " + " ".join(f"{at}:{'on' if at in self.state['pfc'] else 'off'}" for at in range(8)) + " \n"
            )
        if (subject, verb) == ("ets", "show"):
            maps = (
                f"{name} {' '.join(f'{at}:{own}' for at, own in enumerate(self.state[name]))} \n"
                for name in ("tc-bw", "tc-tsa", "prio-tc")
            )
            return "willing off ets-cap 8 cbs off \n" + "".join(maps) + "reco-tc-bw 0:0 1:0 \n"
        if (subject, verb) == ("app", "show"):
            listed = " ".join(self.state[rest[0]])
            return f"{rest[0]} {listed if is_numeric else listed.replace('26:', 'AF31:')} \n" if listed else ""
        if subject == "pfc":
            self.set_pfc({int(word[0]) for word in rest if word.endswith(":on")})
        elif subject == "app":
            (self.state[rest[0]].append if verb == "add" else self.state[rest[0]].remove)(rest[1])
        for word in rest if subject == "ets" else []:
            if ":" not in word:
                name = word
            else:
                self.state[name][int(word[0])] = word[2:]
        return None


class ConnectX(Card):
    """With NVIDIA's driver."""

    programs = ("ethtool", "mlnx_qos")

    def __init__(self, root):
        super().__init__(root)
        self.state |= {"trust": "pcp", "map": [dscp // 8 for dscp in range(64)]}
        ecn = {f"roce_{side}/enable/{at}": 0 for side in ("np", "rp") for at in range(8)}
        put(root / "sys/class/net/rail0/ecn", ecn | {"roce_np/cnp_dscp": 0, "roce_np/cnp_802p_prio": 7})
        put(root / "sys/class/infiniband/dev0/tc/1", {"traffic_class": ""})

    def mlnx_qos(self, _, interface, *flags):
        for name, value in (flag.split("=") for flag in flags):
            if name == "--trust":
                self.state["trust"] = value
            elif name == "--pfc":
                self.set_pfc({at for at, flag in enumerate(value.split(",")) if flag == "1"})
            else:
                self.state["map"][int(value.split(",")[1])] = int(value.split(",")[2])
        rows = (
            "".join(f"{dscp:02}," for dscp in range(63, -1, -1) if self.state["map"][dscp] == at) for at in range(8)
        )
        mapping = "dscp2prio mapping:\n" + "".join(f"\tprio:{at} dscp:{row}\n" for at, row in enumerate(rows) if row)
        enabled = "".join(f"{int(at in self.state['pfc'])}   " for at in range(8))
        mapping *= self.state["trust"] == "dscp"
        return (
            f"DCBX mode: OS controlled\nPriority trust state: {self.state['trust']}\n{mapping}"
            f"Cable len: 7\nPFC configuration:\n\tpriority    0   1   2   3   4   5   6   7\n\tenabled     {enabled}\n"
        )


class Thor(Card):
    """With Broadcom's driver and its defaults. The file `apply` shows what was last applied."""

    def __init__(self, root):
        super().__init__(root)
        self.state |= {"pause": "off", "pfc": {3}, "dscp-prio": ["26:3", "48:7"], "dgram-port-prio": ["4791:3"]}
        self.cc = root / "sys/kernel/config/bnxt_re/dev0/ports/1/cc"
        put(self.cc, {"ecn_enable": "0x0", "ecn_marking": "0x0", "apply": "0x1"})

    def value(self, path):
        if not path.endswith("/apply"):
            return super().value(path)
        enabled, marking = (int((self.cc / name).read_text(), 16) for name in ("ecn_enable", "ecn_marking"))
        status, mark = ["Disabled", "Enabled"][enabled], ["Not-ECT", "ECT(1)"][marking]
        return f"ecn status\t\t\t\t: {status}\necn marking\t\t\t\t: {mark}"


class Pollara(Card):
    """The host has a second card, which a command that names no card would change."""

    programs = ("nicctl",)

    def __init__(self, root):
        super().__init__(root)
        self.state = {"kind": "PCP", "map": [0] * 64, "pfc": {0}, "shares": {0: ("100", "0")}}
        self.state |= {"pause": ("link", "disable"), "dcqcn": "Disabled", "cnp": "46"}

    def nicctl(self, verb, subject, *words):
        if verb == "show":
            head = f"NIC  : 00000000-0000 ({BRIDGE})\n\nPort : {PORT} (eth1/1)\n"
            other = "NIC  : 00000000-0001 (0000:92:01.0)\n\nPort : other (eth1/1)\n  PFC no-drop priorities : 5\n"
            return other * (subject != "dcqcn") + head + getattr(self, f"show_{subject}")()
        if not {PORT, BRIDGE, "dev0"} & set(words):
            raise AssertionError(f"It would change every card: {words}")
        flags, state = dict(zip(words, (*words[1:], None), strict=True)), self.state
        if subject == "port":
            state["pause"] = flags["--pause-type"], flags["--rx-pause"]
        elif subject == "dcqcn":
            state |= {
                "dcqcn": "Disabled" if "--disable" in flags else "Enabled",
                "cnp": flags.get("--cnp-dscp", state["cnp"]),
            }
        elif "--classification-type" in flags:
            state["kind"] = flags["--classification-type"].upper()
        elif "dscp-to-priority" in flags:
            for dscp in flags["--dscp"].split(","):
                state["map"][int(dscp)] = int(flags["--priority"])
        elif "pfc" in flags:
            (state["pfc"].add if flags["--no-drop"] == "enable" else state["pfc"].discard)(int(flags["--priority"]))
        else:
            rows = zip(*(flags[name].split(",") for name in ("--priority", "--dwrr", "--rate-limit")), strict=True)
            state["shares"] = {int(priority): (share, limit) for priority, share, limit in rows}
            if not state["shares"].keys() <= set(state["map"]):
                raise ValueError("Invalid input")
        return None

    def show_qos(self):
        state = self.state
        dscps = {
            own: ", ".join(str(dscp) for dscp in range(64) if state["map"][dscp] == own) for own in set(state["map"])
        }
        rows = (
            f"{at}  DWRR  {share}  N/A" if limit == "0" else f"{at}  strict  N/A  {limit}"
            for at, (share, limit) in state["shares"].items()
        )
        return "\n    ".join(
            [
                f"  Classification type         : {state['kind']}",
                *(f"DSCP                      : {listed} ==> priority : {own}" for own, listed in dscps.items()),
                f"PFC no-drop priorities    : {','.join(map(str, sorted(state['pfc'])))}",
                *rows,
            ]
        )

    def show_port(self):
        kind, pauses = self.state["pause"]
        return (
            f"  Spec:\n    Pause type    : {kind.upper()}\n    TX pause    : {pauses}d\n    RX pause    : {pauses}d\n"
        )

    def show_dcqcn(self):
        return "ROCE device : dev0\n  Status   : {dcqcn}\n  DSCP value used for CNP    : {cnp}\n".format(**self.state)
