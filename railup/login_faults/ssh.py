"""Why ssh did not reach a host, and what mends that."""

import re

from railup.login_faults import Fault

# What ssh says, the finding's id, and the fix. The first match wins.
FAULTS = (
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
    (r"connect failed: open failed", "unreachable", "Raise MaxSessions in the host's sshd_config; `sshd -T` shows it."),
    (r"Could not resolve", "unreachable", "Check the name's spelling, or give its address or an --ssh-config."),
    (r"", "unreachable", "Check that the host is up, and that `ssh HOST` works from here with the same settings."),
)
_CAUSE = re.compile(r"^.*(?:IDENTIFICATION HAS CHANGED|Offending|Host key for).*$", re.M)


def fault_in(said: str) -> Fault:
    id, fix = next((id, fix) for pattern, id, fix in FAULTS if re.search(pattern, said))
    lines = _CAUSE.findall(said) or said.strip().splitlines()[-3:]
    return Fault(id, " ".join(line.strip("@ ") for line in lines), fix)
