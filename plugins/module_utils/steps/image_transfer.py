"""Pull, push, load or name an image.

A login lives in memory for this one call, so none is left on the host however the run ends. Without one, the host's
own logins apply.
"""

import base64
import json
import os
import tempfile
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Dict, Iterator, List, Optional

from ..containers import builds
from ..containers.engine import content_of, described, docker, id_of
from ..errors import Failure
from ..fetch import downloads
from ..fetch.web import use_proxy

if TYPE_CHECKING:
    from railup.model.steps.image import ImageArchive

Login = Optional[Dict[str, str]]  # `server`, `user` and `password`


@contextmanager
def logged_in(login: Login) -> Iterator[List[str]]:
    """Docker's options for it. Its configuration is a link to a file that has no name, and ends with this process."""
    if not login:
        yield []
        return
    secret = base64.b64encode(f"{login['user']}:{login['password']}".encode()).decode()
    with tempfile.TemporaryDirectory(dir="/run") as folder, tempfile.TemporaryFile("w", dir="/run") as file:
        json.dump({"auths": {login["server"]: {"auth": secret}}}, file)
        file.flush()
        os.symlink(f"/proc/{os.getpid()}/fd/{file.fileno()}", os.path.join(folder, "config.json"))
        yield ["--config", folder]


def pull(image: str, remote: str, login: Login, expect: Optional[str]) -> None:
    with logged_in(login) as options:
        docker(*options, "pull", "--quiet", remote, doing=f"pull {remote}")
    if expect and content_of(remote) != expect:
        raise Failure(f"{remote} has the content {content_of(remote)} here, and on the host that pushed it {expect}.")
    name(remote, image)


def push(image: str, remote: str, login: Login) -> None:
    """A name that was made for the push goes again, or the next push would take it for the user's choice."""
    before, has_names = id_of(remote), bool((described(image) or {}).get("RepoTags"))
    name(image, remote)
    try:
        with logged_in(login) as options:
            docker(*options, "push", remote, doing=f"push {remote}")
    except Failure:
        if before:
            name(before, remote)
        raise
    finally:
        if has_names and not before:
            docker("image", "rm", "--no-prune", remote, doing=f"take the name {remote} away again")


def load(image: str, archive: "ImageArchive") -> None:
    """`archive` has the file's `source`, `sha256` and `is_upload`, and the `mark` to name the image by too."""
    source = archive["source"]
    with tempfile.NamedTemporaryFile(dir="/var/cache", prefix="railup-image-") as copy:
        path = copy.name if "://" in source else source
        if "://" in source:
            downloads.fetch(source, copy)
            copy.flush()
        try:
            downloads.verify(path, archive["sha256"], source)
            said = docker("load", "--quiet", "--input", path, doing=f"load {source}")
        finally:
            if archive["is_upload"]:
                os.unlink(source)
    if not id_of(image):
        raise Failure(f"The archive does not hold {image}. {said}")
    name(image, archive["mark"])


def name(image: str, new: str) -> None:
    if image != new:
        docker("tag", image, new, doing=f"name {image} {new}")


def run(
    verb: str,
    image: str,
    check: bool,
    remote: Optional[str] = None,
    archive: Optional["ImageArchive"] = None,
    expect: Optional[str] = None,
    login: Login = None,
    proxy: Optional[Dict[str, str]] = None,
    is_prefetched: bool = False,
) -> Dict[str, Any]:
    """`remote` is the image's name in the registry, or its new name. `expect` is a pulled one's right content.

    An image that `is_prefetched` is pulled only if the prefetch has not brought it.
    """
    if check:
        return {"skipped": True}
    use_proxy(proxy)
    remote = remote or image
    if is_prefetched:
        builds.wait_for(builds.PREFETCH_PULL_LOCK)
    before = id_of(remote if verb == "name" else image)
    if is_prefetched and before:
        return {"changed": False, "id": before, "content": content_of(image)}
    try:
        if verb == "pull":
            pull(image, remote, login, expect)
        elif verb == "push":
            push(image, remote, login)
        elif verb == "load":
            assert archive
            load(image, archive)
        else:
            name(image, remote)
    except Failure as failure:
        return {"failed": True, "msg": str(failure)}
    now = id_of(image)
    return {"changed": verb == "push" or now != before, "id": now, "content": content_of(image)}
