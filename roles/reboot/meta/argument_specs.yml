---
argument_specs:
  main:
    short_description: Reboot a host whose plan needs it
    options:
      railup_plan:
        description: The plan for this host. `railup.cluster.preflight` sets it, and must come first.
        type: dict
        required: true
      railup_reboot_timeout:
        description: Seconds to wait for a host to come back.
        type: int
        default: 1800
