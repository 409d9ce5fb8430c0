"""The role `rails` on real interfaces, with the real kernel's ARP and routing. These hosts have no network manager."""

import json
import os
import signal

import pytest
from support import rail_labs
from support.cards import QOS
from support.controller import PROGRAMS, wait_until
from support.labs import running_lab
from support.rail_labs import QOS_ON_CARD, addresses_of, cable, mac_of, network_of, on_switch, qos_of, who_answers

SUBNETS = ["10.101.1.0/24", "10.101.2.0/24"]
PENDING = "/run/railup-rails/pending.json"
SITE = """
- hosts: all
  gather_facts: false
  roles: [railup.cluster.rails]
"""
# As a firewall would that a new address sets off. With `syn`, only new logins are lost.
CUT_OFF = """
nft add table inet cut; nft add chain inet cut input '{{ type filter hook input priority 0; }}'
cat >/run/cut <<'END'
until ip -o address show rail1 | grep -q ' inet '; do sleep 0.02; done
nft add rule inet cut input tcp dport 22 {which} drop
while ip -o address show rail1 | grep -q ' inet '; do sleep 0.1; done
nft delete table inet cut
END
setsid sh /run/cut >/dev/null 2>&1 &
"""
# It only starts its command, and the test plays the boot.
SYSTEMD_RUN = r"""
mkdir -p /run/systemd/system; cd /usr/local/sbin
cat >systemd-run <<'END'
#!/bin/sh
while [ "${1#--}" != "$1" ]; do shift; done
setsid "$@" </dev/null >/dev/null 2>&1 &
END
chmod +x systemd-run
"""


@pytest.fixture(scope="module")
def hosts(tmp_path_factory):
    with running_lab(tmp_path_factory.mktemp("rails"), 3, name="test-rails") as lab:
        rail_labs.equip(lab)
        lab.sh("n1", "apt-get update -qq; apt-get install -qy nftables")
        (lab.folder / "site.yml").write_text(SITE)
        lab.bare = {host: network_of(lab, host) for host in lab.hosts}
        yield lab


@pytest.fixture
def lab(hosts):
    """Every test ends with a purge, which must leave each host's network as it was."""
    yield hosts
    for host in hosts.hosts:
        cable(hosts, host, *rail_labs.RAILS)
    if used := [host for host in hosts.hosts if hosts.ssh(host, "test -e /var/lib/railup/rails").returncode == 0]:
        hosts.railup("teardown", "--purge", "--yes", "--inventory", hosts.inventory, "--hosts", ",".join(used))
    assert {host: network_of(hosts, host) for host in hosts.hosts} == hosts.bare


def arguments(lab, *flags, **settings):
    given = {f"railup_{name}": value for name, value in ({"rail_manager": "none"} | settings).items()}
    return ["-i", lab.inventory, "-e", json.dumps(given), *flags]


def role(lab, *flags, status=0, **settings):
    done = lab.railup.playbook(lab.folder / "site.yml", *arguments(lab, *flags, **settings))
    assert done.returncode == status, done.stdout[-6000:] + done.stderr
    return done.stdout


def changed(output):
    return {
        line.split()[0]
        for line in output.partition("PLAY RECAP")[2].splitlines()[1:]
        if line and "changed=0" not in line
    }


def faults(output):
    return {line.split("]")[0][8:]: line for line in output.splitlines() if line.startswith("fatal: [")}


def test_a_subnet_for_each_rail_is_set_proven_and_repaired(lab):
    assert changed(role(lab)) == set()
    flags = ("--check", "--inventory", lab.inventory, "--vars")
    planned = lab.railup("provision", *flags, lab.settings(rail_subnets=SUBNETS, rail_mtu=4200, rail_manager="none"))
    wanted = "Give rail 2 (rail2) the address 10.101.2.3/24, MTU 4200, until the next boot"
    assert wanted in planned["hosts"]["n3"]["changes"]
    assert {host: network_of(lab, host) for host in lab.hosts} == lab.bare

    output = role(lab, rail_subnets=SUBNETS, rail_mtu=4200)
    assert output.index("changed: [n1]") < output.index("Begin batch 2 of 2 for rails") < output.index("changed: [n2]")
    assert "ok: [n1]" in output.partition("Reach the peers on each rail]")[2]
    assert addresses_of(lab, "n2") == ["10.101.1.2/24", "10.101.2.2/24"]
    assert lab.sh("n2", "cat /sys/class/net/rail?/mtu /proc/sys/net/ipv4/conf/all/arp_ignore").split() == [
        "4200",
        "4200",
        "0",
    ]

    before = network_of(lab, "n2")
    lab.sh(
        "n2", "ip address flush rail2 scope global; ip link set rail1 mtu 1500; sysctl net.ipv4.conf.rail1.arp_ignore=0"
    )
    tagged = lab.railup.playbook("playbooks/provision.yml", *arguments(lab, "--tags=rails", rail_subnets=SUBNETS))
    assert (tagged.returncode, changed(tagged.stdout)) == (0, {"n2"}), tagged.stdout
    assert "ok: [n3]" in tagged.stdout.partition("Reach the peers on each rail]")[2]
    assert network_of(lab, "n2") == before


def test_a_miscabled_host_and_a_small_mtu_are_named_and_their_peers_are_not(lab):
    cable(lab, "n2", "rail2", "rail1")
    said = faults(role(lab, status=2, rail_subnets=SUBNETS, rail_mtu=4200))
    assert list(said) == ["n2"]
    assert "Its rail 1 (mlx5_7, rail1) is cabled to the network of n3's rail 2 (mlx5_2, rail2)" in said["n2"]

    cable(lab, "n2", "rail1", "rail2")
    on_switch(lab, "ip link set n3-rail2 mtu 1500")
    try:
        said = faults(role(lab, status=2, rail_subnets=SUBNETS))
    finally:
        on_switch(lab, "ip link set n3-rail2 mtu 9000")
    assert list(said) == ["n3"]
    assert "On its rail 2 (mlx5_2, rail2), packets of 4200 bytes get no answer from n1; small ones do" in said["n3"]


def test_a_shared_subnet_gets_wrong_arp_answers_by_hand_and_none_from_railup(lab):
    for host in lab.hosts:
        cable(lab, host, "rail1", "rail1")
    by_hand = "ip link set rail1 up; ip a add 10.101.0.{0}/24 dev rail1"
    by_hand += "; ip link set rail2 up; ip a add 10.101.0.{1}/24 dev rail2"
    lab.sh("n1", by_hand.format(1, 129))
    lab.sh("n2", by_hand.format(2, 130))
    try:
        assert mac_of(lab, "n2", "rail1") in who_answers(lab, "n1", "rail2", "10.101.0.130")
        said = faults(role(lab, status=2, rail_subnets=["10.101.0.0/24"]))
        assert "no rule gives it a table of its own, as a shared subnet needs" in said["n2"]
    finally:
        for host in ("n1", "n2"):
            lab.sh(host, "for rail in rail1 rail2; do ip address flush $rail; ip link set $rail down; done")

    role(lab, rail_subnets=["10.101.0.0/24"])
    assert addresses_of(lab, "n2") == ["10.101.0.2/24", "10.101.0.130/24"]
    assert who_answers(lab, "n1", "rail2", "10.101.0.130") == {mac_of(lab, "n2", "rail2")}
    assert "dev rail2" in lab.sh("n2", "ip route get 10.101.0.129 from 10.101.0.130")


def test_routed_links_reach_each_other_through_their_gateways(lab):
    ports = [(f"{host}-rail{rail}", f"10.102.{rail}.{2 * int(host[1])}") for host in lab.hosts for rail in (1, 2)]
    route = "ip link set {0} nomaster; ip address add {1}/31 dev {0}; echo 1 >/proc/sys/net/ipv4/conf/{0}/forwarding"
    own = ["10.102.%d.{{ 2 * inventory_hostname[1] | int + 1 }}/31 via 10.102.%d.{{ 2 * inventory_hostname[1] | int }}"]
    on_switch(lab, "\n".join(route.format(*port) for port in ports))
    try:
        role(lab, rail_addresses=[own[0] % (rail, rail) for rail in (1, 2)], rail_mtu=9000)
        assert "via 10.102.2.2 dev rail2 table 102" in lab.sh("n1", "ip route get 10.102.2.7 from 10.102.2.3")
        assert lab.sh("n1", "ip route show default") == ""
    finally:
        on_switch(lab, "\n".join(f"ip address flush {name}" for name, _ in ports))


def test_an_address_that_a_stranger_has_is_not_taken(lab):
    on_switch(lab, "ip address add 10.101.2.1/24 dev rail2")
    try:
        said = faults(role(lab, status=2, rail_subnets=SUBNETS))
    finally:
        on_switch(lab, "ip address flush rail2")
    assert "has 10.101.2.1, on rail2. The host has its earlier settings again." in said["n1"]
    assert {host: network_of(lab, host) for host in lab.hosts} == lab.bare


@pytest.mark.parametrize("which", ["", "tcp flags syn"], ids=["all of SSH", "only new logins"])
def test_a_host_that_is_cut_off_comes_back_by_itself_and_no_other_is_touched(lab, which):
    lab.sh("n1", CUT_OFF.format(which=which))
    said = faults(role(lab, status=2, rail_subnets=SUBNETS, rail_mtu=4200, rail_rollback_seconds=10, max_failed=2))
    assert (
        "No new login reached the host within 10 s of the change to its rails. The host has its earlier" in said["n1"]
    )
    assert all("Its rails were left as they are" in said[host] for host in ("n2", "n3"))
    assert {host: network_of(lab, host) for host in lab.hosts} == lab.bare


def test_a_change_whose_controller_is_killed_goes_back_to_the_earlier_set_up(lab):
    role(lab, "--limit=n1", rail_subnets=SUBNETS)
    before = network_of(lab, "n1"), lab.sh("n1", "cat /var/lib/railup/rails/rails.json")
    assert "mtu 1500" in before[0]
    flags = arguments(lab, "--limit=n1", rail_subnets=["10.103.0.0/24"], rail_mtu=4200, rail_rollback_seconds=10)
    run = lab.railup.start(lab.folder / "site.yml", *flags, program=PROGRAMS / "ansible-playbook")
    waited = lab.ssh("n1", f"timeout 120 sh -c 'until test -e {PENDING}; do sleep 0.01; done'")
    os.killpg(run.pid, signal.SIGKILL)
    said = run.communicate()
    assert waited.returncode == 0, said[0][-1500:]
    wait_until(lambda: addresses_of(lab, "n1") == ["10.103.0.1/24", "10.103.0.129/24"], 30)
    wait_until(lambda: lab.ssh("n1", f"test -e {PENDING}").returncode)
    assert (network_of(lab, "n1"), lab.sh("n1", "cat /var/lib/railup/rails/rails.json")) == before


def test_a_rail_in_use_needs_consent_and_the_port_of_ssh_is_refused(lab):
    role(lab, "--limit=n1", rail_subnets=SUBNETS)
    lab.sh("n1", f"""echo '[{{"ifname": "mlx5_2", "pid": 1, "comm": "init"}}]' >{rail_labs.TREE}/rdma-pd""")
    try:
        settings = lab.settings(rail_subnets=SUBNETS, rail_mtu=4200, rail_manager="none")
        answer = lab.railup("provision", "--inventory", lab.inventory, "--hosts", "n1", "--vars", settings, status=3)
        assert (
            "the rails on rail2 can break init (process 1 of root)"
            in answer.finding("restart-needs-consent")["evidence"]
        )
        role(lab, "--limit=n1", rail_mtu=4200, allow_restart=True)
    finally:
        lab.sh("n1", f"rm {rail_labs.TREE}/rdma-pd")
    assert (addresses_of(lab, "n1"), lab.sh("n1", "cat /sys/class/net/rail2/mtu")) == (
        ["10.101.1.1/24", "10.101.2.1/24"],
        "4200",
    )

    port = "/sys/class/infiniband/mlx5_2"
    lab.sh("n2", f"echo eth0 | tee {port}/ports/1/gid_attrs/ndevs/*; mv {port}/device/net/rail2 {port}/device/net/eth0")
    try:
        said = faults(role(lab, "--limit=n2", status=2, rail_qos=QOS, rails=["mlx5_2"]))
    finally:
        lab.sh(
            "n2",
            f"echo rail2 | tee {port}/ports/1/gid_attrs/ndevs/*; mv {port}/device/net/eth0 {port}/device/net/rail2",
        )
    assert "The rail on eth0 carries this SSH login" in said["n2"]


def test_qos_is_read_back_shown_as_a_diff_set_again_at_boot_and_purged(lab):
    unit = "/etc/systemd/system/multi-user.target.wants/railup-rails.service"
    lab.sh("n1", rail_labs.MLNX_QOS + SYSTEMD_RUN)
    try:
        untouched, settings = qos_of(lab, "n1", "rail2"), lab.settings(rail_qos=QOS)
        said = lab.railup.text(
            "provision", "--check", "--inventory", lab.inventory, "--hosts", "n1", "--vars", settings
        )
        assert "+[Service]\n+Type=oneshot" in said.stdout
        assert "put DSCP 26 in priority 3" in said.stdout + said.stderr

        lab.sh("n1", "touch /run/cards/deaf")
        said = faults(role(lab, "--limit=n1", status=2, rail_subnets=SUBNETS, rail_qos=QOS))
        assert "QoS on rail1: trust is pcp, not dscp" in said["n1"]
        assert network_of(lab, "n1") == lab.bare["n1"]

        lab.sh("n1", "rm /run/cards/deaf")
        role(lab, "--limit=n1", rail_qos=QOS)
        assert qos_of(lab, "n1", "rail2") == QOS_ON_CARD
        lab.sh("n1", f"rm -r /run/cards; $(sed -n s/^ExecStart=//p {unit})")
        assert changed(role(lab, "--limit=n1", rail_qos=QOS)) == set()
        lab.railup("teardown", "--purge", "--yes", "--inventory", lab.inventory, "--hosts", "n1")
        assert qos_of(lab, "n1", "rail2") == untouched
    finally:
        lab.sh("n1", "rm -rf /run/systemd /run/cards /usr/local/sbin/mlnx_qos /usr/local/sbin/systemd-run")
