"""What railup keeps on the host for one cluster."""

import hashlib
import os
from typing import TYPE_CHECKING, Dict, Optional

from ..machine import Machine

if TYPE_CHECKING:
    from railup.model.survey import ClusterFolder, FolderEntry

PRIVATE_KEYS = ("id_ed25519", "ssh_host_ed25519_key")


def probe(machine: Machine, folder: str) -> "ClusterFolder":
    entries: Dict[str, FolderEntry] = {}
    for path in machine.glob(folder) + machine.glob(folder + "/*") + machine.glob(folder + "/*/*"):
        status = os.lstat(machine.path(path))
        content = None if os.path.basename(path) in PRIVATE_KEYS else machine.data(path)
        entries[os.path.relpath(path, folder)] = {
            "mode": f"{status.st_mode & 0o7777:04o}",
            "uid": status.st_uid,
            "sha256": None if content is None else hashlib.sha256(content).hexdigest(),
        }
    clusters, own = os.path.split(folder)
    names = [os.path.basename(os.path.dirname(path)) for path in machine.glob(clusters + "/*/cluster.json")]
    return {
        "record": machine.text(folder + "/cluster.json"),
        "others": [name for name in names if name != own],
        "faulty": machine.text(os.path.join(os.path.dirname(clusters), "faulty", own)),
        "entries": entries,
        "keys": {name: _public_half(machine, f"{folder}/ssh/{name}") for name in PRIVATE_KEYS},
    }


def _public_half(machine: Machine, path: str) -> Optional[str]:
    """Derived from the private key itself, so a damaged key shows whatever its .pub file says."""
    if not machine.exists(path):
        return None
    return " ".join(machine.output("ssh-keygen", "-y", "-P", "", "-f", path).split()[:2]) or None
