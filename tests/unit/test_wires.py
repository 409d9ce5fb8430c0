"""Hosts whose devices misstate their wires, or hide a loss: from the files of /sys to the verdict."""

import pytest
from support.collectives import bench, edit
from support.sysroot import link, netdev, pci, put
from support.trees import Tree, alarms, ceiling, devices, nics

from railup.launch.job import JobNode
from railup.prove.fabric import perftest
from railup.settings import checked, effective

CONNECTX_7 = ("0x15b3", "0x1021", "0x020000")
FOUR, EIGHT = range(4), range(8)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("RAILUP_HOME", str(tmp_path / "home"))


def pair(tree, **settings):
    found = tree.hardware(**settings)
    given = effective({}, checked({f"railup_{key}": value for key, value in settings.items()}, "in the test"))
    return [JobNode(name, name, f"10.0.0.{number}", "eth0", found, given) for number, name in enumerate("ab", 1)]


def judged(tree, busbw, inside=370, spoil=None, **settings):
    nodes = pair(tree, retests=0, **settings)
    answer = bench(nodes, busbw, alone=dict.fromkeys("ab", (inside,)), spoil=spoil, min_bytes=1 << 30)
    return answer["verdict"], {item["id"] for item in answer["findings"] if item["severity"] != "info"}


def fix_for(found, id):
    return next(finding.fix for finding in found.findings if finding.id == id)


def bonded(root, count=8, model="2329", mode="802.3ad 4", members=2, driver="mlx5_core"):
    """Each card's ports are one bond, and its one RDMA device shows the rate of a member."""
    tree = Tree(root, nics("lag", range(count), driver, near=True, net="bond", rate=200), gpus=("H100", 8))
    for number in range(count):
        names = [f"eth{number}p{port}" for port in range(members)]
        for port, name in enumerate(names):
            card = tree.card(f"lag{number}")
            netdev(root, card.with_name(f"{card.name[:-1]}{port}"), name)
            tree.put(f"sys/class/net/{name}", speed=200_000)
            link((root / "sys/class/net" / name).resolve() / "master", root / f"sys/devices/virtual/net/bond{number}")
        speed = 200_000 * (1 if "backup" in mode else members)
        tree.put(
            f"sys/class/net/bond{number}", speed=speed, **{"bonding/slaves": " ".join(names), "bonding/mode": mode}
        )
    return tree.with_gpu_id(model)


@pytest.mark.parametrize(
    ("shape", "busbw", "queue_pairs"),
    [
        ({}, 400, "4"),
        ({"count": 4}, 200, "4"),
        ({"count": 2, "members": 4}, 200, "8"),
        ({"mode": "balance-xor 2", "driver": "bnxt_en"}, 400, "4"),
        ({"mode": "active-backup 1"}, 200, None),
    ],
)
def test_a_bond_has_the_rate_of_the_members_that_share_its_load(tmp_path, shape, busbw, queue_pairs):
    node, _ = pair(bonded(tmp_path, **shape))
    assert (ceiling(node.hardware), alarms(node.hardware)) == (busbw, [])
    assert node.hardware.env.get("NCCL_IB_QPS_PER_CONNECTION") == queue_pairs
    assert perftest.verbs_for(node) == [perftest.BOND_WRITE if queue_pairs else perftest.WRITE]


def test_a_bond_is_found_beneath_a_vlan(tmp_path):
    tree = bonded(tmp_path, 1).put("sys/class/net/bond0.7", lower_bond0="", operstate="up")
    for index in range(4):
        tree.put("sys/class/infiniband/lag0/ports/1/gid_attrs/ndevs", **{str(index): "bond0.7"})
    assert [(rail.interface, rail.rate_gbps) for rail in tree.hardware().rails] == [("bond0.7", 400)]


def test_members_that_keep_their_own_devices_are_not_counted_twice(tmp_path):
    tree = Tree(tmp_path, *(nics(stem, [0], near=True, net=stem, rate=200, function=n) for n, stem in enumerate("pq")))
    tree.put("sys/class/net/bond0", speed=400_000, **{"bonding/slaves": "p0 q0", "bonding/mode": "802.3ad 4"})
    for name in ("p0", "q0"):
        link((tmp_path / "sys/class/net" / name).resolve() / "master", tmp_path / "sys/class/net/bond0")
    assert [rail.rate_gbps for rail in tree.hardware().rails] == [200, 200]


def test_bonds_that_carry_one_members_worth_fail(tmp_path):
    tree = bonded(tmp_path)
    assert judged(tree, 360) == ("pass", set())
    assert judged(tree, 165) == ("fail", {"bandwidth-low"})


def test_an_h800_is_held_to_its_nvlink(tmp_path):
    tree = bonded(tmp_path, model="2324")
    assert judged(tree, 160, inside=160) == judged(tree, 182, inside=160) == ("pass", set())
    assert judged(tree, 80, inside=160) == ("fail", {"bandwidth-low"})
    assert judged(tree, 80, inside=80) == ("fail", {"bandwidth-low", "single-host-slow"})


@pytest.mark.parametrize("member", [{"operstate": "down", "speed": -1}, {}], ids=["no link", "kept out by LACP"])
@pytest.mark.parametrize("bonds", [[3], EIGHT], ids=["one", "all"])
def test_a_bond_without_a_member_fails_and_lowers_nothing(tmp_path, member, bonds):
    tree = bonded(tmp_path)
    for number in bonds:
        tree.put(f"sys/class/net/eth{number}p1", **member).put(f"sys/class/net/bond{number}", speed=200_000)
    assert (ceiling(tree.hardware()), alarms(tree.hardware())) == (400 - 25 * len(bonds), ["rail-slow"] * len(bonds))
    assert judged(tree, 200) == ("fail", {"rail-slow", "bandwidth-low"})


def two_functions(root, cables=1, width=4, labels=True, **second):
    """A GB10, and a card that shows each of its two ports on each of two PCIe links."""
    entries = [
        nics(f"{half}{port}_", [0], near=True, net=f"{half}{port}_", rate=200, slot=slot, function=port)
        | ({} if port < cables else {"state": "DOWN", "gid": None, "rate": 40})
        | (second if half == "y" and port < cables else {})
        for slot, half in enumerate("xy", 1)
        for port in (0, 1)
    ]
    tree = Tree(root, *entries, gpus=("H100", 1)).with_gpu_id("2e12")
    tree.link(tree.gpu(0), (2.5, 1), (2.5, 16))
    for name in (entry["names"][0] for entry in entries):
        tree.link(tree.card(name), (32, width), (32, width))
        tree.put(f"sys/class/infiniband/{name}", sys_image_guid="0c42:a103:0000:0001")
        if labels:
            tree.put(f"sys/class/net/{name}", phys_port_name=f"p{name[1]}")
    return tree


@pytest.mark.parametrize("labels", [True, False])
@pytest.mark.parametrize("cables", [1, 2])
def test_a_wire_behind_two_functions_counts_once_and_both_are_used(tmp_path, cables, labels):
    found = two_functions(tmp_path / "a", cables, labels=labels).hardware()
    assert (len(found.rails), ceiling(found), alarms(found)) == (2 * cables, 25 * cables, [])


def test_a_gpu_on_the_chip_needs_no_gpudirect_and_must_fill_the_wire(tmp_path):
    tree, copied = two_functions(tmp_path / "a"), edit("/GDRDMA", "")
    assert judged(tree, 23, spoil=copied) == ("pass", set())
    assert judged(tree, 12, spoil=copied) == ("fail", {"bandwidth-low"})


@pytest.mark.parametrize(("fault", "id"), [({"gid": None}, "no-routable-gid"), ({"state": "DOWN"}, "rail-down")])
def test_a_half_that_cannot_be_used_is_a_fault_if_the_wire_needs_it(tmp_path, fault, id):
    assert alarms(two_functions(tmp_path / "narrow", **fault).hardware()) == [id]
    wide = two_functions(tmp_path / "wide", width=16, **fault).hardware()
    assert (devices(wide), ceiling(wide), alarms(wide)) == (["x0_0"], 25, [])


def test_a_half_that_is_gone_or_left_out_is_missed(tmp_path):
    tree = two_functions(tmp_path / "a")
    assert "y0_0" in fix_for(tree.hardware(rails=["x0_0"]), "rail-missing")
    for name in ("y0_0", "y1_0"):
        (tree.root / "sys/class/infiniband" / name).unlink()
    assert judged(tree, 12) == ("fail", {"rail-missing", "bandwidth-low"})


def test_two_ports_of_one_card_are_two_wires(tmp_path):
    tree = Tree(tmp_path, *(nics(stem, [0], near=True, net=stem, function=n) for n, stem in enumerate("pq")))
    for name in ("p0", "q0"):
        tree.put(f"sys/class/infiniband/{name}", sys_image_guid="0c42:a103:0000:0001")
    assert ceiling(tree.hardware()) == 100


def on_efa(root, product, count, model="0xefa3"):
    entry = nics("rdmap", range(count), "efa", net=None, link="Unknown", rate=100, model=model)
    return Tree(root, entry, gpus=("B200", 8)).virtual(product)


@pytest.mark.parametrize(
    ("product", "count", "model", "busbw", "expected"),
    [
        ("p6-b200.48xlarge", 8, "0xefa3", 400, []),
        ("p5en.48xlarge", 16, "0xefa2", 400, []),
        ("p6-b200.48xlarge", 4, "0xefa3", 200, ["rail-missing"]),
        ("p9.48xlarge", 8, "0xefa1", 100, []),
        ("p9.48xlarge", 8, "0xefa3", 0, ["rate-unknown"]),
    ],
)
def test_efa_takes_its_rate_and_number_from_the_instance_type(tmp_path, product, count, model, busbw, expected):
    found = on_efa(tmp_path, product, count, model).hardware()
    assert (ceiling(found), alarms(found)) == (busbw, expected)


def test_a_figure_that_suits_efas_false_rate_does_not_pass(tmp_path):
    known, unknown = on_efa(tmp_path / "a", "p6-b200.48xlarge", 8), on_efa(tmp_path / "b", "p9.48xlarge", 8)
    assert judged(unknown, 85, inside=650) == ("warn", {"rate-unknown"})
    assert judged(unknown, 85, inside=650, rail_gbps=400) == ("fail", {"bandwidth-low"})
    assert judged(known, 377, inside=650) == ("pass", set())
    assert judged(known, 85, inside=650) == ("fail", {"bandwidth-low"})


def test_an_instance_that_was_started_without_its_efa_devices(tmp_path):
    tree = on_efa(tmp_path, "p6-b200.48xlarge", 0)
    assert "network cards" in fix_for(tree.hardware(), "rail-missing")
    assert alarms(tree.hardware(nic="none")) == alarms(tree.virtual("g5.48xlarge").hardware()) == []


@pytest.mark.parametrize(
    ("gpu", "has_function", "verdict"), [("2941", False, "fail"), ("2901", True, "fail"), ("2901", False, "pass")]
)
def test_with_data_direct_the_uplink_is_not_the_limit(tmp_path, gpu, has_function, verdict):
    ports = (nics(stem, FOUR, near=True, net=stem, function=n, model="0x1023") for n, stem in enumerate("pq"))
    tree = Tree(tmp_path, *ports, gpus=("B200", 4)).with_gpu_id(gpu)
    for name in devices(tree.hardware()):
        tree.link(tree.card(name))
    if has_function:
        pci(tmp_path, 0xE0, 0, ("0x15b3", "0x2100", "0x080100"), "mlx5_ib", False)
    assert judged(tree, 185, inside=680)[0] == verdict


@pytest.mark.parametrize("is_guest", [False, True])
def test_no_function_of_an_nvlink_bridge_is_a_rail(tmp_path, is_guest):
    """Only two of the four have the mark. A guest sees each in a slot of its own."""
    nodes = [{} if is_guest else {"near_gpu": [0], "function": number} for number in FOUR]
    bridge = [
        nics("m", [number], net=None, link="InfiniBand", rate=100, vpd="SMDL=SW_MNG" if number < 2 else "PN") | node
        for number, node in enumerate(nodes)
    ]
    tree = Tree(tmp_path, *bridge, gpus=("B200", 8))
    for number in FOUR if is_guest else []:
        tree.put(f"sys/class/infiniband/m{number}", sys_image_guid="0c42:a103:0000:0001")
    found = tree.hardware()
    assert (found.rails, alarms(found)) == ([], [])
    assert [port["reason"] for port in found.other_ports] == ["it manages NVLink"] * 4


@pytest.mark.parametrize("near", [True, False])
def test_a_rail_that_every_host_has_lost_still_fails(tmp_path, near):
    tree = Tree(tmp_path, nics("r", range(7), near=near), gpus=("H100", 8))
    verdict, ids = judged(tree, 340)
    assert (verdict, "rail-missing" in ids) == ("fail", True)
    assert judged(tree, 340, rail_count=7) == ("pass", set())


def test_a_card_of_two_ports_that_is_gone_is_missed(tmp_path):
    found = Tree(tmp_path, *(nics(stem, range(3), near=True, net=stem, function=n) for n, stem in enumerate("pq")))
    assert (found.hardware().rails_due, alarms(found.hardware())) == (8, ["rail-missing"])


def test_the_front_end_alone_is_no_fabric_for_a_whole_board(tmp_path):
    front = nics("front", [0], net="eth", rate=100, default_route=True)
    assert alarms(Tree(tmp_path, front, gpus=("H100", 8)).hardware()) == ["rails-doubtful"]


@pytest.mark.parametrize("model", ["H100", "MI300X"])
def test_a_gpu_that_has_left_the_bus_is_missed_and_its_rail_is_kept(tmp_path, model):
    tree = Tree(tmp_path, gpus=(model, 8))
    (tmp_path / "sys/bus/pci/devices" / tree.gpu(2).name).unlink()
    found = tree.hardware()
    assert (len(found.rails), found.gpus_due) == (8, 8)
    assert [item.severity for item in found.findings if item.id == "gpu-missing"] == ["error"]
    assert "gpu-missing" not in alarms(tree.hardware(gpu_count=7))


@pytest.mark.parametrize(
    "lines",
    [
        ["NVRM: Xid (PCI:0000:23:00): 79, pid=0, GPU has fallen off the bus."],
        ["NVRM: GPU 0000:23:00.0: GPU has fallen off the bus."],
        [
            "NVRM: The NVIDIA GPU 0000:23:00.0",
            "NVRM: (PCI ID: 10de:2330) installed in this system has",
            "NVRM: fallen off the bus and is not responding to commands.",
        ],
    ],
)
def test_a_gpu_that_fell_off_the_bus_is_an_error_until_the_next_boot(tmp_path, lines):
    tree, log = Tree(tmp_path).put("proc", uptime="900000.0 1.0"), "".join(f"[   12.5] {line}\n" for line in lines)
    put(tmp_path / "var/log", {"kern.log": log})
    (finding,) = tree.hardware().findings
    assert (finding.id, finding.severity, "0000:23:00" in finding.evidence) == ("gpu-xid", "error", True)
    put(tmp_path / "var/log", {"kern.log": log + "[    0.0] Linux version 6.8.0\n"})
    assert tree.hardware().findings == []


def test_a_dead_rails_fix_is_in_the_words_of_its_fabric(tmp_path):
    def fix(tree, device):
        return fix_for(tree.put(f"sys/class/infiniband/{device}/ports/1", state="1: DOWN").hardware(), "rail-down")

    assert "cable" in fix(Tree(tmp_path / "metal"), "mlx5_0")
    assert "physical host" in fix(Tree(tmp_path / "guest").virtual("Virtual Machine"), "mlx5_0")
    assert "instance" in fix(on_efa(tmp_path / "efa", "p6-b200.48xlarge", 8), "rdmap0")
