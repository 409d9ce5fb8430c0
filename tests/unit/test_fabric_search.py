"""The search, on simulated fabrics."""

import random
from itertools import combinations

import pytest

from railup.prove.fabric.readings import Reading
from railup.prove.fabric.search import SearchLimits, search_pairs, search_singles


class Fabric:
    """A test runs at the speed of its slowest host or link, times normal noise."""

    def __init__(self, count, slow=(), links=(), noise=0.0, seed=0, load=lambda tests: 1):
        self.hosts = [f"n{number}" for number in range(1, count + 1)]
        self.slow, self.links = dict(slow), {frozenset(pair): share for pair, share in dict(links).items()}
        self.noise, self.random, self.load = noise, random.Random(seed), load
        self.calls = []

    def measure(self, groups, step):
        busy = [host for group in groups for host in group]
        assert len(busy) == len(set(busy)) > 0
        self.calls.append((step, groups))
        return [Reading(group, 50 * self.share(group, len(groups))) for group in groups]

    def share(self, group, tests):
        parts = [self.links.get(frozenset(group), 1), self.load(tests), *(self.slow.get(host, 1) for host in group)]
        return min(parts) * self.random.gauss(1, self.noise)

    def search(self, all_pairs=False, **limits):
        found = search_pairs(self.hosts, self.measure, SearchLimits(**limits), all_pairs)
        assert sorted(found.good + found.suspects + found.unproven) == sorted(self.hosts)
        if not all_pairs:
            partners = {host: {r.hosts for r in found.readings.of_host[host]} for host in found.suspects}
            assert found.rounds <= 3
            assert all(len(set(map(frozenset, pairs))) <= found.rounds for pairs in partners.values())
        return found


@pytest.mark.parametrize("seed", range(100))
def test_of_1024_hosts_none_is_missed_and_none_wrongly_blamed(seed):
    chance = random.Random(seed)
    culprits = sorted(chance.sample(range(1, 1025), 51 if seed % 2 else chance.randint(0, 51)))
    slow = {f"n{number}": chance.choice([0, 0.4, 0.7, chance.uniform(0.05, 0.7)]) for number in culprits}
    found = Fabric(1024, slow, noise=0.03, seed=seed).search()
    assert (found.suspects, found.unproven, found.links) == (list(slow), [], [])


def test_each_suspect_is_retested_against_a_good_host_on_a_quiet_fabric():
    fabric = Fabric(1023, {f"n{number}": 0.4 for number in [*range(1, 51), 1023]}, noise=0.03)
    assert fabric.search().suspects == list(fabric.slow)
    retests = [groups for step, groups in fabric.calls if step == "retest of a suspect"]
    assert max(map(len, retests)) == 13
    assert {host for groups in retests for host, partner in groups if partner not in fabric.slow} == set(fabric.slow)
    assert [len(groups) for step, groups in fabric.calls if step.startswith("round")] == [511, 511]


@pytest.mark.parametrize("count", range(3, 12))
@pytest.mark.parametrize("share", [0, 0.4])
def test_any_third_of_a_small_cluster_is_named(count, share):
    """Slow with slow, and the odd host out, are among these."""
    for size in range(max(count // 3, 2 * (count > 4)) + 1):
        for slow in combinations(Fabric(count).hosts, size):
            found = Fabric(count, dict.fromkeys(slow, share)).search()
            assert found.suspects == list(slow)
            assert size > count / 3 or not found.unproven


@pytest.mark.parametrize("count", range(2, 10))
def test_no_healthy_host_is_blamed_however_many_are_slow(count):
    for size in range(count + 1):
        for slow in combinations(Fabric(count).hosts, size):
            assert set(Fabric(count, dict.fromkeys(slow, 0.4)).search().suspects) <= set(slow)


@pytest.mark.parametrize("count", [4, 6])
def test_half_of_a_small_cluster_never_passes_for_healthy(count):
    for slow in combinations(Fabric(count).hosts, count // 2):
        found = Fabric(count, dict.fromkeys(slow, 0.4)).search()
        assert not set(found.good) & set(slow)


def test_a_slow_majority_is_no_list_of_suspects():
    found = Fabric(64, {f"n{number}": 0.4 for number in range(21, 65)}).search()
    assert (found.widespread, found.suspects, len(found.good)) == (True, [], 20)


def test_a_dead_fabric_costs_few_retests():
    fabric = Fabric(1024, {f"n{number}": 0 for number in range(3, 1025)})
    found = fabric.search()
    assert (found.widespread, found.suspects, found.good, len(fabric.calls)) == (True, [], ["n1", "n2"], 2)


def test_a_host_that_only_congestion_slows_is_cleared():
    fabric = Fabric(12)
    fabric.share = lambda group, tests: 0.5 if tests > 1 and "n4" in group else 1
    found = fabric.search()
    assert (found.suspects, found.links, found.good) == ([], [], fabric.hosts)
    assert found.recovered


def test_congestion_everywhere_is_told_from_slowness_everywhere():
    assert Fabric(16, load=lambda tests: 0.5 if tests > 1 else 1).search(expected=40).alone == 50
    assert Fabric(16, load=lambda tests: 0.5).search(expected=40).alone == 25


def test_one_lucky_figure_blames_nobody():
    fabric = Fabric(3)
    fabric.load = lambda tests: 1 if len(fabric.calls) == 1 else 0.5
    found = fabric.search()
    assert (found.suspects, found.links, found.typical) == ([], [], 25)


def test_a_users_minimum_names_a_host_that_is_a_little_slow():
    assert Fabric(6, {"n2": 0.9}).search().suspects == []
    assert Fabric(6, {"n2": 0.9}).search(least=47).suspects == ["n2"]


@pytest.mark.parametrize("share", [0, 0.4])
def test_two_hosts_cannot_be_told_apart(share):
    found = Fabric(2, {"n2": share}).search(expected=40)
    assert (found.suspects, found.rounds, found.typical, len(found.readings.all)) == ([], 1, 50 * share, 3)


@pytest.mark.parametrize("count", [3, 6, 7])
def test_all_pairs_find_any_bad_link_and_blame_neither_end(count):
    pairs = list(combinations(Fabric(count).hosts, 2))
    for pair in pairs:
        found = Fabric(count, links={pair: 0.3}).search(all_pairs=True)
        assert (found.suspects, [set(link.hosts) for link in found.links]) == ([], [set(pair)])
        assert (len(found.readings.best_of_group), found.rounds) == (len(pairs), count - 1 + count % 2)


def test_all_pairs_name_a_slow_host_and_not_its_links():
    found = Fabric(7, {"n3": 0.4}, {("n1", "n5"): 0}).search(all_pairs=True)
    assert (found.suspects, [set(link.hosts) for link in found.links]) == (["n3"], [{"n1", "n5"}])


def test_a_host_that_is_slow_alone_is_retested_and_named_even_of_two():
    fabric = Fabric(2, {"n2": 0.5})
    assert search_singles(fabric.hosts, fabric.measure, SearchLimits()).suspects == ["n2"]
    assert fabric.calls[-1] == ("retest", [("n2",)])


def test_the_typical_figure_lies_within_the_hosts_own_though_a_control_fell_short():
    figures = iter([0.611, 0.468, 0.3, *[0.35] * 20])
    found = search_pairs(
        ["a", "b", "c"], lambda groups, step: [Reading(pair, next(figures)) for pair in groups], SearchLimits()
    )
    assert (found.suspects, found.repeated, found.typical) == ([], 0.35, 0.468)
    assert sorted(found.readings.of_working_hosts()) == [0.468, 0.611, 0.611]
