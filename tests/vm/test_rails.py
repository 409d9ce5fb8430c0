"""Two Soft-RoCE rails that start with no address, under each network manager. Each test builds on the last."""

import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml
from support import rail_labs
from support.cards import QOS
from support.controller import ROOT, wait_until
from support.rail_labs import QOS_ON_CARD, addresses_of, mac_of, plug_in_cards, qos_of, who_answers

pytestmark = pytest.mark.vm

RAILS, SHARED = ["eth3", "eth4"], ["10.102.0.0/24"]
PENDING = "/run/railup-rails/pending.json"
NETWORK = """
ip -4 -o address | grep -v docker0; ip -4 route show table all | grep -v docker0; ip -4 rule
grep . /sys/class/net/eth?/mtu /proc/sys/net/ipv4/conf/eth?/arp_* /proc/sys/net/ipv4/conf/eth?/rp_filter
find /etc /run/systemd/network /run/NetworkManager -name '*railup-[er]*' -type f -exec cksum {} + 2>/dev/null | sort
"""
# networkd adds a drop-in's rule together with the rail's own file, and removes it with that file.
DROP_IN = "/run/systemd/network/08-railup-eth3.network.d"
CUT_OFF = "[RoutingPolicyRule]\\nIPProtocol=tcp\\nSourcePort=22\\nType=blackhole\\nPriority=5\\n"
NETPLAN = "printf 'network: {version: 2}\\n' >/etc/netplan/01-site.yaml; chmod 600 /etc/netplan/01-site.yaml"
NETWORK_MANAGER = """
printf '[keyfile]\\nunmanaged-devices=interface-name:eth0;interface-name:eth1;interface-name:eth2\\n' \\
    >/etc/NetworkManager/conf.d/site.conf
systemctl enable --now NetworkManager
"""


@pytest.fixture(scope="module")
def lab(fresh_guests):
    fresh_guests.bare = network_of(fresh_guests)
    return fresh_guests


def network_of(lab):
    return {host: lab.sh(host, NETWORK) for host in lab.hosts}


def flags(lab, **settings):
    file = lab.settings(softroce_interfaces=RAILS, **settings)
    return "--hosts", "n1,n2", "--ssh-config", lab.ssh_config, "--vars", file


def role(lab, *more, **settings):
    """The rails alone, with no container. Returns the hosts that were changed."""
    given = {f"railup_{name}": value for name, value in {"softroce_interfaces": RAILS, **settings}.items()}
    arguments = ("-i", lab.inventory, "--tags=nic_driver,rails", "-e", json.dumps(given), *more)
    done = lab.railup.playbook("playbooks/provision.yml", *arguments)
    assert done.returncode == 0, done.stdout[-5000:]
    assert "ok: [n1]" in done.stdout.partition("Reach the peers on each rail]")[2]
    recap = done.stdout.partition("PLAY RECAP")[2].splitlines()[1:]
    return {line.split()[0] for line in recap if line and "changed=0" not in line}


def reboot(lab):
    def one(host):
        lab.reboot(host)
        lab.ssh(host, "systemctl is-system-running --wait")

    with ThreadPoolExecutor() as pool:
        list(pool.map(one, lab.hosts))


def purge(lab):
    answer = lab.railup("teardown", "--purge", "--yes", "--hosts", "n1,n2", "--ssh-config", lab.ssh_config)
    assert all("/var/lib/railup/rails" in json.dumps(own["removed"]) for own in answer.of_hosts("purge").values())
    assert network_of(lab) == lab.bare


def assert_verbs_cross_both_rails(lab):
    answer = lab.railup("check-fabric", "--duration", "4s")
    assert (answer["verdict"], answer["transport"]) == ("pass", "roce")
    assert [(rail["name"], rail["test"]) for rail in answer["rails"]] == [("rxe0", "perftest"), ("rxe1", "perftest")]


def test_provision_takes_bare_rails_to_an_all_reduce_that_outlasts_a_reboot(lab):
    of_guide = yaml.safe_load((ROOT / "docs/guides/rails.md").read_text().split("```")[1].removeprefix("yaml"))
    answer = lab.railup("provision", *flags(lab, **{name.removeprefix("railup_"): of_guide[name] for name in of_guide}))
    assert [rail["address"] for rail in answer["hosts"]["n2"]["rails"]] == ["10.101.1.2", "10.101.2.2"]
    assert "put DSCP 26 in priority 3" in answer.finding("switch-settings")["evidence"]
    assert lab.sh("n1", "docker exec railup-default ibv_devinfo").count("active_mtu:\t\t4096") == 2
    before = network_of(lab)

    reboot(lab)
    assert addresses_of(lab, "n1", RAILS) == ["10.101.1.1/24", "10.101.2.1/24"]
    assert {host: lab.sh(host, "ls /run/systemd/network 2>/dev/null || true") for host in lab.hosts} == {
        "n1": "",
        "n2": "",
    }
    assert all(set(network_of(lab)[host].splitlines()) <= set(before[host].splitlines()) for host in lab.hosts)
    assert lab.railup("provision").of_hosts("changed") == {"n1": 0, "n2": 0}
    answer = lab.railup("bench-allreduce", "--max-bytes", "64K")
    warnings = {(item["id"], item["device"]) for item in answer["findings"] if item["severity"] == "warning"}
    assert (answer["verdict"], answer["transport"]) == ("warn", "roce")
    assert warnings == {("rails-unproven", "rxe1")}  # MPI takes one rail
    assert_verbs_cross_both_rails(lab)


def test_a_host_that_is_cut_off_comes_back_by_itself(lab):
    before = network_of(lab)
    lab.sh("n1", f"mkdir -p {DROP_IN}; printf '{CUT_OFF}' >{DROP_IN}/cut.conf")
    try:
        answer = lab.railup("provision", *flags(lab, rail_subnets=SHARED, rail_rollback_seconds=20), status=1)
    finally:
        lab.sh("n1", f"rm -r {DROP_IN}")
    assert answer.errors == {("n1", "rails-rolled-back"), ("n2", "held-back")}
    assert "No new login reached the host" in answer.finding("rails-rolled-back")["evidence"]
    assert network_of(lab) == before


def test_a_host_whose_controller_is_killed_comes_back_by_itself(lab):
    before = network_of(lab)
    run = lab.railup.start("provision", *flags(lab, rail_subnets=SHARED, rail_rollback_seconds=30))
    lab.sh("n1", f"timeout 600 sh -c 'until test -e {PENDING}; do sleep 0.2; done'")
    os.killpg(run.pid, signal.SIGKILL)
    run.communicate()
    wait_until(lambda: addresses_of(lab, "n1", RAILS) == ["10.102.0.1/24", "10.102.0.129/24"])
    assert "10.101.1.1/24" in lab.sh("n1", "cat /etc/systemd/network/09-railup-eth3.network")
    wait_until(lambda: lab.ssh("n1", f"test -e {PENDING}").returncode)
    wait_until(lambda: network_of(lab) == before, 60)


def test_a_rail_in_use_needs_consent(lab):
    lab.sh("n2", "docker exec -d railup-default ib_write_bw -d rxe1")
    try:
        wait_until(lambda: "ib_write_bw" in lab.sh("n2", "rdma resource show ctx"))
        answer = lab.railup("provision", *flags(lab, rail_subnets=SHARED), status=3)
    finally:
        lab.sh("n2", "kill $(rdma resource show ctx | sed -n 's/.* pid \\([0-9]*\\) .*/\\1/p')")
    assert answer.errors == {("n2", "restart-needs-consent")}
    assert "the rails on eth4 can break ib_write_bw" in answer.finding("restart-needs-consent")["evidence"]


def test_someone_elses_routing_rule_stops_the_run_and_then_outlasts_it(lab):
    """networkd is not restarted, so it deletes the rule all the same, and railup must put it back."""
    rule, conf = "from 192.0.2.0/24 fwmark 0x7 lookup 77", "/run/systemd/networkd.conf.d"
    lab.sh("n2", f"ip rule add {rule} priority 900")
    try:
        answer = lab.railup("provision", *flags(lab, rail_mtu=9000), status=1)
        assert answer.errors == {("n2", "routing-rules-at-risk")}
        assert rule in answer.finding("routing-rules-at-risk")["evidence"]
        lab.sh("n2", f"mkdir -p {conf}; printf '[Network]\\nManageForeignRoutingPolicyRules=no\\n' >{conf}/site.conf")
        role(lab, rail_mtu=9000)
        assert f"900:\t{rule}" in lab.sh("n2", "ip rule")
    finally:
        lab.sh("n2", f"ip rule delete priority 900 || true; rm -rf {conf}")


def test_a_shared_subnet_answers_arp_on_the_right_port_only_and_carries_verbs(lab):
    lab.railup("provision", *flags(lab, rail_subnets=SHARED))
    assert who_answers(lab, "n1", "eth3", "10.102.0.130") == set()
    assert_verbs_cross_both_rails(lab)

    lab.sh("n2", "sysctl net.ipv4.conf.eth3.arp_ignore=0")
    assert who_answers(lab, "n1", "eth3", "10.102.0.130") == {mac_of(lab, "n2", "eth3")}
    lab.sh("n2", "ip rule delete from 10.102.0.130; echo >>/etc/systemd/network/09-railup-eth3.network")
    assert "arp_ignore is 0, not 1" in lab.railup("status").finding("rails-drifted")["evidence"]
    assert lab.railup("provision").of_hosts("changed") == {"n1": 0, "n2": 1}
    assert who_answers(lab, "n1", "eth3", "10.102.0.130") == set()


def test_the_purge_takes_it_all_back(lab):
    purge(lab)


def routed(*subnets):
    """Each host's addresses, with a gateway that nothing needs."""
    own = "{0}.{1}{{{{ inventory_hostname[1] }}}}/24 via {0}.254"
    return [own.format(subnet, rail) for rail, subnet in enumerate(subnets, 1)]


def test_netplan_and_network_manager_keep_tables_and_gateways_over_a_reboot(lab):
    lab.sh("n1", NETPLAN)
    lab.sh("n2", NETWORK_MANAGER)
    shared = routed("10.102.0", "10.102.0")
    assert role(lab, rail_addresses=shared, rail_mtu=4200) == {"n1", "n2"}
    lab.sh("n1", "test -e /etc/netplan/90-railup-eth4.yaml")
    assert "railup-eth4" in lab.sh("n2", "nmcli --terse connection show --active")
    reboot(lab)
    assert role(lab, rail_addresses=shared, rail_mtu=4200) == set()
    for host in lab.hosts:
        assert "via 10.102.0.254 dev eth4" in lab.sh(host, f"ip route get 10.9.9.9 from 10.102.0.2{host[1]}")


def test_a_host_changes_its_manager_and_the_purge_leaves_nothing_of_either(lab):
    lab.sh("n2", NETPLAN)
    other = "{{ 'networkd' if inventory_hostname == 'n1' else 'netplan' }}"
    apart = routed("10.101.1", "10.101.2")
    assert role(lab, rail_addresses=apart, rail_manager=other) == {"n1", "n2"}
    assert "renderer: NetworkManager" in lab.sh("n2", "cat /etc/netplan/90-railup-eth4.yaml")
    reboot(lab)
    assert role(lab, rail_addresses=apart) == set()
    assert addresses_of(lab, "n2", RAILS) == ["10.101.1.12/24", "10.101.2.22/24"]
    purge(lab)


def test_a_boot_sets_qos_again_once_the_driver_is_there(lab):
    def unit():
        return lab.ssh("n1", "systemctl is-active railup-rails").stdout.strip()

    def cards():
        return {qos_of(lab, "n1", rail) for rail in RAILS}

    lab.sh("n1", rail_labs.MLNX_QOS)
    try:
        plug_in_cards(lab, "n1", RAILS)
        untouched, given = cards(), json.dumps({"railup_nic": "mellanox", "railup_rail_qos": QOS})
        done = lab.railup.playbook("playbooks/provision.yml", "-i", lab.inventory, "-ln1", "--tags=rails", "-e", given)
        assert done.returncode == 0, done.stdout[-5000:]
        assert cards() == {QOS_ON_CARD} != untouched

        lab.reboot("n1")
        wait_until(lambda: lab.ssh("n1", "test -e /run/no-card").returncode == 0)
        assert unit() == "activating"
        plug_in_cards(lab, "n1", RAILS)
        wait_until(lambda: unit() != "activating")
        assert (unit(), cards()) == ("active", {QOS_ON_CARD})

        lab.railup("teardown", "--purge", "--yes", "--hosts", "n1", "--ssh-config", lab.ssh_config)
        assert cards() == untouched
    finally:
        lab.sh("n1", "rm -f /usr/local/sbin/mlnx_qos /usr/local/sbin/rdma")
        reboot(lab)
    assert unit() == "inactive"
    assert network_of(lab) == lab.bare
