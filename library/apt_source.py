#!/usr/bin/python
"""Add a signed apt repository, or leave everything as it was."""

DOCUMENTATION = """
module: apt_source
short_description: Add an apt repository whose key is checked by fingerprint
description:
  - An entry that the host already has for the repository is used as it is, since a second one can stop apt.
  - If apt cannot use the new entry, the entry and its key are taken back.
  - The package lists are brought up to date. Another repository that is out of order does not stop the task.
author: railup
options:
  name:
    description: Names the source file and the key file.
    required: true
  uri:
    description: The repository's address.
    required: true
  suite:
    description: The suite, or a path that ends in a slash for a flat repository.
    required: true
  components:
    description: The components; none for a flat repository.
    type: list
    elements: str
  key_url:
    description: Where the signing key is.
    required: true
  fingerprints:
    description: The key file may hold no primary key but these.
    type: list
    elements: str
    required: true
"""

import os
import time
from http.client import HTTPException
from typing import Any, Dict, Optional

from ansible.module_utils.basic import AnsibleModule
from ansible.module_utils.urls import open_url

from ansible_collections.railup.cluster.plugins.module_utils import apt_sources, atomic, openpgp
from ansible_collections.railup.cluster.plugins.module_utils.machine import Machine, execute

LOCK_SECONDS = 600


class Refused(Exception):
    pass


def checked_key(params: Dict[str, Any]) -> bytes:
    try:
        key: bytes = openpgp.unarmour(open_url(params["key_url"], timeout=30).read(1 << 20))
        found = openpgp.fingerprints(key)
    except (OSError, ValueError, HTTPException) as error:
        raise Refused("Could not get the signing key from {}: {}".format(params["key_url"], error)) from None
    if not set(found) <= set(params["fingerprints"]):
        text = "The key at {} has the fingerprint {}, not {}."
        raise Refused(text.format(params["key_url"], " and ".join(found), " or ".join(params["fingerprints"])))
    return key


def wanted_files(machine: Machine, params: Dict[str, Any], source: str) -> Dict[str, Optional[bytes]]:
    key = checked_key(params)
    # The vendor's own path, so that an entry added later from its manual agrees with this one.
    key_file = "/etc/apt/keyrings/{}.asc".format(params["name"])
    there = machine.data(key_file)
    if there is not None and openpgp.unarmour(there) != key:
        key_file = "/etc/apt/keyrings/railup-{}.asc".format(params["name"])
        there = None
    fields = [
        ("Types", "deb"),
        ("URIs", params["uri"]),
        ("Suites", params["suite"]),
        ("Components", " ".join(params["components"])),
        ("Architectures", machine.output("dpkg", "--print-architecture").strip()),
        ("Signed-By", key_file),
    ]
    entry = "".join(f"{name}: {value}\n" for name, value in fields if value)
    return {key_file: there or openpgp.armour(key), source: entry.encode()}


def write(files: Dict[str, Optional[bytes]]) -> None:
    for path, content in files.items():
        if content is not None:
            atomic.write(path, content, 0o644)
        elif os.path.exists(path):
            os.unlink(path)


def update(*options: str) -> str:
    """Update the package lists, waiting for any other apt; return its complaints if it failed."""
    deadline = time.monotonic() + LOCK_SECONDS
    while True:
        status, _, errors = execute(["apt-get", "update", "-qq", "-oAcquire::Retries=1", *options], 600)
        if "Could not get lock" not in errors or time.monotonic() > deadline:
            return str(errors.strip()) if status or "Failed to fetch" in errors else ""
        time.sleep(2)


def prove(source: str) -> None:
    if not update():
        return
    status, _, errors = execute(["apt-get", "indextargets"])  # fails only if the sources contradict each other
    alone = ("-oDir::Etc::SourceList=" + source, "-oDir::Etc::SourceParts=/dev/null", "-oAPT::Get::List-Cleanup=0")
    complaint = errors.strip() if status else update(*alone)
    if complaint:
        raise Refused(f"apt cannot use {source}: {complaint}")


def main() -> None:
    required = {"required": True}
    module = AnsibleModule(
        {
            "name": required,
            "uri": required,
            "suite": required,
            "components": {"type": "list", "elements": "str", "default": []},
            "key_url": required,
            "fingerprints": {"type": "list", "elements": "str", "required": True},
        },
        supports_check_mode=True,
    )
    params, machine = module.params, Machine()
    os.umask(0o022)
    own = "/etc/apt/sources.list.d/railup-{}.sources".format(params["name"])
    theirs = [path for path in apt_sources.files_naming(machine, params["uri"], params["suite"]) if path != own]
    before: Dict[str, Optional[bytes]] = {}
    try:
        wanted = {own: None} if theirs else wanted_files(machine, params, own)
        changes = {path: content for path, content in wanted.items() if machine.data(path) != content}
        if not module.check_mode:
            before = {path: machine.data(path) for path in changes}
            write(changes)
            prove(theirs[0] if theirs else own)
    except (Refused, OSError, ValueError) as error:
        write(before)
        module.fail_json(msg=f"{error}\napt's sources are as they were.")
    module.exit_json(changed=bool(changes), source=theirs[0] if theirs else own)


if __name__ == "__main__":
    main()
