---
argument_specs:
  main:
    short_description: Set up what goes with a working GPU driver
    options:
      railup_plan:
        description: The plan for this host. `railup.cluster.preflight` sets it, and must come first.
        type: dict
        required: true
      # The rest is generated from railup/stacks by: python tools/stack_settings.py
      railup_amd_keep_numa_balancing:
        description: Leave the kernel's NUMA balancing on, which RCCL warns of.
        type: bool
        default: false
      railup_nvidia_gpudirect:
        description: '`auto` loads nvidia-peermem where OFED or Mango''s driver is installed, and
          else relies on dma-buf.'
        type: str
        default: auto
        choices:
          - auto
          - peermem
          - dma-buf
          - none
