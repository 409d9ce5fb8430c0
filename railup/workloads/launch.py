"""What goes into a workload's container: its first program, its variables and railup's files."""

from dataclasses import dataclass, field
from pathlib import Path

from railup.errors import InputError
from railup.hardware.site.files import SiteFile, uncovered
from railup.model.workloads import LaunchJson
from railup.plan.members import trust
from railup.workloads.order import OWN_FOLDER, WorkloadOrder

INSIDE = Path(__file__).with_name("inside")
HOME = f"{OWN_FOLDER}/home"
COMMAND = ["sh", f"{OWN_FOLDER}/command.sh"]
JUPYTER = ["sh", f"{OWN_FOLDER}/jupyter.sh"]
MPI = ["sh", f"{OWN_FOLDER}/mpi.sh"]
KEY = f"{HOME}/.ssh/id_ed25519"

SSHD_CONFIG = f"""\
HostKey {KEY}
AuthorizedKeysFile {HOME}/.ssh/authorized_keys
ForceCommand {" ".join(MPI)} login
AuthenticationMethods publickey
PermitRootLogin prohibit-password
AllowAgentForwarding no
AllowTcpForwarding no
UsePAM no
StrictModes no
ClientAliveInterval 15
ClientAliveCountMax 8
MaxStartups 1024
LogLevel ERROR
PidFile none
"""
VERBS = "libibverbs"  # a job runs without it, but slowly
FIXES = {
    "jupyterlab": "Give a --command, or choose an image that has JupyterLab, or Python with pip.",
    "PyTorch": "Give an --image that has PyTorch, or use --launcher mpirun.",
    "mpirun": "Add Open MPI to the image, or use --launcher torchrun.",
    "ssh": "Add openssh-server and openssh-client to the image, or use --launcher torchrun, which needs neither.",
}


@dataclass(frozen=True)
class Launch:
    program: list[str]
    hostname: str
    env: dict[str, str] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    addresses: dict[str, str] = field(default_factory=dict)  # for /etc/hosts
    site_files: list[SiteFile] = field(default_factory=list)

    def as_json(self, order: WorkloadOrder, id: str, work_top: str) -> LaunchJson:
        return {
            "command": ["sh", f"{OWN_FOLDER}/entry.sh", *self.program],
            "env": self.env | variables(order, id),
            "files": {f"{OWN_FOLDER}/{name}": text for name, text in scripts(order).items()} | self.files,
            "hostname": self.hostname,
            "addresses": self.addresses,
            "mounts": [
                {"source": mount.source, "target": mount.target, "read_only": mount.read_only} for mount in order.mounts
            ],
            "site_files": [file.path for file in uncovered(self.site_files, order.mounts)],
            "workdir": order.workdir,
            "work_top": work_top,
        }


@dataclass(frozen=True)
class Peer:
    """One host's container in a job under mpirun."""

    name: str
    address: str
    port: int
    user: str
    public_key: str


def scripts(order: WorkloadOrder) -> dict[str, str]:
    return {file.name: file.read_text() for file in INSIDE.glob("*.sh")} | {"command": order.command or ""}


def variables(order: WorkloadOrder, id: str) -> dict[str, str]:
    """Python would keep its output back, as that goes to no terminal."""
    told = {"RAILUP_WORKLOAD": id, "RAILUP_NAME": order.name, "RAILUP_TEAM": order.team, "PYTHONUNBUFFERED": "1"}
    return {name: value for name, value in told.items() if value is not None} | order.env


def mpi_files(own: Peer, peers: list[Peer], interface: str) -> dict[str, str]:
    """The job's containers trust each other and nobody else, with keys that were made for the job."""
    files = {f"{HOME}/{folder}/mca-params.conf": trust.mpi_settings(interface) for folder in (".openmpi", ".prte")}
    if len(peers) == 1:
        return files
    client = "".join(
        f"Host {peer.name} {peer.address}\n HostName {peer.address}\n Port {peer.port}\n User {peer.user}\n"
        for peer in peers
    )
    return files | {
        f"{HOME}/.ssh/config": f"{client}{trust.CLIENT_DEFAULTS}    ConnectionAttempts 30\n",
        f"{HOME}/.ssh/known_hosts": "".join(f"[{peer.address}]:{peer.port} {peer.public_key}\n" for peer in peers),
        f"{HOME}/.ssh/authorized_keys": "".join(f"{peer.public_key}\n" for peer in peers),
        f"{OWN_FOLDER}/sshd_config": f"{SSHD_CONFIG}ListenAddress {own.address}:{own.port}\nAllowUsers {own.user}\n",
    }


def trial(needs: list[str]) -> list[str]:
    """A command that prints those of the needs that its image lacks."""
    return ["sh", "-c", (INSIDE / "lacks.sh").read_text(), "sh", *needs]


def refusal(host: str, image: str, lacking: list[str]) -> InputError:
    fix = FIXES.get(lacking[0], FIXES["ssh"])
    return InputError(f"The image {image} has no {' and no '.join(lacking)}.", fix, host)
