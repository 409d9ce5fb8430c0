"""Fingerprints of OpenPGP keys (RFC 9580), for hosts that have no gpg yet."""

import base64
import hashlib
import re
from typing import Iterator, List, Tuple

PRIMARY_KEY = 6


def unarmour(data: bytes) -> bytes:
    """The binary form of a key file that may be armoured."""
    blocks = re.findall(rb"-----BEGIN PGP PUBLIC KEY BLOCK-----(.*?)-----END", data, re.S)
    if not blocks:
        return data
    payloads = (b"".join(line for line in block.splitlines() if _is_payload(line)) for block in blocks)
    return b"".join(map(base64.b64decode, payloads))


def armour(data: bytes) -> bytes:
    checksum = 0xB704CE
    for byte in data:
        checksum ^= byte << 16
        for _ in range(8):
            checksum = (checksum << 1) ^ (0x1864CFB if checksum & 0x800000 else 0)
    lines = [*re.findall(rb".{1,64}", base64.b64encode(data)), b"=" + base64.b64encode(checksum.to_bytes(3, "big"))]
    return b"-----BEGIN PGP PUBLIC KEY BLOCK-----\n\n" + b"\n".join(lines) + b"\n-----END PGP PUBLIC KEY BLOCK-----\n"


def fingerprints(data: bytes) -> List[str]:
    """The fingerprint of every primary key in binary data. Raises ValueError if it is no key file."""
    found = []
    for tag, body in _packets(data):
        if tag == PRIMARY_KEY and body[:1] == b"\x04":
            found.append(hashlib.sha1(b"\x99" + len(body).to_bytes(2, "big") + body).hexdigest().upper())
        elif tag == PRIMARY_KEY:
            found.append(hashlib.sha256(b"\x9b" + len(body).to_bytes(4, "big") + body).hexdigest().upper())
        elif tag == 5:
            raise ValueError("it holds a secret key")
    if not found:
        raise ValueError("it holds no OpenPGP key")
    return found


def _is_payload(line: bytes) -> bool:
    return b":" not in line and not (line.startswith(b"=") and len(line.strip()) == 5)


def _packets(data: bytes) -> Iterator[Tuple[int, bytes]]:
    while data:
        if len(data) < 3 or not data[0] & 0x80:
            raise ValueError("it is not an OpenPGP key")
        if not data[0] & 0x40:
            tag, start = (data[0] >> 2) & 0xF, 1 + (1 << (data[0] & 3))
            length = int.from_bytes(data[1:start], "big")
        elif data[1] < 192:
            tag, start, length = data[0] & 0x3F, 2, data[1]
        elif data[1] < 224:
            tag, start, length = data[0] & 0x3F, 3, ((data[1] - 192) << 8) + data[2] + 192
        elif data[1] == 255:
            tag, start, length = data[0] & 0x3F, 6, int.from_bytes(data[2:6], "big")
        else:
            raise ValueError("it holds a packet of unknown length")
        if start + length > len(data):
            raise ValueError("it is cut short")
        yield tag, data[start : start + length]
        data = data[start + length :]
