---
argument_specs:
  main:
    short_description: Let Docker hand out the GPUs
    options:
      railup_plan:
        description: The plan for this host. `railup.cluster.preflight` sets it, and must come first.
        type: dict
        required: true
      # The rest is generated from railup/stacks by: python tools/stack_settings.py
      railup_toolkit_version:
        description: A version of the NVIDIA Container Toolkit. Unset, one that is there is left alone
          and a bare host gets the newest.
        type: str
      railup_nvidia_docker2:
        description: Also install the deprecated nvidia-docker2. The host's daemon.json stays.
        type: bool
        default: false
      railup_toolkit_mirror:
        description: The container toolkit's repository, or a mirror of it.
        type: str
        default: https://nvidia.github.io/libnvidia-container
      railup_toolkit_key_fingerprint:
        description: The fingerprint that its signing key must have. The vendor's by default.
        type: str
