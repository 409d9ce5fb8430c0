"""The settings of AMD's GPU driver."""

from railup.inputs.rules import VERSION, matches
from railup.stacks.setting import Setting, fingerprint_setting, mirror_setting

SETTINGS = (
    Setting(
        "railup_amd_driver_version",
        description="The amdgpu version for a host that has no working driver. Unset, it follows the host's system and"
        " kernels.",
        rule=VERSION,
    ),
    Setting(
        "railup_amd_newest_kernel",
        description="The newest kernel series that this version builds for. Unset, it is what railup knows of the"
        " version.",
        rule=(matches(r"\d+\.\d+"), 'a kernel series like "6.14"'),
    ),
    mirror_setting("amd", "AMD's package site", "https://repo.radeon.com"),
    fingerprint_setting("amd"),
    Setting(
        "railup_amd_keep_numa_balancing",
        description="Leave the kernel's NUMA balancing on, which RCCL warns of.",
        type="bool",
        default=False,
        role="gpu_services",
    ),
)
