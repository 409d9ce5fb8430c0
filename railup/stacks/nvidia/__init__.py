"""NVIDIA GPUs."""

from collections.abc import Iterable
from typing import Any, ClassVar

from railup.model.hardware import PciDevice
from railup.stacks.base import Access, GpuStack, Note
from railup.stacks.facts import Facts, HardwareFacts
from railup.stacks.nvidia import driver, foresight, health, services, toolkit
from railup.stacks.recipe import Recipe


class Nvidia(GpuStack):
    name = module = "nvidia"
    driver_setting = "railup_nvidia_branch"
    gpudirect_fix = "Load nvidia-peermem or use DMA-BUF, and check with `survey` that each rail is near a GPU."
    models: ClassVar = {
        "1db5": ("V100", "7.0"),
        "20b0": ("A100", "8.0"),
        "20b2": ("A100", "8.0"),
        "2330": ("H100", "9.0"),
        "2335": ("H200", "9.0"),
        "2901": ("B200", "10.0"),
    }
    # nvidia-smi looks well on a host whose CUDA does not start, as when Fabric Manager is down.
    list_gpus = "nvidia-smi -L && if command -v railup-cuda-check >/dev/null; then railup-cuda-check; fi"

    def find(self, facts: HardwareFacts) -> list[PciDevice]:
        return driver.find_gpus(facts)

    def driver(self, facts: Facts, nic_changes: bool) -> Recipe:
        return driver.recipe(facts, nic_changes)

    def services(self, facts: Facts) -> Recipe:
        return services.recipe(facts)

    def services_after(self, facts: Facts, driver: Recipe) -> Recipe | None:
        return foresight.services_after(facts, driver)

    def toolkit(self, facts: Facts) -> Recipe:
        return toolkit.recipe(facts)

    def check(self, facts: HardwareFacts) -> Iterable[Note]:
        return health.check(facts, self.find(facts))

    def daemon_json(self, facts: Facts) -> dict[str, Any]:
        return toolkit.daemon_json(facts)

    def access(self, facts: Facts) -> Access:
        """The nodes are named too: GPUs that only the hook granted are lost at systemd's next reload."""
        state = facts.survey["gpu"]["nvidia"]
        topology = state["topology_file"]
        return Access(
            # nvidia-modeset comes and goes with a display, and would stop the container from starting.
            devices=[node for node in state["nodes"] if node.removeprefix("/dev/nvidia").isdigit()]
            + ["/dev/nvidiactl", "/dev/nvidia-uvm"],
            device_requests=[{"driver": "nvidia", "count": -1, "capabilities": [["gpu", "compute", "utility"]]}],
            volumes=[f"{topology}:{topology}:ro"] if topology else [],
            # Docker allows the NUMA calls only with it, and NCCL 2.24 to 2.26.4 fails without them.
            capabilities=["SYS_NICE"],
        )


STACK = Nvidia()
