"""Names for the tests' labs, so that runs do not meet, and a killed run's labs do not stay.

While a lab is in use, its run holds a lock on a file of that name. The kernel frees the lock however the run ends,
so a file that nobody holds names a lab to remove. A user's lab has no such file.
"""

import fcntl
import secrets
from contextlib import contextmanager, suppress

from railup import paths


@contextmanager
def reserved(label, remove):
    """A new name. `remove(name)` is called for it at the end, and at the start for each name of a dead run."""
    folder = paths.cache() / "tests/labs"
    folder.mkdir(parents=True, exist_ok=True)
    for file in folder.glob("*.lock"):
        with suppress(FileNotFoundError, BlockingIOError), file.open() as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            _release(file, remove)

    file = folder / f"{label}-{secrets.token_hex(4)}.lock"
    with file.with_suffix(".new").open("x") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        file.with_suffix(".new").rename(file)  # other runs see it only once it is held
        try:
            yield file.stem
        finally:
            _release(file, remove)


def _release(file, remove):
    remove(file.stem)
    file.unlink()
