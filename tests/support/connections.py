"""railup's connection to a lab host, with no task around it."""

import json
import tempfile
from contextlib import closing
from pathlib import Path

from railup.flows.run.reach import reach
from railup.flows.run.selection import Flags, resolve


def reached(host, ssh_config, **variables):
    """As Ansible resolves a host with these variables, which are named without `ansible_`."""
    with tempfile.TemporaryDirectory() as folder:
        inventory, named = Path(folder, "hosts.json"), {f"ansible_{name}": value for name, value in variables.items()}
        inventory.write_text(json.dumps({"all": {"hosts": {host: named}}}))
        [found] = reach(resolve(Flags(inventory=[str(inventory)], ssh_config=str(ssh_config)), "provision"))
    return found


def connected(host, ssh_config, **variables):
    return closing(reached(host, ssh_config, **variables).connection)
