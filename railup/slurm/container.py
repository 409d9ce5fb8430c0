"""The lines of a job script that start a container under srun, with Apptainer or Pyxis."""

import csv
import hashlib
import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from railup import stacks
from railup.errors import InputError
from railup.hardware.site.files import SiteFile, lasting, mounts_with
from railup.inputs.job import Mount
from railup.launch import private_variables
from railup.model.settings import HostOrRunSettings
from railup.plan.image.names import DOCKER_HUB, split
from railup.secrecy import is_library_setting
from railup.slurm.batch import assign, quote, words

SCRIPTS = Path(__file__).parent / "scripts"


@dataclass(frozen=True)
class SlurmContainer:
    image: str  # a name as Docker takes it, a URI of the runtime's, or an absolute path on the nodes
    settings: HostOrRunSettings
    mounts: Sequence[Mount] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    workdir: str | None = None
    gpus: bool = True  # it gets the driver of the node's GPUs
    nic: str | None = None  # the stack whose CDI device it gets, if the node has one
    site_files: Sequence[SiteFile] = ()  # each node mounts those that it has
    in_docker: bool = False  # the image is in the node's Docker, and in no registry

    @property
    def runtime(self) -> str:
        return self.settings["railup_slurm_runtime"]

    @property
    def all_mounts(self) -> list[Mount]:
        return mounts_with(self.settings, self.mounts)


def prelude(container: SlurmContainer, with_setup: bool = True) -> str:
    """Bash that defines `prepare_image`, to be called once, and `srun_container SRUN_OPTION... -- COMMAND...`."""
    own = _apptainer(container) if container.runtime == "apptainer" else _pyxis(container)
    setup = container.settings["railup_slurm_setup"] if with_setup else None
    return (
        f"{setup or ''}\n{own}"
        f"site_files=({words([file.path for file in lasting(container.site_files, container.all_mounts)])})\n"
        f"{_entry(container.env)}\n"
        f"{_functions(container.runtime)}\n{(SCRIPTS / 'image.sh').read_text()}"
    ).lstrip()


def srun(command: list[str], options: Sequence[str] = ()) -> str:
    """The line that runs a command in the container, after the prelude and `prepare_image`."""
    return f"srun_container {words([*options, '--', *command])}"


def _functions(runtime: str) -> str:
    """A user's vendor is tried first, as a processor's own graphics may be a shipped one's."""
    lines: list[str] = []
    for stack in sorted(stacks.gpus().values(), key=lambda stack: (stack in stacks.shipped(), not stack.is_usual)):
        lines += [f"{'elif' if lines else 'if'} $with_gpus && [ -e {stack.common_nodes[0]} ]; then"]
        lines += [f"    {line}" for line in stack.apptainer_lines]
    return (SCRIPTS / f"{runtime}.sh").read_text().replace("# GPU FLAGS", "\n    ".join([*lines, "fi"]))


def _entry(variables: Mapping[str, str]) -> str:
    """What stands before the command, and sets its variables. Only the libraries' settings go on srun's line."""
    own = {name: value for name, value in variables.items() if not is_library_setting(name)}
    pairs = [f"{name}={value}" for name, value in variables.items() if name not in own]
    first = ["env", *pairs] if pairs else []
    if not own:
        return f"entry=({words(first)})\n"
    lines = "\n".join(private_variables.exports({name: value}) for name, value in own.items())
    name, entry = private_variables.VARIABLE, words([*first, *private_variables.APPLY])
    return f"{assign(name, lines)}export {name}\nentry=({entry})\n"


def _apptainer(container: SlurmContainer) -> str:
    settings = container.settings
    flags = [word for mount in container.all_mounts for word in ("--mount", _csv(mount))]
    flags += ["--pwd", container.workdir] if container.workdir else []
    names = [container.nic, *stacks.nics()[container.nic].cdi_names] if container.nic else []
    cdi = [settings["railup_slurm_cdi_device"] or "", ",".join(names), *settings["railup_slurm_cdi_folders"]]
    has_cdi = bool(container.nic or settings["railup_slurm_cdi_device"])
    source = container.image
    if not re.match(r"[\w-]+://|(docker|oci)-(daemon|archive):", source):
        source = f"docker-daemon:{source}" if container.in_docker else f"docker://{source}"
    return (
        f"{_image(container, source, 'sif')}"
        f"container_flags=({words([*flags, *settings['railup_slurm_container_args']])})\n"
        f"with_gpus={str(container.gpus).lower()}\n"
        f"cdi_request=({words(cdi) if has_cdi else ''})\n"
        + (assign("cdi_program", (SCRIPTS / "cdi_flags.py").read_text().rstrip()) if has_cdi else "cdi_program=\n")
    )


def _pyxis(container: SlurmContainer) -> str:
    for mount in container.all_mounts:
        if re.search(r"[,\s]", str(mount)):
            raise InputError(f"Pyxis cannot mount {str(mount)!r}.", "Use paths with no comma and no space.")
    mounts = f"container_mounts={quote(','.join(map(str, container.all_mounts)))}\n"
    flags = [f"--container-workdir={container.workdir}"] if container.workdir else []
    source = container.image
    if "://" not in source:
        source = f"dockerd://{source}" if container.in_docker else f"docker://{enroot_name(source)}"
    flags += container.settings["railup_slurm_container_args"]
    return f"{_image(container, source, 'sqsh')}{mounts}container_flags=({words(flags)})\n"


def enroot_name(image: str) -> str:
    """Enroot wants a # between the registry and the rest."""
    if "#" in image:
        return image
    registry, rest = split(image)
    return rest.removeprefix("library/") if registry == DOCKER_HUB else f"{registry}#{rest}"


def _image(container: SlurmContainer, source: str, suffix: str) -> str:
    if container.image.startswith("/"):
        return f"image_source=\nimage={quote(container.image)}\n"
    folder = container.settings["railup_slurm_image_folder"]
    top = f'"$HOME"/{quote(folder.removeprefix("~/"))}' if folder.startswith("~/") else quote(folder)
    name = re.sub(r"[^\w.-]+", "-", container.image)[-80:] + "-" + hashlib.sha256(source.encode()).hexdigest()[:8]
    return f"image_source={quote(source)}\nimage={top}/{name}.{suffix}\n"


def _csv(mount: Mount) -> str:
    """`--bind` would split a path at a comma."""
    line = io.StringIO()
    fields = ["type=bind", f"src={mount.source}", f"dst={mount.target}", *["ro"] * mount.read_only]
    csv.writer(line).writerow(fields)
    return line.getvalue().removesuffix("\r\n")
