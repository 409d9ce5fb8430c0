"""The files through which a controller reaches a lab: ordinary SSH and public settings, nothing else."""

import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

import yaml

from railup.lab.inside.common import BASE_IMAGE, SWITCH, USER


@dataclass(frozen=True)
class LabAccess:
    hosts: list[str]
    folder: Path
    kind: str

    @property
    def share(self) -> Path:
        """What is put here is served to the hosts under /share/."""
        return self.folder / "share"

    @property
    def inventory(self) -> Path:
        return self.folder / "inventory.yml"

    @property
    def ssh_config(self) -> Path:
        return self.folder / "ssh_config"

    @property
    def vars(self) -> Path:
        return self.folder / "vars.yml"

    def make_key(self) -> str:
        """Make the login key, and return its public half."""
        subprocess.run(
            ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "lab", "-f", self.folder / "key"], check=True
        )
        return (self.folder / "key.pub").read_text().strip()

    def write(self, sockets: Path, fingerprint: str) -> None:
        folder = str(self.folder).replace("%", "%%")
        # A socket's path is limited to 108 bytes, so socat is started in its folder.
        self.ssh_config.write_text(
            f"Host {' '.join(self.hosts)}\n"
            f"    User {USER}\n"
            f'    IdentityFile "{folder}/key"\n'
            "    IdentitiesOnly yes\n"
            f'    UserKnownHostsFile "{folder}/known_hosts"\n'
            f"    ProxyCommand env -C {shlex.quote(str(sockets).replace('%', '%%'))} socat - UNIX-CONNECT:%h.sock\n"
        )
        keys = (f"{host} {(sockets / f'{host}.pub').read_text()}" for host in self.hosts)
        (self.folder / "known_hosts").write_text("".join(keys))
        settings = {
            "railup_docker_mirror": f"http://{SWITCH}/docker",
            "railup_docker_key_fingerprint": fingerprint,
            "railup_docker_daemon": {"insecure-registries": [SWITCH]},
            "railup_image_base": f"{SWITCH}/{BASE_IMAGE}",
            "railup_min_free_gb": 2,
        }
        if self.kind == "vm":
            settings |= {"railup_nic": "softroce", "railup_softroce_interface": "eth1"}
        self.vars.write_text(yaml.safe_dump(settings))
        connection = {"ansible_ssh_common_args": shlex.join(["-F", str(self.ssh_config)])}
        hosts: dict[str, dict[str, str]] = {host: {} for host in self.hosts}
        inventory = {"all": {"hosts": hosts, "vars": connection | settings}}
        self.inventory.write_text(yaml.safe_dump(inventory, sort_keys=False, width=1000))
