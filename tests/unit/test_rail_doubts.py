"""Hosts on which a fault could pass for the way they are built, and healthy ones that look much the same."""

import pytest
from support.sysroot import pci
from support.trees import Tree, alarms, devices, nics

FOUR = range(4)
IB = {"link": "InfiniBand"}
DARK = {"state": "DOWN", "gid": None, "rate": 40}
RAILS, ONE, FRONT_RAIL = nics("r", FOUR, near=True), nics("r", [0]), nics("r", [0], default_route=True)
SECOND_PORTS = nics("b", FOUR, near=True, net="b", function=1)
FRONT = nics("front", [0], net="eth", rate=25, model="0x1015", default_route=True)
SIDE = nics("side", [0], net="side", rate=25, model="0x1015")
BROADCOM = {"driver": "bnxt_en", "model": "0x16d7"}
# The two ports of one card, on a switch with no GPU.
IDLE_CARD = [nics(f"idle{n}_", [6], near=True, net=f"idle{n}_", function=n, model="0x101d") for n in (0, 1)]

# The NICs of a host with four GPUs; its working rails; and a finding, with the port that it names.
CASES = {
    "dead InfiniBand and a side port": ([ONE | IB | DARK, FRONT, SIDE], [], "error rail-down r0"),
    "dead InfiniBand and another vendor's": ([ONE | IB | DARK, SIDE | BROADCOM], [], "error rail-down r0"),
    "dead InfiniBand and another vendor's front end": ([ONE | IB | DARK, FRONT | BROADCOM], [], "error rail-down r0"),
    "dead InfiniBand and storage, all beside GPUs": (
        [nics("r", [0, 2], near=True, **IB, **DARK), SIDE | {"near_gpu": [1], "rate": 100}],
        [],
        "error rail-down r2",
    ),
    "dead RoCE with an address": ([ONE | {"state": "DOWN"}, FRONT, SIDE], [], "error rail-down r0"),
    "dead RoCE with none": ([ONE | DARK, FRONT, SIDE], ["side0"], "warning rail-down r0"),
    "one of two dead, with no address": ([ONE, nics("r", [1], **DARK)], ["r0"], "warning rail-down r1"),
    "a card like the front end is dark": ([FRONT_RAIL, nics("r", [1], **DARK)], ["r0"], "warning rail-down r1"),
    "one of two at a quarter": ([ONE, nics("r", [1], rate=100)], ["r0"], "warning rail-slow r1"),
    "slower storage beside a dead rail": (
        [
            nics("r", range(3), near=True),
            nics("r", [3], near=True, **DARK),
            nics("s", [3], net="s", near=True, slot=2, rate=200),
        ],
        ["r0", "r1", "r2"],
        "error rail-down r3",
    ),
    "a dark card beside a full set": (
        [RAILS | IB, nics("s", [0], net="s", near=True, slot=2, **IB, **DARK)],
        RAILS["names"],
        "info rail-down s0",
    ),
    "one cable to a card": ([RAILS, SECOND_PORTS | DARK], RAILS["names"], "info rails-doubtful b3"),
    "a plane with no addresses": ([RAILS, SECOND_PORTS | {"gid": None}], RAILS["names"], "warning no-routable-gid b3"),
    "a plane with no subnet manager": (
        [RAILS | IB, SECOND_PORTS | IB | {"state": "INIT"}],
        RAILS["names"],
        "warning no-subnet-manager b3",
    ),
    "the front end and an idle card": (
        [FRONT_RAIL, *(port | DARK for port in IDLE_CARD)],
        ["r0"],
        "info rails-doubtful idle1_6",
    ),
    "the front end and another vendor's idle card": (
        [FRONT_RAIL, *(port | DARK | BROADCOM for port in IDLE_CARD)],
        ["r0"],
        "info rails-doubtful idle1_6",
    ),
    "InfiniBand and a card with no address": (
        [ONE | IB | {"rate": 100}, *(port | {"gid": None, "rate": 100} for port in IDLE_CARD)],
        ["r0"],
        "info no-routable-gid idle0_6",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_a_port_that_may_be_a_rail_is_named_until_the_rails_are_listed(tmp_path, case):
    entries, rails, finding = CASES[case]
    tree, (severity, id, port) = Tree(tmp_path, *entries), finding.split()
    found = tree.hardware()
    assert devices(found) == rails
    naming = [item for item in found.findings if f"{port}:1" in item.evidence]
    assert [(item.severity, item.id, "railup_rails" in item.fix) for item in naming] == [(severity, id, True)]
    if severity == "info":
        assert alarms(found) == []
    if rails:
        assert tree.hardware(rails=rails).findings == []


@pytest.mark.parametrize(
    "entries",
    [
        [
            RAILS,
            nics("r", [4, 5, 6], function=1, near_gpu=[0, 1, 2]),
            nics("r", [7], function=1, near_gpu=[3], default_route=True),
        ],
        [FRONT_RAIL | IB, nics("r", [1], **IB)],
        [FRONT_RAIL, SIDE],
        [FRONT_RAIL | IB, SIDE | BROADCOM],
    ],
    ids=["two to a switch", "one of two", "a side port", "another vendor's side port"],
)
def test_the_default_route_may_be_on_a_rail(tmp_path, entries):
    found = Tree(tmp_path, *entries).hardware()
    expected = [name for entry in entries for name in entry["names"] if name[0] == "r"]
    assert (sorted(devices(found)), found.findings) == (expected, [])


@pytest.mark.parametrize(
    ("entries", "severity", "due"),
    [
        ([ONE, nics("x", [1])], "error", 2),
        ([nics("r", range(2)), nics("x", [2])], "warning", 0),
        ([ONE, nics("x", [1], model="0x1015")], "info", 0),
        ([FRONT, nics("x", [1], **IB)], "error", 2),
    ],
)
def test_a_card_with_no_rdma_device_is_named(tmp_path, entries, severity, due):
    tree, name = Tree(tmp_path, *entries), entries[-1]["names"][0]
    address = tree.card(name).name
    (tmp_path / "sys/class/infiniband" / name).unlink()
    found = tree.hardware()
    assert [(item.id, item.severity) for item in found.findings if address in item.evidence] == [
        ("no-rdma-device", severity)
    ]
    assert (found.rails_due, tree.hardware(rail_count=len(found.rails)).findings) == (due, [])


def without_gpus(tree, numbers):
    for number in numbers:
        (tree.root / "sys/bus/pci/devices" / tree.gpu(number).name).unlink()
    return tree


@pytest.mark.parametrize("model", ["B200", "MI300X"])
def test_half_a_board_is_missed_by_the_rails_that_it_leaves(tmp_path, model):
    tree = without_gpus(Tree(tmp_path, gpus=(model, 8)), FOUR)
    found = tree.hardware()
    assert (len(found.rails), found.gpus_due, alarms(found)) == (8, 8, ["gpu-missing"])
    assert alarms(tree.hardware(gpu_count=4)) == []


@pytest.mark.parametrize(("lost", "severity"), [(2, "warning"), (4, "info")])
def test_a_switch_without_its_pcie_gpus_is_named(tmp_path, lost, severity):
    found = without_gpus(Tree(tmp_path, gpus=("H100", 8)).with_gpu_id("26b9"), range(lost)).hardware()
    missing = [(item.severity, "mlx5_1" in item.evidence) for item in found.findings if item.id == "gpu-missing"]
    assert (missing, found.gpus_due) == ([(severity, True)], 0)


def test_a_host_that_has_lost_every_gpu(tmp_path):
    tree = without_gpus(Tree(tmp_path, gpus=("H100", 8)), range(8))
    assert [(item.id, item.severity) for item in tree.hardware().findings] == [("gpu-missing", "warning")]
    pci(tmp_path, 0xE0, 0, ("0x10de", "0x22a3", "0x068000"), "nvidia-nvswitch", False)
    assert [(item.id, item.severity) for item in tree.hardware().findings] == [("gpu-missing", "error")]
    assert tree.hardware(gpu="none").findings == []


def test_a_display_card_is_no_part_of_a_set(tmp_path):
    tree = Tree(tmp_path, nics("r", range(2)), gpus=("H100", 2)).with_gpu_id("2331")
    pci(tmp_path, 0xE0, 0, ("0x10de", "0x25b2", "0x030000"), "nvidia", False)
    assert tree.hardware().findings == []


def test_one_port_too_many_may_serve_storage(tmp_path):
    tree = Tree(tmp_path, RAILS, nics("s", [0], net="s", near=True, slot=2))
    for number in FOUR:
        pci(tmp_path, 0x10 * (number + 1), 3, ("0x10de", "0x2330", "0x030200"), "nvidia", True)
    (finding,) = tree.hardware().findings
    assert (finding.severity, "storage" in finding.evidence) == ("info", True)
