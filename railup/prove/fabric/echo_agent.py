"""Ask a peer for echoes that may not be fragmented: INTERFACE ADDRESS PEER_ADDRESS.

It is sent over SSH and runs as root, on Python 3.6 or later, since neither the image nor every host has ping.
It prints the interface's MTU, and whether a packet of that size and a small one came back.
"""

import json
import os
import select
import socket
import struct
import sys
import time
from typing import Set, Tuple

TRIES, WAIT_SECONDS = 8, 0.25
SMALL = 32
IGNORE_PATH_MTU = 3  # IP_PMTUDISC_PROBE: never fragment, whatever the kernel has learnt of the path
# The protocol, the level and name of the option above, the types of request and reply, and the headers' bytes.
ICMP = {
    socket.AF_INET: (1, socket.IPPROTO_IP, 10, 8, 0, 28),
    socket.AF_INET6: (58, socket.IPPROTO_IPV6, 23, 128, 129, 48),
}


def checksum(packet: bytes) -> int:
    padded = packet + b"\0" * (len(packet) % 2)
    total: int = sum(struct.unpack(f"!{len(padded) // 2}H", padded))
    while total >> 16:
        total = (total & 0xFFFF) + (total >> 16)
    return ~total & 0xFFFF


def request(kind: int, number: int, payload: bytes) -> bytes:
    rest = struct.pack("!HH", os.getpid() & 0xFFFF, number) + payload
    return struct.pack("!BBH", kind, 0, checksum(bytes([kind, 0]) + rest)) + rest


def ask(interface: str, address: str, peer: str) -> Tuple[int, bool, bool, str]:
    family = socket.AF_INET6 if ":" in peer else socket.AF_INET
    protocol, level, option, asks, answers, headers = ICMP[family]
    with open(f"/sys/class/net/{interface}/mtu") as file:
        mtu = int(file.read())
    payloads = {"full": os.urandom(min(mtu, 65535) - headers), "small": os.urandom(SMALL)}
    # Two sockets: where rails share a subnet, the answer may come in on another interface.
    sender, listener = (socket.socket(family, socket.SOCK_RAW, protocol) for _ in range(2))
    sender.setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, interface.encode())
    sender.setsockopt(level, option, IGNORE_PATH_MTU)
    heard: Set[str] = set()
    error = ""
    for number in range(TRIES):
        deadline = time.monotonic() + WAIT_SECONDS
        try:
            sender.bind((address, 0))
            for payload in payloads.values():
                sender.sendto(request(asks, number, payload), (peer, 0))
        except OSError as failure:
            error = failure.strerror or ""
        while "full" not in heard and select.select([listener], [], [], max(0, deadline - time.monotonic()))[0]:
            packet = listener.recv(1 << 16)
            message = packet[(packet[0] & 15) * 4 :] if family == socket.AF_INET else packet
            heard |= {name for name, payload in payloads.items() if message[0] == answers and message[8:] == payload}
        if "full" in heard:
            break
    sender.close()
    listener.close()
    return mtu, "full" in heard, bool(heard), error


if __name__ == "__main__":
    print(json.dumps(dict(zip(("mtu", "full", "small", "error"), ask(*sys.argv[1:])))))
