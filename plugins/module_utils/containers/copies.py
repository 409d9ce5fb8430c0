"""railup's copies of the host's files that a container mounts."""

import os
import shutil
from typing import Dict

from ..errors import Failure


def refresh(folder: str, sources: Dict[str, str]) -> bool:
    """`sources` has each copy's name and original. A copy is rewritten in place, so a running container sees it."""
    changed = False
    for name, source in sources.items():
        place = os.path.join(folder, name)
        try:
            with open(source, "rb") as file:
                content, mode = file.read(), os.fstat(file.fileno()).st_mode & 0o644
            os.makedirs(folder, 0o700, exist_ok=True)
            if os.path.isdir(place):  # Docker made it, when it found the copy gone
                shutil.rmtree(place)
            with os.fdopen(os.open(place, os.O_RDWR | os.O_CREAT, mode), "r+b") as file:
                os.fchmod(file.fileno(), mode)
                if file.read() != content:
                    file.seek(0)
                    file.write(content)
                    file.truncate()
                    changed = True
        except OSError as error:
            raise Failure(f"Could not copy {source} for the container: {error.strerror}.") from None
    return changed


def prune(folder: str, sources: Dict[str, str]) -> bool:
    """Remove the copies that no container mounts any more."""
    others = set(os.listdir(folder)) - set(sources) if os.path.isdir(folder) else set()
    for place in (os.path.join(folder, name) for name in others):
        (shutil.rmtree if os.path.isdir(place) else os.unlink)(place)
    return bool(others)
