"""Why a host could not be reached, locked or surveyed."""

import re

from railup.plan.host import Host
from railup.plan.preflight import ansibles
from railup.remote import sudo

# What ssh says, the finding's id, and the fix. The first match wins.
SSH_FAULTS = (
    (
        r"IDENTIFICATION HAS CHANGED|has changed and you have",
        "ssh-host-key",
        "If the host was reinstalled, check its new key and remove the old one with `ssh-keygen -R HOST`.",
    ),
    (
        r"Host key verification failed",
        "ssh-host-key",
        "Your SSH settings accept known keys only: check the host's key and add it to known_hosts.",
    ),
    (
        r"railup found no Python 3",
        "python-missing",
        "Install python3 on the host, or set ansible_python_interpreter.",
    ),
    (
        r"Permission denied|Too many authentication",
        "unreachable",
        "Check the user name, and that your key is in its authorized_keys. Load a key with a passphrase by `ssh-add`.",
    ),
    (r"Could not resolve", "unreachable", "Check the name's spelling, or give its address or an --ssh-config."),
    (r"", "unreachable", "Check that the host is up, and that `ssh HOST` works from here with the same settings."),
)
_SSH_CAUSE = re.compile(r"^.*(?:IDENTIFICATION HAS CHANGED|Offending|Host key for).*$", re.M)


def check(host: Host, oldest_python: tuple[int, int]) -> None:
    contact = host.contact
    if "error" in contact:
        ssh_fault(host, contact["error"])
    elif "held_by" in contact:
        evidence = f"Another railup run holds this host: {contact['held_by']}."
        host.fault("cluster-locked", evidence, "Let it finish. railup_lock_wait sets how long to wait for it.")
    elif "same_as" in contact:
        host.fault("duplicate-host", f"It is the same machine as {contact['same_as']}.", "Name each machine once.")
    elif tuple(contact["version"]) < oldest_python:
        have, need = (".".join(map(str, version)) for version in (contact["version"], oldest_python))
        host.fault(
            "python-unsupported",
            f"The host has Python {have}, and this controller's Ansible needs {need} or later.",
            ansibles.way_to_manage(tuple(contact["version"])),
        )
    elif host.surveyed.get("unreachable"):
        ssh_fault(host, host.surveyed.get("msg", ""))
    elif not host.survey:
        _survey_fault(host)
    elif host.survey["system"]["uid"] != 0:
        host.fault("sudo-failed", "Tasks do not run as root on this host.", "Remove `ansible_become: false` for it.")


def ssh_fault_in(said: str) -> tuple[str, str]:
    """The finding's id, and the fix."""
    return next((id, fix) for pattern, id, fix in SSH_FAULTS if re.search(pattern, said))


def ssh_fault(host: Host, said: str) -> None:
    id, fix = ssh_fault_in(said)
    lines = _SSH_CAUSE.findall(said) or said.strip().splitlines()[-3:]
    host.fault(id, " ".join(line.strip("@ ") for line in lines), fix)


def _survey_fault(host: Host) -> None:
    parts = (str(host.surveyed.get(key) or "").strip() for key in ("msg", "module_stderr", "module_stdout"))
    whole = "\n".join(parts)
    said = " ".join(whole.split())[-400:]
    if host.surveyed.get("busy"):
        host.fault("host-busy", said, "Let it end, then run this again.")
    elif refusal := sudo.refusal_in(whole, host.contact.get("user")):
        host.fault(*refusal)
    else:
        host.fault(
            "survey-failed", f"The host could not be read: {said}", "Check its Docker, Python and free disk space."
        )
