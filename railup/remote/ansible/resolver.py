"""A program that has Ansible resolve hosts, with no play: one request on standard input, one answer on its output.

It reads the configuration, the inventories and Vault as `ansible-inventory` does. See `inventory.resolve`.
"""

import json
import sys
from typing import Any

from ansible import constants
from ansible.cli import CLI
from ansible.cli.inventory import InventoryCLI
from ansible.module_utils.parsing.convert_bool import boolean
from ansible.playbook.play_context import PlayContext
from ansible.plugins.loader import become_loader, connection_loader
from ansible.template import Templar
from ansible.vars.hostvars import HostVars

from railup import paths
from railup.errors import RailupError
from railup.remote.ansible import host_variables
from railup.remote.ansible.host_variables import value_of
from railup.remote.ansible.plugin import plain

USUAL_SUDO = {"become_user": "root", "become_exe": "sudo", "become_flags": "-H -S -n"}


class Resolver(InventoryCLI):
    def __init__(self, arguments: list[str]) -> None:
        self._request = json.load(sys.stdin)
        sources = [f"--inventory={source}" for source in self._request["inventory"]]
        super().__init__([*arguments, "--list", f"--playbook-dir={paths.COLLECTION / 'playbooks'}", *sources])

    def run(self) -> int:
        CLI.run(self)
        loader, listed, manager = self._play_prereqs()
        HostVars(listed, manager, loader)  # for templates that name another host
        self._ssh, self._sudo = connection_loader.get("ssh", PlayContext(), None), become_loader.get("sudo")
        file = constants.BECOME_PASSWORD_FILE
        self._keywords = {"become_pass": self.get_password_from_file(file).decode()} if file else {}
        try:
            variables = ((name, manager.get_vars(host=listed.get_host(name))) for name in self._request["hosts"])
            answer = {"hosts": {name: self._resolve(own, Templar(loader, own)) for name, own in variables}}
        except RailupError as error:
            answer = {"error": error.finding.as_json()}
        print("\n" + json.dumps(answer), flush=True)
        return 0

    def _resolve(self, variables: Any, templar: Any) -> dict[str, Any]:
        transport = value_of("ansible_connection", variables, templar) or constants.DEFAULT_TRANSPORT
        host_variables.check_transport(variables["inventory_hostname"], transport)
        for kind, name, plugin in (("connection", "ssh", self._ssh), ("become", "sudo", self._sudo)):
            used = [key for key in constants.config.get_plugin_vars(kind, name) if key in variables]
            values = {key: value_of(key, variables, templar) for key in used}
            plugin.set_options(task_keys=self._keywords, var_options=values)
        method = value_of("ansible_become_method", variables, templar) or constants.DEFAULT_BECOME_METHOD
        becomes = value_of("ansible_become", variables, templar)
        is_usual = all(self._sudo.get_option(name) == value for name, value in USUAL_SUDO.items())
        password = self._sudo.get_option("become_pass")
        return host_variables.describe(variables, templar, self._ssh, self._request["ssh_config"]) | {
            "sudo_password": None if password in (None, "") else str(plain(password)),
            "usual_sudo": is_usual and method.endswith("sudo") and (becomes is None or boolean(becomes, strict=False)),
        }


def main() -> None:
    Resolver.cli_executor(["ansible-inventory"])
