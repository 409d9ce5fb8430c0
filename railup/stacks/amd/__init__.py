"""AMD Instinct GPUs. The host needs only the kernel driver; ROCm belongs in the image."""

from collections.abc import Collection, Iterable
from typing import ClassVar

from railup.model.hardware import PciDevice
from railup.stacks.amd import gpudirect, tables
from railup.stacks.amd.driver import install
from railup.stacks.base import Access, Gpu, GpuStack, NicStack, Note, Reasoned
from railup.stacks.facts import Facts, HardwareFacts
from railup.stacks.recipe import Recipe

NUMA_BALANCING = "kernel.numa_balancing"
NO_PASSTHROUGH = Note(
    "iommu-not-passthrough",
    "warning",
    "The kernel was not started with iommu=pt.",
    "Add iommu=pt to the kernel's command line and reboot. railup does not edit the boot loader.",
)

# Opening the nodes is what fails when the container lacks their group or the device rule.
LIST_GPUS = """
true <>/dev/kfd || exit 1
if command -v rocminfo >/dev/null; then rocminfo >/dev/null || exit 1; fi
for node in /sys/class/drm/renderD*; do
    if grep -qs 0x1002 "$node/device/vendor" && true <>"/dev/dri/${node##*/}"; then echo "GPU ${node##*/}"; fi
done
"""


class Amd(GpuStack):
    name = "amd"
    module = "amdgpu"
    driver_setting = "railup_amd_driver_version"
    gpudirect_fix = gpudirect.FIX
    list_gpus = LIST_GPUS
    conf = "/etc/rccl.conf"
    one_host_environment: ClassVar = {"HSA_NO_SCRATCH_RECLAIM": "1"}
    need_host_files = gpudirect.NEED_CONFIG
    models: ClassVar = {id: (name, row.target) for row in tables.MODELS for id, name in row.names.items()}

    def find(self, facts: HardwareFacts) -> list[PciDevice]:
        """A VGA device is a CPU's or a BMC's graphics, unless the user says that the host has AMD GPUs."""
        instinct = facts.pci("1002", "0380", "1200")
        return instinct or (facts.pci("1002", "0300") if facts.settings["railup_gpu"] == self.name else [])

    def driver(self, facts: Facts, nic_changes: bool) -> Recipe:
        if "amdgpu" in facts.modules and facts.survey["gpu"]["amd"]["has_kfd"] and _drives_all(self.find(facts)):
            return Recipe()
        if "amdgpu-dkms" in facts.packages:
            recipe = Recipe("amdgpu for the running kernel", builds_modules=True, dkms=["amdgpu"])
            if facts.system["modules_on_disk"].get("amdgpu"):  # only AMD's build states a version
                recipe = Recipe()
        else:
            recipe = install(facts)
        recipe.modules = ["amdgpu"]
        loaded = facts.modules.get("amdgpu")
        if loaded is not None and (recipe.builds_modules or loaded != facts.system["modules_on_disk"].get("amdgpu")):
            recipe.reboot = "Another amdgpu is loaded"
        return recipe

    def services(self, facts: Facts) -> Recipe:
        recipe = Recipe()
        own = "/etc/sysctl.d/90-railup-amdgpu.conf"
        if not facts.settings["railup_amd_keep_numa_balancing"] and (
            facts.system["numa_balancing"] or own in facts.system["own_files"]
        ):
            recipe.files[own] = f"{NUMA_BALANCING} = 0\n"
            recipe.sysctl = {NUMA_BALANCING: "0"} if facts.system["numa_balancing"] else {}
        if "iommu=pt" not in facts.system["command_line"]:
            recipe.advice.append((NO_PASSTHROUGH.id, NO_PASSTHROUGH.evidence, NO_PASSTHROUGH.fix))
        return recipe

    def check(self, facts: HardwareFacts) -> Iterable[Note]:
        if facts.system["command_line"] and "iommu=pt" not in facts.system["command_line"]:
            yield NO_PASSTHROUGH
        if facts.system["numa_balancing"] and not facts.settings["railup_amd_keep_numa_balancing"]:
            fix = f"`provision` sets {NUMA_BALANCING}=0."
            yield Note("numa-balancing-on", "warning", "The kernel's NUMA balancing is on, which slows RCCL.", fix)

    def environment(self, facts: HardwareFacts, gpus: list[Gpu], nic: NicStack | None) -> Reasoned:
        found = gpudirect.environment(facts, nic)
        if any(gpu.architecture in ("gfx942", "gfx950") for gpu in gpus):
            found["HSA_NO_SCRATCH_RECLAIM"] = ("1", "RCCL stops without it if ROCm or the GPU's firmware is old")
        return found

    def image_environment(self, asked: Collection[str], image: str) -> dict[str, str | None]:
        return gpudirect.image_environment(asked, image)

    def host_files(self, facts: HardwareFacts, nic: NicStack | None) -> list[str]:
        return gpudirect.host_files(facts, nic)

    def check_gpudirect(self, facts: HardwareFacts, nic: NicStack | None) -> Iterable[Note]:
        return gpudirect.check(facts, nic)

    def access(self, facts: Facts) -> Access:
        # By number: a group's name would be looked up in the image.
        return Access(
            devices=["/dev/kfd", "/dev/dri"],
            groups=[str(gid) for gid in facts.survey["gpu"]["amd"]["groups"]],
            capabilities=["SYS_NICE"],  # without it Docker blocks mbind, and host buffers lose their NUMA placement
        )


def _drives_all(gpus: list[PciDevice]) -> bool:
    """An old kernel's amdgpu loads, and leaves a newer GPU alone."""
    return all(gpu["driver"] == "amdgpu" for gpu in gpus)


STACK = Amd()
