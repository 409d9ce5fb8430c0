"""The plan for the rails' set-up, on constructed hosts."""

import json

import pytest
from support.cards import QOS
from support.surveys import address, again, fresh, ids, plan, provisioned, roles, with_hardware

from ansible_collections.railup.cluster.plugins.module_utils.rails import kernel
from railup.errors import InputError
from railup.hardware import host_hardware
from railup.plan import checks, teardown
from railup.plan.outline import Context
from railup.plan.rails import proof
from railup.settings import checked

SUBNETS = ["10.101.1.0/24", "10.101.2.0/24"]


def link(number=0, *addresses):
    return {
        "is_up": True,
        "mtu": 1500,
        "most_mtu": 9978,
        "mac": f"02:00:00:00:00:{number:02x}",
        "addresses": [*addresses],
    }


@pytest.fixture
def host(tmp_path):
    """Two bare RoCE rails, whose names run against their places."""

    def make(number=1, nic=None, cluster_address=None, **settings):
        rails = {"names": ["mlx5_9", "mlx5_1"], "netdevs": ["zeta", "alpha"], "driver": "mlx5_core", "gid": None}
        rails |= {"near_gpu": [0, 1]} | (nic or {})
        made = fresh(number, gpu="none", **settings)
        with_hardware(made, tmp_path / str(len(list(tmp_path.iterdir()))), gpus=["H100", 2], nics=[rails])
        own = cluster_address or f"10.0.0.{number}/24"
        made.survey["network"] |= {"addresses": [address("eno1", own)]}
        links = {name: link(16 * number + at) for at, name in enumerate(rails["netdevs"])}
        made.survey["rails"] |= {"links": links | {"eno1": link(0, own)}}
        made.survey["rails"]["login"] = {"peer": "192.0.2.9", "interfaces": ["eno1"]}
        return made

    return make


def setup_of(host):
    return host.steps["rails"]["change"]["setup"]


def given(host):
    return [(one["interface"], one["address"]) for one in setup_of(host)["links"]]


def set_up(host, **settings):
    """The host as a later run finds it."""
    setup, state = setup_of(host), host.survey["rails"]
    state |= {"applied": setup, "files": dict(setup["files"])}
    for one in setup["links"]:
        state["links"][one["interface"]]["addresses"] = [one["address"]] if one["address"] else []
        state["routes"] += kernel.own_routes(one)
    return again(host, gpu="none", **settings)


def evidence(host, id):
    return next(finding.evidence for finding in host.findings if finding.id == id)


def test_with_no_setting_nothing_is_planned_and_the_finding_has_settings_that_work(host):
    bare = host()
    bare.survey["network"]["subnets"].append({"interface": "eno1", "subnet": "10.0.0.0/8"})
    plan(bare)
    assert "rails" not in bare.steps
    assert "rails" not in roles(bare)
    fix = next(finding.fix for finding in bare.findings if finding.id == "no-routable-gid")
    assert "`railup_rail_subnets: [172.28.1.0/24, 172.28.2.0/24]` and `railup_rail_mtu: 4200`" in fix

    mended = host(rail_subnets="172.28.1.0/24, 172.28.2.0/24", rail_mtu=4200)
    assert plan(mended).go
    assert mended.findings == []
    plan(later := set_up(mended))
    assert "rails" not in later.steps


def test_rails_go_by_their_place_and_a_host_by_its_cluster_address(host):
    first = host(7, rail_subnets=SUBNETS)
    second = host(8, {"names": ["a", "b"], "netdevs": ["eth5", "eth6"], "near_gpu": [1, 0]}, rail_subnets=SUBNETS)
    plan(first, second)
    assert given(first) == [("zeta", "10.101.1.7/24"), ("alpha", "10.101.2.7/24")]
    assert given(second) == [("eth6", "10.101.1.8/24"), ("eth5", "10.101.2.8/24")]
    assert {one["table"] for one in setup_of(first)["links"]} == {None}


def test_a_host_keeps_its_addresses_and_nobody_gets_those_of_an_absent_member(host):
    def far(number, **settings):
        return host(number, cluster_address=f"10.0.{number}.5/16", rail_subnets=SUBNETS, **settings)

    one, two = far(1), far(2)
    plan(one, two)
    assert [given(own)[0][1] for own in (one, two)] == ["10.101.1.5/24", "10.101.1.2/24"]
    one, two = provisioned(*(set_up(own, rail_subnets=SUBNETS) for own in (one, two)))
    assert json.loads(one.survey["cluster"]["record"])["members"]["h2"]["rails"] == ["10.101.1.2/24", "10.101.2.2/24"]

    plan(one, newcomer := far(3))
    assert ("rails" in roles(one), given(newcomer)[0][1]) == (False, "10.101.1.3/24")
    plan(alone := again(two))
    assert "rails" not in roles(alone)
    plan(again(one), reinstalled := far(2))
    assert given(reinstalled)[0][1] == "10.101.1.2/24"
    plan(again(one), greedy := far(4, rail_addresses=["10.101.1.2/24", "10.101.2.44/24"]))
    assert evidence(greedy, "rail-duplicate") == "10.101.1.2 is also the address of h2."


@pytest.mark.parametrize("trouble", ["reinstalled", "without its driver", "short of a rail"])
def test_a_newcomer_never_gets_the_address_of_a_member_that_cannot_show_it(host, trouble):
    def far(number, **settings):
        return host(number, cluster_address=f"10.0.{number}.5/16", rail_subnets=SUBNETS, max_failed=1, **settings)

    plan(member := far(2), other := host(7, cluster_address="10.0.7.7/16", rail_subnets=SUBNETS, max_failed=1))
    member, other = provisioned(*(set_up(own, rail_subnets=SUBNETS) for own in (member, other)))
    member = far(2) if trouble == "reinstalled" else again(member, max_failed=1)
    del member.survey["rdma"]["ports"][{"reinstalled": 2, "without its driver": 0, "short of a rail": 1}[trouble] :]
    plan(newcomer := far(1), member, again(other, max_failed=1))
    assert given(newcomer)[0][1] == "10.101.1.2/24"
    assert trouble != "reinstalled" or given(member)[0][1] == "10.101.1.5/24"


@pytest.mark.parametrize("settings", [{"rail_subnets": ["10.101.0.0/24"]}, {"rail_mtu": 9000}])
def test_a_rail_that_is_missing_just_now_keeps_its_set_up(host, settings):
    plan(first := host(rail_subnets=["10.101.0.0/24"]))
    short = set_up(first, **settings)
    short.survey["rdma"]["ports"].pop()
    plan(short)
    assert (ids(short), short.steps["rails"]["change"]) == (["rail-count"], None)


def test_a_renamed_interface_keeps_its_address_and_its_old_file_goes(host):
    plan(before := host(rail_subnets=SUBNETS))
    after = host(nic={"netdevs": ["zetanp0", "alphanp0"]}, cluster_address="10.0.0.77/24", rail_subnets=SUBNETS)
    after.survey["rails"]["applied"] = setup_of(before)
    plan(after)
    assert given(after) == [("zetanp0", "10.101.1.1/24"), ("alphanp0", "10.101.2.1/24")]
    assert any(change["what"].startswith("Remove /etc/systemd/network/09-railup-alpha") for change in after.changes)


def test_a_shared_subnet_gets_tables_that_nobody_uses_and_the_diff_shows_them(host):
    shared = host(3, rail_subnets=["10.101.0.0/24"])
    shared.survey["rails"]["rules"].append({"source": "0.0.0.0/0", "table": "101"})
    plan(shared)
    assert [(one["address"], one["table"]) for one in setup_of(shared)["links"]] == [
        ("10.101.0.3/24", 102),
        ("10.101.0.131/24", 103),
    ]
    diff = shared.steps["rails"]["diff"]
    assert "+[RoutingPolicyRule]\n+From=10.101.0.131/32\n+Table=103\n" in diff
    assert "+net/ipv4/conf/alpha/arp_ignore = 1\n" in diff
    assert "/all/" not in diff


@pytest.mark.parametrize(
    ("settings", "id", "words"),
    [
        (
            {"rail_subnets": ["10.0.0.0/25", "10.101.2.0/24"]},
            "rail-overlap",
            "10.0.0.0/25 overlaps 10.0.0.1/24 on eno1",
        ),
        ({"rail_subnets": ["192.0.2.0/24"]}, "rail-overlap", "192.0.2.9, from which this SSH login comes"),
        ({"rail_subnets": ["10.9.0.0/16"]}, "rail-overlap", "the route to 10.9.4.0/24 over eno1"),
        ({"rail_addresses": ["10.7.0.1/24", "10.7.0.2/16"]}, "rail-overlap", "10.7.0.0/24 overlaps 10.7.0.0/16"),
        ({"rail_addresses": ["10.7.0.1/24", "10.7.0.1/24"]}, "rail-duplicate", "another of its rails"),
        ({"rail_addresses": ["10.7.0.1/24", "10.7.0.2/24 via 10.7.0.1"]}, "rail-duplicate", "a gateway"),
        ({"rail_addresses": ["10.7.0.1/24"]}, "rail-count", "the host has 2 rails: mlx5_9, mlx5_1"),
        ({"rail_subnets": [*SUBNETS, "10.101.3.0/24"]}, "rail-count", "has 3 subnets"),
        ({"rail_mtu": 9979}, "rail-mtu", "at most 9978"),
        ({"rail_mtu": 4200, "rail_manager": "netplan"}, "no-network-manager", "no netplan"),
        ({"rail_qos": QOS, "traffic_class": 96}, "bad-input", "DSCP 24"),
        ({"rail_subnets": SUBNETS, "nic": {"link": "InfiniBand"}}, "rails-unsuited", "is InfiniBand"),
    ],
)
def test_preflight_refuses(host, settings, id, words):
    wrong = host(**settings)
    for to in ("10.9.4.0/24", "10.0.0.0/8"):
        wrong.survey["rails"]["routes"].append(
            {"to": to, "gateway": "10.0.0.254", "interface": "eno1", "table": "main"}
        )
    assert not plan(wrong).go
    assert set(ids(wrong)) == {id}
    assert words in evidence(wrong, id)


def test_overlaps_are_refused_before_the_driver_has_brought_the_rails(host):
    early, wrong = (host(number, rail_subnets=own) for number, own in ((1, SUBNETS), (2, ["10.0.0.0/24"])))
    for one in (early, wrong):
        one.survey["rdma"] |= {"ports": [], "nodes": []}
        plan(one)
    assert (ids(early), roles(early)[:2], early.steps["rails"]["change"]) == ([], ["nic_driver", "rails"], None)
    assert ids(wrong) == ["rail-overlap"]


def test_subnets_that_clash_differ_or_run_out_are_refused(host):
    with pytest.raises(InputError, match=r"10\.101\.0\.0/16 overlaps 10\.101\.2\.0/24"):
        plan(host(rail_subnets=["10.101.0.0/16", "10.101.2.0/24"]))
    with pytest.raises(InputError, match="differ in railup_rail_subnets"):
        plan(host(1, rail_subnets=SUBNETS), host(2, rail_subnets=SUBNETS[::-1]))
    hosts = [host(number, rail_subnets=["10.101.1.0/30", "10.101.2.0/30"]) for number in (1, 2, 3)]
    plan(*hosts)
    assert [ids(one) for one in hosts] == [[], [], ["rail-subnet-full"]]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("subnets", [text]) for text in ("10.1.0.1/24", "10.1.0.0", "fd00::/64", "127.0.0.0/24", "0.0.0.0/0")),
        *(("addresses", [text]) for text in ("10.1.0.0/24", "10.1.0.1", "10.1.0.1/31 via 10.1.0.2", "10.1.0.1/31 via")),
        *(
            ("qos", QOS | wrong)
            for wrong in ({"dscp": 64}, {"dscp": 48}, {"pfc": "maybe"}, {"pfc": 0, "ecn": 0}, {"x": 1})
        ),
        ("qos", {"dscp": 26}),
        ("qos", QOS | {"priority": [3]}),
        ("mtu", 500),
    ],
)
def test_a_wrong_value_is_refused_with_an_example(name, value):
    with pytest.raises(InputError, match=f"railup_rail_{name}.*cannot be"):
        checked({f"railup_rail_{name}": value}, "in the test")


@pytest.mark.parametrize(
    ("has", "settings", "words"),
    [
        ("10.101.1.44/24", {"rail_subnets": SUBNETS}, None),
        ("10.101.1.44/24", {"rail_subnets": SUBNETS, "rail_mtu": 4200}, "its MTU is 1500, not 4200"),
        ("10.55.1.44/24", {"rail_subnets": SUBNETS}, "it has 10.55.1.44/24, not one in 10.101.1.0/24"),
        (None, {"rail_subnets": SUBNETS}, "it has no IPv4 address"),
        ("10.7.0.1/31", {"rail_addresses": "10.7.0.1/31 via 10.7.0.0, 10.7.1.1/31"}, "no route by way of 10.7.0.0"),
    ],
)
def test_someone_elses_rail_is_adopted_if_it_agrees(host, has, settings, words):
    theirs = host(**settings)
    theirs.survey["rails"]["links"]["zeta"]["addresses"] = [has] if has else []
    theirs.survey["rails"]["managers"]["configured_by"]["zeta"] = "/etc/systemd/network/site.network"
    plan(theirs)
    if words:
        assert ids(theirs) == ["rail-configured"]
        assert words in evidence(theirs, "rail-configured")
    else:
        assert (ids(theirs), given(theirs)) == ([], [("alpha", "10.101.2.44/24")])
    assert "site.network" in evidence(theirs, "rail-configured" if words else "rail-adopted")


@pytest.mark.parametrize("carried", ["this SSH login", "the default route", "the cluster address"])
def test_a_port_that_the_host_is_reached_by_is_never_changed(host, carried):
    one = host(rail_qos=QOS, allow_restart=True, rails=["mlx5_9", "mlx5_1"])
    state = one.survey["rails"]
    if "SSH" in carried:
        one.survey["network"]["links"]["vlan7"] = one.survey["network"]["links"]["zeta"] | {"lower": ["zeta"]}
        state["login"]["interfaces"] = ["vlan7"]
    elif "default" in carried:
        state["routes"].append({"to": "0.0.0.0/0", "gateway": "10.3.0.1", "interface": "zeta", "table": "main"})
    else:
        one.survey["network"]["addresses"] = [address("zeta", "10.3.0.5/24")]
    plan(one)
    assert f"The rail on zeta carries {carried}" in evidence(one, "rail-is-lifeline")


@pytest.mark.parametrize(
    ("running", "unmanaged", "path", "words"),
    [
        (["networkd"], [], "/etc/systemd/network/09-railup-zeta.network", "Address=10.101.1.1/24"),
        (["netplan", "networkd"], [], "/etc/netplan/90-railup-zeta.yaml", "renderer: networkd"),
        (["netplan", "NetworkManager"], [], "/etc/netplan/90-railup-zeta.yaml", "renderer: NetworkManager"),
        (
            ["networkd", "NetworkManager"],
            [],
            "/etc/NetworkManager/system-connections/railup-zeta.nmconnection",
            "address1=",
        ),
        (["networkd", "NetworkManager"], ["zeta"], "/etc/systemd/network/09-railup-zeta.network", "Name=zeta"),
    ],
)
def test_the_hosts_own_manager_is_used(host, running, unmanaged, path, words):
    one = host(rail_subnets=SUBNETS)
    one.survey["rails"]["managers"] |= {"running": running, "unmanaged": unmanaged}
    plan(one)
    assert words in setup_of(one)["files"][path]


@pytest.mark.parametrize(
    ("key", "id"), [("unloaded", "network-edit-pending"), ("endangered_rules", "routing-rules-at-risk")]
)
def test_what_networkd_would_do_to_someone_elses_work_stops_the_run(host, key, id):
    one = host(rail_subnets=SUBNETS)
    one.survey["rails"]["managers"][key] = ["something"]
    plan(one)
    assert ids(one) == [id]


def test_a_setting_that_is_left_out_takes_nothing_back(host):
    plan(first := host(rail_subnets=["10.101.0.0/24"], rail_mtu=4200))
    plan(with_qos := set_up(first, rail_qos=QOS))
    assert setup_of(with_qos)["links"] == setup_of(first)["links"]
    plan(larger := set_up(with_qos, rail_mtu=9000))
    assert setup_of(larger)["links"] == [one | {"mtu": 9000} for one in setup_of(first)["links"]]
    assert setup_of(larger)["tunings"] == setup_of(with_qos)["tunings"]


@pytest.mark.parametrize(("subject", "status"), [("zeta", "blocked"), ("alpha", "ok"), ("/etc/sysctl.d/x", "ok")])
def test_drift_is_repaired_and_needs_consent_only_on_the_rail_that_is_in_use(host, subject, status):
    plan(first := host(rail_subnets=SUBNETS))
    later = provisioned(set_up(first, rail_subnets=SUBNETS))[0]
    later.survey["docker"]["containers"][0]["rdma_nodes"] = later.survey["rdma"]["nodes"]
    later.survey["rails"] |= {"drift": [{"subject": subject, "said": "it moved"}], "users": {"zeta": ["python3"]}}
    plan(later)
    assert (later.status, later.changes) == (status, [{"role": "rails", "what": "Repair the rails: it moved"}])


@pytest.mark.parametrize(
    ("driver", "kinds"),
    [
        ("mlx5_core", ["mellanox.qos"] * 2),
        ("bnxt_en", ["broadcom.qos", "broadcom.conf", "broadcom.qos"]),
        ("ionic", ["ainic.qos"] * 2),
    ],
)
def test_qos_reaches_the_cards_the_jobs_and_whoever_runs_the_switches(host, driver, kinds):
    one = host(nic={"driver": driver, "gid": 3}, rail_qos=QOS | {"dscp": "26"})
    made = plan(one)
    assert [tuning["kind"] for tuning in setup_of(one)["tunings"]] == kinds
    assert list(setup_of(one)["files"]) == ["/etc/systemd/system/railup-rails.service"]
    hardware = host_hardware.build(one.name, one.survey, one.settings)
    assert (hardware.env["NCCL_IB_TC"], hardware.traffic_class) == ("106", 106)
    assert "put DSCP 26 in priority 3" in made.findings[-1].evidence
    assert "PFC on for priority 3 alone" in made.findings[-1].evidence


def test_acs_goes_off_on_request_and_never_in_a_guest(host):
    metal, guest = host(1, disable_acs=True), host(2, disable_acs=True)
    for device in metal.survey["pci"]:
        for bridge in device["bridges"]:
            bridge["acs"] = 0x1D if bridge["address"] in ("0000:10:01.0", "0000:12:00.0") else 0
    guest.survey["system"]["virtual"] = True
    metal.survey["rails"]["login"]["interfaces"] = ["zeta"]
    plan(metal, guest)
    assert ids(metal) == []
    assert ids(guest) == ["acs-needed"]
    assert metal.as_json()["changes"][0]["what"] == "Turn ACS off at 0000:12:00.0"
    plan(undone := set_up(metal, disable_acs=False))
    assert undone.as_json()["changes"][0]["what"] == "Take back ACS"


@pytest.mark.parametrize(("other", "started"), [("INIT", 2), ("ACTIVE", 0)])
def test_one_host_starts_a_subnet_manager_and_only_where_no_port_is_active(host, other, started):
    hosts = [
        host(at, {"link": "InfiniBand", "state": own}, subnet_manager=True) for at, own in ((1, "INIT"), (2, other))
    ]
    plan(*hosts)
    assert [sum("Start opensm" in change["what"] for change in one.changes) for one in hosts] == [started, 0]
    step = hosts[0].steps["rails"]
    assert (
        bool(step["job"])
        == bool(started)
        == (step["files"] == [{"path": "/etc/systemd/system/opensm.service", "target": "/dev/null"}])
    )


def test_one_host_goes_first_and_no_failure_is_tolerated(host):
    hosts = [host(number, rail_subnets=SUBNETS, max_failed=2) for number in (1, 2, 3)]
    rounds = [one for one in plan(*hosts).as_json()["rounds"] if one["role"] == "rails"]
    assert ([one.steps["batch"]["rails"] for one in hosts], [one["least_left"] for one in rounds]) == (
        [1, 2, 2],
        [3, 3],
    )


@pytest.mark.parametrize(
    ("purge", "others", "is_taken_back"), [(True, [], True), (False, [], False), (True, ["b"], False)]
)
def test_only_a_purge_takes_the_rails_back_and_not_from_another_cluster(host, purge, others, is_taken_back):
    plan(first := host(rail_subnets=SUBNETS))
    leaving = again(provisioned(set_up(first))[0], purge=purge)
    leaving.survey["cluster"]["others"] = others
    teardown.plan([leaving], Context())
    assert ("rails" in leaving.steps["teardown"]) == is_taken_back


def proven(hosts, reaches):
    """Each host's faults, if `reaches(name, peer's address)` says which echoes come back."""
    plan(*hosts)
    for one in hosts:
        tried = checks.named(proof.CHECK).arguments(one) or {"rails": []}
        one.answers[proof.CHECK] = {"rails": {}}
        for rail in tried["rails"]:
            echo = {"mtu": 4200, "error": "", "leaves_by": rail["interface"]}
            echoes = {peer: echo | dict.fromkeys(("full", "small"), reaches(one.name, peer)) for peer in rail["peers"]}
            one.answers[proof.CHECK]["rails"][rail["interface"]] = {"echoes": echoes, "answers": {}}
        one.findings.clear()
    proof.judge(hosts)
    return {one.name: [(item.id, item.device) for item in one.findings] for one in hosts if one.findings}


def test_the_proof_blames_dead_rails_finds_a_split_fabric_and_does_not_pass_a_lone_host(host):
    def six():
        return [host(number, rail_subnets=SUBNETS) for number in range(1, 7)]

    assert proven(six(), lambda name, peer: True) == {}
    dead = proven(six(), lambda name, peer: not (".2." in peer and {name[-1], peer[-1]} & {"3", "4"}))
    assert dead == {name: [("rail-unreachable", "mlx5_1")] for name in ("h3", "h4")}
    assert len(proven(six(), lambda name, peer: int(name[-1]) % 2 == int(peer[-1]) % 2)) == 6
    assert proven(six()[:1], lambda name, peer: True) == {
        "h1": [("rails-unproven", "mlx5_9"), ("rails-unproven", "mlx5_1")]
    }


def test_the_host_with_the_odd_mtu_is_named_and_a_rail_with_no_address_is_not_passed_in_silence(host):
    hosts = [host(number, rail_subnets=SUBNETS) for number in range(1, 6)]
    for one in hosts:
        one.survey["rails"]["links"]["zeta"]["mtu"] = 1500 if one.name == "h3" else 9000
    assert proven(hosts, lambda name, peer: peer != "10.101.1.3") == {"h3": [("mtu-mismatch", "mlx5_9")]}
    plan(bare := host(rail_mtu=4200))
    assert [item.device for item in bare.findings if item.id == "rails-unproven"] == ["mlx5_9", "mlx5_1"]
