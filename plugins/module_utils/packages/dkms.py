"""Build DKMS modules for one kernel, and find the compiler's error when that fails."""

import contextlib
import os
import re
import tempfile
from typing import TYPE_CHECKING, Iterator, List, Optional

from ..errors import Failure
from ..machine import PATH, Machine, execute
from .managers import run

if TYPE_CHECKING:
    from railup.model.steps.install import SearchPath


@contextlib.contextmanager
def kernels_compiler(search_path: Optional["SearchPath"]) -> Iterator[None]:
    """Put the kernel's compiler first on PATH. It need not be installed yet: a shell passes over a dead link."""
    if not search_path:
        yield
        return
    before = dict(os.environ)
    with tempfile.TemporaryDirectory(prefix="railup-compiler-") as folder:
        for name, program in search_path["links"].items():
            os.symlink(program, os.path.join(folder, name))
        path = ":".join([folder, *search_path["folders"], PATH])
        # apt gives packages' scripts, which call DKMS, a PATH of its own.
        with open(os.path.join(folder, "apt.conf"), "w") as file:
            file.write(f'DPkg::Path "{path}";\n')
        os.environ.update(PATH=f"{path}:{before.get('PATH', PATH)}", APT_CONFIG=file.name)
        try:
            yield
        finally:
            os.environ.clear()
            os.environ.update(before)


def build(prefixes: List[str], kernel: str, again: bool) -> bool:
    """Make sure that the modules with these names are installed for the kernel; return whether any was built.

    A package's own script may have built for another kernel, or have hidden a failure.
    """
    machine, built = Machine(), False
    for prefix in prefixes:
        sources = machine.glob(f"/var/lib/dkms/{prefix}*/*/source/dkms.conf")
        if not sources:
            raise Failure(f"The packages gave DKMS no module named {prefix}.")
        newest = {path.split("/")[4]: path.split("/")[5] for path in sorted(sources, key=_numbers)}
        for name, version in newest.items():
            which = ["-m", name, "-v", version, "-k", kernel]
            if again:
                run(["dkms", "build", "--force", *which])
            if again or "installed" not in execute(["dkms", "status", *which], 300)[1]:
                run(["dkms", "install", "--force", *which])
                built = True
    return built


def compiler_errors(since: float) -> str:
    """The telling lines of the build logs that were written after `since`."""
    machine, reports = Machine(), []
    for log in machine.glob("/var/lib/dkms/*/*/build/make.log"):
        if os.path.getmtime(log) >= since:
            lines = machine.value(log).splitlines()
            errors = [line for line in lines if re.search(r"\b(error|ERROR):|not found|No such file", line)]
            reports.append(
                "\n".join([f"The DKMS build failed. {lines[0] if lines else ''}", *(errors[:5] or lines[-5:])])
            )
    return "\n".join(reports)


def _numbers(path: str) -> List[int]:
    return [int(number) for number in re.findall(r"\d+", path)]
