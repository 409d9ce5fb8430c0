"""The settings of NVIDIA's driver, its services and its container toolkit."""

from railup.inputs.rules import matches
from railup.stacks.setting import Setting, fingerprint_setting, mirror_setting

SETTINGS = (
    Setting(
        "railup_nvidia_branch",
        description='A branch like "580", or a full version. Unset, a working driver is left alone and a bare host'
        " gets 580 (570 on Ubuntu 20.04; 595 on Ubuntu 26.04 and Debian 13).",
        rule=(matches(r"\d{3}(\.\d+){0,2}"), 'a branch like "580", or a full version'),
    ),
    Setting(
        "railup_nvidia_modules",
        description="`auto` takes the open modules from Turing on.",
        default="auto",
        choices=("auto", "open", "proprietary"),
    ),
    Setting(
        "railup_nvidia_source",
        description="Whose packages to install.",
        default="nvidia",
        choices=("nvidia", "distribution"),
    ),
    Setting(
        "railup_nvidia_last_branch_before_turing",
        description="The last branch for Maxwell, Pascal and Volta.",
        type="int",
        default=580,
    ),
    Setting(
        "railup_nvidia_last_proprietary_branch",
        description="The last branch with proprietary modules.",
        type="int",
        default=610,
    ),
    mirror_setting("nvidia", "NVIDIA's CUDA repositories", "https://developer.download.nvidia.com/compute/cuda/repos"),
    fingerprint_setting("nvidia"),
    Setting(
        "railup_nvidia_gpudirect",
        description="`auto` loads nvidia-peermem where OFED or Mango's driver is installed, and else relies on"
        " dma-buf.",
        default="auto",
        choices=("auto", "peermem", "dma-buf", "none"),
        role="gpu_services",
    ),
    Setting(
        "railup_toolkit_version",
        description="A version of the NVIDIA Container Toolkit. Unset, one that is there is left alone and a bare"
        " host gets the newest.",
        rule=(matches(r"\d+\.\d+\.\d+"), 'a full version like "1.17.8"'),
        role="gpu_toolkit",
    ),
    Setting(
        "railup_nvidia_docker2",
        description="Also install the deprecated nvidia-docker2. The host's daemon.json stays.",
        type="bool",
        default=False,
        role="gpu_toolkit",
    ),
    mirror_setting(
        "toolkit", "The container toolkit's repository", "https://nvidia.github.io/libnvidia-container", "gpu_toolkit"
    ),
    fingerprint_setting("toolkit", role="gpu_toolkit"),
)
