"""Make the cluster's folders and the container's ed25519 keys in one call. A private key never leaves the host.

community.crypto takes a call for each key, and a run that died after it would leave sshd serving the old one.
"""

import os
import re
import socket
import tempfile
from typing import Any, Dict, List

from ..consent.guards import Guards, reporting, stop_if_busy
from ..machine import Machine, execute


def make_key(path: str) -> str:
    """The old key stays until the new one is whole."""
    with tempfile.TemporaryDirectory(dir=os.path.dirname(path), prefix=".") as folder:
        draft = os.path.join(folder, "key")
        status, output, errors = execute(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "railup", "-f", draft])
        if status:
            raise OSError((errors or output).strip())
        os.replace(draft + ".pub", path + ".pub")
        os.replace(draft, path)
    return " ".join(Machine().value(path + ".pub").split()[:2])


def survives_reload(container: str) -> bool:
    """sshd starts anew, and ends the container if its settings or its address have gone since it first started."""
    arguments = execute(["docker", "container", "inspect", "--format={{json .Args}}", container])[1]
    for address in re.findall(r"-oListenAddress=([\d.]+):", arguments):
        with socket.socket() as trial:
            try:
                trial.bind((address, 0))
            except OSError:
                return False
    return not execute(["docker", "exec", container, "sh", "-c", "test -s /root/.ssh/sshd_config"])[0]


@reporting
def run(
    folder: str, folders: List[str], names: List[str], check: bool, reload: str = "", guards: Guards = ()
) -> Dict[str, Any]:
    """Return as `made` the public half of each new key. `reload` is a container whose sshd is to read its key again."""
    if check:
        return {"changed": True, "made": {}}
    if reload and guards and not survives_reload(reload):
        stop_if_busy(guards)
    os.umask(0o077)
    try:
        for path in (os.path.normpath(os.path.join(folder, name)) for name in folders):
            os.makedirs(path, exist_ok=True)
            os.chown(path, 0, -1)
            os.chmod(path, 0o700)
        made = {name: make_key(os.path.join(folder, "ssh", name)) for name in names}
    except OSError as error:
        return {"failed": True, "msg": f"Could not make the keys in {folder}: {error}"}
    if reload:  # the container's init passes the signal on; the logins that follow show whether it worked
        execute(["docker", "exec", reload, "sh", "-c", "kill -HUP 1"])
    return {"changed": True, "made": made}
