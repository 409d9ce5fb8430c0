"""How the selected hosts are reached, as Ansible resolves it. No host is contacted, locked or surveyed."""

import json
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from railup.flows.run.selection import HostSelection
from railup.remote.ansible import inventory
from railup.remote.ssh import Target
from railup.settings import Settings
from railup.settings.given import given_to, logins


@dataclass(frozen=True)
class Reached:
    name: str
    target: Target
    python: str | None  # as the inventory names it
    sudo_password: str | None = field(repr=False)
    settings: Settings  # those of the inventory, --vars and the flags; the host may store more
    usual_sudo: bool = True  # else only Ansible knows how to become root there
    logins: dict[str, Any] = field(default_factory=dict, repr=False)  # by registry

    @classmethod
    def of(cls, name: str, handed: dict[str, Any], settings: Settings) -> "Reached":
        """From what `as_handed` gave."""
        return cls(name, Target(handed["host"], handed["options"]), handed["python"], handed["sudo_password"], settings)

    def as_handed(self) -> dict[str, Any]:
        return self.for_lock() | {"sudo_password": self.sudo_password}

    def for_lock(self) -> dict[str, Any]:
        return {"host": self.target.host, "options": self.target.options, "python": self.python}


def reach(selection: HostSelection) -> list[Reached]:
    with tempfile.TemporaryDirectory(prefix="railup-", ignore_cleanup_errors=True) as folder:
        resolved = inventory.resolve(
            inventories(selection, Path(folder)), selection.hosts, selection.cluster.ssh_config
        )
    return [
        Reached(
            name,
            Target(found["target"]["host"], found["target"]["options"]),
            found["target"]["python"],
            found["sudo_password"],
            given_to(name, found["variables"], selection.settings),
            found["usual_sudo"],
            logins(found["variables"], selection.settings),
        )
        for name, found in resolved.items()
    ]


def inventories(selection: HostSelection, folder: Path) -> list[str]:
    """The user's, and one more in `folder` with what the flags say of each host."""
    hosts = {}
    for name in selection.hosts:
        host = selection.cluster.hosts[name]
        variables = {"ansible_host": host.address, "ansible_user": host.user, "ansible_port": host.port}
        hosts[name] = {key: value for key, value in variables.items() if value}
    file = folder / "hosts.json"
    file.write_text(json.dumps({"all": {"hosts": hosts}}))
    return [*selection.cluster.inventory, str(file)]
