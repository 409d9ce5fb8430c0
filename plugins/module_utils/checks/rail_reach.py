"""Reach the peers on each rail with packets of its full MTU, and ask by ARP what its cable leads to."""

import contextlib
import time
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Dict, List

from railup.prove.fabric import echo_agent

from ..machine import Machine
from ..rails import arp, kernel

if TYPE_CHECKING:
    from railup.model.rails import RailEcho, RailsTried, RailToTry, RailTried

PATIENCE_SECONDS = 12  # a new MTU restarts some cards' links


def try_all(rails: List["RailToTry"]) -> "RailsTried":
    with ThreadPoolExecutor(32) as pool:
        return {"rails": dict(zip([rail["interface"] for rail in rails], pool.map(_try, rails)))}


def _try(rail: "RailToTry") -> "RailTried":
    deadline = time.monotonic() + PATIENCE_SECONDS
    echoes: Dict[str, RailEcho] = {}
    due = rail["peers"]
    while due and time.monotonic() < deadline:
        echoes.update({peer: _echo(rail, peer) for peer in due})
        due = [peer for peer in due if not echoes[peer]["small"]]
    answers: Dict[str, List[str]] = {}
    with contextlib.suppress(OSError):  # the echoes have told of a link that is down
        answers = arp.ask(rail["interface"], rail["asked"])
    return {"echoes": echoes, "answers": answers}


def _echo(rail: "RailToTry", peer: str) -> "RailEcho":
    way = rail["interface"] if rail["is_in_vrf"] else kernel.way_to(Machine(), peer, rail["address"])
    mtu, full, small, error = echo_agent.ask(rail["interface"], rail["address"], peer)
    return {"mtu": mtu, "full": full, "small": small, "error": error, "leaves_by": way}
