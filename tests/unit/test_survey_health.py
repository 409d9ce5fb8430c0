"""What is wrong with a host in itself, and beside the others."""

import pytest
from support.trees import Tree, alarms, ipv4_gid, nics

from ansible_collections.railup.cluster.plugins.module_utils.machine import Machine
from ansible_collections.railup.cluster.plugins.module_utils.probes import hardware as hardware_probe
from railup.plan import fleet
from railup.stacks.nvidia import probe as nvidia_probe

SMI_GPU = "00000000:{0}3:00.0, {1}, GPU-{0}, NVIDIA H100 80GB HBM3, 81559, 96.00.74.00.01, {2}"


class Answering(Machine):
    """A folder whose programs print what they are told to, by how their command starts."""

    def __init__(self, tree, answers):
        super().__init__(str(tree.root))
        self.answers = answers

    def has(self, program):
        return any(command.startswith(program) for command in self.answers)

    def run(self, *command):
        said = [text for start, text in self.answers.items() if " ".join(command).startswith(start)]
        return (0, said[0], "") if said and said[0] is not None else (2, "", "")


def asked(tree, answers, **settings):
    return tree.hardware(hardware_probe.probe(Answering(tree, answers)), **settings)


def evidence(found, id):
    return " ".join(finding.evidence for finding in found.findings if finding.id == id)


@pytest.fixture
def tree(tmp_path):
    return Tree(tmp_path, gpus=("H100", 2))


def test_acs_counts_on_switch_ports_of_bare_metal(tree):
    port = tree.card("mlx5_1").parent
    assert alarms(tree.acs(port, 0).acs(port.parent.parent, 0x1D).hardware()) == []
    found = tree.acs(port, 0x1D).hardware()
    assert (alarms(found), port.name in evidence(found, "acs-enabled")) == (["acs-enabled"], True)
    assert alarms(tree.put("proc", cpuinfo="flags\t\t: fpu hypervisor sse").hardware()) == []
    tree.put("proc", cpuinfo="").put("sys/class/dmi/id", sys_vendor="Amazon EC2", product_name="p6e.36xlarge")
    assert alarms(tree.hardware()) == []
    assert alarms(tree.put("sys/class/dmi/id", product_name="g5g.metal").hardware()) == ["acs-enabled"]


def test_an_ordinary_user_cannot_read_acs(tree):
    (tree.card("mlx5_1").parent / "config").write_bytes(b"\xff" * 64)
    assert tree.survey()["rdma"]["ports"][1]["pci"]["bridges"][-1]["acs"] is None


@pytest.mark.parametrize(("current", "bandwidth"), [((32, 8), 31.51), ((2.5, 16), 4)])
def test_a_degraded_link_is_named_and_lowers_no_expectation(tree, current, bandwidth):
    found = tree.link(tree.card("mlx5_1"), current).link(tree.card("mlx5_1").parent, current).hardware()
    assert (alarms(found), "mlx5_1" in evidence(found, "pcie-degraded")) == (["pcie-degraded"], True)
    assert (found.rails[1].pcie_current, found.rails[1].pcie_capable, found.ceiling_busbw) == (bandwidth, 63.02, 100)


def test_a_card_in_an_older_slot_is_limited_and_not_degraded(tree):
    found = tree.link(tree.card("mlx5_0"), (16, 16)).link(tree.card("mlx5_0").parent, (16, 16), (16, 16)).hardware()
    assert [(finding.id, finding.severity) for finding in found.findings] == [("pcie-limits-rail", "info")]
    assert found.rails[0].pcie_capable == 31.51


def test_a_switch_uplink_is_checked_but_is_not_on_the_way_to_the_gpu(tree):
    uplink = tree.card("mlx5_0").parent.parent
    found = tree.link(tree.card("mlx5_0")).link(uplink, (32, 4)).hardware()
    assert (alarms(found), found.rails[0].pcie_current) == (["pcie-degraded"], 63.02)


def test_an_idle_gpu_may_be_slow_but_not_narrow(tree):
    assert alarms(tree.link(tree.gpu(0), (2.5, 16)).hardware()) == []
    assert alarms(tree.link(tree.gpu(0), (2.5, 8)).hardware()) == ["pcie-degraded"]


@pytest.mark.parametrize(
    ("arp", "rules", "said"),
    [
        (0, None, "arp_ignore"),
        (1, None, ""),
        (1, "0:\tfrom all lookup local\n32766:\tfrom all lookup main\n", "no routing rule"),
        (1, "100:\tfrom 10.1.0.0/24 lookup 1\n", "no routing rule"),
        (1, "100:\tfrom 10.1.0.1 lookup 1\n101:\tfrom all oif rail1 lookup 2\n", ""),
        (0, "100:\tfrom 10.1.0.1 lookup 1\n101:\tfrom 10.1.0.2 lookup 2\n", "arp_ignore"),
    ],
)
def test_rails_that_share_a_subnet_need_routes_and_arp_settings(tree, arp, rules, said):
    routes = (tree.root / "proc/net/route").read_text()
    for number in (0, 1):
        tree.gid(f"mlx5_{number}", 3, ipv4_gid(f"10.1.0.{number + 1}"), f"rail{number}")
        routes += f"rail{number}\t0000010A\t00000000\t0001\t0\t0\t0\t00FFFFFF\t0\t0\t0\n"
    tree.put("proc/net", route=routes).put("proc/sys/net/ipv4/conf/all", arp_ignore=arp, arp_announce=2 * arp)
    found = asked(tree, {"ip -4 rule": rules})
    assert [rail.prefix for rail in found.rails] == [24, 24]
    assert alarms(found) == ["shared-subnet"] * bool(said)
    assert said in evidence(found, "shared-subnet")


def test_a_bond_that_lost_a_member(tmp_path):
    tree = Tree(tmp_path, nics("mlx5_bond_", [0], net="bond")).put("sys/class/net/bond0/bonding", slaves="a b")
    assert alarms(tree.put("sys/class/net", **{"a/operstate": "up", "b/operstate": "up"}).hardware()) == []
    assert alarms(tree.put("sys/class/net/b", operstate="down").hardware()) == ["rail-slow"]


def test_rails_that_are_set_up_differently(tree):
    tree.put("sys/class/net/rail1", mtu=1500).put("sys/class/infiniband/mlx5_0/tc/1", traffic_class="Global tclass=106")
    assert alarms(tree.hardware(traffic_class=106)) == ["rails-differ"]
    assert alarms(tree.hardware(traffic_class=41)) == ["rails-differ", "traffic-class-forced"]


@pytest.mark.parametrize(
    ("xid", "hours", "severity"), [(74, 2, ["warning"]), (74, 30, []), (31, 2, ["info"]), (48, None, ["warning"])]
)
def test_recent_xids(tree, xid, hours, severity):
    stamp = f"[{(100 - hours) * 3600}.123456] " if hours else ""
    line = f"Dec 25 gpu01 kernel: {stamp}NVRM: Xid (PCI:0000:23:00): {xid}, pid=7, name=python, details\n"
    tree.put("proc", uptime="360000.50 9.9").put("var/log", **{"kern.log": "[    1.0] boot\n" + line * 3})
    assert [finding.severity for finding in tree.hardware().findings if finding.id == "gpu-xid"] == severity
    assert f"0000:23:00 logged Xid {xid}" in evidence(tree.hardware(xid_hours=48), "gpu-xid")


@pytest.mark.parametrize("is_old", [False, True])
def test_what_nvidia_smi_says_of_each_gpu(tree, is_old):
    rows = [SMI_GPU.format(1, 0, "[N/A]"), SMI_GPU.format(2, 1, 3)]
    fields = "nvidia-smi --query-gpu=" + nvidia_probe.FIELDS.removesuffix(",compute_cap")
    answers = {
        "nvidia-smi -L": "",
        fields + ",compute_cap": None if is_old else "".join(f"{row}, 9.0\n" for row in rows),
        fields + " ": "\n".join(rows),
        "nvidia-smi --query-compute-apps=pid ": "70\n",
        "nvidia-smi --query-compute-apps=pid,gpu_uuid": "70, GPU-2\n",
        "nvidia-smi --query-remapped-rows": "00000000:13:00.0, No\n00000000:23:00.0, No\n",
    }
    found = asked(tree.put("sys/module/nvidia", version="580.82.07").put("proc/70", comm="python"), answers)
    assert [(gpu.uuid, gpu.memory_bytes >> 20, gpu.architecture) for gpu in found.gpus] == [
        (f"GPU-{number}", 81559, "9.0") for number in (1, 2)
    ]
    assert [[user["pid"] for user in gpu.users] for gpu in found.gpus] == [[], [70]]
    assert (alarms(found), "0000:23:00.0" in evidence(found, "gpu-memory-errors")) == (["gpu-memory-errors"], True)
    assert found.versions["gpu_driver"] == "580.82.07"


def test_a_gpu_that_the_driver_has_lost(tree):
    answers = {"nvidia-smi -L": "", "nvidia-smi --query-gpu": SMI_GPU.format(1, 0, 0) + ", 9.0"}
    survey = hardware_probe.probe(Answering(tree.put("sys/module/nvidia", version="580.82.07"), answers))
    for uid, expected in ((0, ["gpu-not-visible"]), (1000, [])):
        survey["system"]["uid"] = uid
        assert alarms(tree.hardware(survey)) == expected


def test_what_amdgpu_says_of_each_gpu(tmp_path):
    tree = Tree(tmp_path, gpus=("MI210", 2)).put("sys/class/kfd/kfd/topology/nodes/0", properties="simd_count 0")
    for index, number in ((0, 10), (1, 2)):
        properties = f"simd_count 416\ngfx_target_version 90010\ndomain 0\nlocation_id {(0x13 + 16 * index) << 8}"
        tree.put(f"sys/class/kfd/kfd/topology/nodes/{number}", gpu_id=500 + index, properties=properties)
        tree.put(tree.gpu(index), mem_info_vram_total=64 << 30, **{f"drm/renderD{128 + index}/dev": ""})
    tree.put("sys/class/kfd/kfd/proc", **{"70/vram_500": 4096, "70/vram_501": 0, "71/pasid": 1})
    found = tree.hardware()
    assert [(gpu.index, gpu.render_node, gpu.architecture) for gpu in found.gpus] == [
        (0, "/dev/dri/renderD129", "gfx90a"),
        (1, "/dev/dri/renderD128", "gfx90a"),
    ]
    assert ([[user["pid"] for user in gpu.users] for gpu in found.gpus], alarms(found)) == ([[71], [70, 71]], [])
    tree.put(tree.gpu(0) / "ras", umc_err_count="ue: 2\nce: 9").put(
        "proc", **{"cmdline": "ro", "sys/kernel/numa_balancing": 1}
    )
    assert alarms(tree.hardware()) == ["iommu-not-passthrough", "numa-balancing-on", "gpu-memory-errors"]


PFC = "pfc-cap 8 macsec-bypass off delay 7\nprio-pfc 0:off 1:off 2:off 3:{} 4:off 5:off 6:off 7:off\n"
ODDITIES = {
    "GPU driver": ("sys/module/nvidia", {"version": "570.1"}),
    "NIC driver": ("sys/module/mlx5_core", {"version": "24.10-3.2.5"}),
    "NIC firmware": ("sys/class/infiniband/mlx5_0", {"fw_ver": "28.39.1002"}),
    "MTU": ("sys/class/net/rail0", {"mtu": 1500}),
    "rail count": ("sys/class/infiniband/mlx5_0/ports/1", {"state": "1: DOWN"}),
    "traffic class": ("sys/class/infiniband/mlx5_0/tc/1", {"traffic_class": "Global tclass=106"}),
    "PFC": (".", {}),
}


@pytest.mark.parametrize("aspect", ODDITIES)
def test_the_odd_host_out(tmp_path, aspect):
    trees = [Tree(tmp_path / name, gpus=("H100", 2)).put("sys/module/nvidia", version="580.1") for name in "abc"]
    trees[1].put(ODDITIES[aspect][0], **ODDITIES[aspect][1])
    odd_pfc = trees[1] if aspect == "PFC" else None
    nodes = [asked(tree, {"dcb pfc show": PFC.format("off" if tree is odd_pfc else "on")}) for tree in trees]
    [finding] = fleet.compare(nodes)
    assert (finding.id, finding.host, f"Its {aspect} is" in finding.evidence) == ("odd-host-out", "b", True)
    [finding] = fleet.compare(nodes[:2])
    assert finding.host == ("b" if aspect == "rail count" else None)


def test_hosts_may_differ_in_names_and_indexes(tmp_path):
    renamed = nics("rocep", range(4), near=True, net="ens", gid=5)
    assert fleet.compare([Tree(tmp_path / "a").hardware(), Tree(tmp_path / "b", renamed).hardware()]) == []
