"""Batches, new keys, hosts that are set aside, and fleets of 1,024."""

import io
import json

import pytest
from rich.console import Console
from support.surveys import again, container, fleet, fresh, plan, provisioned, roles, write_trust

from railup import state
from railup.cli import progress
from railup.cli.show import cluster as show
from railup.cli.show import text
from railup.errors import InputError
from railup.findings import error
from railup.flows.result import Result
from railup.flows.run.selection import Flags, resolve
from railup.inputs.hosts import parse_hosts
from railup.inputs.ranges import folded
from railup.plan import set_aside, teardown, use
from railup.plan.outline import Context
from railup.state import KnownCluster, KnownHost

NAMES = [f"gpu{number:04}" for number in range(1, 1025)]


def members(count):
    return provisioned(*(fresh(number) for number in range(1, count + 1)))


def batches(made, role):
    hosts = made["hosts"].items()
    rounds = [step["batch"] for step in made["rounds"] if step["role"] == role]
    return [[name for name, host in hosts if host["batch"].get(role) == number] for number in rounds]


def with_standing(hosts, **settings):
    """Apply `set-aside` or `release`, and return the plan and the hosts as a later run finds them."""
    taking_part = [again(host, **settings) for host in hosts]
    made = set_aside.plan(taking_part, Context())
    for host in (host for host in taking_part if "ssh_trust" in host.steps):
        write_trust(host, made)
    return made, [again(host) for host in hosts]


@pytest.mark.parametrize(
    ("given", "sizes"), [({}, [2, 2, 2, 2]), ({"batch": "3"}, [3, 3, 2]), ({"batch": "100%"}, [8])]
)
def test_running_containers_are_replaced_in_batches(given, sizes):
    made = plan(*(again(host, shm_gb=2, max_failed=1, **given) for host in members(8))).as_json()
    assert list(map(len, batches(made, "container"))) == sizes
    assert list(map(len, batches(made, "ssh_trust"))) == [8]
    assert {step["least_left"] for step in made["rounds"]} == {7}


def test_idle_hosts_go_together_and_those_in_use_by_turns():
    assert {step["of"] for step in plan(*map(fresh, range(1, 9))).as_json()["rounds"]} == {1}
    hosts = [again(host, docker_daemon={"debug": True}, allow_restart=True) for host in members(4)]
    hosts[0].survey["docker"]["containers"] = [container("theirs")]
    hosts[3].survey["docker"]["containers"] = []
    assert batches(plan(*hosts).as_json(), "docker") == [["h1", "h4"], ["h2"], ["h3"]]


def test_reboots_roll_even_on_idle_hosts_and_a_later_batch_is_not_blamed():
    def rebooting():
        hosts = [fresh(number, allow_reboot=True) for number in (1, 2)]
        for host in hosts:
            host.survey["system"]["reboot_pending"] = "A driver was installed"
        return hosts

    assert [step["batch"] for step in plan(*rebooting()).as_json()["driver_rounds"]] == [1, 2]
    first, second = rebooting()
    second.awaits_drivers = True
    plan(first, second, stage="after drivers")
    assert (first.status, second.status, "reboot" in roles(second)) == ("failed", "ok", True)


def test_new_keys_reach_every_member_and_restart_nothing():
    hosts = [again(host, rotate_keys=["h2"], ssh_port=2299) for host in members(3)]
    assert {member["port"] for member in plan(*hosts).cluster.members.values()} == {2222}
    assert [roles(host) for host in hosts] == [["ssh_trust"]] * 3
    assert [host.steps["keygen"]["reload"] for host in hosts] == [None, "railup-default", None]
    assert [len(host.steps["keygen"]["keys"]) for host in hosts] == [0, 2, 0]


def test_new_keys_do_not_make_a_stranger_a_member():
    hosts = [again(host, rotate_keys=["all"]) for host in (*members(1), fresh(2))]
    assert not plan(*hosts).go
    assert [finding.id for host in hosts for finding in host.findings] == ["not-provisioned"]


def test_sshd_rereads_a_host_key_that_was_replaced_behind_its_back():
    first, second = members(2)
    second.survey["cluster"]["keys"]["ssh_host_ed25519_key"] = "ssh-ed25519 Other"
    plan(first, second)
    assert (first.steps["keygen"]["reload"], second.steps["keygen"]["reload"]) == (None, "railup-default")


@pytest.mark.parametrize(("count", "change", "logins"), [(1, {}, 1), (4, {}, 4), (9, {}, 1), (9, {"shm_gb": 2}, 9)])
def test_every_container_logs_in_and_is_logged_in_to(count, change, logins):
    hosts = [again(host, **change) for host in members(count)]
    plan(*hosts)
    reached = [peer["name"] for host in hosts for peer in host.steps["logins"]]
    assert sorted(reached) == sorted([host.name for host in hosts] * logins)


def test_a_dead_host_is_set_aside_for_every_controller_until_it_is_released():
    *others, dead = members(3)
    alive = again(dead)
    dead.contact, dead.surveyed = {"error": "Connection refused"}, {}
    made, hosts = with_standing([*others, dead], set_aside={"h3": "Xid 79"})
    assert made.go
    assert {finding.severity for host in made.hosts for finding in host.findings} == {"info"}

    for planner in (plan, lambda *hosts: use.plan(list(hosts), Context())):
        for third in (dead, alive):
            later = [again(host) for host in (*hosts[:2], third)]
            assert planner(*later).go
            assert [(host.skipped, host.changes) for host in later] == [(False, []), (False, []), (True, [])]
            assert "Xid 79" in later[2].findings[0].evidence

    _, hosts = with_standing([*hosts[:2], alive], release=["h3"])
    assert plan(*hosts).cluster.aside == {}
    assert [(host.skipped, host.changes) for host in hosts] == [(False, [])] * 3


def test_a_host_that_leaves_is_no_longer_aside():
    _, hosts = with_standing(members(2), set_aside={"h2": "fan"})
    leaving = [again(host, remove=["h2"]) for host in hosts]
    assert teardown.plan(leaving, Context()).cluster.aside == {}
    assert leaving[1].steps["teardown"]["container"] == "railup-default"


@pytest.mark.parametrize(("aside", "said"), [({"h1": "a", "h2": "b"}, "no member in service"), ({"h9": "a"}, "h9")])
def test_what_cannot_be_set_aside(aside, said):
    made, _ = with_standing(members(2), set_aside=aside)
    assert not made.go
    assert said in made.findings[0].evidence


@pytest.mark.parametrize(
    ("verb", "hosts", "taking_part"),
    [
        ("use", None, "ab"),
        ("provision", "b,c", "b"),
        ("survey", "c", "c"),
        ("teardown", "a", "abc"),
        ("teardown", "c", "abc"),
        ("teardown", None, "abc"),
        ("set_aside", "c", "abc"),
        ("use", "c", None),
    ],
)
def test_the_controller_does_not_wait_for_a_host_that_is_aside(verb, hosts, taking_part):
    state.save_cluster(KnownCluster("default", hosts={n: KnownHost("member", n) for n in "abc"}, aside={"c": "fan"}))
    if taking_part:
        assert "".join(resolve(Flags(hosts=hosts), verb).hosts) == taking_part
    else:
        with pytest.raises(InputError, match="c: fan"):
            resolve(Flags(hosts=hosts), verb)


def test_a_record_in_another_layout_is_read_as_well():
    _, second = members(2)
    record = json.loads(second.survey["cluster"]["record"])
    assert second.survey["cluster"]["record"] == json.dumps(record, indent=2, sort_keys=True) + "\n"
    for layout in (json.dumps(record), json.dumps(dict(reversed(record.items())), indent=2)):
        second.survey["cluster"]["record"] = layout
        host = again(second)
        assert list(plan(host).cluster.members) == ["h1", "h2"]
        assert (host.member, host.findings) == ("h2", [])


def test_a_plan_grows_with_the_fleet_and_not_with_its_square():
    small, large = (len(json.dumps(plan(*fleet(count)).as_json())) for count in (64, 256))
    assert large < 4.2 * small


def test_folded_names_are_what_hosts_takes():
    names = ["login", "n8", "n9", "n10", "n11", "gpu007", "gpu008", "gpu010", "r1-a", "r2-a", "10.0.0.4", "10.0.0.5"]
    assert folded(names) == "10.0.0.[4-5],gpu[007-008],gpu010,login,n[8-9],n[10-11],r[1-2]-a"
    assert {spec.name for spec in parse_hosts(folded(names))} == set(names)
    assert folded(NAMES[::2], 2) == "gpu0001,gpu0003 and 510 more"


def drive(shown):
    for step in ("Survey", "Install Docker"):
        for name in NAMES:
            shown.step(name, step, "started")
        for name in NAMES:
            shown.step(name, step, "failed" if (name, step) == ("gpu0700", "Install Docker") else "changed")


def test_progress_takes_a_line_for_each_step_and_outcome(capsys):
    lines = progress.Lines(as_json=True)
    drive(lines)
    lines.catch_up()
    assert [line.partition(" (")[0] for line in capsys.readouterr().err.splitlines()] == [
        "gpu[0001-1024]: Survey: changed",
        "gpu[0001-0699],gpu[0701-1024]: Install Docker: changed",
        "gpu0700: Install Docker: failed",
    ]


def test_hosts_that_go_at_their_own_pace_still_share_lines(capsys):
    lines = progress.Lines(as_json=True)
    for name in NAMES:
        lines.step(name, "Install Docker", "started")
    for name in NAMES:
        lines.step(name, "Install Docker", "changed")
        lines.step(name, "Install the GPU driver", "started")
    assert capsys.readouterr().err.count("\n") == 1


def test_the_board_fits_the_screen_and_shows_trouble_and_long_steps():
    screen = Console(file=io.StringIO(), height=24, width=100)
    board = progress.Board(False, screen)
    drive(board)
    for name in NAMES[:512]:
        board.step(name, "Build the image: Open MPI", "running")
    board.live.stop()
    with screen.capture() as drawn:
        screen.print(board.live.get_renderable())
    failed, building, waiting = (" ".join(line.split()) for line in drawn.get().splitlines())
    assert failed == "x gpu0700 Install Docker: failed"
    assert "gpu[0001-0512] Build the image: Open MPI" in building
    assert waiting == "gpu[0513-0699],gpu[0701-1024] waiting"


def test_the_summary_of_a_fleet_fits_a_screen(capsys):
    well = {"status": "ok", "ready": True, "changed": 1, "changes": [], "container": "c", "image": "i"}
    hosts = {name: well | {"address": name} for name in NAMES}
    hosts |= {name: well | {"status": "failed", "ready": False} for name in NAMES[100:400]}
    findings = [error("disk-full", name, f"{name} has no room.", "Free some.") for name in NAMES[100:400]]
    result = Result({"cluster": "default", "check": False, "members": 1024, "hosts": hosts}, findings)
    show.provision(result)
    text.findings(result)
    out, err = capsys.readouterr()
    assert len((out + err).splitlines()) < 16
    assert "gpu[0101-0400]" in out
    assert "297 more like these, on gpu[0104-0400]" in err
