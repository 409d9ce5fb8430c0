"""Which ports are taken for rails, on awkward hosts."""

import os
import shutil

import pytest
from support.sysroot import link
from support.trees import Tree, alarms, devices, ipv4_gid, nics

from railup.hardware import overrides

FOUR = range(4)
RAILS = nics("r", FOUR, near=True)
FLAT = nics("r", FOUR)
THREE = nics("r", range(3), near=True)
FRONT = nics("front", [0], net="eth", rate=100, default_route=True)
IB = {"link": "InfiniBand"}
DOWN = {"state": "DOWN", "gid": None, "rate": 40}


def storage(numbers=(0, 1), **more):
    return nics("store", numbers, net="store", **{"rate": 100} | more)


# The NICs of a host with four GPUs. Those named r0, r1 ... are its rails.
HEALTHY = {
    "storage at the processor": [RAILS, storage(rate=400), FRONT],
    "slower storage on the rails' switches": [RAILS, storage(near=True, slot=2)],
    "storage of another model on the rails' switches": [RAILS, storage(near=True, slot=2, rate=400, model="0xa2dc")],
    "Ethernet storage beside InfiniBand": [RAILS | IB, storage(FOUR, near=True, slot=2, rate=400)],
    "storage beside a GPU that shares a rail": [nics("r", [0, 2], near=True), storage([1], near=True)],
    "unaddressed storage": [RAILS, storage(near=True, slot=2, rate=400, gid=None)],
    "unplugged second ports": [RAILS, nics("b", FOUR, near=True, net="b", function=1, **DOWN)],
    "NVLink management": [RAILS | IB, nics("m", FOUR, net=None, rate=100, vpd="SMDL=SW_MNG", state="INIT", **IB)],
    "flat, with storage": [FLAT, storage(), FRONT],
    "flat, with as much storage as rails": [nics("r", range(2)), storage()],
    "flat, with faster storage": [FLAT | {"rate": 200}, storage([0], rate=400)],
    "flat, with spare ports": [FLAT, storage(**DOWN)],
    "flat, with another vendor's storage": [nics("r", range(2), "bnxt_en"), storage(FOUR, rate=25)],
    "flat InfiniBand, with unused Ethernet": [nics("r", [0], rate=100, **IB), storage(FOUR, **DOWN)],
    "only the front end is beside a GPU": [FLAT, FRONT | {"near_gpu": [0]}],
    "only slow storage is beside a GPU": [FLAT, storage([0], near=True, rate=25)],
    "the front end is as fast as the rails": [nics("r", [0, 2], near=True), FRONT | {"rate": 400, "near_gpu": [1]}],
    "the default route is on a rail": [THREE, nics("r", [3], near=True, default_route=True)],
    "flat, with the default route on a rail": [nics("r", range(3)), nics("r", [3], default_route=True)],
    "flat, with a front end like the rails": [nics("r", range(2)), FRONT | {"rate": 400}],
    "a dark port between two rails": [nics("r", [0, 2], near=True), storage([1], near=True, **DOWN)],
    "EFA, of which only some are beside a GPU": [
        nics("r", numbers, "efa", net=None, near=near, link="Unknown")
        for numbers, near in ((FOUR, True), ([4, 5], False))
    ],
    "one NIC and a spare": [nics("r", [0], default_route=True), storage([0], **DOWN, model="0x1015")],
    "flat, with an idle front-end card": [nics("r", range(2)), FRONT | {"rate": 200}, storage([0], rate=200, gid=None)],
    "flat, with a dark front-end card": [nics("r", range(2)), FRONT | {"rate": 200}, storage(**DOWN, model="0x101d")],
    "flat, with addressed storage at half the rate": [nics("r", range(2)), storage([0], rate=200)],
    "flat RoCE, with as many unused InfiniBand ports": [FLAT, storage(FOUR, **IB, **DOWN)],
    "a replaced card": [THREE, nics("r", [3], near=True, model="0x1023")],
    "bonds": [nics("r", FOUR, near=True, net="bond"), nics("front", [9], net="bond", default_route=True)],
    "EFA": [nics("r", range(8), "efa", net=None, link="Unknown", rate=100), FRONT],
    "EFA that calls itself Ethernet": [nics("r", FOUR, "efa", net=None, gid=None, rate=100)],
}
LAST = nics("r", [3], near=True)
# Their NICs, their working rails, and their alarms.
FAULTY = {
    "slow": ([THREE, LAST | {"rate": 100}, storage()], 4, ["rail-slow"]),
    "no address": ([THREE, LAST | {"gid": None}], 3, ["no-routable-gid"]),
    "gone from the bus": ([THREE, storage([0], rate=400)], 3, ["rail-missing"]),
    "no subnet manager": ([RAILS | IB | {"state": "INIT"}, storage()], 0, ["no-subnet-manager"] * 4),
    "all down": ([RAILS | DOWN, storage(), FRONT], 0, ["rail-down"] * 4),
    "all down, and another vendor's storage": ([RAILS | DOWN, storage(driver="bnxt_en")], 0, ["rail-down"] * 4),
    "one of eight ports down": (
        [
            RAILS,
            nics("rb", range(3), near=True, net="b", function=1),
            nics("b", [3], near=True, function=1, net="b", **DOWN),
        ],
        7,
        ["rail-down"],
    ),
    "flat, down": ([nics("r", range(3)), nics("r", [3], **DOWN), storage()], 3, ["rail-down"]),
    "flat, slow": ([nics("r", range(3)), nics("r", [3], rate=200), storage()], 4, ["rail-slow"]),
    "flat, all down": ([FLAT | IB | DOWN, storage(), FRONT], 0, ["rail-down"] * 4),
    "flat, down beside an idle card": (
        [nics("r", [0]), nics("r", [1], state="DOWN"), storage([0], rate=200, gid=None)],
        1,
        ["rail-down"],
    ),
    "flat, one of two slow": ([nics("r", [0]), nics("s", [1], rate=200)], 1, ["rail-slow"]),
    "flat, all down beside as many fast storage ports": (
        [FLAT | IB | DOWN, storage(range(3), rate=200), FRONT | {"rate": 200}],
        0,
        ["rail-down"] * 4,
    ),
    "the only rail down, beside the front end": ([nics("r", [0], **IB, **DOWN), FRONT], 0, ["rail-down"]),
    "the only rail down, beside an idle port": (
        [nics("r", [0], **IB, **DOWN), storage([0], gid=None)],
        0,
        ["rail-down"],
    ),
    "the only RoCE rail down": ([nics("r", [0], state="DOWN"), FRONT], 0, ["rail-down"]),
    "every second port down": (
        [RAILS, nics("b", FOUR, near=True, net="b", function=1, state="DOWN")],
        4,
        ["rail-down"] * 4,
    ),
    "gone, and the front end is on its switch": ([THREE, FRONT | {"near_gpu": [3]}], 3, ["rail-missing"]),
    "flat, gone": ([nics("r", range(3)), FRONT], 3, ["rails-doubtful"]),
    "flat, no addresses": ([FLAT | {"gid": None}, storage()], 0, ["no-routable-gid"] * 4),
}


@pytest.mark.parametrize("case", HEALTHY)
def test_a_healthy_host_has_its_rails_and_no_alarm(tmp_path, case):
    found = Tree(tmp_path, *HEALTHY[case]).hardware()
    assert devices(found) == [name for entry in HEALTHY[case] for name in entry["names"] if name[0] == "r"]
    assert alarms(found) == []
    assert len(found.rails + found.other_ports) == sum(len(entry["names"]) for entry in HEALTHY[case])
    assert all(port["reason"] for port in found.other_ports)


@pytest.mark.parametrize("case", FAULTY)
def test_a_faulty_rail_is_named_and_nothing_stands_in_for_it(tmp_path, case):
    entries, working, expected = FAULTY[case]
    found = Tree(tmp_path, *entries).hardware()
    assert ([name[0] for name in devices(found)], alarms(found)) == (["r"] * working, expected)


def test_ports_that_cannot_be_told_apart_are_mentioned(tmp_path):
    found = Tree(tmp_path, FLAT, storage(rate=400)).hardware()
    assert (len(found.rails), [(item.id, item.severity) for item in found.findings]) == (
        6,
        [("rails-doubtful", "info")],
    )


def test_a_host_with_no_gpu_leaves_out_a_far_slower_network(tmp_path):
    found = Tree(tmp_path, nics("r", range(2)), storage([0], rate=25), gpus=(None, 0)).hardware()
    assert (devices(found), alarms(found)) == (["r0", "r1"], [])


def test_a_port_that_may_be_a_broken_rail_is_mentioned(tmp_path):
    found = Tree(tmp_path, nics("r", range(2)), storage([0], **DOWN)).hardware()
    assert [(finding.id, finding.severity) for finding in found.findings] == [("rails-doubtful", "info")]


@pytest.mark.parametrize("stacking", ["lower", "master"])
def test_the_front_end_is_known_under_a_vlan_or_a_bond(tmp_path, stacking):
    tree = Tree(tmp_path, nics("r", [0]), nics("front", [0], net="eth"))
    tree.put("proc/net", route="Iface\nvlan7\t00000000\t010013C6\t0003\t0\t0\t0\t00000000\t0\t0\t0")
    tree.put("sys/class/net/vlan7", lower_bond0="").put("sys/class/net/bond0", mtu=1500)
    if stacking == "lower":
        tree.put("sys/class/net/bond0/bonding", slaves="eth0 eth1")
    else:
        link((tmp_path / "sys/class/net/eth0").resolve() / "master", tmp_path / "sys/class/net/bond0")
    found = tree.hardware()
    assert (devices(found), found.env["NCCL_SOCKET_IFNAME"]) == (["r0"], "=vlan7")


def test_the_front_end_is_known_by_an_ipv6_default_route(tmp_path):
    tree, zero = Tree(tmp_path, nics("r", [0]), nics("front", [0], net="eth")), "0" * 32
    routes = [
        f"{zero} 00 {zero} 00 {zero} {metric} 00000001 00000000 00000003 {name:>8}"
        for metric, name in (("ffffffff", "lo"), ("00000400", "eth0"))
    ]
    assert devices(tree.put("proc/net", route="Iface", ipv6_route="\n".join(routes)).hardware()) == ["r0"]


@pytest.mark.parametrize(("gid", "expected"), [(3, "r"), (None, "vf")])
def test_a_wire_counts_once_however_many_functions_share_it(tmp_path, gid, expected):
    virtual = nics("vf", FOUR, near=True, net="vf", function=2, model="0x101e")
    tree = Tree(tmp_path, RAILS | {"gid": gid}, virtual)
    for number in FOUR:
        link(tree.card(f"vf{number}") / "physfn", tree.card(f"r{number}"))
        tree.link(tree.card(f"r{number}"))
    found = tree.hardware()
    assert (devices(found), found.ceiling_busbw, alarms(found)) == ([f"{expected}{n}" for n in FOUR], 200, [])
    assert found.rails[0].pcie_capable == pytest.approx(63, abs=0.1)


def test_each_port_of_a_device_has_its_own_interface(tmp_path):
    tree = Tree(tmp_path, nics("r", [0], net="ib", **IB), gpus=("H100", 2))
    ports = tmp_path / "sys/class/infiniband/r0/ports"
    shutil.copytree(ports / "1", ports / "2")
    tree.put(tree.card("r0") / "net", **{"ib0/dev_port": 0, "ib1/dev_port": 1})
    found = tree.hardware()
    assert ([rail.interface for rail in found.rails], found.env["NCCL_IB_HCA"]) == (["ib0", "ib1"], "=r0:1,r0:2")
    assert tree.hardware(rails="r0:2").env["NCCL_IB_HCA"] == "=r0:2"


def test_hyper_v_folders_are_no_pcie_switch(tmp_path):
    tree = Tree(tmp_path / "host", FLAT | IB, gpus=("H100", 0))
    bus = tree.root / "sys/devices/LNXSYSTM:00/LNXSYBUS:00/ACPI0004:00/VMBUS:00"
    tree.put(bus / "a/pci0001:00/0001:00:00.0", vendor="0x10de", device="0x2330", **{"class": "0x030200"})
    link(tree.root / "sys/bus/pci/devices/0001:00:00.0", bus / "a/pci0001:00/0001:00:00.0")
    assert [card["path"] for card in tree.survey()["pci"] if card["vendor"] == "10de"] == [
        ["pci0001:00", "0001:00:00.0"]
    ]


def test_gids_with_holes_are_left_to_nccl(tmp_path):
    found = Tree(tmp_path, THREE, LAST | {"gid": 7}).hardware()
    assert [rail.gid_index for rail in found.rails] == [3, 3, 3, 7]
    assert "NCCL_IB_GID_INDEX" not in found.env
    assert ([finding.id for finding in found.findings], alarms(found)) == (["gid-indexes-differ"], [])


def test_ipv6_rails(tmp_path):
    found = Tree(tmp_path, RAILS | {"ipv6": True, "gid": 5}).hardware()
    assert (found.env["NCCL_IB_GID_INDEX"], found.env["NCCL_IB_ADDR_FAMILY"]) == ("5", "AF_INET6")
    assert found.rails[1].address == "fd00:0:0:1::a"


def test_the_gid_is_ipv4_roce_v2_and_off_the_default_route_unless_a_network_is_set(tmp_path):
    tree = Tree(tmp_path, nics("r", [0], net="eth", default_route=True))
    tree.gid("r0", 4, ipv4_gid("169.254.3.4"), "eth0.7").gid("r0", 5, "fd00" + ":0000" * 6 + ":0001", "eth0.7")
    tree.gid("r0", 6, ipv4_gid("10.7.0.2"), "eth0.7", "IB/RoCE v1").gid("r0", 7, ipv4_gid("10.7.0.2"), "eth0.7")
    assert [(rail.gid_index, rail.interface, rail.address) for rail in tree.hardware().rails] == [
        (7, "eth0.7", "10.7.0.2")
    ]
    env = tree.hardware(rail_network="fd00::/8").env
    assert (env["NCCL_IB_GID_INDEX"], env["NCCL_IB_ADDR_RANGE"]) == ("5", "fd00::/8")
    assert alarms(tree.hardware(rail_network="10.9.0.0/16")) == ["no-routable-gid"]


def test_efa_gets_no_verbs_settings(tmp_path):
    found = Tree(tmp_path, *HEALTHY["EFA"]).hardware(traffic_class=106)
    assert (found.nic_stack, found.ceiling_busbw, list(found.env)) == ("efa", 100, ["NCCL_SOCKET_IFNAME"])


def test_an_unknown_vendor_is_said_to_be_unknown(tmp_path):
    found = Tree(tmp_path, nics("erdma_", [0], "erdma")).hardware()
    assert (found.nic_stack, found.has_rdma, alarms(found)) == (None, True, ["no-rdma-device"])


def test_the_user_chooses_rails_even_of_another_vendor(tmp_path):
    tree = Tree(tmp_path, RAILS, storage(driver="bnxt_en"))
    for setting in ({"rails": "store1"}, {"env": {"NCCL_IB_HCA": "=store1"}}):
        found = tree.hardware(**setting)
        assert (found.nic_stack, devices(found), alarms(found)) == ("broadcom", ["store1"], [])
    assert alarms(tree.hardware(rails="r0,r9")) == ["rail-down"]
    assert alarms(tree.hardware(env={"NCCL_IB_HCA": "mlx9"})) == ["no-rdma-device"]
    assert tree.hardware(nic="none").env["NCCL_IB_DISABLE"] == "1"


@pytest.mark.parametrize(
    ("listed", "expected"),
    [("mlx5_1", [1, 10]), ("=mlx5_1", [1]), ("^=mlx5_1", [0, 10]), ("^mlx5_1", [0]), ("=mlx5_0:2,mlx5_1:1", [1])],
)
def test_a_list_of_devices_is_read_as_nccl_reads_it(listed, expected):
    assert [number for number in (0, 1, 10) if overrides.selects(listed, f"mlx5_{number}", 1)] == expected


def test_overrides_have_the_last_word(tmp_path):
    tree = Tree(tmp_path)
    given = {
        "NCCL_IB_GID_INDEX": None,
        "NCCL_IB_TC": 41,
        "NCCL_ALGO": "Tree",
        "NCCL_PXN_DISABLE": True,
        "UCX_TLS": ["rc", "sm"],
    }
    found = tree.hardware(env=given, traffic_class=106)
    assert found.env_with({"NCCL_ALGO": "Ring", "NCCL_DEBUG": "INFO", "NCCL_IB_GID_INDEX": "1"}) == {
        "NCCL_SOCKET_IFNAME": "=eno1",
        "NCCL_IB_HCA": "=mlx5_0:1,mlx5_1:1,mlx5_2:1,mlx5_3:1",
        "NCCL_IB_TC": "41",
        "NCCL_ALGO": "Tree",
        "NCCL_DEBUG": "INFO",
        "NCCL_PXN_DISABLE": "1",
        "UCX_TLS": "rc,sm",
    }
    assert (found.traffic_class, found.mpi_env["UCX_TLS"]) == (41, "rc,sm")
    assert tree.hardware(traffic_class=0).env["NCCL_IB_TC"] == "0"
    assert {rail.gid_index for rail in tree.hardware(env={"NCCL_IB_GID_INDEX": 2}).rails} == {2}
    assert alarms(tree.hardware(env={"NCCL_IB_GID_INDEX": 6})) == ["wrong-gid-index"] * 4


def test_any_one_file_may_be_missing_or_garbled(tmp_path):
    tree = Tree(tmp_path, nics("r", [0], near=True), gpus=("MI300X", 1))
    files = [path for path in tmp_path.rglob("*") if path.is_file() and "gids" not in path.parts[-2]]
    assert len(files) > 30
    for file in files:
        content = file.read_bytes()
        file.write_bytes(b"\xff\x00 x:y\n\n1 2 3\n")
        garbled = tree.hardware()
        file.unlink()
        for found in (garbled, tree.hardware()):
            assert devices(found) == ["r0"] or found.findings, file
        file.write_bytes(content)


def test_a_copy_may_lack_files_have_pipes_and_link_to_the_root(tmp_path):
    tree = Tree(tmp_path)
    (tree.card("mlx5_0") / "vendor").unlink()
    (tree.card("mlx5_1") / "vpd").unlink()
    os.mkfifo(tree.card("mlx5_1") / "vpd")
    entry = tmp_path / "sys/class/infiniband/mlx5_2"
    target = "/" + str(entry.resolve().relative_to(tmp_path))
    entry.unlink()
    entry.symlink_to(target)
    (tmp_path / "sys/class/infiniband/loop").symlink_to("loop")
    found = tree.hardware()
    assert (len(found.rails), alarms(found)) == (4, [])
