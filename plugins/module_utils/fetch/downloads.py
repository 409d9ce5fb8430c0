"""Fetch keys and files, and verify them."""

import hashlib
import shutil
import zlib
from http.client import HTTPException
from typing import IO, TYPE_CHECKING

from ..errors import Failure
from . import openpgp
from .web import open_url

if TYPE_CHECKING:
    from railup.model.steps.install import RepositoryToAdd

SECONDS = 30
NETWORK_ERRORS = (OSError, ValueError, HTTPException, EOFError, zlib.error)


def signing_key(repository: "RepositoryToAdd") -> bytes:
    """The repository's key in binary form, if it holds no primary key but the expected ones."""
    url, expected = repository["key_url"], repository["fingerprints"]
    try:
        key = openpgp.unarmour(open_url(url, SECONDS).read(1 << 20))
        found = openpgp.fingerprints(key)
    except NETWORK_ERRORS as error:
        raise Failure(f"Could not get the signing key from {url}: {error}") from None
    if not set(found) <= set(expected):
        raise Failure(f"The key at {url} has the fingerprint {' and '.join(found)}, not {' or '.join(expected)}.")
    return key


def try_url(url: str) -> None:
    try:
        open_url(url, SECONDS).read(1)
    except NETWORK_ERRORS as error:
        raise Failure(f"Could not get {url}: {error}") from None


def fetch(source: str, target: IO[bytes]) -> None:
    """`source` is an address, or a path on the host."""
    try:
        with open_url(source, SECONDS) if "://" in source else open(source, "rb") as file:
            shutil.copyfileobj(file, target)
    except NETWORK_ERRORS as error:
        raise Failure(f"Could not get {source}: {error}") from None


def verify(path: str, sha256: str, source: str) -> None:
    digest = hashlib.sha256()
    try:
        with open(path, "rb") as file:
            for block in iter(lambda: file.read(1 << 20), b""):
                digest.update(block)
    except OSError as error:
        raise Failure(f"Could not read {source}: {error.strerror}") from None
    if digest.hexdigest() != sha256.lower():
        raise Failure(f"{source} has the checksum {digest.hexdigest()}, not {sha256}.")
