---
argument_specs:
  main:
    short_description: Install or adopt the Docker engine
    options:
      railup_plan:
        description: The plan for this host. `railup.cluster.preflight` sets it, and must come first.
        type: dict
        required: true
      railup_docker_version:
        description: >-
          A docker-ce version, in quotes: "28", "28.3", "28.3.2" or apt's full form.
          Unset, a working engine is left alone and a fresh host gets the newest.
        type: str
      railup_docker_mirror:
        description: Docker's download site or a mirror of it, up to but not including `/linux`.
        type: str
        default: https://download.docker.com
      railup_docker_key_fingerprint:
        description: The fingerprint that the repository's signing key must have. Docker's by default.
        type: str
      railup_docker_daemon:
        description: Keys to merge into `/etc/docker/daemon.json`. Nothing is ever taken out of that file.
        type: dict
        default: {}
