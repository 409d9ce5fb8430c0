"""dnf in a root of its own, which holds copies of the host's settings, repositories and rpm database."""

import glob
import os
import re
import shutil
import subprocess
from typing import TYPE_CHECKING, Dict, Iterator, List, Tuple

from ..errors import Failure
from ..machine import Machine, execute
from . import repositories
from .dry_run import BrokenMirror, DryRun, Sizes, alike, last_lines, newest_first
from .managers import VERSION_LOCK, Dnf

if TYPE_CHECKING:
    from railup.model.steps.install import BranchToLock, RepositoryToAdd
    from railup.model.steps.preflight import JobToTry

COPIED = ("/etc/dnf", "/etc/yum/vars", "/etc/yum.repos.d", "/etc/yum/repos.d", "/etc/distro.repos.d", "/etc/os-release")
# These write to the host, whatever the root is.
WRITING_PLUGINS = "subscription-manager,product-id,upload-profile,generate_completion_cache"
DISTRIBUTION = re.compile(r"(^|[-_])(base(os)?|appstream)($|[-_])", re.I)
# A row of a transaction's table. One with a long name takes two lines.
ROW = re.compile(r"^ (\S+)\s+(\S+)\s+(\S+-\S+)\s+\S+\s+[\d.]+ +[kMG]? *$", re.M)


class DnfDryRun(DryRun):
    """Nothing is installed, so each stage is resolved together with those before it."""

    def __init__(self, machine: Machine, folder: str) -> None:
        super().__init__(folder)
        self._machine = machine
        self._options: List[str] = []
        self._hidden: List[str] = []
        self._earlier: List[str] = []
        self._replace = False

    def _dnf(self, *arguments: str) -> Tuple[int, str, str]:
        private = [f"--installroot={self._folder}", f"--disableplugin={WRITING_PLUGINS}", "--color=never"]
        return self._execute("dnf", ["dnf", *private, *self._options, *arguments])

    def _must(self, *arguments: str) -> None:
        status, _, errors = self._dnf("-qy", *arguments)
        if status:
            raise Failure(_complaint(errors))

    def open(self) -> None:
        for path in (*COPIED, execute(["rpm", "--eval", "%{_dbpath}"])[1].strip()):
            _copy(self._machine.path(path), self._folder + path)
        os.makedirs(self._folder + "/etc/yum.repos.d", exist_ok=True)
        status, _, errors = self._dnf("-y", "--setopt=*.skip_if_unavailable=True", "makecache")
        ignored = re.search(r"^Ignoring repositories: (.*)", errors, re.M)
        if not ignored:
            if status and "no enabled repositories" not in errors:
                raise Failure(f"dnf can install nothing on this host as it is. {_complaint(errors)}")
            return
        broken = [name for name in ignored.group(1).split(", ") if not name.startswith("railup-")]
        self._options += [f"--disablerepo={name}" for name in ignored.group(1).split(", ") if name not in broken]
        self.lacks_mirror = any(map(DISTRIBUTION.search, broken))
        if broken:
            status, _, fatal = self._dnf("-qy", "makecache")
            if status:
                which = "the distribution's own mirror, which" if self.lacks_mirror else "a repository that"
                raise Failure(f"dnf stops at {which} does not answer. {_complaint(fatal)}")
            self.complaint = _complaint(errors)
            self._options += [f"--disablerepo={name}" for name in broken]

    def add(self, repository: "RepositoryToAdd", key: bytes) -> None:
        """No package's signature is checked here, so the key has no use."""
        name, path = "railup-" + repository["name"], self._folder + repositories.own_file("dnf", repository)
        self._options = [option for option in self._options if option != f"--disablerepo={name}"]
        with open(path, "w") as file:
            file.write(repositories.dnf_entry(repository, "/dev/null"))
        status, _, errors = self._dnf(
            "-qy",
            "--refresh",
            "--setopt=*.skip_if_unavailable=False",
            "--disablerepo=*",
            f"--enablerepo={name}",
            "makecache",
        )
        if status:
            os.unlink(path)
            raise Failure(_complaint(errors))

    def begin(self, job: "JobToTry") -> List[List[str]]:
        self._options += Dnf.enabling(job.get("enable") or [])
        if job["stream"]:
            self._must("module", "reset", job["stream"].partition(":")[0])
            self._must("module", "enable", job["stream"])
        lock = job.get("lock")
        if lock:
            self._lock(lock)
        return [[VERSION_LOCK]] if job["hold"] or lock else []

    def _lock(self, lock: "BranchToLock") -> None:
        """Hide the other versions of a branch's packages, as the plug-in will that the host may not have yet."""
        self._options += ["--disableplugin=versionlock"] if lock["drop"] else []
        locked = self._query("%{name} %{name}-%{evr}", lock["add"])
        names = {line.split()[0] for line in locked}
        others = set(self._query("%{name} %{name}-%{evr}", *names)) - set(locked) if names else set()
        self._hidden += [f"--exclude={line.split()[1]}" for line in others]

    def _query(self, fields: str, *patterns: str) -> List[str]:
        listing = self._dnf("-qy", "repoquery", "--available", f"--queryformat={fields}", *patterns)[1]
        return [line for line in listing.splitlines() if line]

    def resolve(self, names: List[str], replace: bool) -> Dict[str, str]:
        arguments = Dnf.install_arguments(self._earlier + names, replace or self._replace)
        status, output, errors = self._dnf("--assumeno", *self._hidden, *arguments)
        if status and "Operation aborted" not in errors + output:
            raise Failure(_complaint(errors))
        sections = re.findall(r"^(?:Installing|Upgrading|Downgrading).*:\n((?: .*\n)*)", output, re.M)
        return {name: version for section in sections for name, _, version in ROW.findall(section)}

    def install(self, names: List[str], replace: bool, steers: bool) -> None:
        new = self.resolve(names, replace)
        for name in set(names) & new.keys() if steers else []:
            self._take_repositories(name)
        self.added = new
        self._earlier += names
        self._replace |= replace

    def _take_repositories(self, name: str) -> None:
        """Those that a package like epel-release brings."""
        folder = os.path.join(self._folder, "downloads")
        fetch = ("--downloadonly", "--nogpgcheck", f"--destdir={folder}", *Dnf.install_arguments([name], False))
        errors = self._dnf("-qy", *fetch)[2]
        found = glob.glob(f"{folder}/{name}-[0-9]*.rpm")
        if not found:
            raise BrokenMirror(f"{name} is listed, and cannot be downloaded. {_complaint(errors)}")
        for path, content in _files_in(found[0]):
            if re.fullmatch(r"/etc/(yum\.repos\.d|dnf/vars)/[\w-][\w.-]*", path):
                os.makedirs(os.path.dirname(self._folder + path), exist_ok=True)
                if not os.path.exists(self._folder + path):
                    with open(self._folder + path, "wb") as file:
                        file.write(content)
        status, _, errors = self._dnf("-qy", "makecache")
        if status:
            self._options += [f"--disablerepo={broken}" for broken in re.findall(r"repo '([^']+)'", errors)]
            raise BrokenMirror(f"The repository that {name} adds does not serve this host. {_complaint(errors)}")

    def offers(self, name: str) -> List[str]:
        if name.startswith("@"):
            module = name[1:].partition(":")[0]
            listing = self._dnf("-qy", "module", "list", module)[1]
            return newest_first(re.findall(rf"^{re.escape(module)} +(\S+)", listing, re.M))
        bare = re.split(r"-\d", name)[0]
        fields = "%{name}-%{version}-%{release}"
        return newest_first(self._query(fields, bare) or self._query(fields, alike(bare)))

    def sizes(self) -> Sizes:
        wanted = [f"{name}-{version}" for name, version in self.added.items()]
        rows = map(str.split, self._query("%{name} %{downloadsize} %{installsize}", *wanted) if wanted else [])
        sizes = {row[0]: (int(row[1]), int(row[2])) for row in rows if len(row) == 3 and row[2].isdigit()}
        return Sizes(sum(size[0] for size in sizes.values()), sum(size[1] for size in sizes.values()))


def _complaint(errors: str) -> str:
    noise = r"No matches found for the following disable plugin|^\(try to add|^Ignoring repositories"
    return last_lines("\n".join(line for line in errors.splitlines() if not re.search(noise, line)), 6)


def _copy(source: str, target: str) -> None:
    """Without links, through which dnf would write to the host."""
    os.makedirs(os.path.dirname(target), exist_ok=True)
    if os.path.isdir(source):
        for name in os.listdir(source):
            if not name.startswith("__db."):  # the locks of an rpm that may be running
                _copy(os.path.join(source, name), os.path.join(target, name))
    elif os.path.isfile(source):
        shutil.copyfile(source, target)


def _files_in(package: str) -> Iterator[Tuple[str, bytes]]:
    """A small host has rpm2cpio, and may lack cpio."""
    data, at = subprocess.run(["rpm2cpio", package], stdout=subprocess.PIPE).stdout, 0
    while data[at : at + 5] == b"07070":
        size, name_size = int(data[at + 54 : at + 62], 16), int(data[at + 94 : at + 102], 16)
        start = (at + 110 + name_size + 3) // 4 * 4
        yield data[at + 110 : at + 109 + name_size].decode().lstrip("."), data[start : start + size]
        at = (start + size + 3) // 4 * 4
