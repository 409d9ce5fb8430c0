"""The files by which apt and dnf know a repository."""

import re
from typing import TYPE_CHECKING, Dict, List, Optional

from ..fetch import openpgp
from ..machine import Machine

if TYPE_CHECKING:
    from railup.model.steps.install import RepositoryToAdd


def own_file(manager: str, repository: "RepositoryToAdd") -> str:
    name = "railup-" + repository["name"]
    return f"/etc/apt/sources.list.d/{name}.sources" if manager == "apt" else f"/etc/yum.repos.d/{name}.repo"


def other_files(machine: Machine, manager: str, repository: "RepositoryToAdd") -> List[str]:
    """Files that someone else wrote, and that already name the repository."""
    architecture = machine.output("dpkg", "--print-architecture").strip() if manager == "apt" else ""
    values = {"$(ARCH)": architecture, "$basearch": machine.output("uname", "-m").strip()}
    release = re.search(r'^VERSION_ID="?(\d+)', machine.value("/etc/os-release"), re.M)
    values["$releasever"] = release.group(1) if release else ""

    def place(uri: str, suite: str) -> str:
        """apt tells repositories apart without their scheme and credentials."""
        for variable, value in values.items():
            uri = uri.replace(variable, value)
        return re.sub(r"^\w+://([^/@]*@)?", "", uri).rstrip("/") + " " + suite.strip("./")

    wanted, own = place(repository["uri"], repository["suite"]), own_file(manager, repository)
    entries = _apt_entries(machine) if manager == "apt" else _dnf_entries(machine)
    return sorted({path for path, uri, suite in entries if path != own and place(uri, suite) == wanted})


def new_files(machine: Machine, manager: str, repository: "RepositoryToAdd", key: bytes) -> Dict[str, Optional[bytes]]:
    name = repository["name"]
    if manager == "dnf":
        key_file = f"/etc/pki/rpm-gpg/RPM-GPG-KEY-railup-{name}"
        entry = dnf_entry(repository, key_file)
        return {key_file: openpgp.armour(key), own_file(manager, repository): entry.encode()}

    # The path of the vendor's own manual, so that an entry which is added from it later agrees with this one.
    key_file = repository.get("keyring") or ""
    there = machine.data(key_file) if key_file else None
    if not key_file or (there is not None and openpgp.unarmour(there) != key):
        key_file, there = f"/etc/apt/keyrings/railup-{name}.asc", None
    content = there or (openpgp.armour(key) if key_file.endswith(".asc") else key)
    return {key_file: content, own_file(manager, repository): apt_entry(machine, repository, key_file).encode()}


def dnf_entry(repository: "RepositoryToAdd", key_file: str) -> str:
    name = repository["name"]
    return f"[railup-{name}]\nname={name}\nbaseurl={repository['uri']}\ngpgcheck=1\ngpgkey=file://{key_file}\n"


def apt_entry(machine: Machine, repository: "RepositoryToAdd", key_file: str) -> str:
    fields = [
        ("Types", "deb"),
        ("URIs", repository["uri"]),
        ("Suites", repository["suite"]),
        ("Components", " ".join(repository["components"])),
        ("Architectures", machine.output("dpkg", "--print-architecture").strip()),
        ("Signed-By", key_file),
    ]
    return "".join(f"{field}: {value}\n" for field, value in fields if value)


def index_urls(manager: str, repository: "RepositoryToAdd") -> List[str]:
    """A repository that works has one of these."""
    uri, suite = repository["uri"].rstrip("/"), repository["suite"]
    if manager == "dnf":
        return [uri + "/repodata/repomd.xml"]
    folder = uri if suite.endswith("/") else f"{uri}/dists/{suite}"
    return [folder + "/InRelease", folder + "/Release"]


def _apt_entries(machine: Machine) -> List[List[str]]:
    entries = []
    for path in ["/etc/apt/sources.list", *machine.glob("/etc/apt/sources.list.d/*.list")]:
        lines = re.findall(r"^\s*deb\s+(?:\[[^\]]*\]\s*)?(\S+)\s+(\S+)", machine.value(path), re.M)
        entries += [[path, uri, suite] for uri, suite in lines]
    for path in machine.glob("/etc/apt/sources.list.d/*.sources"):
        for stanza in re.split(r"\n\s*\n", machine.value(path)):
            fields = {key.lower(): value.split() for key, value in re.findall(r"^([\w-]+):(.*)$", stanza, re.M)}
            if fields.get("enabled") not in (["no"], ["false"]) and "deb" in fields.get("types", []):
                entries += [[path, uri, suite] for uri in fields.get("uris", []) for suite in fields.get("suites", [])]
    return entries


def _dnf_entries(machine: Machine) -> List[List[str]]:
    entries = []
    for path in machine.glob("/etc/yum.repos.d/*.repo"):
        for section in re.split(r"^\[", machine.value(path), flags=re.M):
            if not re.search(r"^enabled\s*=\s*(0|no|false)", section, re.M | re.I):
                entries += [[path, uri, ""] for uri in re.findall(r"^baseurl\s*=\s*(\S+)", section, re.M)]
    return entries
