"""Text files as editors save them."""

import codecs
import difflib
from collections.abc import Iterable
from pathlib import Path

from railup.errors import InputError

MAX_BYTES = 16 << 20


def existing(path: str, what: str) -> Path:
    file = Path(path).expanduser().absolute()
    if not path.strip() or not file.exists():
        raise InputError(f"The {what} '{path}' does not exist.", "Check the path.")
    return file


def read_text(path: str, what: str) -> str:
    """Read UTF-8 or UTF-16, with or without a byte-order mark, and with any line ends."""
    try:
        with existing(path, what).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"The {what} {path} cannot be read: {error.strerror}.", "Name a readable file.") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"The {what} {path} is over {MAX_BYTES >> 20} MiB.", "Check that it is the right file.")
    encoding = "utf-8-sig"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif 0 in data[:2]:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        raise InputError(f"The {what} {path} is not UTF-8 or UTF-16 text.", "Save it as UTF-8.") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def nearest(word: str, choices: Iterable[str]) -> str:
    """A question that offers the closest choice, followed by a space; empty if none is close."""
    close = difflib.get_close_matches(word, list(choices), n=1)
    return f"Did you mean {close[0]}? " if close else ""
