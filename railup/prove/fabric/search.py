"""Find the slow hosts of one rail, given a function that runs disjoint tests at once.

Round 1 pairs neighbours. Round 2 gives each host of a slow pair a partner from a fast one, and the rest new
partners. Round 3 retests those that are still slow, each against a good host, while the fabric is quiet.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import cycle

from railup.prove.fabric import pairing
from railup.prove.fabric.pairing import Group
from railup.prove.fabric.readings import Reading, SearchResult

Measure = Callable[[list[Group], str], list[Reading]]  # the tests, and the name of the step

MOST_ROUNDS = 3
RETESTS = 2
QUIET_HOSTS_PER_PAIR = 64  # a fabric counts as quiet with one pair at work among so many hosts
SMALL = 8  # up to here, a few slow hosts can be in every pair of two rounds, which then all look alike
MOST_RETESTS_PER_PARTNER = 4


@dataclass(frozen=True)
class SearchLimits:
    share: float = 0.8  # of the typical figure, below which a test is slow
    least: float = 0.0  # the user's minimum
    expected: float = 0.0  # a typical figure below this is retested


def search_pairs(hosts: list[str], measure: Measure, limits: SearchLimits, all_pairs: bool = False) -> SearchResult:
    search = _Search(hosts, measure, limits)
    if all_pairs:
        for pairs in pairing.round_robin(hosts):
            search.play_round(pairs)
    else:
        search.play_round(search.next_pairs())
        search.play_round(search.next_pairs())
        if len(hosts) <= SMALL and not (search.good() and search.in_doubt()):  # nobody stands out
            search.play_round(search.next_pairs())
    search.retest_fabric()
    retested = search.retest_hosts()
    links = search.retest_links()
    search.check_the_bar(bool(retested and search.in_doubt()) or any(map(search.is_slow, links)))
    return search.conclude(retested, links)


def search_singles(hosts: list[str], measure: Measure, limits: SearchLimits) -> SearchResult:
    """For a test that each host runs alone."""
    search = _Search(hosts, measure, limits)
    search.readings.add(measure([(host,) for host in hosts], "each host"))
    search.found.typical = search.readings.typical()
    if doubted := search.in_doubt():
        search.readings.add(measure([(host,) for host in doubted], "retest"))
        search.found.typical = search.readings.typical()
    return search.conclude(doubted, [(host,) for host in doubted])


class _Search:
    def __init__(self, hosts: list[str], measure: Measure, limits: SearchLimits) -> None:
        self.hosts, self.measure, self.limits = hosts, measure, limits
        self.found = SearchResult()
        self.readings = self.found.readings

    def passes(self, figure: float) -> bool:
        """A minimum that the typical pair misses is the fabric's fault, and tells no host from another."""
        typical, least = self.found.typical, self.limits.least
        return typical > 0 and figure >= max(self.limits.share * typical, least if least <= typical else 0)

    def is_slow(self, group: Group) -> bool:
        return not self.passes(self.readings.best(*group))

    def good(self) -> list[str]:
        return [host for host in self.hosts if self.passes(self.readings.best_with(host))]

    def in_doubt(self) -> list[str]:
        return [host for host in self.hosts if not self.passes(self.readings.best_with(host))]

    def next_pairs(self) -> list[Group]:
        if not self.found.rounds:
            return pairing.neighbours(self.hosts, self.readings.have_met)
        good = self.good()
        pairs: list[Group] = list(zip(self.in_doubt(), good, strict=False))
        taken = {host for pair in pairs for host in pair}
        # Firsts with firsts and seconds with seconds, or every other host could be slow unseen.
        rest = [host for host in self.hosts[::2] + self.hosts[1::2] if host not in taken]
        rest.sort(key=lambda host: len(self.readings.of_host[host]))
        return pairs + pairing.neighbours(rest, self.readings.have_met)

    def play_round(self, pairs: list[Group]) -> None:
        if pairs:
            self.found.rounds += 1
            self.readings.add(self.measure(pairs, f"round {self.found.rounds}"))
            self.found.typical = self.readings.typical()

    def retest_quietly(self, pairs: list[Group], enough: Callable[[float], bool], step: str) -> float:
        """Repeat each pair until it is fast enough, a few times at most. Returns the best figure."""
        at_once, best = max(1, len(self.hosts) // QUIET_HOSTS_PER_PAIR), 0.0
        for _ in range(RETESTS):
            readings = [reading for turn in pairing.turns(pairs, at_once) for reading in self.measure(turn, step)]
            self.readings.add(readings)
            best = max([best, *(reading.bandwidth for reading in readings)])
            pairs = [reading.hosts for reading in readings if not enough(reading.bandwidth)]
        return best

    def retest_fabric(self) -> None:
        """If even the typical pair falls short, see what one does alone: congestion ends with the load."""

        def enough(figure: float) -> bool:
            return figure > 0 and figure >= max(self.limits.expected, self.limits.least)

        if not enough(self.found.typical):
            alone = self.retest_quietly([self.readings.fastest().hosts], enough, "retest of the fastest pair")
            if len(self.hosts) == 2:
                self.found.typical = self.readings.typical()
            else:
                self.found.alone = alone

    def retest_hosts(self) -> list[str]:
        """With a new partner while a round is left for that, else with one that the host has met."""
        doubted, good = self.in_doubt(), self.good()
        if len(doubted) > MOST_RETESTS_PER_PARTNER * len(good):
            self.found.widespread = True
            return []
        may_be_new, partners = self.found.rounds < MOST_ROUNDS, cycle(good)
        pairs: list[Group] = []
        for host in doubted:
            met = [other for other in good if self.readings.have_met(host, other)]
            unmet = (other for _, other in zip(good, partners, strict=False) if other not in met)
            if partner := (next(unmet, None) if may_be_new else None) or next(iter(met), None):
                pairs.append((host, partner))
        self.found.rounds += any(not self.readings.have_met(*pair) for pair in pairs)
        self.retest_quietly(pairs, self.passes, "retest of a suspect")
        return [host for host, _ in pairs]

    def retest_links(self) -> list[Group]:
        good = set(self.good())
        pairs = [best.hosts for group, best in self.readings.best_of_group.items() if group <= good]
        pairs = [pair for pair in pairs if self.is_slow(pair)]
        self.retest_quietly(pairs, self.passes, "retest of a link")
        return pairs

    def check_the_bar(self, about_to_blame: bool) -> None:
        """Blame nobody for missing a figure that the fastest pair itself cannot repeat."""
        if about_to_blame:
            again = self.retest_quietly([self.readings.fastest().hosts], self.passes, "control with a good pair")
            if again and not self.passes(again):
                self.found.typical = self.found.repeated = again

    def conclude(self, retested: list[str], repeated: list[Group]) -> SearchResult:
        found, doubted = self.found, self.in_doubt()
        blamed = [host for host in retested if host in set(doubted)]
        found.widespread |= 2 * len(blamed) > len(self.hosts)
        found.good, found.suspects = self.good(), [] if found.widespread else blamed
        found.unproven = [host for host in doubted if host not in found.suspects]
        slow = [group for group in repeated if self.is_slow(group)]
        found.links = [self.readings.best_of_group[frozenset(group)] for group in slow if len(group) == 2]
        cleared = {frozenset(group) for group in repeated} - {frozenset(group) for group in slow}
        found.recovered = [
            reading
            for reading in self.readings.all
            if frozenset(reading.hosts) in cleared and not self.passes(reading.bandwidth)
        ]
        if found.typical:  # a control lowers it, and retests raise the hosts' figures: it may now be below them all
            found.typical = max(found.typical, min(self.readings.of_working_hosts()))
        return found
