"""QoS, ACS and the subnet manager on a host: set, read back, and taken back. The vendors' tools are stand-ins."""

import struct

import pytest
from support.cards import OPTIONS, QOS, Card, ConnectX, Pollara, Thor
from support.sysroot import put

from ansible_collections.railup.cluster.plugins.module_utils.errors import Failure
from ansible_collections.railup.cluster.plugins.module_utils.machine import Machine
from ansible_collections.railup.cluster.plugins.module_utils.rails import users
from ansible_collections.railup.cluster.plugins.module_utils.rails.tunings import kinds, opensm

CARDS = [(ConnectX, "mellanox.qos"), (Card, "mellanox.qos"), (Thor, "broadcom.qos"), (Pollara, "ainic.qos")]
RECIPES = [
    QOS,
    QOS | {"dscp": 24, "cnp_dscp": 46},
    QOS | {"dscp": 10, "priority": 0},
    QOS | {"dscp": 59, "priority": 5, "cnp_dscp": 8},
    QOS | {"pfc": False},
    QOS | {"ecn": False},
]


def tuning(kind, **options):
    return {"kind": kind, "name": "it", "options": options, "interfaces": [], "is_file": False}


def apply(machine, tuned):
    """Returns the values from before."""
    wanted = kinds.wanted(machine, tuned)
    before = kinds.read(machine, tuned, wanted)
    kinds.write(machine, tuned, wanted)
    return before


@pytest.mark.parametrize("qos", RECIPES)
@pytest.mark.parametrize(("card", "kind"), CARDS)
def test_qos_is_set_once_and_taken_back_whole(tmp_path, card, kind, qos):
    machine, tuned = card(tmp_path), tuning(kind, **OPTIONS, qos=qos)
    untouched = machine.snapshot()
    before = apply(machine, tuned)
    assert machine.state["pfc"] == ({qos["priority"]} if qos["pfc"] else set())
    for dscp, priority in ((qos["dscp"], qos["priority"]), (qos["cnp_dscp"], qos["cnp_priority"])):
        assert (
            machine.state["map"][dscp] == priority
            if "map" in machine.state
            else f"{dscp}:{priority}" in machine.state["dscp-prio"]
        )

    machine.commands.clear()
    apply(machine, tuned)
    assert all("show" in command or command == "mlnx_qos -i rail0" for command in machine.commands)
    kinds.undo(machine, tuned, before)
    assert machine.snapshot() == untouched


def test_nvidias_driver_gets_ecn_and_the_class(tmp_path):
    apply(ConnectX(tmp_path), tuning("mellanox.qos", **OPTIONS, qos=QOS))
    files = ("roce_np/enable/3", "roce_rp/enable/3", "roce_rp/enable/2", "roce_np/cnp_dscp", "roce_np/cnp_802p_prio")
    assert [(tmp_path / "sys/class/net/rail0/ecn" / name).read_text().strip() for name in files] == [
        "1",
        "1",
        "0",
        "48",
        "6",
    ]
    assert (tmp_path / "sys/class/infiniband/dev0/tc/1/traffic_class").read_text() == "106"


def test_broadcom_gets_the_dscp_of_cnps_last_and_a_queue_for_each(tmp_path):
    machine = Thor(tmp_path)
    apply(machine, tuning("broadcom.qos", **OPTIONS, qos=RECIPES[3]))
    assert (machine.state["dscp-prio"], machine.state["dgram-port-prio"]) == (["59:5", "8:6"], ["4791:5"])
    assert ("".join(machine.state["prio-tc"]), (machine.cc / "ecn_enable").read_text()) == ("00000120", "0x1")


def test_broadcoms_own_file_is_edited_in_place_and_only_where_it_is(tmp_path):
    machine, tuned = Machine(str(tmp_path)), tuning("broadcom.conf", qos=QOS | {"ecn": False})
    assert (apply(machine, tuned), list(tmp_path.iterdir())) == ({}, [])
    text = "# ROCE_PRI=1\nENABLE_FC=1\nFC_MODE=3 # both\nROCE_PRI=3\nROCE_DSCP=26\nCNP_PRI=7\nROCE_BW=50"
    put(tmp_path, {"etc/bnxt_re/bnxt_re.conf": text})
    before = apply(machine, tuned)
    edited = text.replace("FC_MODE=3", "FC_MODE=1").replace("CNP_PRI=7", "CNP_PRI=6")
    assert machine.text("/etc/bnxt_re/bnxt_re.conf") == f"{edited}\nCNP_DSCP=48\n"
    kinds.undo(machine, tuned, before)
    assert machine.text("/etc/bnxt_re/bnxt_re.conf") == f"{text}\n"


def test_pollara_is_scheduled_as_amd_does_and_gets_dcqcn(tmp_path):
    machine = Pollara(tmp_path)
    apply(machine, tuning("ainic.qos", **OPTIONS, qos=QOS))
    assert machine.state["shares"] == {0: ("10", "0"), 3: ("90", "0"), 6: ("0", "10")}
    assert [machine.state[name] for name in ("kind", "pause", "dcqcn", "cnp")] == [
        "DSCP",
        ("pfc", "enable"),
        "Enabled",
        "48",
    ]


@pytest.mark.parametrize(("card", "kind"), CARDS)
def test_a_card_that_takes_nothing_or_has_no_tool_fails(tmp_path, card, kind):
    machine, tuned = card(tmp_path), tuning(kind, **OPTIONS, qos=QOS | {"priority": 4})
    machine.is_deaf = True
    with pytest.raises(Failure, match=r"reads back otherwise.*PFC is \w+, not 4|Invalid input"):
        apply(machine, tuned)
    machine.programs = ()
    with pytest.raises(Failure, match=r"(dcb|nicctl) is not installed"):
        apply(machine, tuned)


def test_acs_is_written_at_its_place_in_the_chain_of_capabilities_and_put_back(tmp_path):
    config = bytearray(b"\x55" * 4096)
    struct.pack_into("<I", config, 0x100, 0x148 << 20 | 0x0001)
    struct.pack_into("<IHH", config, 0x148, 0x000D, 0x005F, 0x001D)
    folder = tmp_path / "sys/bus/pci/devices/0000:12:00.0"
    put(folder, {"class": "0x060400"})
    (folder / "config").write_bytes(config)
    machine, tuned = Machine(str(tmp_path)), tuning("acs", bridges=["0000:12:00.0", "0000:99:00.0"])
    before = apply(machine, tuned)
    assert (folder / "config").read_bytes() == config[:0x14E] + bytes(2) + config[0x150:]
    kinds.undo(machine, tuned, before)
    assert (folder / "config").read_bytes() == config


class Fabric(Card):
    programs, is_running = ("systemctl", "systemd-run", "modprobe"), False

    def run(self, *command):
        self.commands.append(" ".join(command))
        if command[0] == "systemd-run":
            put(self.folder / "sys/class/infiniband/dev0/ports/1", {"state": "4: ACTIVE"})
        self.is_running = command[0] == "systemd-run" or (self.is_running and command[1] != "stop")
        return (0, "active", "") if self.is_running or command[1] != "is-active" else (3, "inactive", "")


@pytest.mark.parametrize("state", ["2: INIT", "4: ACTIVE", "1: DOWN"])
def test_a_subnet_manager_starts_only_for_a_port_that_stays_in_init(tmp_path, monkeypatch, state):
    monkeypatch.setattr(opensm, "WAIT_SECONDS", 0)
    put(
        tmp_path / "sys/class/infiniband/dev0/ports/1",
        {"state": state, "gids/0": "fe80:0000:0000:0000:0002:c903:00a1:0b01"},
    )
    machine, tuned = Fabric(tmp_path), tuning("opensm", device="dev0", port=1)
    if "DOWN" in state:
        with pytest.raises(Failure, match="dev0 has no link"):
            apply(machine, tuned)
        return
    before = apply(machine, tuned)
    assert machine.is_running == ("INIT" in state)
    assert ("opensm --guid 0x0002c90300a10b01 --priority 0" in " ".join(machine.commands)) == machine.is_running
    kinds.undo(machine, tuned, before)
    assert not machine.is_running


def test_the_kernels_clients_and_tcp_count_as_users_and_a_silent_host_is_not_idle(tmp_path):
    class Host(Card):
        programs = ("rdma",)

        def rdma(self, *words):
            pairs = '[{"ifname": "a", "type": "GSI"}, {"ifname": "b", "type": "RC", "comm": "nvme_rdma"}]'
            return (
                pairs
                if words[-1] == "qp"
                else '[{"ifname": "a", "comm": "ib_core"}, {"ifname": "a", "pid": 7, "comm": "ibacm"}]'
            )

    put(
        tmp_path,
        {"proc/net/tcp": "  sl\n   0: 0103650A:0801 0903650A:D431 01 0\n   1: 0101650A:0016 00000000:0000 0A 0"},
    )
    ports = [{"device": name, "interfaces": [f"rail-{name}"]} for name in "abcd"]
    links = {f"rail-{name}": {"addresses": [f"10.101.{at}.1/24"][: name != "d"]} for at, name in enumerate("abcd", 1)}
    machine = Host(tmp_path)
    assert users.probe(machine, ports, links) == {
        "rail-b": ["the kernel's nvme_rdma"],
        "rail-c": ["TCP connections with 10.101.3.9"],
    }
    machine.programs = ()
    assert list(users.probe(machine, ports, links)) == ["rail-a", "rail-b", "rail-c"]
