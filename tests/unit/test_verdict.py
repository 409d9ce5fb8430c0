from dataclasses import replace

import pytest

from railup import stacks
from railup.prove import counters, mpirun
from railup.prove.job import Job, Place
from railup.prove.table import parse_table
from railup.prove.verdict import judge
from railup.stacks.base import Rail

JOB = Job(min_bytes=1024, max_bytes=2048, iterations=10)
PLACES = [Place("a.example", "a", "10.0.0.1", "eth0"), Place("b.example", "b", "10.0.0.2", "ens1")]
GOOD = """\
#  Rank  0 Group  0 Pid     60 on          a device  0 [cpu] CPU
#  Rank  1 Group  0 Pid     51 on          b device  0 [cpu] CPU
        1024         256  float   sum   -1      26.5  0.0387  0.0387      0      19.8  0.0517  0.0517      0
        2048         512  float   sum   -1   2.9e+01  0.0704  0.0704      0      26.5  0.0772  0.0772      0
# Out of bounds values : 0 OK
# Avg bus bandwidth    : 0.0595
"""


def with_rails(place, stack, count=1, link="Ethernet"):
    rails = [Rail(f"{place.hostname}_{number}", 1, link, 100, 3) for number in range(count)]
    return replace(place, nic=stacks.nics()[stack], rails=rails)


def verdict_on(text=GOOD, status=0, sent=70_000, places=PLACES):
    rises = {place.name: {} if sent is None else {counters.sent_bytes_file(place): sent} for place in places}
    return judge(JOB, places, parse_table(text), status, text, rises)


def errors(verdict):
    return {finding.id for finding in verdict.findings if finding.severity == "error"}


def test_the_table_is_read():
    table = parse_table(GOOD)
    assert table.ranks == [(0, "a"), (1, "b")]
    assert [(row.bytes, row.time_us, row.busbw, row.wrong) for row in table.rows] == [
        (1024, 26.5, 0.0387, 0),
        (2048, 29, 0.0704, 0),
    ]
    assert (table.avg_busbw, table.peak_busbw) == (0.0595, 0.0772)


def test_a_good_run_passes_and_says_that_it_was_tcp():
    verdict = verdict_on()
    assert (verdict.word, verdict.transport) == ("pass", "socket")
    assert [finding.id for finding in verdict.findings] == ["no-rdma-device"]


@pytest.mark.parametrize(
    ("run", "id"),
    [
        ({"text": ""}, "run-incomplete"),
        ({"status": None}, "run-incomplete"),
        ({"status": 1}, "run-incomplete"),
        ({"text": GOOD.replace("        2048 ", "#")}, "run-incomplete"),
        ({"text": GOOD.replace("# Out of", "#")}, "run-incomplete"),
        ({"text": GOOD.replace("0.0772      0", "0.0772      3")}, "wrong-values"),
        ({"text": GOOD.replace("0 OK", "2 FAILED"), "status": 1}, "wrong-values"),
        ({"text": GOOD.replace("      0", "    N/A")}, "sums-unchecked"),
        ({"text": GOOD.replace("Rank  1", "Rank  0")}, "ranks-ran-alone"),
        ({"text": GOOD.replace(" b device", " a device")}, "ranks-misplaced"),
        ({"text": GOOD.replace("#  Rank", "#")}, "ranks-misplaced"),
        ({"sent": 500}, "traffic-unaccounted"),
        ({"sent": None}, "traffic-unaccounted"),
        ({"text": "ssh: connect to host 10.0.0.2 port 2222: Connection refused", "status": 255}, "ssh-refused"),
        ({"places": [PLACES[0], with_rails(PLACES[1], "mellanox")]}, "socket-fallback"),
    ],
)
def test_no_false_pass(run, id):
    verdict = verdict_on(**run)
    assert verdict.word == "fail"
    assert id in errors(verdict)


def test_the_largest_size_always_runs():
    assert Job(min_bytes=10, max_bytes=50).sizes == [8, 20, 40, 48]


@pytest.mark.parametrize(
    ("stack", "rails", "link", "rise", "word", "transport"),
    [
        ("softroce", 1, "Ethernet", 60, "pass", "roce"),
        ("softroce", 1, "Ethernet", 5, "fail", "unknown"),
        ("mellanox", 1, "InfiniBand", 16_000, "pass", "ib"),
        ("mellanox", 1, "InfiniBand", 7_000, "fail", "unknown"),
        ("efa", 1, "Unknown", 64_000, "pass", "efa"),
        ("broadcom", 8, "Ethernet", 64_000, "warn", "roce"),
        ("mango", 1, "Ethernet", None, "warn", "roce"),
    ],
)
def test_rdma_is_proven_by_counters_in_proportion_to_the_data(stack, rails, link, rise, word, transport):
    places = [with_rails(place, stack, rails, link) for place in PLACES]
    rises = {place.name: dict.fromkeys(counters.rail_files(place), rise) if rise else {} for place in places}
    verdict = judge(JOB, places, parse_table(GOOD), 0, GOOD, rises)
    assert (verdict.word, verdict.transport) == (word, transport)


def test_each_host_gets_its_own_rail_and_no_way_over_tcp():
    words = " ".join(mpirun.command(JOB, [with_rails(place, "mellanox") for place in PLACES], "id"))
    first, second = words.split(" : ")
    assert "-H 10.0.0.1:1" in first
    assert "UCX_NET_DEVICES=a_0:1" in first
    assert "UCX_NET_DEVICES=b_0:1" in second
    assert "tcp" not in words
