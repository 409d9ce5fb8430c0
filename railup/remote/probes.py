"""The hardware probes outside Ansible: as one script for a host, or run here on a copy of a host's files."""

import json
import re
import shlex
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any, cast

from ansible_collections.railup.cluster.plugins.module_utils.machine import Machine
from ansible_collections.railup.cluster.plugins.module_utils.probes import hardware, site
from railup.model.hardware import HardwareSurvey
from railup.remote import host_code
from railup.remote.session import NO_PYTHON
from railup.remote.ssh import Target

SECONDS = 300
SSH_FAILED = 255
_SUDO_SAID = re.compile(r"railup: sudo says\n(.*)\nrailup: sudo has refused", re.S)

Settings = Mapping[str, Any]  # the probes look at the files that they name


class Unreached(Exception):
    """The text is what ssh said."""


class Unread(Exception):
    """The host was reached, and the probes gave no answer."""


def script(settings: Settings | None = None) -> str:
    """A program for `python3 FILE` or `python3 -`, as any user. `railup.hardware.node.build` takes what it prints."""
    return host_code.script(host_code.name_of(hardware.main), {"named": site.named_in(dict(settings or {}))})


def read_folder(root: Path, cluster_folder: str = "", settings: Settings | None = None) -> HardwareSurvey:
    return cast(HardwareSurvey, hardware.probe(Machine(str(root)), cluster_folder, site.named_in(dict(settings or {}))))


def read_host(
    target: Target, python: str | None, sudo_password: str | None, cluster_folder: str, settings: Settings | None = None
) -> HardwareSurvey:
    """Over one OpenSSH connection; as root if the login can become root, and else as it is, with `sudo_said`."""
    starter = " ".join(Path(__file__).with_name("probe_start.sh").read_text().partition("\n\n")[2].split())
    remote = shlex.join(["sh", "-c", starter, "sh", python or "", cluster_folder, NO_PYTHON])
    command = [*target.command("-T", "-oRemoteCommand=none", "-oClearAllForwardings=yes", "-oControlPath=none"), remote]
    sent = f"{sudo_password or ''}\n{json.dumps(script(settings))}\n"
    try:
        done = subprocess.run(command, input=sent, capture_output=True, text=True, errors="replace", timeout=SECONDS)
    except subprocess.TimeoutExpired:
        raise Unreached(f"The host gave no answer in {SECONDS} s.") from None
    for line in done.stdout.splitlines():
        if (start := line.find('{"system"')) >= 0 and line.endswith("}"):  # a login script may have spoken first
            survey: HardwareSurvey = json.loads(line[start:])
            refusal = _SUDO_SAID.search(done.stdout)
            return {**survey, "sudo_said": refusal[1]} if refusal else survey
    said = (done.stdout + done.stderr).strip()[-2000:]
    if done.returncode == SSH_FAILED or NO_PYTHON in said:
        raise Unreached(said)
    raise Unread(" ".join(said.splitlines()[-3:]))
