"""A program that has Ansible resolve hosts, with no play: one request on standard input, one answer on its output.

It reads the configuration, the inventories and Vault as `ansible-inventory` does. See `inventory.resolve`.
It imports no host code: `ansible_collections` must stay unloaded until Ansible has set up its finder of collections.
"""

import atexit
import gc
import json
import re
import shlex
import sys
from dataclasses import asdict
from typing import Any

from ansible import constants
from ansible.cli import CLI
from ansible.cli.inventory import InventoryCLI
from ansible.module_utils.parsing.convert_bool import boolean
from ansible.playbook.play_context import PlayContext
from ansible.plugins.loader import become_loader, connection_loader, get_shell_plugin
from ansible.template import Templar
from ansible.vars.hostvars import HostVars

from railup import paths
from railup.errors import RailupError
from railup.remote.ansible import host_variables
from railup.remote.ansible.host_variables import value_of
from railup.remote.ansible.values import plain
from railup.remote.become import ANY_PROMPT, BEGUN, Become
from railup.remote.session import start_python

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
        self._ssh = connection_loader.get("ssh", PlayContext(), None)
        self._shell = get_shell_plugin(executable="/bin/sh")
        file = constants.BECOME_PASSWORD_FILE
        self._keywords = {"become_pass": self.get_password_from_file(file).decode()} if file else {}
        answer: dict[str, object]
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
        self._set_options("connection", self._ssh, variables, templar)
        found = host_variables.describe(variables, templar, self._ssh, self._request["ssh_config"])
        become = self._become(variables, templar, found["target"]["python"])
        return found | {"become": become and asdict(become)}

    def _become(self, variables: Any, templar: Any, python: str | None) -> Become | None:
        """The method's own plugin writes the command, so that railup becomes root just as Ansible does."""
        becomes = value_of("ansible_become", variables, templar)
        if becomes is not None and not boolean(becomes, strict=False):
            return None
        method = value_of("ansible_become_method", variables, templar) or constants.DEFAULT_BECOME_METHOD
        if not (plugin := become_loader.get(method)):
            return Become(f"echo {shlex.quote(f'Ansible has no become method {method}.')}; false", is_usual=False)
        self._set_options("become", plugin, variables, templar)
        password = plugin.get_option("become_pass")
        command, prompt = plugin.build_become_command(start_python(python), self._shell), plugin.prompt
        return Become(
            command.replace(plugin.success, BEGUN) if plugin.success else command,  # Ansible's mark is random
            re.escape(prompt) if prompt and isinstance(prompt, str) else ANY_PROMPT,
            None if password in (None, "") else str(plain(password)),
            plugin.name == "sudo" and all(plugin.get_option(name) == value for name, value in USUAL_SUDO.items()),
        )

    def _set_options(self, kind: str, plugin: Any, variables: Any, templar: Any) -> None:
        used = [key for key in constants.config.get_plugin_vars(kind, plugin._load_name) if key in variables]
        values = {key: value_of(key, variables, templar) for key in used}
        plugin.set_options(task_keys=self._keywords, var_options=values)


def main() -> None:
    gc.set_threshold(100_000)  # as in the task's own process
    atexit.register(gc.freeze)
    Resolver.cli_executor(["ansible-inventory"])
