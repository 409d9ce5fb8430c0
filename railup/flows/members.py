"""The members of a cluster, surveyed and locked, with a shell on each."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from railup.findings import errors_in
from railup.flows.play import Play
from railup.remote import lock
from railup.remote.shell import Shell
from railup.remote.ssh import Target

T = TypeVar("T")
AT_ONCE = 8


@dataclass(frozen=True)
class Member:
    name: str
    plan: dict[str, Any]
    shell: Shell

    def in_container(self, *command: str) -> list[str]:
        return ["docker", "exec", "--interactive", self.plan["ready"]["container"], *command]


@contextmanager
def locked_members(play: Play, all_or_none: bool) -> Iterator[list[Member]]:
    """Yields no members if any is not ready; `play.findings` then says why.

    Without `all_or_none`, hosts that are simply not in the cluster are passed over, as those of a wider inventory are.
    """
    members: list[Member] = []
    try:
        scope = play.scope
        play.execute("use", {h: m for h, m in scope.remembered.items() if h not in scope.named}, lock_owner=os.getpid())
        ready = [host for host in play.hosts if "ready" in play.planned(host)]
        if ready and not all_or_none:
            play.findings = [finding for finding in play.findings if finding.id != "not-provisioned"]
        if not errors_in(play.findings):
            members = [_member(play, host) for host in ready]
        yield members
    finally:
        for member in members:
            member.shell.close()
        if play.handed.get("lock"):
            lock.release(play.handed["lock"]["keeper"])


def on_each(members: list[Member], work: Callable[[Member], T]) -> list[T]:
    with ThreadPoolExecutor(AT_ONCE) as pool:
        return list(pool.map(work, members))


def _member(play: Play, host: str) -> Member:
    target, is_root = play.handed[f"target.{host}"], play.handed["lock"]["hosts"][host]["uid"] == 0
    shell = Shell(host, Target(target["host"], target["options"]), not is_root, target["sudo_password"])
    return Member(host, play.planned(host), shell)
