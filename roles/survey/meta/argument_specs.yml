---
argument_specs:
  main:
    short_description: Connect to the hosts, lock them and read them
    options:
      railup_cluster:
        description: The cluster's name.
        type: str
        default: default
      railup_lock_wait:
        description: Seconds to wait for another railup run to let go of the hosts.
        type: int
        default: 60
      railup_allow_busy:
        description: Consent to a benchmark on GPUs that a job is using.
        type: bool
        default: false
