"""How a file under RAILUP_HOME is written."""

import json
import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from railup import paths
from railup.errors import RailupError

FORMAT = 1


def make_folder(folder: Path) -> None:
    paths.home().mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.mkdir(parents=True, exist_ok=True)


def write(file: Path, content: Mapping[str, object]) -> None:
    """A reader sees the old file or the new one, whenever the writer dies."""
    with writing():
        make_folder(file.parent)
        descriptor, draft = tempfile.mkstemp(dir=file.parent, suffix=".tmp")
        try:
            with os.fdopen(descriptor, "w") as output:
                json.dump({"format": FORMAT, **content}, output, indent=2)
                output.flush()
                os.fsync(descriptor)
            os.replace(draft, file)
        finally:
            Path(draft).unlink(missing_ok=True)


@contextmanager
def writing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = f"railup cannot write under {paths.home()}: {error.strerror}."
        raise RailupError("state-unwritable", cause, "Make room there, or point RAILUP_HOME elsewhere.") from None
