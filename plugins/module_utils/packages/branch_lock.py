"""Keep dnf to one branch of a driver where no module stream does, as from RHEL 10 on."""

import contextlib
from typing import TYPE_CHECKING, Any, Iterator, Optional

from .. import atomic
from ..errors import Failure
from ..machine import Machine
from .managers import run

if TYPE_CHECKING:
    from railup.model.steps.install import BranchToLock

PLUGIN = "python3-dnf-plugin-versionlock"
LIST = "/etc/dnf/plugins/versionlock.list"
ENTRY = "%{name}-%{epoch}:%{version}-%{release}.*"


@contextlib.contextmanager
def locked(manager: Any, lock: Optional["BranchToLock"]) -> Iterator[None]:
    """Lock all that matches `add`, after freeing what matches `drop`. A failure leaves the locks as they were."""
    if not lock:
        yield
        return
    manager.install([PLUGIN], replace=False)
    before = Machine().data(LIST) or b""
    try:
        if lock["drop"]:
            run(["dnf", "-y", "versionlock", "delete", lock["drop"]])
        # Given the pattern itself, the plug-in would lock only what is installed, if anything that matches is.
        offered = run(["dnf", "-qy", "repoquery", "--available", "--queryformat=" + ENTRY, lock["add"]], 600)
        entries = [word for word in offered.split() if word.endswith(".*")]
        if not entries:
            raise Failure(f"The repositories offer nothing that matches {lock['add']}.")
        run(["dnf", "-y", "versionlock", "add", "--raw", *entries])
        # The parts of a later branch would stay, as they satisfy what an earlier one asks for.
        there = sorted({entry.rsplit("-", 2)[0] for entry in entries} & set(manager.installed().values()))
        if lock["drop"] and there:
            run(["dnf", "-y", "--allowerasing", "--setopt=install_weak_deps=False", "distro-sync", *there])
        yield
    except (Failure, OSError):
        atomic.write(LIST, before, 0o644)
        raise
