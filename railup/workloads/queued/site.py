"""The site's files, and the GPUs' variables, for a workload whose node is not known until it starts."""

from dataclasses import replace
from pathlib import Path

from ansible_collections.railup.cluster.plugins.module_utils.probes import site as site_probe
from railup import stacks
from railup.hardware.site.files import SiteFile
from railup.slurm import container
from railup.slurm.batch import words
from railup.slurm.container import SlurmContainer

FUNCTIONS = Path(__file__).with_name("site.sh")


def prelude(box: SlurmContainer, vendor: str) -> str:
    """As `container.prelude`. It stands after FUNCTIONS."""
    stack = stacks.gpus()[vendor]
    told = box.settings["railup_env"]
    named = {name: path for name in site_probe.FILE_VARIABLES if isinstance(path := told.get(name), str)}
    needed = {name: value for name, value in stack.one_host_environment.items() if box.gpus and name not in told}
    confs = [stack.conf, *([named["NCCL_CONF_FILE"]] if "NCCL_CONF_FILE" in named else [])]
    defaults = filter(None, (one.default_topology for one in stacks.gpus().values()))
    paths = [*confs, site_probe.TOPOLOGY_FOLDER, *defaults, *named.values()]
    box = replace(box, env=named | needed, site_files=[SiteFile(path, "the node may have it") for path in paths])
    of_kernel = "".join(f"site_files+=({word})\n" for word in stack.possible_host_files)
    find = words(["find_site_files", *(mount.target for mount in box.all_mounts)])
    return f"{container.prelude(box)}\n{of_kernel}site_confs=({words(confs)})\n{find}"
