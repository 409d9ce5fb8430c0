"""Listen on ports for a moment, and try those of other hosts."""

import contextlib
import os
import select
import socket
import struct
import time
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, List, Optional

from .. import background

if TYPE_CHECKING:
    from railup.model.checks import MissedPort, PortListener, PortsOpened, PortsTried, TaskResult
    from railup.model.steps.preflight import PortToTry

LIFE_SECONDS = 600
CONNECT_SECONDS = 5


def listen(address: str, ports: List[int]) -> "PortsOpened":
    try:
        return {"listener": _listen(address, ports)}
    except OSError as error:
        return {"failed": True, "msg": f"Could not listen on {address}: {error}"}


def try_peers(peers: List["PortToTry"]) -> "PortsTried":
    with ThreadPoolExecutor(64) as pool:
        return {"missed": [miss for miss in pool.map(_attempt, peers) if miss]}


def _listen(address: str, ports: List[int]) -> "PortListener":
    token = os.urandom(16).hex()
    lock, control = background.lock_socket(), socket.socket(socket.AF_UNIX)
    control.bind("\0railup.port-check." + token)
    control.listen(1)
    servers = [socket.socket() for _ in range(len(ports) + 1)]
    for server, port in zip(servers, [0, *ports]):
        server.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        server.bind((address, port))
        server.listen(128)
    background.detach(lambda: _serve(servers, lock, control, token))
    return {"token": token, "high_port": servers[0].getsockname()[1]}


def _serve(servers: List[socket.socket], lock: socket.socket, control: socket.socket, token: str) -> None:
    deadline = time.monotonic() + LIFE_SECONDS
    while time.monotonic() < deadline:
        for ready in select.select([lock, control, *servers], [], [], 5)[0]:
            if ready is control or (ready is lock and not lock.recv(4096)):
                for server in servers:
                    server.close()
                return
            if ready is not lock:
                with contextlib.suppress(OSError), ready.accept()[0] as client:
                    client.sendall(token.encode())


def stop(listener: "PortListener") -> "TaskResult":
    """Return once the listener has let go of its ports."""
    with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX) as control:
        control.settimeout(30)
        control.connect("\0railup.port-check." + listener["token"])
        control.recv(1)
    return {}


def _attempt(peer: "PortToTry") -> "Optional[MissedPort]":
    try:
        with socket.socket() as connection:
            if not peer["expect"]:
                _only_knock(connection)
            connection.settimeout(CONNECT_SECONDS)
            connection.connect((peer["address"], int(peer["port"])))
            connection.settimeout(30)
            if not peer["expect"] or connection.recv(64).startswith(peer["expect"].encode()):
                return None
        error = "something else answered"
    except OSError as failure:
        error = failure.strerror or str(failure)
    return {"host": peer["host"], "port": peer["port"], "error": error}


def _only_knock(connection: socket.socket) -> None:
    """Answer the peer's SYN-ACK with a reset. The way there and back is proven, and its sshd starts no process."""
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 0)
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
