---
argument_specs:
  main:
    short_description: Install the NIC and GPU drivers, reboot if need be, and plan again
    options:
      railup_plan:
        description: The plan for this host. `railup.cluster.preflight` sets it, and must come first.
        type: dict
        required: true
