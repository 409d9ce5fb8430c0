---
argument_specs:
  main:
    short_description: Install, repair or adopt the GPU driver
    options:
      railup_plan:
        description: The plan for this host. `railup.cluster.preflight` sets it, and must come first.
        type: dict
        required: true
      railup_gpu:
        description: The GPUs' vendor, by its stack's name. `none` leaves them alone.
        type: str
        default: auto
      railup_required_stacks:
        description: Stacks of your own, without which a controller must leave the host alone. `provision` adds those
          that the host uses.
        type: list
        elements: str
        default: []
      railup_gpu_count:
        description: How many GPUs the container must see. By default, all those on the PCI bus.
        type: int
      railup_gpu_packages:
        description: Packages to install in place of the driver's usual ones.
        type: list
        elements: str
        default: []
      railup_build_packages:
        description: What DKMS needs for a GPU or NIC driver, in place of the kernel's compiler, make, dkms and the
          headers that railup finds.
        type: list
        elements: str
        default: []
      # The rest is generated from railup/stacks by: python tools/stack_settings.py
      railup_amd_driver_version:
        description: The amdgpu version for a host that has no working driver. Unset, it follows the
          host's system and kernels.
        type: str
      railup_amd_newest_kernel:
        description: The newest kernel series that this version builds for. Unset, it is what railup
          knows of the version.
        type: str
      railup_amd_mirror:
        description: AMD's package site, or a mirror of it.
        type: str
        default: https://repo.radeon.com
      railup_amd_key_fingerprint:
        description: The fingerprint that its signing key must have. The vendor's by default.
        type: str
      railup_nvidia_branch:
        description: A branch like "580", or a full version. Unset, a working driver is left alone
          and a bare host gets 580 (570 on Ubuntu 20.04; 595 on Ubuntu 26.04 and Debian 13).
        type: str
      railup_nvidia_modules:
        description: '`auto` takes the open modules from Turing on.'
        type: str
        default: auto
        choices:
          - auto
          - open
          - proprietary
      railup_nvidia_source:
        description: Whose packages to install.
        type: str
        default: nvidia
        choices:
          - nvidia
          - distribution
      railup_nvidia_last_branch_before_turing:
        description: The last branch for Maxwell, Pascal and Volta.
        type: int
        default: 580
      railup_nvidia_last_proprietary_branch:
        description: The last branch with proprietary modules.
        type: int
        default: 610
      railup_nvidia_mirror:
        description: NVIDIA's CUDA repositories, or a mirror of it.
        type: str
        default: https://developer.download.nvidia.com/compute/cuda/repos
      railup_nvidia_key_fingerprint:
        description: The fingerprint that its signing key must have. The vendor's by default.
        type: str
