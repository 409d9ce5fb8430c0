"""How the selected hosts are reached, as Ansible resolves it. No host is contacted, locked or surveyed."""

import json
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from railup.flows.run.selection import HostSelection
from railup.model.setting_values import RegistryLogin
from railup.model.settings import GivenSettings
from railup.remote import connection
from railup.remote.ansible import inventory
from railup.remote.become import Become
from railup.remote.connection import Connection
from railup.remote.ssh import Target
from railup.settings.given import given_to, logins


@dataclass(frozen=True)
class ResolvedHost:
    name: str
    target: Target
    python: str | None  # as the inventory names it
    become: Become | None
    settings: GivenSettings  # those of the inventory, --vars and the flags; the host may store more
    logins: dict[str, RegistryLogin] = field(default_factory=dict, repr=False)  # by registry

    @property
    def connection(self) -> Connection:
        return connection.to(self.name, self.target, self.python, self.become)


def reach(selection: HostSelection) -> list[ResolvedHost]:
    with tempfile.TemporaryDirectory(prefix="railup-", ignore_cleanup_errors=True) as folder:
        resolved = inventory.resolve(
            inventories(selection, Path(folder)), selection.hosts, selection.cluster.ssh_config
        )
    return [
        ResolvedHost(
            name,
            Target(found["target"]["host"], found["target"]["options"]),
            found["target"]["python"],
            found["become"] and Become(**found["become"]),
            given_to(name, found["variables"], selection.settings),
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
