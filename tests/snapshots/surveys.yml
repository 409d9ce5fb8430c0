# Rewrite with: pytest tests/unit/test_snapshots.py --rewrite-snapshots
plain:
  exit_status: 0
  json:
    findings: &plain-findings
    - evidence: The host has no RDMA NIC, so jobs between hosts use TCP.
      fix: If it should have one, look for it in `lspci`.
      host: plain
      id: no-rdma-device
      severity: info
      step: null
    hosts:
      plain:
        address: null
        ceiling_busbw: null
        env: {NCCL_SOCKET_IFNAME: =eno1}
        env_reasons: &plain-env_reasons {NCCL_SOCKET_IFNAME: the hosts reach each other over this interface}
        findings: *plain-findings
        gpus: {count: 0, devices: [], model: null, vendor: null}
        gpus_due: 0
        gpus_on_bus: 0
        interface: eno1
        is_virtual: false
        mpi_env: {OMPI_MCA_btl_tcp_if_include: eno1, OMPI_MCA_pml: ob1}
        nic_stack: null
        other_ports: []
        rails: []
        rails_due: 0
        site_env: {}
        site_files: []
        status: ok
        traffic_class: null
        versions: {kernel: 5.15.0-119-generic, os: ubuntu 22.04}
softroce:
  exit_status: 0
  json:
    findings: []
    hosts:
      softroce:
        address: null
        ceiling_busbw: 0.625
        env: &softroce-env {NCCL_IB_GID_INDEX: '1', NCCL_IB_HCA: '=rdma0:1,rdma1:1', NCCL_SOCKET_IFNAME: =eno1}
        env_reasons: &softroce-env_reasons
          NCCL_IB_GID_INDEX: each rail has its routable RoCE v2 GID there just now
          NCCL_IB_HCA: &softroce-NCCL_IB_HCA the rails and no other port; without the = each name would be a prefix
          NCCL_SOCKET_IFNAME: the hosts reach each other over this interface
        findings: []
        gpus: {count: 0, devices: [], model: null, vendor: null}
        gpus_due: 0
        gpus_on_bus: 0
        interface: eno1
        is_virtual: false
        mpi_env:
          OMPI_MCA_btl_tcp_if_include: eno1
          OMPI_MCA_pml: ucx
          OMPI_MCA_pml_ucx_devices: any
          OMPI_MCA_pml_ucx_tls: any
          UCX_IB_GID_INDEX: '1'
          UCX_NET_DEVICES: rdma0:1
          UCX_TLS: rc_verbs,ud_verbs,self,sm
          UCX_UD_VERBS_ETH_DGID_CHECK: n
        nic_stack: softroce
        other_ports: []
        rails:
        - address: 198.18.1.10
          bond_members: 1
          closeness: null
          data_direct: false
          device: rdma0
          firmware: 1.0.0
          forced_traffic_class: null
          full_gbps: 2.5
          gid_index: 1
          interface: rail0
          link_layer: Ethernet
          mtu: 4200
          near_gpus: []
          pci_address: null
          pcie_capable: null
          pcie_current: null
          pcie_to_host: null
          pfc: null
          port: 1
          port_gbps: 2.5
          prefix: null
          rate_gbps: 2.5
          reason: it is off the default route, and of the kind with the most bandwidth
          sharers: 1
        - address: 198.18.2.10
          bond_members: 1
          closeness: null
          data_direct: false
          device: rdma1
          firmware: 1.0.0
          forced_traffic_class: null
          full_gbps: 2.5
          gid_index: 1
          interface: rail1
          link_layer: Ethernet
          mtu: 4200
          near_gpus: []
          pci_address: null
          pcie_capable: null
          pcie_current: null
          pcie_to_host: null
          pfc: null
          port: 1
          port_gbps: 2.5
          prefix: null
          rate_gbps: 2.5
          reason: it is off the default route, and of the kind with the most bandwidth
          sharers: 1
        rails_due: 0
        site_env: {}
        site_files: []
        status: ok
        traffic_class: null
        versions: {kernel: 5.15.0-119-generic, nic_driver: rdma_rxe inbox, nic_firmware: 1.0.0, os: ubuntu 22.04}
intel:
  exit_status: 0
  json:
    findings: []
    hosts:
      intel:
        address: null
        ceiling_busbw: 25.0
        env: *softroce-env
        env_reasons: *softroce-env_reasons
        findings: []
        gpus: {count: 0, devices: [], model: null, vendor: null}
        gpus_due: 0
        gpus_on_bus: 0
        interface: eno1
        is_virtual: false
        mpi_env: &intel-mpi_env
          OMPI_MCA_btl_tcp_if_include: eno1
          OMPI_MCA_pml: ucx
          OMPI_MCA_pml_ucx_devices: any
          OMPI_MCA_pml_ucx_tls: any
          UCX_IB_GID_INDEX: '1'
          UCX_NET_DEVICES: rdma0:1
          UCX_TLS: rc_verbs,ud_verbs,self,sm
        nic_stack: intel
        other_ports: []
        rails:
        - address: 198.18.1.10
          bond_members: 1
          closeness: null
          data_direct: false
          device: rdma0
          firmware: 1.0.0
          forced_traffic_class: null
          full_gbps: 100.0
          gid_index: 1
          interface: rail0
          link_layer: Ethernet
          mtu: 4200
          near_gpus: []
          pci_address: 0000:93:00.0
          pcie_capable: null
          pcie_current: null
          pcie_to_host: null
          pfc: null
          port: 1
          port_gbps: 100.0
          prefix: null
          rate_gbps: 100.0
          reason: it is off the default route, and of the kind with the most bandwidth
          sharers: 1
        - address: 198.18.2.10
          bond_members: 1
          closeness: null
          data_direct: false
          device: rdma1
          firmware: 1.0.0
          forced_traffic_class: null
          full_gbps: 100.0
          gid_index: 1
          interface: rail1
          link_layer: Ethernet
          mtu: 4200
          near_gpus: []
          pci_address: 0000:97:00.0
          pcie_capable: null
          pcie_current: null
          pcie_to_host: null
          pfc: null
          port: 1
          port_gbps: 100.0
          prefix: null
          rate_gbps: 100.0
          reason: it is off the default route, and of the kind with the most bandwidth
          sharers: 1
        rails_due: 0
        site_env: {}
        site_files: []
        status: ok
        traffic_class: null
        versions: {kernel: 5.15.0-119-generic, nic_driver: irdma inbox, nic_firmware: 1.0.0, os: ubuntu 22.04}
nvidia-mellanox:
  exit_status: 0
  json:
    findings: []
    hosts:
      nvidia-mellanox: &nvidia-mellanox-nvidia-mellanox
        address: null
        ceiling_busbw: 100.0
        env: {NCCL_IB_GID_INDEX: '3', NCCL_IB_HCA: '=rdma0:1,rdma1:1', NCCL_SOCKET_IFNAME: =eno1}
        env_reasons: *softroce-env_reasons
        findings: []
        gpus: &nvidia-mellanox-gpus
          count: 2
          devices:
          - architecture: '9.0'
            device_id: '2330'
            firmware: null
            index: 0
            memory_bytes: null
            model: H100
            numa_node: 0
            pci_address: '0000:13:00.0'
            render_node: null
            users: []
            uuid: null
          - architecture: '9.0'
            device_id: '2330'
            firmware: null
            index: 1
            memory_bytes: null
            model: H100
            numa_node: 0
            pci_address: '0000:23:00.0'
            render_node: null
            users: []
            uuid: null
          model: H100
          vendor: nvidia
        gpus_due: 0
        gpus_on_bus: 2
        interface: eno1
        is_virtual: false
        mpi_env: &nvidia-mellanox-mpi_env
          OMPI_MCA_btl_tcp_if_include: eno1
          OMPI_MCA_pml: ucx
          OMPI_MCA_pml_ucx_devices: any
          OMPI_MCA_pml_ucx_tls: any
          UCX_IB_GID_INDEX: '3'
          UCX_NET_DEVICES: rdma0:1
          UCX_TLS: rc_verbs,ud_verbs,self,sm
        nic_stack: mellanox
        other_ports: []
        rails: &nvidia-mellanox-rails
        - address: 198.18.1.10
          bond_members: 1
          closeness: PIX
          data_direct: false
          device: rdma0
          firmware: 1.0.0
          forced_traffic_class: null
          full_gbps: 400.0
          gid_index: 3
          interface: rail0
          link_layer: Ethernet
          mtu: 4200
          near_gpus: ['0000:13:00.0']
          pci_address: '0000:14:00.0'
          pcie_capable: null
          pcie_current: null
          pcie_to_host: null
          pfc: null
          port: 1
          port_gbps: 400.0
          prefix: null
          rate_gbps: 400.0
          reason: it shares a PCIe switch with a GPU
          sharers: 1
        - address: 198.18.2.10
          bond_members: 1
          closeness: PIX
          data_direct: false
          device: rdma1
          firmware: 1.0.0
          forced_traffic_class: null
          full_gbps: 400.0
          gid_index: 3
          interface: rail1
          link_layer: Ethernet
          mtu: 4200
          near_gpus: ['0000:23:00.0']
          pci_address: '0000:24:00.0'
          pcie_capable: null
          pcie_current: null
          pcie_to_host: null
          pfc: null
          port: 1
          port_gbps: 400.0
          prefix: null
          rate_gbps: 400.0
          reason: it shares a PCIe switch with a GPU
          sharers: 1
        rails_due: 0
        site_env: {}
        site_files: []
        status: ok
        traffic_class: null
        versions: &nvidia-mellanox-versions {kernel: 5.15.0-119-generic, nic_driver: mlx5_ib inbox, nic_firmware: 1.0.0, os: ubuntu 22.04}
nvidia-doca:
  exit_status: 0
  json:
    findings: []
    hosts:
      nvidia-doca:
        address: null
        ceiling_busbw: 100.0
        env: {NCCL_IB_HCA: '=rdma0:1,rdma1:1', NCCL_SOCKET_IFNAME: =eno1}
        env_reasons: &nvidia-doca-env_reasons {NCCL_IB_HCA: *softroce-NCCL_IB_HCA, NCCL_SOCKET_IFNAME: the hosts reach each other over this interface}
        findings: []
        gpus:
          count: 2
          devices:
          - architecture: '10.0'
            device_id: '2901'
            firmware: null
            index: 0
            memory_bytes: null
            model: B200
            numa_node: 0
            pci_address: '0000:13:00.0'
            render_node: null
            users: []
            uuid: null
          - architecture: '10.0'
            device_id: '2901'
            firmware: null
            index: 1
            memory_bytes: null
            model: B200
            numa_node: 0
            pci_address: '0000:23:00.0'
            render_node: null
            users: []
            uuid: null
          model: B200
          vendor: nvidia
        gpus_due: 0
        gpus_on_bus: 2
        interface: eno1
        is_virtual: false
        mpi_env: &nvidia-doca-mpi_env {OMPI_MCA_btl_tcp_if_include: eno1, OMPI_MCA_pml: ucx, OMPI_MCA_pml_ucx_devices: any, OMPI_MCA_pml_ucx_tls: any, UCX_NET_DEVICES: 'rdma0:1', UCX_TLS: 'rc_verbs,ud_verbs,self,sm'}
        nic_stack: mellanox
        other_ports: []
        rails:
        - address: null
          bond_members: 1
          closeness: PIX
          data_direct: false
          device: rdma0
          firmware: 1.0.0
          forced_traffic_class: null
          full_gbps: 400.0
          gid_index: null
          interface: rail0
          link_layer: InfiniBand
          mtu: 4200
          near_gpus: ['0000:13:00.0']
          pci_address: '0000:14:00.0'
          pcie_capable: null
          pcie_current: null
          pcie_to_host: null
          pfc: null
          port: 1
          port_gbps: 400.0
          prefix: null
          rate_gbps: 400.0
          reason: it shares a PCIe switch with a GPU
          sharers: 1
        - address: null
          bond_members: 1
          closeness: PIX
          data_direct: false
          device: rdma1
          firmware: 1.0.0
          forced_traffic_class: null
          full_gbps: 400.0
          gid_index: null
          interface: rail1
          link_layer: InfiniBand
          mtu: 4200
          near_gpus: ['0000:23:00.0']
          pci_address: '0000:24:00.0'
          pcie_capable: null
          pcie_current: null
          pcie_to_host: null
          pfc: null
          port: 1
          port_gbps: 400.0
          prefix: null
          rate_gbps: 400.0
          reason: it shares a PCIe switch with a GPU
          sharers: 1
        rails_due: 0
        site_env: {}
        site_files: []
        status: ok
        traffic_class: null
        versions: *nvidia-mellanox-versions
nvidia-mlnx-ofed:
  exit_status: 0
  json:
    findings: []
    hosts:
      nvidia-mlnx-ofed:
        address: null
        ceiling_busbw: 25.0
        env: {NCCL_IB_HCA: '=rdma0:1,rdma1:1', NCCL_SOCKET_IFNAME: =eno1}
        env_reasons: *nvidia-doca-env_reasons
        findings: []
        gpus:
          count: 2
          devices:
          - architecture: '7.0'
            device_id: 1db5
            firmware: null
            index: 0
            memory_bytes: null
            model: V100
            numa_node: 0
            pci_address: '0000:13:00.0'
            render_node: null
            users: []
            uuid: null
          - architecture: '7.0'
            device_id: 1db5
            firmware: null
            index: 1
            memory_bytes: null
            model: V100
            numa_node: 0
            pci_address: '0000:23:00.0'
            render_node: null
            users: []
            uuid: null
          model: V100
          vendor: nvidia
        gpus_due: 0
        gpus_on_bus: 2
        interface: eno1
        is_virtual: false
        mpi_env: *nvidia-doca-mpi_env
        nic_stack: mellanox
        other_ports: []
        rails:
        - address: null
          bond_members: 1
          closeness: PIX
          data_direct: false
          device: rdma0
          firmware: 1.0.0
          forced_traffic_class: null
          full_gbps: 100.0
          gid_index: null
          interface: rail0
          link_layer: InfiniBand
          mtu: 4200
          near_gpus: ['0000:13:00.0']
          pci_address: '0000:14:00.0'
          pcie_capable: null
          pcie_current: null
          pcie_to_host: null
          pfc: null
          port: 1
          port_gbps: 100.0
          prefix: null
          rate_gbps: 100.0
          reason: it shares a PCIe switch with a GPU
          sharers: 1
        - address: null
          bond_members: 1
          closeness: PIX
          data_direct: false
          device: rdma1
          firmware: 1.0.0
          forced_traffic_class: null
          full_gbps: 100.0
          gid_index: null
          interface: rail1
          link_layer: InfiniBand
          mtu: 4200
          near_gpus: ['0000:23:00.0']
          pci_address: '0000:24:00.0'
          pcie_capable: null
          pcie_current: null
          pcie_to_host: null
          pfc: null
          port: 1
          port_gbps: 100.0
          prefix: null
          rate_gbps: 100.0
          reason: it shares a PCIe switch with a GPU
          sharers: 1
        rails_due: 0
        site_env: {}
        site_files: []
        status: ok
        traffic_class: null
        versions: *nvidia-mellanox-versions
nvidia-efa:
  exit_status: 0
  json:
    findings: []
    hosts:
      nvidia-efa:
        address: null
        ceiling_busbw: 25.0
        env: {NCCL_SOCKET_IFNAME: =eno1}
        env_reasons: *plain-env_reasons
        findings: []
        gpus:
          count: 2
          devices:
          - architecture: '8.0'
            device_id: 20b2
            firmware: null
            index: 0
            memory_bytes: null
            model: A100
            numa_node: 0
            pci_address: '0000:13:00.0'
            render_node: null
            users: []
            uuid: null
          - architecture: '8.0'
            device_id: 20b2
            firmware: null
            index: 1
            memory_bytes: null
            model: A100
            numa_node: 0
            pci_address: '0000:23:00.0'
            render_node: null
            users: []
            uuid: null
          model: A100
          vendor: nvidia
        gpus_due: 0
        gpus_on_bus: 2
        interface: eno1
        is_virtual: false
        mpi_env: {OMPI_MCA_btl_tcp_if_include: eno1, OMPI_MCA_mtl: ofi, OMPI_MCA_mtl_ofi_provider_include: efa, OMPI_MCA_pml: cm}
        nic_stack: efa
        other_ports: []
        rails:
        - address: null
          bond_members: 1
          closeness: PIX
          data_direct: false
          device: rdma0
          firmware: 1.0.0
          forced_traffic_class: null
          full_gbps: 100.0
          gid_index: null
          interface: null
          link_layer: Unknown
          mtu: null
          near_gpus: ['0000:13:00.0']
          pci_address: '0000:14:00.0'
          pcie_capable: null
          pcie_current: null
          pcie_to_host: null
          pfc: null
          port: 1
          port_gbps: 100.0
          prefix: null
          rate_gbps: 100.0
          reason: its NCCL plugin uses every device
          sharers: 1
        - address: null
          bond_members: 1
          closeness: PIX
          data_direct: false
          device: rdma1
          firmware: 1.0.0
          forced_traffic_class: null
          full_gbps: 100.0
          gid_index: null
          interface: null
          link_layer: Unknown
          mtu: null
          near_gpus: ['0000:23:00.0']
          pci_address: '0000:24:00.0'
          pcie_capable: null
          pcie_current: null
          pcie_to_host: null
          pfc: null
          port: 1
          port_gbps: 100.0
          prefix: null
          rate_gbps: 100.0
          reason: its NCCL plugin uses every device
          sharers: 1
        rails_due: 0
        site_env: {}
        site_files: []
        status: ok
        traffic_class: null
        versions: {kernel: 5.15.0-119-generic, nic_driver: efa inbox, nic_firmware: 1.0.0, os: ubuntu 22.04}
amd-mellanox:
  exit_status: 0
  json:
    findings: []
    hosts:
      amd-mellanox:
        address: null
        ceiling_busbw: 50.0
        env: {NCCL_IB_HCA: '=rdma0:1,rdma1:1', NCCL_SOCKET_IFNAME: =eno1}
        env_reasons: *nvidia-doca-env_reasons
        findings: []
        gpus:
          count: 2
          devices:
          - architecture: gfx90a
            device_id: 740f
            firmware: null
            index: 0
            memory_bytes: null
            model: MI210
            numa_node: 0
            pci_address: '0000:13:00.0'
            render_node: null
            users: []
            uuid: null
          - architecture: gfx90a
            device_id: 740f
            firmware: null
            index: 1
            memory_bytes: null
            model: MI210
            numa_node: 0
            pci_address: '0000:23:00.0'
            render_node: null
            users: []
            uuid: null
          model: MI210
          vendor: amd
        gpus_due: 0
        gpus_on_bus: 2
        interface: eno1
        is_virtual: false
        mpi_env: *nvidia-doca-mpi_env
        nic_stack: mellanox
        other_ports: []
        rails:
        - address: null
          bond_members: 1
          closeness: PIX
          data_direct: false
          device: rdma0
          firmware: 1.0.0
          forced_traffic_class: null
          full_gbps: 200.0
          gid_index: null
          interface: rail0
          link_layer: InfiniBand
          mtu: 4200
          near_gpus: ['0000:13:00.0']
          pci_address: '0000:14:00.0'
          pcie_capable: null
          pcie_current: null
          pcie_to_host: null
          pfc: null
          port: 1
          port_gbps: 200.0
          prefix: null
          rate_gbps: 200.0
          reason: it shares a PCIe switch with a GPU
          sharers: 1
        - address: null
          bond_members: 1
          closeness: PIX
          data_direct: false
          device: rdma1
          firmware: 1.0.0
          forced_traffic_class: null
          full_gbps: 200.0
          gid_index: null
          interface: rail1
          link_layer: InfiniBand
          mtu: 4200
          near_gpus: ['0000:23:00.0']
          pci_address: '0000:24:00.0'
          pcie_capable: null
          pcie_current: null
          pcie_to_host: null
          pfc: null
          port: 1
          port_gbps: 200.0
          prefix: null
          rate_gbps: 200.0
          reason: it shares a PCIe switch with a GPU
          sharers: 1
        rails_due: 0
        site_env: {}
        site_files: []
        status: ok
        traffic_class: null
        versions: *nvidia-mellanox-versions
amd-broadcom:
  exit_status: 0
  json:
    findings: []
    hosts:
      amd-broadcom:
        address: null
        ceiling_busbw: 100.0
        env: {HSA_NO_SCRATCH_RECLAIM: '1', NCCL_IB_GID_INDEX: '3', NCCL_IB_HCA: '=rdma0:1,rdma1:1', NCCL_SOCKET_IFNAME: =eno1}
        env_reasons: &amd-broadcom-env_reasons
          HSA_NO_SCRATCH_RECLAIM: RCCL stops without it if ROCm or the GPU's firmware is old
          NCCL_IB_GID_INDEX: each rail has its routable RoCE v2 GID there just now
          NCCL_IB_HCA: *softroce-NCCL_IB_HCA
          NCCL_SOCKET_IFNAME: the hosts reach each other over this interface
        findings: []
        gpus: &amd-broadcom-gpus
          count: 2
          devices:
          - architecture: gfx942
            device_id: 74a1
            firmware: null
            index: 0
            memory_bytes: null
            model: MI300X
            numa_node: 0
            pci_address: '0000:13:00.0'
            render_node: null
            users: []
            uuid: null
          - architecture: gfx942
            device_id: 74a1
            firmware: null
            index: 1
            memory_bytes: null
            model: MI300X
            numa_node: 0
            pci_address: '0000:23:00.0'
            render_node: null
            users: []
            uuid: null
          model: MI300X
          vendor: amd
        gpus_due: 0
        gpus_on_bus: 2
        interface: eno1
        is_virtual: false
        mpi_env: *nvidia-mellanox-mpi_env
        nic_stack: broadcom
        other_ports: []
        rails: *nvidia-mellanox-rails
        rails_due: 0
        site_env: {}
        site_files: []
        status: ok
        traffic_class: null
        versions: {kernel: 5.15.0-119-generic, nic_driver: bnxt_re inbox, nic_firmware: 1.0.0, os: ubuntu 22.04}
amd-ainic:
  exit_status: 0
  json:
    findings: &amd-ainic-findings
    - devices: [rdma0, rdma1]
      evidence: 'No traffic class is set for Pollara, and `nicctl show qos` gave no answer: it must be installed, and needs root and a physical function. On a fabric with PFC, RCCL''s data may be dropped.'
      fix: Set railup_traffic_class to four times the DSCP of the fabric's lossless priority, often 104, and NCCL_IB_FIFO_TC in railup_env to four times that of its strict one, often 192. On a fabric without
        PFC, set the class to 0.
      host: amd-ainic
      id: traffic-class-unset
      severity: warning
      step: null
    hosts:
      amd-ainic:
        address: null
        ceiling_busbw: 100.0
        env: {HSA_NO_SCRATCH_RECLAIM: '1', NCCL_IB_GID_INDEX: '1', NCCL_IB_HCA: '=rdma0:1,rdma1:1', NCCL_SOCKET_IFNAME: =eno1, RCCL_AINIC_ROCE: '1'}
        env_reasons:
          HSA_NO_SCRATCH_RECLAIM: RCCL stops without it if ROCm or the GPU's firmware is old
          NCCL_IB_GID_INDEX: each rail has its routable RoCE v2 GID there just now
          NCCL_IB_HCA: *softroce-NCCL_IB_HCA
          NCCL_SOCKET_IFNAME: the hosts reach each other over this interface
          RCCL_AINIC_ROCE: it turns on RCCL's own transport for Pollara, from ROCm 7.2.1
        findings: *amd-ainic-findings
        gpus:
          count: 2
          devices:
          - architecture: gfx950
            device_id: 75a3
            firmware: null
            index: 0
            memory_bytes: null
            model: MI355X
            numa_node: 0
            pci_address: '0000:13:00.0'
            render_node: null
            users: []
            uuid: null
          - architecture: gfx950
            device_id: 75a3
            firmware: null
            index: 1
            memory_bytes: null
            model: MI355X
            numa_node: 0
            pci_address: '0000:23:00.0'
            render_node: null
            users: []
            uuid: null
          model: MI355X
          vendor: amd
        gpus_due: 0
        gpus_on_bus: 2
        interface: eno1
        is_virtual: false
        mpi_env: *intel-mpi_env
        nic_stack: ainic
        other_ports: []
        rails: &amd-ainic-rails
        - address: 198.18.1.10
          bond_members: 1
          closeness: PIX
          data_direct: false
          device: rdma0
          firmware: 1.0.0
          forced_traffic_class: null
          full_gbps: 400.0
          gid_index: 1
          interface: rail0
          link_layer: Ethernet
          mtu: 4200
          near_gpus: ['0000:13:00.0']
          pci_address: '0000:14:00.0'
          pcie_capable: null
          pcie_current: null
          pcie_to_host: null
          pfc: null
          port: 1
          port_gbps: 400.0
          prefix: null
          rate_gbps: 400.0
          reason: it shares a PCIe switch with a GPU
          sharers: 1
        - address: 198.18.2.10
          bond_members: 1
          closeness: PIX
          data_direct: false
          device: rdma1
          firmware: 1.0.0
          forced_traffic_class: null
          full_gbps: 400.0
          gid_index: 1
          interface: rail1
          link_layer: Ethernet
          mtu: 4200
          near_gpus: ['0000:23:00.0']
          pci_address: '0000:24:00.0'
          pcie_capable: null
          pcie_current: null
          pcie_to_host: null
          pfc: null
          port: 1
          port_gbps: 400.0
          prefix: null
          rate_gbps: 400.0
          reason: it shares a PCIe switch with a GPU
          sharers: 1
        rails_due: 0
        site_env: {}
        site_files: []
        status: ok
        traffic_class: null
        versions: {kernel: 5.15.0-119-generic, nic_driver: ionic_rdma inbox, nic_firmware: 1.0.0, os: ubuntu 22.04}
amd-mango:
  exit_status: 0
  json:
    findings: []
    hosts:
      amd-mango:
        address: null
        ceiling_busbw: 100.0
        env: {HSA_NO_SCRATCH_RECLAIM: '1', NCCL_IB_GID_INDEX: '1', NCCL_IB_HCA: '=rdma0:1,rdma1:1', NCCL_SOCKET_IFNAME: =eno1}
        env_reasons: *amd-broadcom-env_reasons
        findings: []
        gpus: *amd-broadcom-gpus
        gpus_due: 0
        gpus_on_bus: 2
        interface: eno1
        is_virtual: false
        mpi_env: *intel-mpi_env
        nic_stack: mango
        other_ports: []
        rails: *amd-ainic-rails
        rails_due: 0
        site_env: {}
        site_files: []
        status: ok
        traffic_class: null
        versions: {kernel: 5.15.0-119-generic, nic_driver: mango inbox, nic_firmware: 1.0.0, os: ubuntu 22.04}
one host has faults:
  exit_status: 1
  json:
    findings: &one-host-has-faults-findings
    - device: rdma1
      evidence: The rail rdma1:1 (rail1) is DOWN.
      fix: 'Check its cable and its switch port. If it is no rail, list those that are in railup_rails; railup_nic: none accepts TCP.'
      host: h2
      id: rail-down
      severity: error
      step: null
    - device: '0000:22:00.0'
      evidence: 'ACS is on at the PCIe switch ports 0000:22:00.0, which sends GPUDirect traffic through the processor: a job runs slowly, hangs, or fails with a local protection error.'
      fix: Unless the host runs virtual machines, turn ACS off in its firmware, with railup_disable_acs, or until the next boot with `setpci -s ADDRESS ECAP_ACS+0x6.w=0000`. That weakens the isolation between
        devices.
      host: h2
      id: acs-enabled
      severity: warning
      step: null
    - device: rdma0
      evidence: The PCIe link of 0000:14:00.0 runs at 16 GT/s x8, and is capable of 32 GT/s x16. It serves rdma0.
      fix: Power the host off, and reseat the card and its riser.
      host: h2
      id: pcie-degraded
      severity: warning
      step: null
    - device: '0000:13:00.0'
      evidence: The PCIe link of 0000:13:00.0 runs at 32 GT/s x4, and is capable of 32 GT/s x16. It serves the GPU at 0000:13:00.0.
      fix: Power the host off, and reseat the card and its riser.
      host: h2
      id: pcie-degraded
      severity: warning
      step: null
    - {evidence: 'Its rail count is 1, against 2 on h1.', fix: 'Check its links, and `lspci` for its NICs.', host: h2, id: odd-host-out, severity: warning, step: null}
    hosts:
      h1: *nvidia-mellanox-nvidia-mellanox
      h2:
        address: null
        ceiling_busbw: 50.0
        env: {NCCL_IB_GID_INDEX: '3', NCCL_IB_HCA: '=rdma0:1', NCCL_SOCKET_IFNAME: =eno1}
        env_reasons: *softroce-env_reasons
        findings: *one-host-has-faults-findings
        gpus: *nvidia-mellanox-gpus
        gpus_due: 0
        gpus_on_bus: 2
        interface: eno1
        is_virtual: false
        mpi_env: *nvidia-mellanox-mpi_env
        nic_stack: mellanox
        other_ports: [{device: rdma1, interfaces: [rail1], link_layer: Ethernet, port: 1, rate_gbps: 400.0, reason: it is a rail that does not work, state: DOWN}]
        rails:
        - address: 198.18.1.10
          bond_members: 1
          closeness: PIX
          data_direct: false
          device: rdma0
          firmware: 1.0.0
          forced_traffic_class: null
          full_gbps: 400.0
          gid_index: 3
          interface: rail0
          link_layer: Ethernet
          mtu: 4200
          near_gpus: ['0000:13:00.0']
          pci_address: '0000:14:00.0'
          pcie_capable: 63.02
          pcie_current: 15.75
          pcie_to_host: 63.02
          pfc: null
          port: 1
          port_gbps: 400.0
          prefix: null
          rate_gbps: 400.0
          reason: it shares a PCIe switch with a GPU
          sharers: 1
        rails_due: 0
        site_env: {}
        site_files: []
        status: ok
        traffic_class: null
        versions: *nvidia-mellanox-versions
    script: |
      # From `railup survey`. GID indexes move when a link or an address does: print this afresh for each job.
      case "$(uname -n)" in
      (h1)
          export NCCL_SOCKET_IFNAME='=eno1'
          export NCCL_IB_HCA='=rdma0:1,rdma1:1'
          export NCCL_IB_GID_INDEX=3
          ;;
      (h2)
          export NCCL_SOCKET_IFNAME='=eno1'
          export NCCL_IB_HCA='=rdma0:1'
          export NCCL_IB_GID_INDEX=3
          ;;
      (*)
          echo "railup did not survey $(uname -n)." >&2
          false
          ;;
      esac
