"""Install packages, a vendor's file and DKMS modules as one step, or take all of it back.

It waits for another package manager that is at work, and removes no package unless the job says `replace`.
If work begins meanwhile, it stops before its next install and takes nothing back: that could harm the work too.
Ansible's `apt` takes nothing back, and its `dnf` does not run on RHEL 8 with a recent Ansible.
"""

import glob
import os
import tempfile
import time
from functools import partial
from typing import TYPE_CHECKING, Any, Dict, List, Optional

from .. import background
from ..consent.guards import Guards, reporting, stop_if_busy
from ..errors import Failure
from ..fetch import downloads
from ..fetch.web import use_proxy
from ..packages import branch_lock, dkms, managers
from ..packages.managers import MANAGERS, BeforeChange

if TYPE_CHECKING:
    from railup.model.steps.install import FileToInstall, PackageJob


def install_file(manager: Any, file: "FileToInstall", before_change: Optional[BeforeChange]) -> None:
    with tempfile.TemporaryDirectory(prefix="railup-", dir="/var/tmp") as folder:
        os.chmod(folder, 0o755)
        path = os.path.join(folder, "download" + file["suffix"])
        with open(path, "wb") as target:
            downloads.fetch(file["source"], target)
        downloads.verify(path, file["sha256"], file["source"])
        if not file["installer"]:
            manager.install([path], replace=False, before_change=before_change)
            manager.refresh()
            return
        managers.run(["tar", "--no-same-owner", "-C", folder, "-xf", path])
        program, *arguments = file["installer"]
        found = glob.glob(os.path.join(folder, "*", program))
        if not found:
            raise Failure(f"{file['source']} has no {program}.")
        os.chdir(os.path.dirname(found[0]))
        try:
            managers.run(["./" + program, *arguments], before_change=before_change)
        finally:
            os.chdir("/")


def install(manager: Any, job: "PackageJob", before_change: Optional[BeforeChange]) -> bool:
    """Return whether something was done that the list of packages may not show.

    `stream` is a dnf module stream to enable, and `stages` are lists of packages to install in turn. `file` is a
    vendor's package or archive. `dkms` are the modules that must be built for `kernel`; with `rebuild`, even if they
    already are. `hold` are packages to keep at their version. `enable` are dnf repositories to use in this step alone.
    """
    if job.get("enable"):
        manager.enable_repositories(job["enable"])
    if job["stream"]:
        manager.enable_stream(job["stream"])
    *early, last = job["stages"]
    for names in filter(None, early):
        manager.install(names, job["replace"], before_change)
    if job["file"]:
        install_file(manager, job["file"], before_change)
    if last:
        manager.install(last, job["replace"], before_change)
    built = dkms.build(job["dkms"], job["kernel"], job["rebuild"])
    if job["hold"]:
        manager.hold(job["hold"])
    return bool(built or job["file"])


@background.busy()
@reporting
def run(
    manager: str,
    job: "PackageJob",
    proxy: Dict[str, str],
    guards: Guards,
    check: bool,
    covered: Optional[List[str]] = None,
) -> Dict[str, Any]:
    if check:
        return {"changed": True}  # the plan asks only for what is missing
    use_proxy(proxy)
    os.umask(0o022)
    packages, started = MANAGERS[manager](), time.time()
    complaint = packages.refresh()
    try:
        packages.wait_until_sound()
    except Failure as failure:
        return {"failed": True, "msg": str(failure)}
    stop_if_busy(guards, covered)
    before = packages.installed()
    try:
        with dkms.kernels_compiler(job.get("compiler")), branch_lock.locked(packages, job.get("lock")):
            did_more = install(packages, job, partial(stop_if_busy, guards, covered) if guards else None)
    except (Failure, OSError) as failure:
        cause = dkms.compiler_errors(started) or f"{complaint}\n{failure}".strip()
        return {"failed": True, "msg": f"{cause}\n{take_back(packages, before)}", "output": str(failure)}
    return {"changed": did_more or packages.installed() != before}


def take_back(manager: Any, before: Dict[str, str]) -> str:
    """Return a sentence on how that went."""
    try:
        if manager.installed() == before:
            return "No package was changed."
        manager.restore(before)
    except Failure as failure:
        return f"The step could not be taken back in full: {failure}"
    return "The packages that this step added were removed again."
