"""apt with its own copy of the host's sources, pins and package states, and with lists of its own."""

import contextlib
import fcntl
import fnmatch
import glob
import os
import re
import shutil
import struct
import time
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Dict, List, Set, Tuple
from urllib.error import HTTPError

from ..errors import Failure
from ..fetch import downloads, web
from ..machine import TIMED_OUT, Machine, execute
from . import repositories
from .dry_run import BrokenMirror, DryRun, Inconclusive, Sizes, alike, last_lines, newest_first
from .managers import Apt

if TYPE_CHECKING:
    from railup.model.steps.install import RepositoryToAdd

# A source that offers one of these is the distribution's, whoever mirrors it.
BASE_SYSTEM = ("dpkg", "libc6", "openssh-server", "python3")
POCKET = re.compile(r"\S-(security|updates|backports|proposed)/")
BUSY_SECONDS = 300
FETCH_SECONDS = 120
PLACES = {
    "Dir::Etc::SourceParts": "sources.list.d",
    "Dir::Etc::PreferencesParts": "preferences.d",
    "Dir::State::Lists": "lists",
    "Dir::State::status": "status",
    "Dir::State::extended_states": "extended_states",
    "Dir::Cache::pkgcache": "pkgcache.bin",
    "Dir::Cache::srcpkgcache": "srcpkgcache.bin",
    "Dir::Log": "log",
}
# Hooks start services and write caches.
SETTINGS = """
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
#clear APT::Update::Post-Invoke-Stats;
#clear APT::Install::Pre-Invoke;
#clear APT::Install::Post-Invoke-Success;
#clear AptCli::Hooks;
#clear Acquire::Languages;
Acquire::Languages "none";
Acquire::Retries "1";
Acquire::http::Timeout "20";
Debug::NoLocking "true";
"""


class AptDryRun(DryRun):
    def __init__(self, machine: Machine, folder: str) -> None:
        super().__init__(folder)
        self._machine = machine
        self._download = self._installed = 0
        self._proven: Set[str] = set()  # the servers that have handed over a package
        asked = [word for at, option in enumerate(PLACES) for word in (f"at{at}", option + "/f")]
        found = dict(re.findall(r"^at(\d+)='(.*)'$", execute(["apt-config", "shell", *asked])[1], re.M))
        self._theirs = {name: found.get(str(at), "").rstrip("/") for at, name in enumerate(PLACES.values())}

    def _own(self, *parts: str) -> str:
        return os.path.join(self._folder, *parts)

    def _command(self, program: str, *arguments: str) -> List[str]:
        return ["env", "-C", self._own("debs"), program, "-c", self._own("conf"), *arguments]

    def _apt(self, program: str, *arguments: str) -> Tuple[int, str, str]:
        return self._execute("apt", self._command(program, *arguments))

    def open(self) -> None:
        os.chmod(self._folder, 0o755)  # apt reads keys and fetches as the user _apt
        for name in ("lists/partial", "log", "debs", "sources.list.d", "preferences.d"):
            os.makedirs(self._own(name))
        for name in ("sources.list.d", "preferences.d"):
            for path in glob.glob(self._theirs[name] + "/*"):
                os.symlink(path, self._own(name, os.path.basename(path)))
        targets = set(re.findall(r"^(Acquire::IndexTargets::[^: ]+::[^: ]+)", execute(["apt-config", "dump"])[1], re.M))
        with open(self._own("conf"), "w") as file:
            file.write(SETTINGS + "".join(f'{option} "{self._own(name)}";\n' for option, name in PLACES.items()))
            file.writelines(f'{name}::DefaultEnabled "false";\n' for name in targets if "::deb::Packages" not in name)
        self._copy_states()
        self.complaint = self._update()
        if self.complaint:
            sources = self._apt("apt-cache", "madison", *BASE_SYSTEM)[1].splitlines()
            self.lacks_mirror = all(POCKET.search(line) for line in sources)
            self._keep_old_lists()
        self._wait_until_sound()

    def _update(self, *options: str) -> str:
        status, _, errors = self._apt("apt-get", "-qq", *options, "update")
        return last_lines(errors, 4) if status or "Failed to fetch" in errors else ""

    def _keep_old_lists(self) -> None:
        """As the host's apt does for a source that does not answer."""
        for path in glob.glob(self._theirs["lists"] + "/*"):
            own = self._own("lists", os.path.basename(path))
            if re.search(r"Release(\.gpg)?$|_Packages(\.\w+)?$", path) and not os.path.exists(own):
                shutil.copy2(path, own)

    def _copy_states(self) -> None:
        for name in ("status", "extended_states"):
            with contextlib.suppress(FileNotFoundError):
                shutil.copyfile(self._theirs[name], self._own(name))

    def _wait_until_sound(self) -> None:
        """While another apt is at work, as at a first boot, dependencies may look broken."""
        deadline = time.monotonic() + BUSY_SECONDS
        while True:
            was_locked = _is_locked(os.path.dirname(self._theirs["status"]) + "/lock-frontend")
            self._copy_states()
            try:
                self.resolve([], replace=False)
                return
            except Failure as failure:
                if not was_locked:
                    raise Failure(f"apt can install nothing on this host as it is. {failure}") from None
            if time.monotonic() > deadline:
                raise Inconclusive("Another apt or dpkg is at work on the host.")
            time.sleep(2)

    def add(self, repository: "RepositoryToAdd", key: bytes) -> None:
        name = os.path.basename(repositories.own_file("apt", repository))
        source, key_file = self._own("sources.list.d", name), self._own(name + ".gpg")
        with contextlib.suppress(FileNotFoundError):
            os.unlink(source)  # a link to the file of an earlier run
        with open(key_file, "wb") as keyring, open(source, "w") as entry:
            keyring.write(key)
            os.fchmod(entry.fileno(), 0o600)  # its address may hold a login
            entry.write(repositories.apt_entry(self._machine, repository, key_file))
        alone = ("-oDir::Etc::SourceList=" + source, "-oDir::Etc::SourceParts=/dev/null", "-oAPT::Get::List-Cleanup=0")
        complaint = self._update(*alone)
        if complaint:
            os.unlink(source)
            raise Failure(complaint)

    def _simulate(self, names: List[str], replace: bool, how: str = "--simulate") -> str:
        status, output, errors = self._apt("apt-get", *Apt.install_arguments(names, replace), how)
        if status:
            unmet = re.search(r"^The following (packages have unmet|packages will be REM|held).*(\n .*)*", output, re.M)
            said = [line for line in errors.splitlines() if not re.search("^W: |by (glob|regex)", line)]
            raise Failure(last_lines("\n".join([*(unmet.group().splitlines()[:6] if unmet else []), *said[:3]]), 9))
        return output

    def resolve(self, names: List[str], replace: bool) -> Dict[str, str]:
        return _installs(self._simulate(names, replace))

    def install(self, names: List[str], replace: bool, steers: bool) -> None:
        said = self._simulate(names, replace)
        new, gone = _installs(said), re.findall(r"^Remv (\S+)", said, re.M)
        if not new:
            return
        shown = self._apt("apt-cache", "show", *(f"{name}={version}" for name, version in new.items()))[1]
        stanzas = {_identity(stanza): stanza for stanza in shown.strip().split("\n\n")}
        self._try_files(names, replace)
        for name in gone:
            self._drop_pins(name)
        for name in names if steers else []:
            self._take_pins(name)
        self._note(stanzas, {name.partition(":")[0] for name in gone})
        self.added.update(new)
        self._installed += sum(int(_field(stanza, "Installed-Size") or 0) * 1024 for stanza in stanzas.values())

    def _note(self, stanzas: Dict[Tuple[str, str], str], gone: Set[str]) -> None:
        """Have the packages count as installed."""
        with open(self._own("status"), encoding="utf-8", errors="replace") as file:
            before = filter(str.strip, file.read().split("\n\n"))
        renewed = gone | {name for name, architecture in stanzas if architecture == "all"}
        kept = [stanza for stanza in before if _identity(stanza) not in stanzas and _identity(stanza)[0] not in renewed]
        kept += [f"{stanza}\nStatus: install ok installed" for stanza in stanzas.values()]
        with open(self._own("status"), "w", encoding="utf-8") as file:
            file.writelines(stanza.strip("\n") + "\n\n" for stanza in kept)

    def _try_files(self, names: List[str], replace: bool) -> None:
        """A mirror can have its lists and lack its files. Only apt's word counts, as it has a way of its own there."""
        by_server: Dict[str, List[Tuple[int, str, str]]] = {}
        listing = self._simulate(names, replace, "--print-uris")
        for url, name, version, size in re.findall(r"^'(\S+)' ([^_\s]+)_([^_\s]+)_\S+ (\d+)", listing, re.M):
            package = f"{name}={version.replace('%3a', ':')}"
            by_server.setdefault("/".join(url.split("/")[:3]), []).append((int(size), url, package))
            self._download += int(size)
        for server, files in by_server.items():
            _, url, smallest = min(files)
            if server not in self._proven:
                self._fetch(smallest)
                self._proven.add(server)
            if url.startswith("http") and _status_of(url):
                with ThreadPoolExecutor(8) as pool:
                    statuses = list(pool.map(_status_of, [url for _, url, _ in files]))
                for _, _, package in sorted(file for file, status in zip(files, statuses) if status == 404)[:1]:
                    self._fetch(package)

    def _fetch(self, package: str) -> None:
        status, _, errors = execute(self._command("apt-get", "-qq", "download", package), FETCH_SECONDS)
        if status and status != TIMED_OUT:  # apt itself gives up on a server that is silent, so this one is only slow
            raise BrokenMirror(f"{package} is listed, and cannot be downloaded. {last_lines(errors, 2)}")

    def _take_pins(self, name: str) -> None:
        self._fetch(name)
        for path in glob.glob(self._own("debs", name.partition("=")[0] + "_*.deb")):
            execute(["dpkg-deb", "--extract", path, path + ".d"])
            for pin in glob.glob(glob.escape(path) + ".d/etc/apt/preferences.d/*"):
                os.replace(pin, self._own("preferences.d", os.path.basename(pin)))

    def _drop_pins(self, name: str) -> None:
        """dpkg leaves a removed package's configuration files."""
        query = ["dpkg-query", "--admindir=" + os.path.dirname(self._theirs["status"])]
        staying = execute([*query, "--show", "--showformat=${Conffiles}", name])[1].split()
        for path in execute([*query, "--listfiles", name])[1].splitlines():
            if path.startswith("/etc/apt/preferences.d/") and path not in staying:
                with contextlib.suppress(FileNotFoundError):
                    os.unlink(self._own("preferences.d", os.path.basename(path)))

    def offers(self, name: str) -> List[str]:
        name = name.partition("=")[0]
        versions = re.findall(rf"^ *{re.escape(name)} \| +(\S+) \|", self._apt("apt-cache", "madison", name)[1], re.M)
        if versions:
            return newest_first(versions)
        known = self._apt("apt-cache", "pkgnames", alike(name).partition("*")[0])[1].split()
        return newest_first([other for other in fnmatch.filter(known, alike(name)) if alike(other) == alike(name)])

    def sizes(self) -> Sizes:
        return Sizes(self._download, self._installed)


def _installs(simulation: str) -> Dict[str, str]:
    return dict(re.findall(r"^Inst (\S+) (?:\[\S+\] )?\((\S+) ", simulation, re.M))


def _field(stanza: str, name: str) -> str:
    found = re.search(rf"^{name}: *(\S+)", stanza, re.M)
    return found.group(1) if found else ""


def _identity(stanza: str) -> Tuple[str, str]:
    return _field(stanza, "Package"), _field(stanza, "Architecture")


def _status_of(url: str) -> int:
    """0 if nothing answers."""
    try:
        web.open_url(url, 5, "HEAD").close()
    except HTTPError as error:
        return error.code
    except downloads.NETWORK_ERRORS:
        return 0
    return 200


def _is_locked(path: str) -> bool:
    """Asks without taking the lock, which would make the other apt fail."""
    layout = "hhqqi4x"  # struct flock
    try:
        with open(path, "rb") as file:
            answer = fcntl.fcntl(file, fcntl.F_GETLK, struct.pack(layout, fcntl.F_WRLCK, 0, 0, 0, 0))
    except OSError:
        return False
    return bool(struct.unpack(layout, answer)[0] != fcntl.F_UNLCK)
