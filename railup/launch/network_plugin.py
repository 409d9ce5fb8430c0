"""Ranks on a NIC that NCCL reaches only through a plugin: they find it in their image, and may use nothing else."""

import shlex
from collections.abc import Mapping

from railup.launch.job import JobNode, over_rdma
from railup.stacks.traits import NetPlugin

VARIABLE = "NCCL_NET_PLUGIN"


def of(node: JobNode, given: Mapping[str, str] | None = None) -> NetPlugin | None:
    """None also where the site or the user has chosen another plugin. `given` has the job's own variables."""
    plugin = node.nic.plugin if node.nic and node.gpus else None
    return plugin if plugin and plugin.answers_to(_told(node, given).get(VARIABLE)) else None


def forcing(node: JobNode, given: Mapping[str, str] | None = None) -> dict[str, str]:
    """The variables that make a fallback an error, less those to which the site has given a value."""
    plugin = of(node, given)
    return {name: value for name, value in plugin.forcing.items() if name not in node.hardware.env} if plugin else {}


def setup(nodes: list[JobNode], given: Mapping[str, str] | None = None) -> str:
    """Lines for sh, in the container and before the rank. An exported job learns only there that it has one node."""
    plugin = of(nodes[0], given)
    if not plugin or not over_rdma(nodes) or any(of(node, given) != plugin for node in nodes):
        return ""
    forced = shlex.quote(f"1 {plugin.forcing['NCCL_NET']}")
    on_one_node = f'[ "${{RAILUP_NODES:-}} ${{NCCL_NET:-}}" != {forced} ] || unset NCCL_NET\n'
    chosen = [told[VARIABLE] for node in nodes if VARIABLE in (told := _told(node, given))]
    choice = f"railup_plugin_choice={'given' if any(chosen) else 'null'}\n" if chosen else ""
    return on_one_node + choice + plugin.setup


def before(program: list[str], nodes: list[JobNode], given: Mapping[str, str] | None = None) -> list[str]:
    lines = setup(nodes, given)
    return ["sh", "-c", f'{lines}exec "$@"\n', "sh", *program] if lines else program


def _told(node: JobNode, given: Mapping[str, str] | None) -> dict[str, str | None]:
    return {**node.hardware.env, **node.hardware.overrides, **(given or {})}
