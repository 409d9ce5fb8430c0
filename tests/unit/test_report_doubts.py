"""A report is only as good as its newest evidence."""

import json
import os
import shutil
import time
from contextlib import contextmanager
from xml.etree import ElementTree

import pytest
from prometheus_client.parser import text_string_to_metric_families
from support import collectives
from support.controller import Controller
from support.records import bench, fabric, fleet, store

from railup import paths, state
from railup.cli.show import bench as show
from railup.errors import InputError
from railup.findings import error
from railup.flows.bench import proving
from railup.flows.fabric.check import _last_pass
from railup.flows.report import report
from railup.flows.result import Result
from railup.flows.run.selection import Flags
from railup.prove.fabric.options import NOTHING_CHECKED
from railup.prove.record import NOTHING_MEASURED
from railup.state import KnownCluster, KnownHost, starts

BENCH, FABRIC = "bench-allreduce", "check-fabric"
HOUR = 3600


def names(numbers):
    return [f"gpu0{number}" for number in numbers]


def nodes(numbers):
    return [node for node in fleet(4) if node.name in names(numbers)]


def know(numbers, aside="", id="one", generation=1):
    hosts = {name: KnownHost("member", name) for name in names(numbers)}
    state.save_cluster(KnownCluster("default", id, generation, hosts=hosts, aside=dict.fromkeys(names(aside), "slow")))


def passed(numbers="123", in_service=None, task=BENCH, generation=1):
    result = bench(nodes(numbers), 360, min_bytes=8 << 30) if task == BENCH else fabric(nodes(numbers))
    return result | {"cluster_id": "one", "generation": generation, "in_service": names(in_service or numbers)}


def failed(*ids, task=BENCH):
    findings = [error(id, "gpu02", "So it is.", "Mend it.").as_json() for id in ids or ["container-down"]]
    return (NOTHING_MEASURED if task == BENCH else NOTHING_CHECKED) | {"findings": findings}


def record(result, task=BENCH):
    """As a task does it, by the clock."""
    with starts.begin(task, "default") as run:
        run.save(result | {"cluster": "default"})
    return run.log_path.parent


@contextmanager
def clock_off_by(seconds):
    """The files that are written meanwhile bear the wrong time too."""
    real, before = time.gmtime, set(paths.home().glob("runs/*/*"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(time, "gmtime", lambda at=None: real(time.time() + seconds if at is None else at))
        yield
    for file in set(paths.home().glob("runs/*/*")) - before:
        os.utime(file, (time.time() + seconds,) * 2)


def told(*chosen, **flags):
    """The verdict and each doubt's id and host, on which all formats must agree."""
    texts = {}
    for format in ("html", "junit", "prometheus"):
        result = report(Flags(**flags), list(map(str, chosen)), format, paths.home() / "out")
        texts[format] = (paths.home() / "out").read_text()
    verdict, doubts = result.data["verdict"], [item for item in result.findings if item.severity == "warning"]
    assert f"<title>{verdict.upper()}:" in texts["html"]
    assert f'class="badge">{verdict.upper()}<' in texts["html"]
    assert (ElementTree.fromstring(texts["junit"]).get("failures") == "0") == (verdict == "pass")
    samples = [item for family in text_string_to_metric_families(texts["prometheus"]) for item in family.samples]
    for metric in ("railup_report_verdict", "railup_run_verdict"):
        assert verdict in [item.labels["verdict"] for item in samples if item.name == metric and item.value]
    for doubt in doubts:
        for text in texts.values():
            assert all(word in text for word in (doubt.id, doubt.host or "", doubt.run or ""))
    return verdict, {(doubt.id, doubt.host) for doubt in doubts}


PASS = ("pass", set())


@pytest.mark.parametrize("task", [BENCH, FABRIC])
@pytest.mark.parametrize(
    ("now", "doubts"),
    [
        ({"numbers": "123", "generation": 1}, set()),
        ({"numbers": "1234"}, {("members-untested", "gpu04")}),
        ({"numbers": "13"}, {("members-changed", "gpu02")}),
        ({"numbers": "123", "aside": "2"}, {("members-changed", "gpu02")}),
        ({"numbers": "134"}, {("members-changed", "gpu02"), ("members-untested", "gpu04")}),
        ({"numbers": "123"}, {("members-changed", None)}),
        ({"numbers": "123", "id": "two", "generation": 1}, {("other-cluster", None)}),
    ],
    ids=["same", "added", "removed", "aside", "swapped", "reinstalled", "namesake"],
)
def test_a_run_on_other_members_is_no_plain_pass(task, now, doubts):
    folder = record(passed(task=task), task)
    know(**{"generation": 2} | now)
    assert told() == told(folder.name) == ("warn" if doubts else "pass", doubts)


@pytest.mark.parametrize("is_known", [True, False])
def test_a_fabric_check_from_before_a_host_was_swapped_does_not_vouch_for_the_new_one(is_known):
    record(passed("13", task=FABRIC), FABRIC)
    record(passed("134", generation=3))
    if is_known:
        know("134", generation=3)
    assert told() == ("warn", {("members-untested", "gpu04")})
    record(passed("134", task=FABRIC, generation=3), FABRIC)
    assert told() == PASS


def test_a_run_knows_better_than_a_stale_file():
    know("123")
    record(passed("12", generation=2))
    assert told() == PASS


def test_a_host_that_left_and_came_back_is_named_and_new_keys_change_nothing():
    store(BENCH, passed(), "02T09:00")
    store("rotate-keys", {"hosts": {"gpu01": {"changed": 2}}}, "02T10:00")
    store("teardown", {"hosts": {"gpu01": {"removed": True}}}, "02T10:30", cluster="other")
    know("123", generation=2)
    assert told() == PASS
    store("teardown", {"hosts": {"gpu01": {"removed": False}, "gpu02": {"removed": True}}}, "02T11:00")
    know("123", generation=4)
    assert told() == ("warn", {("members-changed", "gpu02")})


def test_a_cluster_that_is_torn_down_is_told_of_as_it_was():
    store(BENCH, passed(), "02T09:00")
    store("teardown", {"hosts": {name: {"removed": True} for name in names("123")}}, "02T11:00")
    assert told() == PASS
    assert [item.id for item in report(Flags(), [], "html", paths.home() / "out").findings] == ["cluster-removed"]


def test_a_pass_on_some_hosts_does_not_stand_for_all_nor_outlast_a_failure_of_all():
    know("123")
    record(failed())
    record(passed("13", "123"))
    assert told() == ("warn", {("members-untested", "gpu02")})
    assert told(hosts="gpu01,gpu03") == PASS
    record(failed())
    assert told(hosts="gpu01,gpu03") == PASS
    record(bench(nodes("123"), 100, min_bytes=8 << 30) | {"cluster_id": "one"})
    assert told(hosts="gpu01,gpu03") == ("warn", {("later-failure", None)})


def test_an_earlier_releases_run_on_some_members_is_no_plain_pass_even_with_no_file():
    store(BENCH, bench(nodes("12"), 360) | {"members": 3}, "02T09:00")
    assert told() == ("warn", {("members-untested", None)})


def test_members_that_cannot_be_read_are_a_doubt():
    record(passed())
    know("123")
    (paths.home() / "clusters/default.json").write_text("{")
    assert told() == ("warn", {("state-damaged", None)})


@pytest.mark.parametrize("task", [BENCH, FABRIC, "survey"])
@pytest.mark.parametrize(
    "damage",
    [
        lambda file: os.truncate(file, 100),
        lambda file: file.write_text(json.dumps(json.loads(file.read_text()) | {"format": 2})),
        lambda file: file.unlink(),
    ],
    ids=["cut", "later-format", "killed"],
)
def test_a_newer_record_that_cannot_be_read_is_no_plain_pass(task, damage):
    good = passed()
    record(good)
    damage(record(failed(), task) / "run.json")
    assert told() == ("warn", {("record-unreadable", None)})
    record(passed(task=FABRIC), FABRIC)
    record(good)
    assert told() == PASS


def test_a_run_that_goes_on_or_is_another_clusters_casts_no_doubt():
    record(passed())
    with starts.begin(BENCH, "other"):
        pass
    with starts.begin(BENCH, "default"):
        assert told() == PASS
    assert told() == ("warn", {("record-unreadable", None)})


@pytest.mark.parametrize(
    ("first", "second", "doubts"),
    [(2 * HOUR, 0, {("record-in-future", None)}), (-HOUR, -3 * HOUR, set()), (0, -900 * HOUR, set())],
    ids=["ahead", "caught-up", "behind"],
)
def test_no_clock_puts_a_pass_after_the_failure_that_followed_it(first, second, doubts):
    good = passed()
    with clock_off_by(first):
        record(good)
    with clock_off_by(second):
        record(failed())
    assert told() == ("fail", doubts)
    record(good)
    assert told() == ("warn" if doubts else "pass", doubts)


def test_a_date_in_the_future_is_no_plain_pass():
    good = passed()
    with clock_off_by(2 * HOUR):
        folder = record(good)
    assert told() == told(folder) == ("warn", {("record-in-future", None)})
    shutil.rmtree(folder)
    record(good)
    assert told() == PASS


def test_an_earlier_releases_record_is_no_later_than_its_file():
    first = store(BENCH, passed(), "02T11:00")
    os.utime(first / "run.json", (1772442000,) * 2)  # 09:00 on that day
    store(BENCH, failed(), "02T10:00")
    assert told() == ("fail", set())


def test_the_last_pass_is_the_last_that_ran():
    for offset, figure in ((2 * HOUR, 4), (HOUR, 6), (0, 8)):
        common = {"cluster_id": "one", "verdict": "pass", "findings": []}
        with clock_off_by(offset):
            record(common | {"expected": {"a": {"gpus": figure}}})
            record(common | {"rails": [{"name": "eth0", "typical": figure}]}, FABRIC)
    assert (proving.last_passes("one", {"a"}), _last_pass("one")) == ({"a": {"gpus": 8}}, {"eth0": 8})


@pytest.mark.parametrize("task", [BENCH, FABRIC])
@pytest.mark.parametrize(
    "ids", ["cluster-locked", "gpus-busy", "bad-input", "host-busy", "duplicate-host", "cluster-locked gpus-busy"]
)
def test_a_refused_run_is_no_verdict(task, ids):
    record(failed(*ids.split(), task=task), task)
    with pytest.raises(InputError, match="has no run"):
        told()
    record(passed())
    refused = record(failed(*ids.split(), task=task), task)
    assert told() == PASS
    report(Flags(), [], "html", paths.home() / "out")
    assert "No earlier run" in (paths.home() / "out").read_text()
    with pytest.raises(InputError, match="has no verdict"):
        told(refused)


def test_a_fault_beside_a_refusal_is_a_verdict_and_a_dry_run_is_none():
    record(passed())
    record(failed() | {"check": True})
    assert told() == PASS
    record(failed("other-cluster"))
    assert told() == ("warn", {("other-cluster", "gpu02")})
    record(failed("gpus-busy", "unreachable"))
    assert told()[0] == "fail"


def test_a_later_survey_that_fails_a_host_is_a_doubt_until_that_host_is_read_again():
    def surveyed(numbers, *ids):
        hosts = {name: {"status": "ok", "versions": {}, "rails": []} for name in names(numbers)}
        record({"hosts": hosts, "findings": failed(*ids)["findings"] * bool(ids)}, "survey")

    record(passed())
    surveyed("123", "gpu-memory-errors")
    surveyed("1")
    assert told() == ("warn", {("later-failure", "gpu02")})
    surveyed("2")
    assert told() == PASS


def test_the_terminal_says_what_the_files_say(tmp_path):
    record(passed())
    know("1234", generation=2)
    done = Controller(paths.home()).text("report", "--out", tmp_path / "a.prom")
    assert (done.returncode, "Verdict: WARN" in done.stdout, "[members-untested] gpu04" in done.stdout) == (
        0,
        True,
        True,
    )


@pytest.mark.parametrize("hardware", [{"gpus": 0, "rails": 0}, {}], ids=["mpi", "nccl"])
def test_the_terminal_and_the_page_lead_with_one_figure(hardware, capsys):
    result = bench(collectives.hosts(**hardware), 352.46) | {"took_part": 2, "peak_busbw": 596}
    show.verdict(Result(result))
    record(result)
    report(Flags(), [], "html", paths.home() / "out")
    size = "32 MiB" if hardware else "8 GiB"
    assert f"bus bandwidth 352 GB/s at {size})" in capsys.readouterr().out.splitlines()[-1]
    assert f"<b>352 GB/s</b> at {size}" in (paths.home() / "out").read_text()
