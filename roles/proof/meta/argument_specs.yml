---
argument_specs:
  main:
    short_description: Prove that every container logs in to every other
    options:
      railup_plan:
        description: The plan for this host. `railup.cluster.preflight` sets it, and must come first.
        type: dict
        required: true
