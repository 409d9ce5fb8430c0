"""Which way the data went, by the hosts' own counters. Speed proves nothing, and nor does a small rise."""

from railup.findings import Finding
from railup.prove import counters
from railup.prove.evidence import Verdict
from railup.prove.job import Job, Place, over_rdma

# Whatever the algorithm, each host sends at least the message's size in each all-reduce. This leaves a margin.
LEAST_SHARE_SENT = 0.5
LARGEST_PACKET = 4096  # RDMA's largest MTU
LINK_LAYERS = {"InfiniBand": "ib", "Ethernet": "roce"}

Rises = dict[str, dict[str, int]]


def check(verdict: Verdict, job: Job, places: list[Place], rises: Rises) -> None:
    least = int(LEAST_SHARE_SENT * 2 * job.iterations * sum(job.sizes))
    if len(places) == 1:
        evidence = "One host took part, so this run says nothing about the network."
        verdict.findings.append(Finding("single-host", "info", None, evidence, "Run it on two hosts or more."))
    elif over_rdma(places):
        _check_rdma(verdict, places, rises, least)
    else:
        _check_tcp(verdict, places, rises, least)


def _check_rdma(verdict: Verdict, places: list[Place], rises: Rises, least: int) -> None:
    seen = []
    for place in places:
        rail, rise = place.rails[0], rises[place.name]
        file, counter = next((item for item in counters.rail_files(place).items() if item[0] in rise), ("", None))
        if not counter:
            evidence = f"{rail.device} has no traffic counter. MPI was allowed no other way, but nothing confirms it."
            verdict.findings.append(
                Finding("no-counters", "warning", place.name, evidence, "Check the switch's counters.")
            )
            continue
        needed = -(-least // (counter.unit_bytes or LARGEST_PACKET))
        detail = f"{place.name} {rail.device} {file.rpartition('/')[2]} rose by {rise[file]} ({needed} needed)"
        seen.append(detail)
        if rise[file] < needed:
            fix = "The data took another way. Read the log, and check the rail with `ib_write_bw`."
            verdict.refute("transport", "traffic-unaccounted", f"{detail}.", fix, place.name)
        if len(place.rails) > 1:
            evidence = (
                f"The mpi engine uses one rail: {rail.device} is proven, and {len(place.rails) - 1} more are not."
            )
            fix = "Prove another by naming it alone in railup_rails, with --vars."
            verdict.findings.append(Finding("rails-unproven", "warning", place.name, evidence, fix))
    if verdict.word == "fail":
        return
    kinds = {(place.nic and place.nic.transport) or LINK_LAYERS.get(place.rails[0].link_layer) for place in places}
    verdict.transport = (kinds.pop() if len(kinds) == 1 else None) or "rdma"
    if seen:
        verdict.confirm("transport", f"RDMA: {'; '.join(seen[:4])}{'; and the rest alike' if len(seen) > 4 else ''}.")


def _check_tcp(verdict: Verdict, places: list[Place], rises: Rises, least: int) -> None:
    sent = {place.name: rises[place.name].get(counters.sent_bytes_file(place)) for place in places}
    for place in places:
        if (sent[place.name] or 0) < least:
            amount = "an unreadable amount" if sent[place.name] is None else f"{sent[place.name]} bytes"
            detail = f"{place.interface} on {place.name} sent {amount}; this run needs at least {least}."
            fix = "The data took another way. Check the routes between the cluster addresses."
            verdict.refute("transport", "traffic-unaccounted", detail, fix, place.name)
    if verdict.word == "fail":
        return
    verdict.transport = "socket"
    if any(place.nic for place in places):
        lacking = ", ".join(place.name for place in places if not place.rails)
        detail = f"The data went over TCP: some hosts have RDMA, and these have no rail: {lacking}."
        verdict.refute("transport", "socket-fallback", detail, "Give them one, or leave them out with --exclude.")
        return
    fewest = min(count or 0 for count in sent.values())
    verdict.confirm(
        "transport", f"TCP: each host's interface sent {fewest / 1e6:.1f} MB or more ({least / 1e6:.1f} needed)."
    )
    if any(place.has_rdma for place in places):
        evidence = "The data went over TCP, though the hosts have RDMA devices: railup_nic is none, or none suits them."
        verdict.findings.append(Finding("socket-fallback", "warning", None, evidence, "Unset railup_nic to use them."))
    else:
        evidence = "No host has an RDMA device, so the data went over TCP. This run proves no RDMA."
        verdict.findings.append(Finding("no-rdma-device", "info", None, evidence, "If one should, check its driver."))
