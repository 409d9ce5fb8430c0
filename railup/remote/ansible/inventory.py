"""Have Ansible read inventories, and resolve their hosts."""

import json
import os
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from railup import secrecy
from railup.errors import InputError, RailupError
from railup.inputs.foreign import check_inventory_reading
from railup.remote.ansible import programs

_waiting: "list[subprocess.Popen[str]]" = []


@dataclass(frozen=True)
class Inventory:
    groups: dict[str, list[str]]  # `all` has every host
    clusters: dict[str, Any]  # railup_cluster, for the hosts that set it
    variables: dict[str, list[str]]  # the names of each host's


def read_inventory(sources: list[str]) -> Inventory:
    environment = os.environ | programs.environment()
    command = [programs.path_of("ansible-inventory"), "--list", *(f"--inventory={source}" for source in sources)]
    done = subprocess.run(
        command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace"
    )
    check_inventory_reading(sources, done.returncode, done.stderr)
    groups = json.loads(done.stdout, object_hook=lambda item: item.get("__ansible_unsafe", item))

    def members(group: str) -> list[str]:
        entry = groups.get(group, {})
        below = [host for child in entry.get("children", []) for host in members(child)]
        return list(dict.fromkeys(entry.get("hosts", []) + below))

    variables = groups.pop("_meta", {}).get("hostvars", {})
    clusters = {host: values["railup_cluster"] for host, values in variables.items() if "railup_cluster" in values}
    names = {host: list(values) for host, values in variables.items()}
    return Inventory({group: members(group) for group in groups}, clusters, names)


def expect_resolving() -> None:
    """Have Ansible load itself for `resolve` while this process does the same. Unused, it ends with this one."""
    if not _waiting:
        _waiting.append(_start_resolver())


def resolve(inventory: list[str], hosts: list[str], ssh_config: str | None) -> dict[str, dict[str, Any]]:
    """For each host what `host_variables.describe` says, and its `become`, with the fields of `Become`."""
    resolver = _waiting.pop() if _waiting else _start_resolver()
    assert resolver.stdin
    assert resolver.stdout
    with suppress(BrokenPipeError), resolver.stdin:
        json.dump({"inventory": inventory, "hosts": hosts, "ssh_config": ssh_config}, resolver.stdin)
    said = ""
    # Its end is not waited for, as Python is slow to take Ansible apart.
    while (line := resolver.stdout.readline()) and not line.startswith(('{"hosts"', '{"error"')):
        said += line
    if not line:
        cause = f"Ansible could not resolve the hosts:\n{secrecy.redact(said.strip())[-900:]}"
        fix = "Correct it until `ansible-inventory --list -i PATH` works. For Vault, set ANSIBLE_VAULT_PASSWORD_FILE."
        raise InputError(cause, fix)
    answer = json.loads(line)
    if refusal := answer.get("error"):
        raise RailupError(refusal["id"], refusal["evidence"], refusal["fix"], refusal["host"])
    secrecy.spare(hosts)
    for found in answer["hosts"].values():
        secrecy.learn(found["become"] and found["become"]["password"])
    return dict(answer["hosts"])


def _start_resolver() -> "subprocess.Popen[str]":
    return subprocess.Popen(
        programs.python_running("railup.remote.ansible.resolver", "ansible-inventory"),
        env=os.environ | programs.environment(),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
