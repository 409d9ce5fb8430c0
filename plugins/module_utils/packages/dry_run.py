"""Go through a run's installs with the host's own apt or dnf, in a folder that is thrown away."""

import os
import re
import time
from typing import TYPE_CHECKING, Any, Dict, List, NamedTuple, Optional, Tuple

from ..errors import Failure
from ..machine import TIMED_OUT, execute

if TYPE_CHECKING:
    from railup.model.steps.install import RepositoryToAdd
    from railup.model.steps.preflight import JobToTry

VERSION = "{version}"  # in a job that `follows` a package, the version that an earlier job gives that package
MOST_OFFERS = 8
SECONDS = 600  # for all of it, well within the time that the controller waits


class Inconclusive(Exception):
    """The answer says nothing about what the run would meet."""


class BrokenMirror(Failure):
    pass


class Sizes(NamedTuple):
    download: int
    installed: int


class DryRun:
    """A package manager's view of the host, which changes as the host would. Each method raises Failure."""

    def __init__(self, folder: str) -> None:
        self._folder, self._deadline = folder, time.monotonic() + SECONDS
        self.added: Dict[str, str] = {}  # the version of each package so far
        self.complaint = ""  # about sources that do not answer, and that an install survives
        self.lacks_mirror = False  # the distribution's own is among those

    def _execute(self, name: str, command: List[str]) -> Tuple[int, str, str]:
        """An install has more time than this, and another disk."""
        status, output, errors = execute(command, max(self._deadline - time.monotonic(), 0.01))
        if status == TIMED_OUT:
            raise Inconclusive(f"{name} did not get through the plan's packages in {SECONDS} s.")
        if "No space left" in errors:
            raise Inconclusive(f"{os.path.dirname(self._folder)} has no room for the lists of {name}.")
        return status, output, errors

    def open(self) -> None:
        """Get the lists of the host's own repositories."""
        raise NotImplementedError

    def add(self, repository: "RepositoryToAdd", key: bytes) -> None:
        raise NotImplementedError

    def begin(self, job: "JobToTry") -> List[List[str]]:
        """Do what comes before the job's packages, and return the stages that the manager itself adds after them."""
        return []

    def resolve(self, names: List[str], replace: bool) -> Dict[str, str]:
        """The version of each package that would be installed."""
        raise NotImplementedError

    def install(self, names: List[str], replace: bool, steers: bool) -> None:
        """With `steers`, the packages bring pins or repositories, which the later stages obey."""
        raise NotImplementedError

    def offers(self, name: str) -> List[str]:
        """The versions of the package on offer, or else the packages of a like name."""
        raise NotImplementedError

    def sizes(self) -> Sizes:
        raise NotImplementedError


def alike(name: str) -> str:
    """A wildcard for the names that differ from this one in their numbers only."""
    return re.sub(r"\d([\d._-]*\d)?", "*", name)


def newest_first(texts: List[str]) -> List[str]:
    return sorted(set(texts), key=lambda text: ([int(part) for part in re.findall(r"\d+", text)], text), reverse=True)


def last_lines(text: str, count: int = 8) -> str:
    """As a sentence, since others may follow it."""
    said = " ".join(" ".join(text.strip().splitlines()[-count:]).split())
    return said and said.rstrip(".") + "."


def try_jobs(trial: DryRun, jobs: List["JobToTry"], keys: Dict[str, Optional[bytes]]) -> Dict[str, Any]:
    """`keys` has each usable repository's key by its name, or None where the host has an entry of its own."""
    faults: List[Dict[str, Any]] = []
    doubts: List[Dict[str, Any]] = []
    sizes: Dict[str, int] = {}
    try:
        trial.open()
        pending = dict(keys)
        unusable = {item["name"] for job in jobs for item in job["repositories"]} - keys.keys()
        for job in jobs:
            for repository in job["repositories"]:
                name, key = repository["name"], pending.pop(repository["name"], None)
                try:
                    if key:
                        trial.add(repository, key)
                except Failure as failure:
                    faults.append({"kind": name, "error": f"{repository['uri']} cannot be used: {failure}"})
                    unusable.add(name)
            if not any(repository["name"] in unusable for repository in job["repositories"]):
                _try_job(trial, job, faults, doubts)
        sizes = trial.sizes()._asdict()
    except Inconclusive as doubt:
        doubts.append({"kind": "packages", "error": str(doubt)})
    except Failure as failure:
        faults.append({"kind": "packages", "error": str(failure)})
    wanting = [fault for fault in faults if fault["kind"] in ("package", "download")]
    if trial.lacks_mirror and wanting:
        error = f"The distribution's own mirror does not serve this host. {trial.complaint} So {wanting[0]['error']}"
        faults = [{"kind": "mirror", "error": error}, *(fault for fault in faults if fault not in wanting)]
    elif trial.complaint:
        doubts.append({"kind": "mirror" if trial.lacks_mirror else "sources", "error": trial.complaint})
    return {"faults": faults, "doubts": doubts, "packages": sizes}


def _try_job(trial: DryRun, job: "JobToTry", faults: List[Dict[str, Any]], doubts: List[Dict[str, Any]]) -> None:
    stages = job["stages"]
    follows = job.get("follows")
    if follows:
        leaders = [version for name, version in trial.added.items() if re.fullmatch(follows, name)]
        if not leaders:
            return  # that job has a fault, or leaves the version to be seen after it
        version = leaders[0].rpartition(":")[2].partition("-")[0]
        stages = [[name.replace(VERSION, version) for name in names] for names in stages]
    if job["file"]:
        *stages, later = stages
        if later:
            error = f"Whether {', '.join(later)} can be had shows only once the vendor's file is installed."
            doubts.append({"kind": "after-file", "error": error})
    try:
        stages = stages + trial.begin(job)
    except Failure as failure:
        offers = trial.offers(f"@{job['stream']}")[:MOST_OFFERS]
        error = f"The module stream {job['stream']} cannot be enabled. {failure}"
        faults.append(
            {"kind": "package", "role": job["role"], "package": job["stream"], "offers": offers, "error": error}
        )
        return
    for names in filter(None, stages):
        steers = bool(set(names) & set(job["steering"]))
        try:
            trial.install(names, job["replace"], steers)
        except BrokenMirror as failure:
            faults.append({"kind": "download", "error": str(failure)})
            return
        except Failure as failure:
            faults += [dict(fault, role=job["role"]) for fault in _blame(trial, names, job["replace"], failure)]
            if steers:
                return


def _blame(trial: DryRun, names: List[str], replace: bool, together: Failure) -> List[Dict[str, Any]]:
    """Each package that cannot be installed by itself; if there is none, it is their combination."""
    culprits = {}
    for name in names:
        try:
            trial.resolve([name], replace)
        except Failure as failure:
            culprits[name] = failure
    if not culprits:
        error = f"{', '.join(names)} cannot be installed together. {together}"
        return [{"kind": "package", "package": names[0], "offers": None, "error": error}]
    return [
        {
            "kind": "package",
            "package": name,
            "offers": trial.offers(name)[:MOST_OFFERS],
            "error": f"{name} cannot be installed. {failure}",
        }
        for name, failure in culprits.items()
    ]
