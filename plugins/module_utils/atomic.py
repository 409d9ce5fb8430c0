"""Replace a file so that a reader sees the old content or the new, whenever the writer dies."""

import os
import tempfile


def write(path: str, content: bytes, mode: int) -> None:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    # apt and most other readers of a folder of files pass over a .bak.
    descriptor, draft = tempfile.mkstemp(dir=os.path.dirname(path), prefix=".", suffix=".bak")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fchmod(descriptor, mode)
            os.fsync(descriptor)
        os.replace(draft, path)
    finally:
        if os.path.exists(draft):
            os.unlink(draft)
