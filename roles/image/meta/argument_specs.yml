---
argument_specs:
  main:
    short_description: Build the cluster's image on the host
    options:
      railup_plan:
        description: The plan for this host. `railup.cluster.preflight` sets it, and must come first.
        type: dict
        required: true
      railup_image_base:
        description: The base image, of Debian or Ubuntu. A host that already has it does not pull it again.
        type: str
        default: debian:12
