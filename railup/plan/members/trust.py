"""All-to-all key trust between the containers, and the files that carry it."""

import hashlib

from railup.inputs.ranges import folded
from railup.model.record import MemberEntry, MemberKeys
from railup.model.steps.common import FileToWrite
from railup.model.steps.members import MemberLogin
from railup.plan import consent, container
from railup.plan.host import Host, folder_of
from railup.plan.members import addresses, record
from railup.plan.members.cluster import NOT_MADE_YET, Cluster
from railup.plan.preflight.reach import MOST_PEERS
from railup.plan.rails.places import applied_addresses

CLIENT_KEY, HOST_KEY = "id_ed25519", "ssh_host_ed25519_key"
FOLDERS = (".", "ssh", "mpi")
FOLDER_MODE, FILE_MODE = "0700", "0600"
ALWAYS_ALL_PAIRS = 4  # hosts

SSHD_CONFIG = f"""\
HostKey /root/.ssh/{HOST_KEY}
AuthenticationMethods publickey
PasswordAuthentication no
PermitRootLogin prohibit-password
AllowUsers root
AllowAgentForwarding no
AllowTcpForwarding no
UsePAM no
PrintMotd no
MaxStartups 1024
PidFile none
Subsystem sftp internal-sftp
"""
CLIENT_DEFAULTS = """\
Host *
    BatchMode yes
    ConnectTimeout 20
    StrictHostKeyChecking yes
    UpdateHostKeys no
"""


def entry_for(host: Host) -> MemberEntry:
    """The host's line in the table of members."""
    keys, port = keys_of(host), host.settings["railup_ssh_port"]
    entry = MemberEntry(address=host.address, port=port, client_key=keys["client_key"], host_key=keys["host_key"])
    if rails := applied_addresses(host):
        entry["rails"] = rails
    return entry


def keys_of(host: Host) -> MemberKeys:
    due = dict.fromkeys(host.steps.get("keygen", {}).get("keys", ()))
    keys = host.survey["cluster"]["keys"] | due | host.fresh_keys
    return {"client_key": keys[CLIENT_KEY] or NOT_MADE_YET, "host_key": keys[HOST_KEY] or NOT_MADE_YET}


def is_trusted(host: Host, cluster: Cluster) -> bool:
    """Once `plan_keys` has run: whether it is a member just as it is, with the files that its sshd needs."""
    has_files = all(_is_as(host, f"ssh/{name}", FILE_MODE) for name in ("authorized_keys", "sshd_config"))
    known = cluster.members.get(host.member)
    is_known = known is not None and {**known, "rails": []} == {**entry_for(host), "rails": []}
    return has_files and not host.steps["keygen"]["folders"] and is_known


def plan_keys(host: Host, cluster: Cluster) -> None:
    folder, present = folder_of(host.cluster), host.survey["cluster"]["keys"]
    folders = [name for name in FOLDERS if not _is_as(host, name, FOLDER_MODE)]
    lacking = [name for name, key in present.items() if not key or not _is_as(host, f"ssh/{name}", FILE_MODE)]
    keys = list(present) if {"all", host.name} & set(host.settings["railup_rotate_keys"]) else lacking
    own = container.own(host)
    recorded = cluster.members[host.member]["host_key"] if host.member in cluster.members else None
    is_other_key = HOST_KEY in keys or present[HOST_KEY] != recorded
    host.steps["keygen"] = {
        "folder": folder,
        "folders": folders,
        "keys": keys,
        # sshd goes on serving the key that it started with.
        "reload": own["name"] if own and own["state"] == "running" and is_other_key else None,
        "guards": consent.guard(
            host, "container-removal", "The container's sshd cannot start again, so new keys would end"
        ),
    }
    if folders:
        host.change("ssh_trust", f"Make {folder}, for root alone")
    if keys:
        host.change("ssh_trust", f"{'Make' if keys == lacking else 'Replace'} the container's keys: {', '.join(keys)}")


def plan_files(hosts: list[Host], cluster: Cluster) -> dict[str, str]:
    """Each file is a `shared` text and then the host's own `content`. Returns the shared texts that any host needs.

    They grow with the fleet, so they are made, hashed and carried once.
    Without the role ssh_trust a host gets only the record, which must hold the settings that its container now has.
    """
    shared, members = _shared_texts(cluster), folded(cluster.members)
    digests = {name: hashlib.sha256(text.encode()) for name, text in shared.items()}
    needed = set()
    for host in hosts:
        own = {"cluster.json": record.own_text(host), "mpi/mca-params.conf": mpi_settings(host.interface)}
        files: list[FileToWrite] = []
        for name in shared if host.takes("ssh_trust") else ["cluster.json"]:
            digest = digests[name].copy()
            digest.update(own.get(name, "").encode())
            if not _is_as(host, name, FILE_MODE, digest.hexdigest()):
                files.append(
                    {"path": f"{folder_of(host.cluster)}/{name}", "shared": name, "content": own.get(name, "")}
                )
        host.steps["ssh_trust"] = {"files": files}
        if wrong := [file["shared"] for file in files]:
            host.change("ssh_trust", f"Write {', '.join(wrong)} for the members {members}")
            needed.update(wrong)
    return {name: text for name, text in shared.items() if name in needed}


def plan_update(hosts: list[Host], cluster: Cluster) -> dict[str, str]:
    """As `plan_files`, for the hosts that are whole members already."""
    members = [host for host in hosts if host.healthy and host.member in cluster.members]
    members = [host for host in members if set(FOLDERS) <= host.survey["cluster"]["entries"].keys()]
    addresses.choose(members, cluster.members)
    return plan_files(members, cluster)


def plan_logins(hosts: list[Host], cluster: Cluster) -> None:
    """Each container logs in to those that follow it, and in a small cluster so to all, itself included.

    Where nothing changes, the survey has shown that every host has the same trust files, and the keys that they list.
    One login each then uses every client key, host key and sshd, at a cost that stays linear.
    """
    entries = [(host.member, cluster.members[host.member]) for host in hosts]
    members: list[MemberLogin] = [
        {"name": name, "address": entry["address"], "port": entry["port"]} for name, entry in entries
    ]
    is_quiet = len(hosts) > ALWAYS_ALL_PAIRS and not any(host.changes for host in hosts)
    count = 1 if is_quiet else min(len(hosts), MOST_PEERS)
    for at, host in enumerate(hosts):
        host.steps["login"] = members[at]
        host.steps["logins"] = [members[(at + step) % len(members)] for step in range(1, count + 1)]


def _shared_texts(cluster: Cluster) -> dict[str, str]:
    members = cluster.members.items()
    client = "".join(
        f"Host {name} {member['address']}\n    HostName {member['address']}\n    Port {member['port']}\n"
        for name, member in members
    )
    return {
        "ssh/authorized_keys": "".join(f"{member['client_key']} {name}\n" for name, member in members),
        "ssh/known_hosts": "".join(f"{_known_as(member)} {member['host_key']}\n" for _, member in members),
        "ssh/config": client + CLIENT_DEFAULTS,
        "ssh/sshd_config": SSHD_CONFIG,
        "mpi/mca-params.conf": "",
        "cluster.json": cluster.shared_text(),
    }


def mpi_settings(interface: str) -> str:
    """Left to itself, Open MPI also tries docker0, whose address is the same on every host.

    With `orte_`, a name is for Open MPI 4 alone. Without it, 5 would warn of it at each launch.
    """
    names = ("btl_tcp_if_include", "orte_oob_tcp_if_include", "prte_if_include")
    return "".join(f"{name} = {interface}\n" for name in names)


def _known_as(member: MemberEntry) -> str:
    return f"{member['address']}" if member["port"] == 22 else f"[{member['address']}]:{member['port']}"


def _is_as(host: Host, name: str, mode: str, sha256: str | None = None) -> bool:
    entry = host.survey["cluster"]["entries"].get(name)
    return entry is not None and (entry["mode"], entry["uid"]) == (mode, 0) and sha256 in (None, entry["sha256"])
