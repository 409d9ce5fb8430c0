"""Notice a host that is lost during a run. Its peers would wait for it until the time limit, and never name it."""

from collections.abc import Callable
from concurrent.futures import wait

from railup.errors import RailupError
from railup.findings import Finding, error
from railup.launch.launcher import ConnectedNode
from railup.remote import parallel

BEAT_SECONDS = 5
SILENT_SECONDS = 30
LOST_FIX = "Check its power, its link and `dmesg`, or leave it out with --exclude. Its ranks end at the time limit."


def lost_hosts(connected_nodes: list[ConnectedNode]) -> list[Finding]:
    """Those that no longer answer over SSH. The question is cheap enough to ask beside a benchmark."""

    def ask(connected: ConnectedNode) -> Finding | None:
        return None if connected.shell.run(["true"], SILENT_SECONDS).status == 0 else _lost(connected)

    return _ask_all(connected_nodes, ask, _lost)


def stopped_containers(connected_nodes: list[ConnectedNode]) -> list[Finding]:
    def ask(connected: ConnectedNode) -> Finding | None:
        outcome = connected.shell.run(connected.in_container("true"), SILENT_SECONDS)
        if outcome.status in (0, None):  # a slow answer is no proof
            return None
        evidence = f"Its container was lost during the run. {' '.join(outcome.output.split())[-300:]}".strip()
        return error(
            "container-down", connected.name, evidence, "See `docker logs` and `dmesg` there, and run `provision`."
        )

    return _ask_all(connected_nodes, ask, lambda _: None)


def _ask_all(
    connected_nodes: list[ConnectedNode],
    ask: Callable[[ConnectedNode], Finding | None],
    if_silent: Callable[[ConnectedNode], Finding | None],
) -> list[Finding]:
    """A thread for each, and one time limit for all: dead hosts must not keep the others waiting for their turn."""

    def attempt(connected: ConnectedNode) -> Finding | None:
        try:
            return ask(connected)
        except RailupError as failure:
            return _lost(connected, failure.finding.evidence)

    with parallel.started(connected_nodes, attempt) as answers:
        done = wait(answers, SILENT_SECONDS).done
    found = (
        one.result() if one in done else if_silent(connected)
        for one, connected in zip(answers, connected_nodes, strict=True)
    )
    return [finding for finding in found if finding]


def _lost(connected: ConnectedNode, said: str = f"It gave no answer over SSH in {SILENT_SECONDS} s.") -> Finding:
    return error("unreachable", connected.name, f"The host was lost during the run. {said}", LOST_FIX)
