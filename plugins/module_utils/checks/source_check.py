"""Try everything that a host will have to fetch. Nothing is changed."""

import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TYPE_CHECKING, Any, Callable, Dict, List, Mapping, Optional, Tuple
from urllib.error import HTTPError

from ..errors import Failure
from ..fetch import downloads, registry, web
from ..fetch.registry_access import RegistryAccess
from ..fetch.web import use_proxy
from ..machine import Machine
from ..packages import repositories
from ..packages.dry_run import Inconclusive, try_jobs
from ..packages.dry_run_apt import AptDryRun
from ..packages.dry_run_dnf import DnfDryRun
from ..probes import disks

if TYPE_CHECKING:
    from railup.model.steps.install import RepositoryToAdd
    from railup.model.steps.preflight import BuildMirror, ImageToPull, SourcesToTry

Answer = Dict[str, Any]  # any of `faults`, `doubts`, the `packages`' sizes, and the `images`' layers
DRY_RUNS = {"apt": AptDryRun, "dnf": DnfDryRun}


def try_repository(machine: Machine, manager: str, repository: "RepositoryToAdd") -> Optional[bytes]:
    """Its key, unless the host has an entry of its own for it."""
    key = None if repositories.other_files(machine, manager, repository) else downloads.signing_key(repository)
    *first, last = repositories.index_urls(manager, repository)
    try:
        downloads.try_url(first[0] if first else last)
    except Failure:
        downloads.try_url(last)
    return key


def try_packages(machine: Machine, manager: str, sources: "SourcesToTry") -> Answer:
    keys: Dict[str, Optional[bytes]] = {}

    def try_one(repository: "RepositoryToAdd") -> None:
        keys[repository["name"]] = try_repository(machine, manager, repository)

    answer = together([(item["name"], partial(try_one, item)) for item in sources["repositories"]])
    if not sources["jobs"]:
        return answer
    try:
        with tempfile.TemporaryDirectory(prefix="railup-preflight-") as folder:
            trial = DRY_RUNS[manager](machine, folder)
            return merged([answer, try_jobs(trial, sources["jobs"], keys)])
    except OSError as error:
        return merged([answer, {"doubts": [{"kind": "packages", "error": f"{manager} could not be asked: {error}."}]}])


def try_file(file: Mapping[str, Any]) -> None:
    if "://" in file["source"]:
        downloads.try_url(file["source"])
    else:
        downloads.verify(file["source"], file["sha256"], file["source"])


def try_key(repository: "RepositoryToAdd") -> None:
    downloads.signing_key(repository)


def try_image(access: RegistryAccess, image: "ImageToPull", login: Optional[Dict[str, str]]) -> Answer:
    try:
        layers = registry.layers_of(access, image, (login and f"{login['user']}:{login['password']}") or None)
    except registry.Refused as refusal:
        return {"faults": [{"kind": "pull", "why": refusal.why, "setting": image["setting"], "error": str(refusal)}]}
    except Inconclusive as doubt:
        return {"doubts": [{"kind": "pull", "error": str(doubt)}]}
    return {"images": {image["name"]: layers} if layers else {}}


def try_build_mirror(access: RegistryAccess, mirror: "BuildMirror") -> Answer:
    """The build has the host's network. Which paths it asks for shows only inside the base, so any page will do."""
    try:
        web.open_url(mirror["url"], downloads.SECONDS, "HEAD").close()
    except downloads.NETWORK_ERRORS as error:
        if isinstance(error, HTTPError) and error.code < 500:
            return {}
        is_sure = mirror["is_needed"] and not (isinstance(error, HTTPError) or access.gives_builds_a_proxy())
        said = f"The image's build takes its packages from {mirror['url']}, which does not answer: {error}."
        return {"faults" if is_sure else "doubts": [{"kind": "build-mirror", "error": said}]}
    return {}


def attempt(check: Tuple[str, Callable[[], Optional[Answer]]]) -> Answer:
    try:
        return check[1]() or {}
    except Failure as failure:
        return {"faults": [{"kind": check[0], "error": str(failure).strip()}]}


def together(checks: List[Tuple[str, Callable[[], Any]]]) -> Answer:
    with ThreadPoolExecutor(8) as pool:
        return merged(list(pool.map(attempt, checks)))


def merged(answers: List[Answer]) -> Answer:
    whole: Answer = {"faults": [], "doubts": [], "packages": {}, "images": {}}
    for answer in answers:
        for part, value in answer.items():
            whole[part] = whole[part] + value if isinstance(value, list) else dict(whole[part], **value)
    return whole


def try_all(manager: str, sources: "SourcesToTry", proxy: Dict[str, str], logins: Dict[str, Any]) -> Dict[str, Any]:
    """`logins` are by registry."""
    use_proxy(proxy)
    os.umask(0o022)
    machine = Machine()
    room = disks.measure(machine, sources["folders"])  # before the package lists take some of it
    tries: List[Tuple[str, Callable[[], Any]]] = [("packages", partial(try_packages, machine, manager, sources))]
    tries += [("file", partial(try_file, file)) for file in sources["files"]]
    if sources["pull"] or sources["registries"] or sources["build_mirrors"]:
        access = RegistryAccess(machine, sources["engine"], proxy)
        for image in sources["pull"]:
            tries.append(("pull", partial(try_image, access, image, logins.get(image["registry"]))))
        tries += [("registry", partial(registry.reach, access, name)) for name in sources["registries"]]
        tries += [("build-mirror", partial(try_build_mirror, access, mirror)) for mirror in sources["build_mirrors"]]
    for item in sources["image"]:
        tries.append(
            (item["name"], partial(try_key, item)) if "key_url" in item else ("image", partial(try_file, item))
        )
    return dict(together(tries), disks=room)
