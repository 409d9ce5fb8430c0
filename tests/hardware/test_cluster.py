"""Check a provisioned cluster of any hardware, without railup's own survey. It changes nothing.

pytest tests/hardware --inventory INVENTORY
"""

import re

import pytest
import testinfra
from support.controller import Controller
from testinfra.utils.ansible_runner import AnsibleRunner

PCI = "for d in /sys/bus/pci/devices/*; do echo $(cat $d/vendor $d/class); done"


def pytest_generate_tests(metafunc):
    if "name" in metafunc.fixturenames:
        inventory = metafunc.config.getoption("--inventory")
        metafunc.parametrize("name", AnsibleRunner.get_runner(inventory).get_hosts() if inventory else [])


@pytest.fixture
def node(name, pytestconfig):
    host = testinfra.get_host(f"ansible://{name}", ansible_inventory=pytestconfig.getoption("--inventory"), sudo=True)
    host.container = "railup-" + host.ansible.get_variables().get("railup_cluster", "default")
    host.inside = lambda command: host.check_output("docker exec %s sh -c %s", host.container, command)
    return host


def test_the_container_runs_and_comes_back_after_a_reboot(node):
    container = node.docker(node.container)
    assert container.is_running
    assert container.inspect()["HostConfig"]["RestartPolicy"]["Name"] == "unless-stopped"
    assert node.service("docker").is_enabled


def test_the_container_logs_in_to_every_member(node):
    members = re.findall(r"^Host (\S+) ", node.inside("cat /root/.ssh/config"), re.M)
    assert members
    assert [node.inside(f"ssh {member} hostname") for member in members] == members


def test_the_container_uses_every_nvidia_gpu(node):
    count = len(re.findall("^0x10de 0x03", node.check_output(PCI), re.M))
    if not count:
        pytest.skip("no NVIDIA GPU")
    assert len(re.findall("^GPU ", node.inside("nvidia-smi -L && railup-cuda-check"), re.M)) == count


def test_the_container_opens_the_amd_gpus(node):
    if not re.search("^0x1002 0x(0380|1200)", node.check_output(PCI), re.M):
        pytest.skip("no AMD GPU")
    assert "renderD" in node.inside("true <>/dev/kfd && ls /dev/dri")


def test_the_container_has_the_hosts_active_rdma_devices_and_may_lock_memory(node):
    active = node.run("grep -l ACTIVE /sys/class/infiniband/*/ports/*/state").stdout.split()
    if not active:
        pytest.skip("no active RDMA port")
    assert {path.split("/")[4] for path in active} <= set(re.findall(r"hca_id:\s+(\S+)", node.inside("ibv_devinfo")))
    assert node.inside("ulimit -l") == "unlimited"


def test_nothing_is_left_to_change_and_the_all_reduce_does_not_fail(pytestconfig, tmp_path):
    inventory = pytestconfig.getoption("--inventory") or pytest.skip("needs --inventory")
    railup = Controller(tmp_path)
    assert not any(railup("provision", "--inventory", inventory, "--check").of_hosts("changed").values())
    assert railup("bench-allreduce", "--inventory", inventory)["verdict"] in ("pass", "warn")
