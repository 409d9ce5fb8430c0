"""Ask a link who has an address, with ARP's probes. They name no sender, so they change nobody's cache."""

import select
import socket
import struct
import time
from typing import Dict, List, Sequence, Set

ARP, REQUEST, REPLY = 0x0806, 1, 2
PACKET = struct.Struct("!HHBBH6s4s6s4s")
TRIES, WAIT_SECONDS = 3, 0.25


def ask(interface: str, addresses: Sequence[str]) -> Dict[str, List[str]]:
    """The MACs that answer for each address. Raises OSError if the interface is down."""
    heard: Dict[str, Set[str]] = {address: set() for address in addresses}
    with socket.socket(socket.AF_PACKET, socket.SOCK_DGRAM) as wire:
        wire.bind((interface, ARP))
        own = wire.getsockname()[4]
        for _ in range(TRIES if addresses else 0):
            for address in addresses:
                probe = PACKET.pack(1, 0x0800, 6, 4, REQUEST, own, bytes(4), bytes(6), socket.inet_aton(address))
                wire.sendto(probe, (interface, ARP, 0, 0, b"\xff" * 6))
            deadline = time.monotonic() + WAIT_SECONDS
            while time.monotonic() < deadline and select.select([wire], [], [], _left(deadline))[0]:
                kind, mac, holder = PACKET.unpack(wire.recv(PACKET.size).ljust(PACKET.size, b"\0"))[4:7]
                if kind == REPLY and socket.inet_ntoa(holder) in heard:
                    heard[socket.inet_ntoa(holder)].add(":".join(f"{byte:02x}" for byte in mac))
    return {address: sorted(macs) for address, macs in heard.items() if macs}


def _left(deadline: float) -> float:
    return max(0, deadline - time.monotonic())
