---
argument_specs:
  main:
    short_description: Remove the cluster's containers and keys
    options:
      railup_remove:
        description: The hosts that leave, while the play's other hosts stop trusting them. Empty means all.
        type: list
        elements: str
        default: []
