"""The modules that only read, called over the lock's connection. One Python on the host serves all of a run's calls."""

import shlex
from typing import Any

from railup.remote import calling_agent, host_code
from railup.remote.agent import Agent
from railup.remote.session import Lost
from railup.remote.ssh import Target

SECONDS = 1000  # the longest call runs three commands of 300 s; a dead link is noticed in 40 s


class Reader:
    def __init__(self, target: Target, contact: dict[str, Any], sudo_password: str | None) -> None:
        """`contact` is what `lock.acquire` said of the host."""
        sharing = shlex.split(contact["ssh_args"])
        program = host_code.script(host_code.name_of(calling_agent.serve), {})
        self._agent = Agent(target, contact["python"], sudo_password, program, sharing=sharing)
        self._sent: set[str] = set()

    def call(self, function: str, arguments: dict[str, Any], seconds: float = SECONDS) -> dict[str, Any]:
        """What the function's module would give Ansible, also where it fails."""
        needed = host_code.gather(function.partition(":")[0])
        sources = {name: text for name, text in needed.items() if name not in self._sent}
        self._sent |= sources.keys()
        try:
            return dict(self._agent.ask(function, seconds, sources=sources, arguments=arguments))
        except Lost as lost:
            return {"unreachable" if self._agent.lost_its_link else "failed": True, "msg": str(lost)}

    def close(self) -> None:
        self._agent.close()
