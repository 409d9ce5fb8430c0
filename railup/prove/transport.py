"""Which way the data went, by the ranks' logs and the hosts' counters. Speed proves nothing, nor does a small rise."""

import re

from railup.explain import Proof, Reading
from railup.explain.paths import RDMA
from railup.launch.job import Job, Place, over_rdma
from railup.prove import counters, fixes, gpus, rail_use
from railup.prove.evidence import Observed, Verdict, listed

LINK_LAYERS = {"InfiniBand": "ib", "Ethernet": "roce"}
_SPEAKER = re.compile(r"^(\S+):(\d+):\d+ \[-?\d+\] NCCL INFO ", re.M)


def spans_nvlink(observed: Observed) -> bool:
    return " via P2P/MNNVL" in observed.logs


def check(verdict: Verdict, job: Job, places: list[Place], observed: Observed, reading: Reading) -> None:
    if len(places) == 1:
        evidence = "One host took part, so this run says nothing about the network."
        verdict.note("single-host", "info", evidence, "Run it on two hosts or more.")
        return
    proofs = {place.name: reading.hosts.get(place.hostname, Proof()) for place in places} if job.on_gpus else {}
    if job.on_gpus:
        _check_logs(verdict, job, places, observed, proofs)
    if verdict.word == "fail":
        return
    if spans_nvlink(observed):
        verdict.transport = reading.whole.transport
        evidence = "NVLink joins these hosts and carried data between them, so the rails are not proven."
        verdict.note("nvlink-spans-hosts", "info", evidence, "Leave NCCL_MNNVL_ENABLE out of railup_env to prove them.")
    elif over_rdma(places) and job.engine != "gloo":
        rail_use.check(verdict, job, places, observed, proofs)
        if verdict.word != "fail":
            verdict.transport = kind_of_rdma(places)
        if job.on_gpus:
            _check_gpudirect(verdict, places, proofs)
    else:
        _check_tcp(verdict, job, places, observed)


def _check_logs(verdict: Verdict, job: Job, places: list[Place], observed: Observed, proofs: dict[str, Proof]) -> None:
    """A rank inside a ring may have no channel to another host, but each host has, and each rank has a log."""
    speakers = [host for host, _ in set(_SPEAKER.findall(f"{observed.output}\n{observed.logs}"))]
    over_tcp = [name for name, proof in proofs.items() if proof.transport == "socket"]
    if over_tcp and over_rdma(places):
        verdict.transport = "socket"
        detail = f"The data went over TCP (`via NET/Socket`) on {listed(over_tcp)}, though the hosts have rails."
        fix = "Mend the cause that the other findings name, and take NCCL_NET and NCCL_IB_DISABLE out of railup_env."
        verdict.refute("logs", "socket-fallback", detail, fix, over_tcp[0] if len(over_tcp) == 1 else None)
        return
    for place in places:
        heard, proof = speakers.count(place.hostname), proofs[place.name]
        if heard < job.ranks_on(place):
            detail = f"{heard} of the {job.ranks_on(place)} ranks on {place.name} left a debug log."
            verdict.refute("logs", "logs-missing", detail, "The container's /tmp must have room for them.", place.name)
        elif not proof.channels and not spans_nvlink(observed):
            detail = f"No rank on {place.name} logged a channel to another host (`via NET/`)."
            fix = "NCCL may take the hosts for one: check NCCL_HOSTID and the hosts' names."
            verdict.refute("logs", "transport-unproven", detail, fix, place.name)
        elif proof.channels and proof.transport not in RDMA and over_rdma(places) and not _counted(place, observed):
            detail = f"{place.name} used the network {', '.join(sorted(proof.networks))}, which need not be RDMA."
            verdict.refute("logs", "transport-unproven", detail, "Unset NCCL_NET and NCCL_NET_PLUGIN.", place.name)
    if verdict.word != "fail":
        networks = ", ".join(f"NET/{name}" for name in sorted(set().union(*(p.networks for p in proofs.values()))))
        channels = sum(proof.channels for proof in proofs.values())
        verdict.confirm("logs", f"All {job.ranks(places)} ranks' logs show {channels} channels via {networks}.")


def _counted(place: Place, observed: Observed) -> bool:
    """Counters can vouch for a plugin whose name says nothing."""
    return all(traffic.counter for traffic in counters.traffic(place, observed.rises.get(place.name, {})))


def kind_of_rdma(places: list[Place]) -> str:
    kinds = {(place.nic and place.nic.transport) or LINK_LAYERS.get(place.rails[0].link_layer) for place in places}
    return (kinds.pop() if len(kinds) == 1 else None) or "rdma"


def _check_gpudirect(verdict: Verdict, places: list[Place], proofs: dict[str, Proof]) -> None:
    without = [place for place in places if proofs[place.name].gpudirect is False]
    if able := [place for place in without if not gpus.share_host_memory(place)]:
        lacking, fix = [place.name for place in able], fixes.for_no_gpudirect(able)
        detail = f"Data passed through host memory on {listed(lacking)}: channels there lack GDRDMA."
        verdict.refute("gpudirect", "no-gpudirect", detail, fix, lacking[0] if len(lacking) == 1 else None, "warning")
    elif without:
        verdict.confirm("gpudirect", "These GPUs share the host's memory, so they neither have nor need GPUDirect.")
    elif all(proof.gpudirect for proof in proofs.values()):
        verdict.confirm("gpudirect", "On every host the NICs reached GPU memory directly (GDRDMA).")


def _check_tcp(verdict: Verdict, job: Job, places: list[Place], observed: Observed) -> None:
    sent = {place.name: observed.rises.get(place.name, {}).get(counters.sent_bytes_file(place)) for place in places}
    least, fix = rail_use.least_sent(job, places), "The data took another way. Check the routes between the hosts."
    for place in places if job.is_even else []:
        if (sent[place.name] or 0) < least:
            amount = "an unreadable amount" if sent[place.name] is None else f"{sent[place.name]} bytes"
            detail = f"{place.interface} on {place.name} sent {amount}; this run needs at least {least}."
            verdict.refute("transport", "traffic-unaccounted", detail, fix, place.name, devices=[place.interface])
    counts = [count or 0 for count in sent.values()]
    if not job.is_even and sum(counts) < least:
        detail = f"The hosts' interfaces sent {sum(counts)} bytes in all; this run needs at least {least}."
        verdict.refute("transport", "traffic-unaccounted", detail, fix)
    if verdict.word == "fail":
        return
    verdict.transport = "socket"
    if any(place.nic for place in places) and not over_rdma(places):
        lacking = listed([place.name for place in places if not place.rails])
        detail = f"The data went over TCP: some hosts have RDMA, and these have no rail: {lacking}."
        verdict.refute("transport", "socket-fallback", detail, "Give them one, or leave them out with --exclude.")
        return
    who, amount_sent = ("each host's interface", min(counts)) if job.is_even else ("the interfaces", sum(counts))
    verdict.confirm("transport", f"TCP: {who} sent {amount_sent / 1e6:.1f} MB or more ({least / 1e6:.1f} needed).")
    _note_unused_rdma(verdict, places)


def _note_unused_rdma(verdict: Verdict, places: list[Place]) -> None:
    if over_rdma(places):
        evidence = "Gloo knows only TCP, so the hosts' rails are not proven."
        verdict.note("socket-fallback", "warning", evidence, "Prove them with --engine mpi.")
    elif any(place.node.has_rdma for place in places):
        evidence = "The data went over TCP, though the hosts have RDMA devices: railup_nic is none, or none suits them."
        verdict.note("socket-fallback", "warning", evidence, "Unset railup_nic to use them.")
    else:
        evidence = "No host has an RDMA device, so the data went over TCP. This run proves no RDMA."
        verdict.note("no-rdma-device", "info", evidence, "If one should, check its driver.")
