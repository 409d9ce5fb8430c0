"""Docker, through its socket: commands, variables and keys then show in no process list."""

import http.client
import io
import json
import socket
import struct
import tarfile
import time
from typing import Any, Dict, Iterator, NamedTuple, Optional, Tuple
from urllib.parse import quote

from ansible_collections.railup.cluster.plugins.module_utils.errors import Refusal

SOCKET = "/var/run/docker.sock"
STREAMS = {1: "stdout", 2: "stderr"}


class Down(Refusal):
    """Docker does not answer."""


class ContainerFile(NamedTuple):
    text: Optional[str]  # None for a folder
    mode: int = 0o644
    owner: Tuple[int, int] = (0, 0)


def inspect(kind: str, name: str) -> Optional[Dict[str, Any]]:
    """One of the `containers` or `images`; None if there is no such."""
    answer = _ask("GET", f"/{kind}/{quote(name)}/json", may_lack=True)
    return None if answer is None else dict(json.loads(answer.decode("utf-8")))


def create(name: str, config: Dict[str, Any]) -> str:
    """Returns the container's id."""
    answer = _ask("POST", f"/containers/create?name={name}", json.dumps(config).encode(), seconds=600)
    return str(json.loads((answer or b"").decode("utf-8"))["Id"])


def start(name: str) -> None:
    _ask("POST", f"/containers/{name}/start", seconds=600)


def remove(name: str) -> None:
    _ask("DELETE", f"/containers/{name}?force=1&v=1", may_lack=True)


def get_text(name: str, path: str) -> str:
    """A file of a container's; empty if it has none."""
    answer = _ask("GET", f"/containers/{name}/archive?path={path}", may_lack=True)
    if answer is None:
        return ""
    with tarfile.open(fileobj=io.BytesIO(answer)) as archive:
        member = archive.next()
        file = archive.extractfile(member) if member and member.isfile() else None
        return file.read().decode("utf-8", "surrogateescape") if file else ""


def put_files(name: str, files: Dict[str, ContainerFile]) -> None:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for path, file in sorted(files.items()):
            data, member = (file.text or "").encode("utf-8", "surrogateescape"), tarfile.TarInfo(path.lstrip("/"))
            member.type = tarfile.DIRTYPE if file.text is None else tarfile.REGTYPE
            member.size, member.mode, member.mtime = len(data), file.mode, int(time.time())
            member.uid, member.gid = file.owner
            archive.addfile(member, io.BytesIO(data))
    _ask("PUT", f"/containers/{name}/archive?path=/", packed.getvalue())


def attach(name: str) -> Iterator[Tuple[str, bytes]]:
    """The container's output from now on, until it or Docker ends."""
    try:
        response = _open("POST", f"/containers/{name}/attach?stream=1&stdout=1&stderr=1", None, None)
    except (OSError, http.client.HTTPException) as error:
        raise _down(error) from None
    return _frames(response)


def _frames(response: http.client.HTTPResponse) -> Iterator[Tuple[str, bytes]]:
    with response:
        while response.status == 200:
            try:
                stream, size = struct.unpack(">BxxxI", response.read(8))
                data = response.read(size)
            except (OSError, struct.error):
                return
            yield STREAMS.get(stream, "stderr"), data


def _ask(
    method: str, path: str, body: Optional[bytes] = None, may_lack: bool = False, seconds: float = 60
) -> Optional[bytes]:
    try:
        with _open(method, path, body, seconds) as response:
            status, answer = response.status, response.read()
    except (OSError, http.client.HTTPException) as error:
        raise _down(error) from None
    if status == 404 and may_lack:
        return None
    if status >= 400:
        said = json.loads(answer.decode("utf-8"))["message"] if answer.startswith(b"{") else repr(answer)
        raise Refusal("docker-refused", f"Docker refuses: {said}", "Check the image and the mounts; run `provision`.")
    return answer


def _open(method: str, path: str, body: Optional[bytes], seconds: Optional[float]) -> http.client.HTTPResponse:
    connection = http.client.HTTPConnection("localhost")
    with socket.socket(socket.AF_UNIX) as connection.sock:  # the response keeps it open for as long as it needs
        connection.sock.settimeout(seconds)
        connection.sock.connect(SOCKET)
        kind = "application/x-tar" if method == "PUT" else "application/json"
        connection.request(method, path, body, {"Content-Type": kind, "Connection": "close"})
        return connection.getresponse()


def _down(error: Exception) -> Down:
    return Down("docker-down", f"Docker does not answer: {error}.", "Start Docker, or run `provision`.")
