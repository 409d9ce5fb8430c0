"""Whether Amazon's installer has run on the host."""

from typing import TYPE_CHECKING

from ansible_collections.railup.cluster.plugins.module_utils.machine import Machine

if TYPE_CHECKING:
    from railup.model.host_stacks import ProbeReading
    from railup.stacks.efa.state import EfaState


def read(machine: Machine) -> "ProbeReading":
    state: EfaState = {"installed": machine.exists("/opt/amazon/efa_installed_packages")}
    return {"state": state}
