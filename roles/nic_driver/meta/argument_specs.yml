---
argument_specs:
  main:
    short_description: Give the host RDMA devices
    options:
      railup_plan:
        description: The plan for this host. `railup.cluster.preflight` sets it, and must come first.
        type: dict
        required: true
      railup_nic:
        description: The vendor of the rails, by its stack's name. `none` leaves the NICs alone, and accepts TCP.
        type: str
        default: auto
      railup_rails:
        description: The rails, as `DEVICE` or `DEVICE:PORT`. Found by default.
        type: list
        elements: str
        default: []
      railup_nic_driver:
        description: Unset, RDMA devices that work are adopted, and a host without any gets the kernel's own driver
          (`inbox`), or the vendor's on AINIC and Mango.
        type: str
      railup_nic_driver_version:
        description: The vendor's version. MLNX_OFED and AINIC need it; DOCA's default is 3.2.3
          (3.4.0 on Ubuntu 26.04), and EFA's 1.50.0.
        type: str
      railup_nic_packages:
        description: Packages to install in place of the vendor's usual ones.
        type: list
        elements: str
        default: []
      railup_nic_file:
        description: 'The MLNX_OFED or EFA archive, or Mango''s repository package: a path on the controller, `host:PATH`,
          or an address. The archives come from the vendor by default.'
        type: str
      railup_nic_file_sha256:
        description: That file's checksum. No file is used without one.
        type: str
      # The rest is generated from railup/stacks by: python tools/stack_settings.py
      railup_ainic_mirror:
        description: AMD's package site, for AINIC, or a mirror of it.
        type: str
        default: https://repo.radeon.com
      railup_ainic_key_fingerprint:
        description: The fingerprint that its signing key must have. The vendor's by default.
        type: str
      railup_broadcom_mirror:
        description: Broadcom's package site, or a mirror of it.
        type: str
        default: https://packages.broadcom.com/artifactory
      railup_broadcom_key_fingerprint:
        description: The fingerprint that its signing key must have. It must be set.
        type: str
      railup_efa_mirror:
        description: The EFA installer's site, or a mirror of it.
        type: str
        default: https://efa-installer.amazonaws.com
      railup_doca_mirror:
        description: The DOCA repository, or a mirror of it.
        type: str
        default: https://linux.mellanox.com/public/repo/doca
      railup_doca_key_fingerprint:
        description: The fingerprint that its signing key must have. The vendor's by default.
        type: str
      railup_mlnx_ofed_mirror:
        description: The MLNX_OFED download site, or a mirror of it.
        type: str
        default: https://content.mellanox.com/ofed
      railup_softroce_interface:
        description: The Ethernet interface for Soft-RoCE.
        type: str
