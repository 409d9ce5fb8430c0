---
argument_specs:
  main:
    short_description: Give the host the cluster's image
    options:
      railup_plan:
        description: The plan for this host. `railup.cluster.preflight` sets it, and must come first.
        type: dict
        required: true
      railup_image:
        description: A ready-made image, to use in place of building one. A host that has it does not pull
          it again.
        type: str
      railup_image_base:
        description: The base image. By default a CUDA or ROCm image that suits the driver, and `debian:12`
          with no GPU.
        type: str
      railup_image_registry:
        description: Another registry for the base, like `mirror.example.com/hub`.
        type: str
      railup_image_gpu:
        description: The collective stage. With `auto`, a base of yours that has no CUDA or ROCm goes without
          it.
        type: str
        default: auto
      railup_image_nic:
        description: The NIC stage.
        type: str
        default: auto
      railup_image_nic_version:
        description: The NIC stage's release or bundle. By default it follows the host's driver.
        type: str
      railup_image_nccl_version:
        description: The version of NCCL's or RCCL's packages. By default the base's own.
        type: str
      railup_image_mpi:
        description: Where Open MPI comes from. `auto` takes the base's own, else a package of version 4 or
          5, else the source.
        type: str
        default: auto
        choices:
          - auto
          - base
          - package
          - source
      railup_image_mpi_version:
        description: The Open MPI to build from source; 4.1.8 unless set.
        type: str
      railup_image_mpi_mirror:
        description: Open MPI's download site, or a mirror of it.
        type: str
        default: https://download.open-mpi.org/release/open-mpi
      railup_image_tests_version:
        description: The release or commit of nccl-tests, or the commit of rccl-tests.
        type: str
      railup_image_tests_mirror:
        description: The git server that has `NVIDIA/nccl-tests.git` and `ROCm/rccl-tests.git`.
        type: str
        default: https://github.com
      railup_image_gpu_targets:
        description: The GPUs to compile the tests for, like `sm_90` or `gfx942`.
        type: list
        elements: str
        default: []
      railup_image_packages:
        description: Extra packages.
        type: list
        elements: str
        default: []
      railup_image_steps:
        description: Extra shell scripts, each run as a step of its own after the NIC stage.
        type: list
        elements: str
        default: []
      railup_image_files:
        description: 'Files by name, each with its `source` and `sha256`: `nic`, `mpi`, `tests`, `image`, or
          an extra one.'
        type: dict
        default: {}
      railup_image_apt_mirror:
        description: A server that stands in for Debian's and Ubuntu's during the build, like `http://mirror.example.com`.
        type: str
      railup_image_sharing:
        description: Whether one host builds for the others, and hands the image on from host to host or through
          a registry.
        type: str
        default: none
        choices:
          - none
          - hosts
          - registry
      railup_image_builder:
        description: The host that builds when the image is shared. By default the first.
        type: str
      railup_image_repository:
        description: Where a shared image goes, like `registry.example.com/railup/node`.
        type: str
      railup_registry_logins:
        description: The `user` and `password` for each registry.
        type: dict
        default: {}
      railup_image_name:
        description: 'For the image playbooks: the name of what is built, committed or pushed.'
        type: str
      railup_image_source:
        description: 'For the image playbooks: the image to push.'
        type: str
      railup_image_container:
        description: 'For the image playbooks: the container to commit.'
        type: str
      railup_image_rebuild:
        description: Build afresh, with no cached step.
        type: bool
        default: false
