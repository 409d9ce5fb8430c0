# Rewrite with: pytest tests/unit/test_snapshots.py --rewrite-snapshots
provision, a host joins:
  cluster:
    aside: {}
    generation: 2
    id: 9bf15d167aa0e9fc
    left: []
    members:
      h1: &provision-a-host-joins-h1 {address: 10.0.0.1, client_key: ssh-ed25519 011675ef6dae4991f97d7cb0e8df5a49, host_key: ssh-ed25519 ce422048a5f300e788f8e62a19d02e64, port: 2222}
      h2: &provision-a-host-joins-h2 {address: 10.0.0.2, client_key: ssh-ed25519 91622fefe0132d59a8d1eda86ac12a0e, host_key: ssh-ed25519 8c321cff798e4f0a26c0763a5ee89758, port: 2222}
      h3: {address: 10.0.0.3, client_key: ssh-ed25519 NotMadeYet, host_key: ssh-ed25519 NotMadeYet, port: 2222}
    name: default
    seen: 1
  driver_rounds: []
  findings: []
  go: true
  has_hardware: true
  hosts:
    h1:
      address: 10.0.0.1
      batch: {ssh_trust: 1}
      changes: &provision-a-host-joins-changes [{role: ssh_trust, what: 'Write ssh/authorized_keys, ssh/known_hosts, ssh/config, cluster.json for the members h[1-3]'}]
      container: &provision-a-host-joins-container
        capabilities: [SYS_NICE]
        command: &provision-a-host-joins-command
        - /bin/sh
        - -c
        - &provision-a-host-joins-command-2 |2

          mkdir -p /run/sshd
          kept="SetEnv OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 PATH=$PATH${LD_LIBRARY_PATH:+ LD_LIBRARY_PATH=$LD_LIBRARY_PATH}${OPAL_PREFIX:+ OPAL_PREFIX=$OPAL_PREFIX}"
          /usr/sbin/sshd -t "$@" -o "$kept" 2>/dev/null && exec /usr/sbin/sshd "$@" -o "$kept"
          exec /usr/sbin/sshd "$@"
        - sshd
        - -De
        - -f
        - /root/.ssh/sshd_config
        - -oListenAddress=10.0.0.1:2222
        device_requests: &provision-a-host-joins-device_requests [{capabilities: [[gpu, compute, utility]], count: -1, driver: nvidia}]
        devices: &provision-a-host-joins-devices [/dev/nvidia0, /dev/nvidia1, /dev/nvidiactl, /dev/nvidia-uvm, /dev/infiniband]
        env: {NVIDIA_DISABLE_REQUIRE: '1'}
        etc_hosts: {h1: 10.0.0.1}
        flags: &provision-a-host-joins-flags [--init, --user=0, --no-healthcheck, --network=host, --cap-add=IPC_LOCK, --shm-size=32G, --hostname=h1, '--add-host=h1:10.0.0.1', '--ulimit=nofile=1048576:1048576',
          '--ulimit=memlock=-1:-1', --env=NVIDIA_DISABLE_REQUIRE=1, '--volume=/var/lib/railup/clusters/default/ssh:/root/.ssh:ro', '--volume=/var/lib/railup/clusters/default/mpi:/root/.openmpi:ro', '--volume=/var/lib/railup/clusters/default/mpi:/root/.prte:ro',
          --device=/dev/nvidia0, --device=/dev/nvidia1, --device=/dev/nvidiactl, --device=/dev/nvidia-uvm, --device=/dev/infiniband, '--gpus=driver=nvidia,count=-1,"capabilities=compute,utility"', --cap-add=SYS_NICE,
          --env=OMPI_ALLOW_RUN_AS_ROOT=1, --env=OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1]
        groups: []
        guards: &provision-a-host-joins-guards [{cluster: default, evidence: Replacing railup-default would end, harm: container-removal}]
        hostname: h1
        image: railup/node:ab8b5992d03b
        is_customised: false
        labels: {railup.cluster: default, railup.spec: b19c16139f9c9453}
        name: railup-default
        named: {}
        privileged: false
        recreate: false
        restart_policy: unless-stopped
        shm_size: 32G
        site: {folder: /var/lib/railup/clusters/default/site, sources: {}}
        ulimits: ['nofile:1048576:1048576', 'memlock:-1:-1']
        volumes: &provision-a-host-joins-volumes ['/var/lib/railup/clusters/default/ssh:/root/.ssh:ro', '/var/lib/railup/clusters/default/mpi:/root/.openmpi:ro', '/var/lib/railup/clusters/default/mpi:/root/.prte:ro']
      docker: &provision-a-host-joins-docker
        commands: []
        config: null
        files: []
        guards: []
        initramfs: null
        job: null
        manager: apt
        modules: []
        optional_modules: []
        reboot: null
        repositories: []
        service_guards: &provision-a-host-joins-service_guards [{cluster: default, evidence: 'Installing packages or services reloads systemd, which can take the GPUs from', harm: systemd-reload}]
        service_manager: systemd
        services: []
        sysctl: {}
        upload: null
      findings: []
      generation: 1
      gpu_driver: &provision-a-host-joins-gpu_driver
        commands: []
        files: []
        guards: []
        initramfs: null
        job: null
        manager: apt
        modules: []
        optional_modules: []
        reboot: null
        repositories: []
        service_guards: []
        services: []
        sysctl: {}
        upload: null
      gpu_services: *provision-a-host-joins-gpu_driver
      gpu_toolkit: *provision-a-host-joins-gpu_driver
      hardware: &provision-a-host-joins-hardware
        gpus: {count: 2, vendor: nvidia}
        nic_stack: mellanox
        rails: &provision-a-host-joins-rails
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
      image: &provision-a-host-joins-image
        base: nvidia/cuda:13.0.2-devel-ubuntu24.04
        build: false
        files: {}
        load: null
        name: null
        pull: null
        rebuild: false
        receive: null
        send: null
        staged: []
        tag: railup/node:ab8b5992d03b
        try_pull: null
        uploads: []
        vet: null
      interface: eth0
      keygen: &provision-a-host-joins-keygen
        folder: /var/lib/railup/clusters/default
        folders: []
        guards: &provision-a-host-joins-guards_ [{cluster: default, evidence: 'The container''s sshd cannot start again, so new keys would end', harm: container-removal}]
        keys: []
        reload: null
      listen: {address: 10.0.0.1, ports: [2222]}
      login: {address: 10.0.0.1, name: h1, port: 2222}
      logins: [{address: 10.0.0.2, name: h2, port: 2222}, {address: 10.0.0.3, name: h3, port: 2222}, {address: 10.0.0.1, name: h1, port: 2222}]
      member: h1
      nic_driver: *provision-a-host-joins-gpu_driver
      proof: &provision-a-host-joins-proof {commands: {gpus: &provision-a-host-joins-gpus nvidia-smi -L && if command -v railup-cuda-check >/dev/null; then railup-cuda-check; fi, memlock: ulimit -l, rails: IBV_SHOW_WARNINGS=1
            ibv_devinfo}}
      proxy: {}
      reboot: &provision-a-host-joins-reboot {covered: [], guards: [{cluster: default, evidence: 'The reboot would stop:', harm: reboot}], needed: false, timeout: 1800}
      roles: [ssh_trust]
      skipped: false
      ssh_trust: &provision-a-host-joins-ssh_trust
        files:
        - &provision-a-host-joins-files-0 {content: '', path: /var/lib/railup/clusters/default/ssh/authorized_keys, shared: ssh/authorized_keys}
        - &provision-a-host-joins-files-1 {content: '', path: /var/lib/railup/clusters/default/ssh/known_hosts, shared: ssh/known_hosts}
        - &provision-a-host-joins-files-2 {content: '', path: /var/lib/railup/clusters/default/ssh/config, shared: ssh/config}
        - &provision-a-host-joins-files-3 {content: "\n  \"name\": \"default\",\n  \"self\": \"h1\",\n  \"settings\": {}\n}\n", path: /var/lib/railup/clusters/default/cluster.json, shared: cluster.json}
      status: ok
      was_read: true
    h2:
      address: 10.0.0.2
      batch: {ssh_trust: 1}
      changes: *provision-a-host-joins-changes
      container: &provision-a-host-joins-container_
        capabilities: [SYS_NICE]
        command: &provision-a-host-joins-command_
        - /bin/sh
        - -c
        - *provision-a-host-joins-command-2
        - sshd
        - -De
        - -f
        - /root/.ssh/sshd_config
        - -oListenAddress=10.0.0.2:2222
        device_requests: *provision-a-host-joins-device_requests
        devices: *provision-a-host-joins-devices
        env: {NVIDIA_DISABLE_REQUIRE: '1'}
        etc_hosts: {h2: 10.0.0.2}
        flags: &provision-a-host-joins-flags_ [--init, --user=0, --no-healthcheck, --network=host, --cap-add=IPC_LOCK, --shm-size=32G, --hostname=h2, '--add-host=h2:10.0.0.2', '--ulimit=nofile=1048576:1048576',
          '--ulimit=memlock=-1:-1', --env=NVIDIA_DISABLE_REQUIRE=1, '--volume=/var/lib/railup/clusters/default/ssh:/root/.ssh:ro', '--volume=/var/lib/railup/clusters/default/mpi:/root/.openmpi:ro', '--volume=/var/lib/railup/clusters/default/mpi:/root/.prte:ro',
          --device=/dev/nvidia0, --device=/dev/nvidia1, --device=/dev/nvidiactl, --device=/dev/nvidia-uvm, --device=/dev/infiniband, '--gpus=driver=nvidia,count=-1,"capabilities=compute,utility"', --cap-add=SYS_NICE,
          --env=OMPI_ALLOW_RUN_AS_ROOT=1, --env=OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1]
        groups: []
        guards: *provision-a-host-joins-guards
        hostname: h2
        image: railup/node:ab8b5992d03b
        is_customised: false
        labels: {railup.cluster: default, railup.spec: e88ea6f89b041303}
        name: railup-default
        named: {}
        privileged: false
        recreate: false
        restart_policy: unless-stopped
        shm_size: 32G
        site: {folder: /var/lib/railup/clusters/default/site, sources: {}}
        ulimits: ['nofile:1048576:1048576', 'memlock:-1:-1']
        volumes: *provision-a-host-joins-volumes
      docker: *provision-a-host-joins-docker
      findings: []
      generation: 1
      gpu_driver: *provision-a-host-joins-gpu_driver
      gpu_services: *provision-a-host-joins-gpu_driver
      gpu_toolkit: *provision-a-host-joins-gpu_driver
      hardware: *provision-a-host-joins-hardware
      image: *provision-a-host-joins-image
      interface: eth0
      keygen: *provision-a-host-joins-keygen
      listen: {address: 10.0.0.2, ports: [2222]}
      login: {address: 10.0.0.2, name: h2, port: 2222}
      logins: [{address: 10.0.0.3, name: h3, port: 2222}, {address: 10.0.0.1, name: h1, port: 2222}, {address: 10.0.0.2, name: h2, port: 2222}]
      member: h2
      nic_driver: *provision-a-host-joins-gpu_driver
      proof: *provision-a-host-joins-proof
      proxy: {}
      reboot: *provision-a-host-joins-reboot
      roles: [ssh_trust]
      skipped: false
      ssh_trust:
        files:
        - *provision-a-host-joins-files-0
        - *provision-a-host-joins-files-1
        - *provision-a-host-joins-files-2
        - &provision-a-host-joins-files-3_ {content: "\n  \"name\": \"default\",\n  \"self\": \"h2\",\n  \"settings\": {}\n}\n", path: /var/lib/railup/clusters/default/cluster.json, shared: cluster.json}
      status: ok
      was_read: true
    h3:
      address: 10.0.0.3
      batch: &provision-a-host-joins-batch {container: 1, docker: 1, gpu_services: 1, gpu_toolkit: 1, image: 1, ssh_trust: 1}
      changes:
      - &provision-a-host-joins-changes-0_ {role: gpu_services, what: 'Write /etc/systemd/system/railup-gpu-services.service, /etc/systemd/system/multi-user.target.wants/railup-gpu-services.service'}
      - &provision-a-host-joins-changes-1 {role: docker, what: 'Install docker-ce, as the host has no engine'}
      - &provision-a-host-joins-changes-2 {role: docker, what: 'Merge runtimes into daemon.json, and reload Docker'}
      - &provision-a-host-joins-changes-3 {role: gpu_toolkit, what: 'Write /etc/systemd/system/railup-gpu-toolkit.service, /etc/systemd/system/multi-user.target.wants/railup-gpu-toolkit.service'}
      - &provision-a-host-joins-changes-4 {role: gpu_toolkit, what: Run nvidia-ctk cdi generate --output=/run/cdi/nvidia.yaml}
      - &provision-a-host-joins-changes-5 {role: image, what: 'Build railup/node:ab8b5992d03b from nvidia/cuda:13.0.2-devel-ubuntu24.04 (cuda, inbox), as the host has no image of this recipe'}
      - &provision-a-host-joins-changes-6 {role: ssh_trust, what: 'Make /var/lib/railup/clusters/default, for root alone'}
      - &provision-a-host-joins-changes-7 {role: ssh_trust, what: 'Make the container''s keys: id_ed25519, ssh_host_ed25519_key'}
      - {role: ssh_trust, what: 'Write ssh/authorized_keys, ssh/known_hosts, ssh/config, ssh/sshd_config, mpi/mca-params.conf, cluster.json for the members h[1-3]'}
      - {role: container, what: 'Start railup-default, with sshd on 10.0.0.3 port 2222'}
      container:
        capabilities: [SYS_NICE]
        command:
        - /bin/sh
        - -c
        - *provision-a-host-joins-command-2
        - sshd
        - -De
        - -f
        - /root/.ssh/sshd_config
        - -oListenAddress=10.0.0.3:2222
        device_requests: *provision-a-host-joins-device_requests
        devices: *provision-a-host-joins-devices
        env: {NVIDIA_DISABLE_REQUIRE: '1'}
        etc_hosts: {h3: 10.0.0.3}
        flags: [--init, --user=0, --no-healthcheck, --network=host, --cap-add=IPC_LOCK, --shm-size=32G, --hostname=h3, '--add-host=h3:10.0.0.3', '--ulimit=nofile=1048576:1048576', '--ulimit=memlock=-1:-1',
          --env=NVIDIA_DISABLE_REQUIRE=1, '--volume=/var/lib/railup/clusters/default/ssh:/root/.ssh:ro', '--volume=/var/lib/railup/clusters/default/mpi:/root/.openmpi:ro', '--volume=/var/lib/railup/clusters/default/mpi:/root/.prte:ro',
          --device=/dev/nvidia0, --device=/dev/nvidia1, --device=/dev/nvidiactl, --device=/dev/nvidia-uvm, --device=/dev/infiniband, '--gpus=driver=nvidia,count=-1,"capabilities=compute,utility"', --cap-add=SYS_NICE,
          --env=OMPI_ALLOW_RUN_AS_ROOT=1, --env=OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1]
        groups: []
        guards: *provision-a-host-joins-guards
        hostname: h3
        image: railup/node:ab8b5992d03b
        is_customised: false
        labels: {railup.cluster: default, railup.spec: 4a9bd29d518e809e}
        name: railup-default
        named: {}
        privileged: false
        recreate: false
        restart_policy: unless-stopped
        shm_size: 32G
        site: {folder: /var/lib/railup/clusters/default/site, sources: {}}
        ulimits: ['nofile:1048576:1048576', 'memlock:-1:-1']
        volumes: *provision-a-host-joins-volumes
      docker: &provision-a-host-joins-docker_
        commands: []
        config:
          action: reload
          content: |-
            {
              "runtimes": {
                "nvidia": {
                  "path": "nvidia-container-runtime",
                  "args": []
            [4 lines as above, 931af13c]
          guards: []
          mode: '0644'
          surveyed: e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
          validates: true
        files: []
        guards: &provision-a-host-joins-guards___ [{cluster: default, evidence: 'Installing docker-ce, as the host has no engine would stop these containers:', harm: docker-stop}]
        initramfs: null
        job: &provision-a-host-joins-job
          compiler: null
          dkms: []
          enable: []
          file: null
          hold: []
          kernel: 5.15.0-119-generic
          lock: null
          rebuild: false
          replace: false
          stages: &provision-a-host-joins-stages [[docker-ce, docker-ce-cli, containerd.io, docker-buildx-plugin]]
          stream: null
        manager: apt
        modules: []
        optional_modules: []
        reboot: null
        repositories: &provision-a-host-joins-repositories
        - components: [stable]
          fingerprints: [9DC858229FC7DD38854AE2D88D81803C0EBFCD88]
          key_url: https://download.docker.com/linux/ubuntu/gpg
          keyring: /etc/apt/keyrings/docker.asc
          name: docker
          suite: jammy
          uri: https://download.docker.com/linux/ubuntu
        service_guards: *provision-a-host-joins-service_guards
        service_manager: systemd
        services: []
        sysctl: {}
        upload: null
      findings: []
      generation: null
      gpu_driver: *provision-a-host-joins-gpu_driver
      gpu_services: &provision-a-host-joins-gpu_services
        commands: []
        files:
        - content: "[Unit]\nDescription=railup: make the devices that the cluster's container needs (gpu_services)\nAfter=systemd-modules-load.service nvidia-persistenced.service network.target \nBefore=docker.service\n\
            \n[Service]\nType=oneshot\nRemainAfterExit=yes\nTimeoutStartSec=300\nExecStart=/bin/sh -c 'nvidia-smi -L && { test -e /dev/nvidia-uvm || nvidia-modprobe -u -c 0; }'\n\n[Install]\nWantedBy=multi-user.target\n"
          path: /etc/systemd/system/railup-gpu-services.service
        - {path: /etc/systemd/system/multi-user.target.wants/railup-gpu-services.service, target: /etc/systemd/system/railup-gpu-services.service}
        guards: []
        initramfs: null
        job: null
        manager: apt
        modules: []
        optional_modules: []
        reboot: null
        repositories: []
        service_guards: []
        services: []
        sysctl: {}
        upload: null
      gpu_toolkit: &provision-a-host-joins-gpu_toolkit
        commands: [nvidia-ctk cdi generate --output=/run/cdi/nvidia.yaml]
        files:
        - content: |-
            [Unit]
            Description=railup: make the devices that the cluster's container needs (gpu_toolkit)
            After=systemd-modules-load.service nvidia-persistenced.service network.target railup-gpu-services.service
            [6 lines as above, 20d5a102]
            ExecStart=/bin/sh -c 'nvidia-ctk cdi generate --output=/run/cdi/nvidia.yaml'
            [4 lines as above, 5101bdce]
          path: /etc/systemd/system/railup-gpu-toolkit.service
        - {path: /etc/systemd/system/multi-user.target.wants/railup-gpu-toolkit.service, target: /etc/systemd/system/railup-gpu-toolkit.service}
        guards: []
        initramfs: null
        job: null
        manager: apt
        modules: []
        optional_modules: []
        reboot: null
        repositories: []
        service_guards: []
        services: []
        sysctl: {}
        upload: null
      hardware: *provision-a-host-joins-hardware
      image: &provision-a-host-joins-image_
        base: nvidia/cuda:13.0.2-devel-ubuntu24.04
        build: true
        files: [Dockerfile, allreduce.c, cuda_check.c, railup-build]
        load: null
        name: null
        pull: nvidia/cuda:13.0.2-devel-ubuntu24.04
        rebuild: false
        receive: null
        send: null
        staged: []
        tag: railup/node:ab8b5992d03b
        try_pull: null
        uploads: []
        vet: &provision-a-host-joins-vet {driver: {branch: 580, data_centre: true, devices: [9008]}, gpu: nvidia, image: 'nvidia/cuda:13.0.2-devel-ubuntu24.04', script: '', whole: false}
      interface: eth0
      keygen: &provision-a-host-joins-keygen_
        folder: /var/lib/railup/clusters/default
        folders: [., ssh, mpi]
        guards: *provision-a-host-joins-guards_
        keys: [id_ed25519, ssh_host_ed25519_key]
        reload: null
      listen: {address: 10.0.0.3, ports: [2222]}
      login: {address: 10.0.0.3, name: h3, port: 2222}
      logins: [{address: 10.0.0.1, name: h1, port: 2222}, {address: 10.0.0.2, name: h2, port: 2222}, {address: 10.0.0.3, name: h3, port: 2222}]
      member: h3
      nic_driver: *provision-a-host-joins-gpu_driver
      prefetch: {build: true, pull: 'nvidia/cuda:13.0.2-devel-ubuntu24.04'}
      proof: *provision-a-host-joins-proof
      proxy: {}
      reboot: *provision-a-host-joins-reboot
      roles: &provision-a-host-joins-roles [gpu_services, docker, gpu_toolkit, image, ssh_trust, container]
      skipped: false
      sources:
        manager: apt
        sources:
          build_mirrors: [{is_needed: true, url: 'http://archive.ubuntu.com'}]
          engine: {}
          files: []
          folders: [/usr, /var/cache, /var/lib/containerd]
          image: &provision-a-host-joins-image__ [{source: 'https://github.com/NVIDIA/nccl-tests.git/info/refs?service=git-upload-pack'}]
          jobs: &provision-a-host-joins-jobs
          - compiler: null
            dkms: []
            enable: []
            file: null
            follows: null
            hold: []
            kernel: 5.15.0-119-generic
            lock: null
            rebuild: false
            replace: false
            repositories: *provision-a-host-joins-repositories
            role: docker
            stages: *provision-a-host-joins-stages
            steering: [epel-release]
            stream: null
          packages: []
          pull:
          - architecture: x86_64
            hosts: 3
            name: nvidia/cuda:13.0.2-devel-ubuntu24.04
            reference: 13.0.2-devel-ubuntu24.04
            registry: docker.io
            repository: nvidia/cuda
            setting: railup_image_base
          registries: []
          repositories: *provision-a-host-joins-repositories
      ssh_trust:
        files:
        - *provision-a-host-joins-files-0
        - *provision-a-host-joins-files-1
        - *provision-a-host-joins-files-2
        - &provision-a-host-joins-files-3__ {content: '', path: /var/lib/railup/clusters/default/ssh/sshd_config, shared: ssh/sshd_config}
        - &provision-a-host-joins-files-4 {content: "btl_tcp_if_include = eth0\norte_oob_tcp_if_include = eth0\nprte_if_include = eth0\n", path: /var/lib/railup/clusters/default/mpi/mca-params.conf, shared: mpi/mca-params.conf}
        - {content: "\n  \"name\": \"default\",\n  \"self\": \"h3\",\n  \"settings\": {}\n}\n", path: /var/lib/railup/clusters/default/cluster.json, shared: cluster.json}
      status: ok
      was_read: true
  leaving: []
  rounds:
  - {batch: 1, least_left: 3, of: 1, role: gpu_services}
  - {batch: 1, least_left: 3, of: 1, role: docker}
  - {batch: 1, least_left: 3, of: 1, role: gpu_toolkit}
  - {batch: 1, least_left: 3, of: 1, role: image}
  - {batch: 1, least_left: 3, of: 1, role: ssh_trust}
  - {batch: 1, least_left: 3, of: 1, role: container}
  shared:
    cluster.json: |-
      {
        "changed": {
          "h1": 1,
          "h2": 1,
          "h3": 2
        },
        "format": 1,
        "generation": 2,
        "id": "9bf15d167aa0e9fc",
        "members": {
          "h1": {
            "address": "10.0.0.1",
            "client_key": "ssh-ed25519 011675ef6dae4991f97d7cb0e8df5a49",
            "host_key": "ssh-ed25519 ce422048a5f300e788f8e62a19d02e64",
            "port": 2222
          },
          "h2": {
            "address": "10.0.0.2",
            "client_key": "ssh-ed25519 91622fefe0132d59a8d1eda86ac12a0e",
            "host_key": "ssh-ed25519 8c321cff798e4f0a26c0763a5ee89758",
            "port": 2222
          },
          "h3": {
            "address": "10.0.0.3",
            "client_key": "ssh-ed25519 NotMadeYet",
            "host_key": "ssh-ed25519 NotMadeYet",
            "port": 2222
          }
        },
    mpi/mca-params.conf: ''
    ssh/authorized_keys: |
      ssh-ed25519 011675ef6dae4991f97d7cb0e8df5a49 h1
      ssh-ed25519 91622fefe0132d59a8d1eda86ac12a0e h2
      ssh-ed25519 NotMadeYet h3
    ssh/config: |
      Host h1 10.0.0.1
          HostName 10.0.0.1
          Port 2222
      Host h2 10.0.0.2
          HostName 10.0.0.2
          Port 2222
      Host h3 10.0.0.3
          HostName 10.0.0.3
          Port 2222
      Host *
          BatchMode yes
          ConnectTimeout 20
          StrictHostKeyChecking yes
          UpdateHostKeys no
    ssh/known_hosts: |
      [10.0.0.1]:2222 ssh-ed25519 ce422048a5f300e788f8e62a19d02e64
      [10.0.0.2]:2222 ssh-ed25519 8c321cff798e4f0a26c0763a5ee89758
      [10.0.0.3]:2222 ssh-ed25519 NotMadeYet
    ssh/sshd_config: &provision-a-host-joins-ssh-sshd_config |
      HostKey /root/.ssh/ssh_host_ed25519_key
      AuthenticationMethods publickey
      PasswordAuthentication no
      PermitRootLogin prohibit-password
      AllowUsers root
      AllowAgentForwarding no
      AllowTcpForwarding no
      UsePAM no
      PrintMotd no
      MaxStartups 1024
      PidFile none
      Subsystem sftp internal-sftp
  unknown: []
provision, after drivers:
  cluster: &provision-after-drivers-cluster
    aside: {}
    generation: 1
    id: 0123456789abcdef
    left: []
    members: {h1: {address: 10.0.0.1, client_key: ssh-ed25519 NotMadeYet, host_key: ssh-ed25519 NotMadeYet, port: 2222}}
    name: default
    seen: 0
  driver_rounds: []
  findings: []
  go: true
  has_hardware: true
  hosts:
    h1:
      address: 10.0.0.1
      batch: *provision-a-host-joins-batch
      changes:
      - *provision-a-host-joins-changes-0_
      - *provision-a-host-joins-changes-1
      - *provision-a-host-joins-changes-2
      - *provision-a-host-joins-changes-3
      - *provision-a-host-joins-changes-4
      - *provision-a-host-joins-changes-5
      - *provision-a-host-joins-changes-6
      - *provision-a-host-joins-changes-7
      - &provision-after-drivers-changes-8 {role: ssh_trust, what: 'Write ssh/authorized_keys, ssh/known_hosts, ssh/config, ssh/sshd_config, mpi/mca-params.conf, cluster.json for the members h1'}
      - &provision-after-drivers-changes-9 {role: container, what: 'Start railup-default, with sshd on 10.0.0.1 port 2222'}
      container: *provision-a-host-joins-container
      docker: *provision-a-host-joins-docker_
      findings: []
      generation: null
      gpu_driver: *provision-a-host-joins-gpu_driver
      gpu_services: *provision-a-host-joins-gpu_services
      gpu_toolkit: *provision-a-host-joins-gpu_toolkit
      hardware: *provision-a-host-joins-hardware
      image: *provision-a-host-joins-image_
      interface: eth0
      keygen: *provision-a-host-joins-keygen_
      login: {address: 10.0.0.1, name: h1, port: 2222}
      logins: [{address: 10.0.0.1, name: h1, port: 2222}]
      member: h1
      nic_driver: *provision-a-host-joins-gpu_driver
      proof: *provision-a-host-joins-proof
      proxy: {}
      reboot: *provision-a-host-joins-reboot
      roles: *provision-a-host-joins-roles
      skipped: false
      sources: &provision-after-drivers-sources_
        manager: apt
        sources:
          build_mirrors: [{is_needed: true, url: 'http://archive.ubuntu.com'}]
          engine: {}
          files: []
          folders: [/usr, /var/cache, /var/lib/containerd]
          image: *provision-a-host-joins-image__
          jobs: *provision-a-host-joins-jobs
          packages: []
          pull:
          - architecture: x86_64
            hosts: 1
            name: nvidia/cuda:13.0.2-devel-ubuntu24.04
            reference: 13.0.2-devel-ubuntu24.04
            registry: docker.io
            repository: nvidia/cuda
            setting: railup_image_base
          registries: []
          repositories: *provision-a-host-joins-repositories
      ssh_trust: &provision-after-drivers-ssh_trust
        files:
        - *provision-a-host-joins-files-0
        - *provision-a-host-joins-files-1
        - *provision-a-host-joins-files-2
        - *provision-a-host-joins-files-3__
        - *provision-a-host-joins-files-4
        - *provision-a-host-joins-files-3
      status: ok
      was_read: true
  leaving: []
  rounds:
  - {batch: 1, least_left: 1, of: 1, role: gpu_services}
  - {batch: 1, least_left: 1, of: 1, role: docker}
  - {batch: 1, least_left: 1, of: 1, role: gpu_toolkit}
  - {batch: 1, least_left: 1, of: 1, role: image}
  - {batch: 1, least_left: 1, of: 1, role: ssh_trust}
  - {batch: 1, least_left: 1, of: 1, role: container}
  shared: &provision-after-drivers-shared
    cluster.json: |-
      {
        "changed": {
          "h1": 1
        },
        "format": 1,
        "generation": 1,
        "id": "0123456789abcdef",
      [8 lines as above, 906eab65]
    mpi/mca-params.conf: ''
    ssh/authorized_keys: |
      ssh-ed25519 NotMadeYet h1
    ssh/config: '[9 lines as above, 48b68c85]'
    ssh/known_hosts: |
      [10.0.0.1]:2222 ssh-ed25519 NotMadeYet
    ssh/sshd_config: *provision-a-host-joins-ssh-sshd_config
  unknown: []
provision, rails under networkd:
  cluster: *provision-after-drivers-cluster
  driver_rounds: []
  findings: &provision-rails-under-networkd-findings
  - evidence: 'On every port of the rails, the switches must: carry packets of 4200 bytes, without their Ethernet headers; trust DSCP, and put DSCP 26 in priority 3; put DSCP 48 in priority 6, and serve
      that first; have PFC on for priority 3 alone; mark priority 3 with ECN.'
    fix: railup changes no switch. Have them set so.
    host: null
    id: switch-settings
    severity: info
    step: null
  go: true
  has_hardware: true
  hosts:
    h1:
      address: 10.0.0.1
      batch: &provision-rails-under-networkd-batch {container: 1, docker: 1, gpu_services: 1, gpu_toolkit: 1, image: 1, rails: 1, ssh_trust: 1}
      changes:
      - {role: rails, what: 'Give rail 1 (rail0) the address 10.101.1.1/31, the gateway 10.101.1.0, table 101, MTU 4200, through networkd'}
      - {role: rails, what: 'Give rail 2 (rail1) the address 10.101.2.1/31, the gateway 10.101.2.0, table 102, MTU 4200, through networkd'}
      - &provision-rails-under-networkd-changes-2 {role: rails, what: 'Set ARP on rail0: arp_ignore 1, arp_announce 2, rp_filter 2'}
      - &provision-rails-under-networkd-changes-3 {role: rails, what: 'Set ARP on rail1: arp_ignore 1, arp_announce 2, rp_filter 2'}
      - &provision-rails-under-networkd-changes-4 {role: rails, what: 'Set QoS on rail0: dscp 26, priority 3, cnp_dscp 48, cnp_priority 6, pfc true, ecn true'}
      - &provision-rails-under-networkd-changes-5 {role: rails, what: 'Set QoS on rail1: dscp 26, priority 3, cnp_dscp 48, cnp_priority 6, pfc true, ecn true'}
      - role: rails
        what: Write /etc/systemd/network/09-railup-rail0.network, /etc/systemd/network/09-railup-rail1.network, /etc/sysctl.d/90-railup-rails.conf, /etc/systemd/system/railup-rails.service
      - *provision-a-host-joins-changes-0_
      - *provision-a-host-joins-changes-1
      - *provision-a-host-joins-changes-2
      - *provision-a-host-joins-changes-3
      - *provision-a-host-joins-changes-4
      - *provision-a-host-joins-changes-5
      - *provision-a-host-joins-changes-6
      - *provision-a-host-joins-changes-7
      - *provision-after-drivers-changes-8
      - *provision-after-drivers-changes-9
      container: *provision-a-host-joins-container
      docker: *provision-a-host-joins-docker_
      findings: &provision-rails-under-networkd-findings_
      - evidence: The kernel's own driver cannot set ECN or the DSCP of CNPs, so the firmware's values stay.
        fix: Jobs get the traffic class 106 all the same. The vendor's own driver may set more.
        host: h1
        id: qos-not-set
        severity: warning
        step: null
      generation: null
      gpu_driver: *provision-a-host-joins-gpu_driver
      gpu_services: *provision-a-host-joins-gpu_services
      gpu_toolkit: *provision-a-host-joins-gpu_toolkit
      hardware: *provision-a-host-joins-hardware
      image: *provision-a-host-joins-image_
      interface: eth0
      keygen: *provision-a-host-joins-keygen_
      login: {address: 10.0.0.1, name: h1, port: 2222}
      logins: [{address: 10.0.0.1, name: h1, port: 2222}]
      member: h1
      nic_driver: *provision-a-host-joins-gpu_driver
      proof: *provision-a-host-joins-proof
      proxy: {}
      rails:
        change:
          has_consent: false
          probes: true
          seconds: 90
          setup:
            cluster: default
            files:
              /etc/sysctl.d/90-railup-rails.conf: &provision-rails-under-networkd--etc-sysctl-d-90-railup-rails-conf |
                # Written by railup, which writes it again if it is changed. `teardown --purge` removes it.
                net/ipv4/conf/rail0/arp_announce = 2
                net/ipv4/conf/rail0/arp_ignore = 1
                net/ipv4/conf/rail0/rp_filter = 2
                net/ipv4/conf/rail1/arp_announce = 2
                net/ipv4/conf/rail1/arp_ignore = 1
                net/ipv4/conf/rail1/rp_filter = 2
              /etc/systemd/network/09-railup-rail0.network: |
                # Written by railup, which writes it again if it is changed. `teardown --purge` removes it.
                [Match]
                Name=rail0

                [Link]
                RequiredForOnline=no
                MTUBytes=4200

                [Network]
                ConfigureWithoutCarrier=yes
                IPv6AcceptRA=no
                Address=10.101.1.1/31

                [Route]
                Destination=10.101.1.0/31
                Scope=link
                Table=101

                [Route]
                Destination=0.0.0.0/0
                Gateway=10.101.1.0
                Table=101

                [RoutingPolicyRule]
                From=10.101.1.1/32
                Table=101
                Priority=1001
              /etc/systemd/network/09-railup-rail1.network: |
                # Written by railup, which writes it again if it is changed. `teardown --purge` removes it.
                [Match]
                Name=rail1
                [8 lines as above, a8317248]
                Address=10.101.2.1/31

                [Route]
                Destination=10.101.2.0/31
                Scope=link
                Table=102

                [Route]
                Destination=0.0.0.0/0
                Gateway=10.101.2.0
                Table=102

                [RoutingPolicyRule]
                From=10.101.2.1/32
                Table=102
                Priority=1002
              /etc/systemd/system/railup-rails.service: &provision-rails-under-networkd--etc-systemd-system-railup-rails-service |-
                # Written by railup, which writes it again if it is changed. `teardown --purge` removes it.
                [Unit]
                Description=railup: set the rails' QoS, ACS and subnet manager
                After=network.target openibd.service
                [4 lines as above, 784db542]
                ExecStart=/usr/bin/python3 -I /var/lib/railup/rails/at_boot.py
                [4 lines as above, 5101bdce]
            links:
            - address: 10.101.1.1/31
              backend: networkd
              file: /etc/systemd/network/09-railup-rail0.network
              gateway: 10.101.1.0
              interface: rail0
              manager: networkd
              mtu: 4200
              rail: 1
              table: 101
            - address: 10.101.2.1/31
              backend: networkd
              file: /etc/systemd/network/09-railup-rail1.network
              gateway: 10.101.2.0
              interface: rail1
              manager: networkd
              mtu: 4200
              rail: 2
              table: 102
            tunings: &provision-rails-under-networkd-tunings
            - {interfaces: [], is_file: false, kind: sysctl, name: ARP on rail0, options: {interface: rail0, values: {arp_announce: '2', arp_ignore: '1', rp_filter: '2'}}}
            - {interfaces: [], is_file: false, kind: sysctl, name: ARP on rail1, options: {interface: rail1, values: {arp_announce: '2', arp_ignore: '1', rp_filter: '2'}}}
            - interfaces: [rail0]
              is_file: false
              kind: mellanox.qos
              name: QoS on rail0
              options:
                device: rdma0
                interface: rail0
                path: ['pci0000:10', '0000:10:01.0', '0000:11:00.0', '0000:12:01.0', '0000:14:00.0']
                port: 1
                qos: &provision-rails-under-networkd-qos {cnp_dscp: 48, cnp_priority: 6, dscp: 26, ecn: true, pfc: true, priority: 3}
            - interfaces: [rail1]
              is_file: false
              kind: mellanox.qos
              name: QoS on rail1
              options:
                device: rdma1
                interface: rail1
                path: ['pci0000:20', '0000:20:01.0', '0000:21:00.0', '0000:22:01.0', '0000:24:00.0']
                port: 1
                qos: *provision-rails-under-networkd-qos
          surveyed: null
        commands: []
        diff: |
          --- /etc/systemd/network/09-railup-rail0.network
          +++ /etc/systemd/network/09-railup-rail0.network
          @@ -0,0 +1,27 @@
          +# Written by railup, which writes it again if it is changed. `teardown --purge` removes it.
          +[Match]
          +Name=rail0
          +
          +[Link]
          +RequiredForOnline=no
          +MTUBytes=4200
          +
          +[Network]
          +ConfigureWithoutCarrier=yes
          +IPv6AcceptRA=no
          +Address=10.101.1.1/31
          +
          +[Route]
          +Destination=10.101.1.0/31
          +Scope=link
          +Table=101
          +
          +[Route]
          +Destination=0.0.0.0/0
          +Gateway=10.101.1.0
          +Table=101
          +
          +[RoutingPolicyRule]
          +From=10.101.1.1/32
          +Table=101
          +Priority=1001
          --- /etc/systemd/network/09-railup-rail1.network
          +++ /etc/systemd/network/09-railup-rail1.network
          @@ -0,0 +1,27 @@
          +# Written by railup, which writes it again if it is changed. `teardown --purge` removes it.
          +[Match]
          +Name=rail1
          +
          +[Link]
          +RequiredForOnline=no
          +MTUBytes=4200
          +
          +[Network]
          +ConfigureWithoutCarrier=yes
          +IPv6AcceptRA=no
          +Address=10.101.2.1/31
          +
          +[Route]
          +Destination=10.101.2.0/31
          +Scope=link
          +Table=102
          +
          +[Route]
          +Destination=0.0.0.0/0
          +Gateway=10.101.2.0
          +Table=102
          +
          +[RoutingPolicyRule]
          +From=10.101.2.1/32
          +Table=102
          +Priority=1002
          --- /etc/sysctl.d/90-railup-rails.conf
          +++ /etc/sysctl.d/90-railup-rails.conf
          @@ -0,0 +1,7 @@
          +# Written by railup, which writes it again if it is changed. `teardown --purge` removes it.
          +net/ipv4/conf/rail0/arp_announce = 2
          +net/ipv4/conf/rail0/arp_ignore = 1
          +net/ipv4/conf/rail0/rp_filter = 2
          +net/ipv4/conf/rail1/arp_announce = 2
          +net/ipv4/conf/rail1/arp_ignore = 1
          +net/ipv4/conf/rail1/rp_filter = 2
          --- /etc/systemd/system/railup-rails.service
          +++ /etc/systemd/system/railup-rails.service
          @@ -0,0 +1,12 @@
          +# Written by railup, which writes it again if it is changed. `teardown --purge` removes it.
          +[Unit]
          +Description=railup: set the rails' QoS, ACS and subnet manager
          +After=network.target openibd.service
          +
          +[Service]
          +Type=oneshot
          +RemainAfterExit=yes
          +ExecStart=/usr/bin/python3 -I /var/lib/railup/rails/at_boot.py
          +
          +[Install]
          +WantedBy=multi-user.target
        ends: &provision-rails-under-networkd-ends
        - {address: 10.101.1.1/31, device: rdma0, gateway: 10.101.1.0, interface: rail0, mac: '02:00:00:00:00:00', mtu: 4200, rail: 1}
        - {address: 10.101.2.1/31, device: rdma1, gateway: 10.101.2.0, interface: rail1, mac: '02:00:00:00:00:01', mtu: 4200, rail: 2}
        files: []
        guards: []
        initramfs: null
        job: null
        manager: apt
        modules: []
        optional_modules: []
        reboot: null
        repositories: []
        service_guards: []
        services: []
        sysctl: {}
        upload: null
      rails_to_try: &provision-rails-under-networkd-rails_to_try
      - {address: 10.101.1.1, asked: [10.101.1.0, 10.101.2.0], interface: rail0, is_in_vrf: false, peers: []}
      - {address: 10.101.2.1, asked: [10.101.1.0, 10.101.2.0], interface: rail1, is_in_vrf: false, peers: []}
      reboot: *provision-a-host-joins-reboot
      roles: &provision-rails-under-networkd-roles [rails, gpu_services, docker, gpu_toolkit, image, ssh_trust, container]
      skipped: false
      sources: *provision-after-drivers-sources_
      ssh_trust: &provision-rails-under-networkd-ssh_trust
        files:
        - *provision-a-host-joins-files-0
        - *provision-a-host-joins-files-1
        - *provision-a-host-joins-files-2
        - *provision-a-host-joins-files-3__
        - *provision-a-host-joins-files-4
        - content: |2-

              "name": "default",
              "self": "h1",
              "settings": {
                "railup_rail_addresses": [
                  "10.101.1.1/31 via 10.101.1.0",
                  "10.101.2.1/31 via 10.101.2.0"
                ],
                "railup_rail_mtu": 4200,
                "railup_rail_qos": {
                  "cnp_dscp": 48,
                  "cnp_priority": 6,
                  "dscp": 26,
                  "ecn": true,
                  "pfc": true,
                  "priority": 3
            [4 lines as above, 931af13c]
          path: /var/lib/railup/clusters/default/cluster.json
          shared: cluster.json
      status: ok
      was_read: true
  leaving: []
  rounds: &provision-rails-under-networkd-rounds
  - {batch: 1, least_left: 1, of: 1, role: rails}
  - {batch: 1, least_left: 1, of: 1, role: gpu_services}
  - {batch: 1, least_left: 1, of: 1, role: docker}
  - {batch: 1, least_left: 1, of: 1, role: gpu_toolkit}
  - {batch: 1, least_left: 1, of: 1, role: image}
  - {batch: 1, least_left: 1, of: 1, role: ssh_trust}
  - {batch: 1, least_left: 1, of: 1, role: container}
  shared: *provision-after-drivers-shared
  unknown: []
provision, rails under NetworkManager:
  cluster: *provision-after-drivers-cluster
  driver_rounds: []
  findings: *provision-rails-under-networkd-findings
  go: true
  has_hardware: true
  hosts:
    h1:
      address: 10.0.0.1
      batch: *provision-rails-under-networkd-batch
      changes:
      - {role: rails, what: 'Give rail 1 (rail0) the address 10.101.1.1/31, the gateway 10.101.1.0, table 101, MTU 4200, through NetworkManager'}
      - {role: rails, what: 'Give rail 2 (rail1) the address 10.101.2.1/31, the gateway 10.101.2.0, table 102, MTU 4200, through NetworkManager'}
      - *provision-rails-under-networkd-changes-2
      - *provision-rails-under-networkd-changes-3
      - *provision-rails-under-networkd-changes-4
      - *provision-rails-under-networkd-changes-5
      - role: rails
        what: Write /etc/NetworkManager/system-connections/railup-rail0.nmconnection, /etc/NetworkManager/system-connections/railup-rail1.nmconnection, /etc/sysctl.d/90-railup-rails.conf, /etc/systemd/system/railup-rails.service
      - *provision-a-host-joins-changes-0_
      - *provision-a-host-joins-changes-1
      - *provision-a-host-joins-changes-2
      - *provision-a-host-joins-changes-3
      - *provision-a-host-joins-changes-4
      - *provision-a-host-joins-changes-5
      - *provision-a-host-joins-changes-6
      - *provision-a-host-joins-changes-7
      - *provision-after-drivers-changes-8
      - *provision-after-drivers-changes-9
      container: *provision-a-host-joins-container
      docker: *provision-a-host-joins-docker_
      findings: *provision-rails-under-networkd-findings_
      generation: null
      gpu_driver: *provision-a-host-joins-gpu_driver
      gpu_services: *provision-a-host-joins-gpu_services
      gpu_toolkit: *provision-a-host-joins-gpu_toolkit
      hardware: *provision-a-host-joins-hardware
      image: *provision-a-host-joins-image_
      interface: eth0
      keygen: *provision-a-host-joins-keygen_
      login: {address: 10.0.0.1, name: h1, port: 2222}
      logins: [{address: 10.0.0.1, name: h1, port: 2222}]
      member: h1
      nic_driver: *provision-a-host-joins-gpu_driver
      proof: *provision-a-host-joins-proof
      proxy: {}
      rails:
        change:
          has_consent: false
          probes: true
          seconds: 90
          setup:
            cluster: default
            files:
              /etc/NetworkManager/system-connections/railup-rail0.nmconnection: |
                # Written by railup, which writes it again if it is changed. `teardown --purge` removes it.
                [connection]
                id=railup-rail0
                uuid=42b1f7f0-b95d-5ed5-af9c-d1e26330980c
                type=ethernet
                interface-name=rail0
                autoconnect-priority=999

                [ethernet]
                mtu=4200

                [ipv4]
                method=manual
                address1=10.101.1.1/31
                route1=10.101.1.0/31
                route1_options=table=101
                route2=0.0.0.0/0,10.101.1.0
                route2_options=table=101
                routing-rule1=priority 1001 from 10.101.1.1/32 table 101

                [ipv6]
                method=link-local
                addr-gen-mode=eui64
              /etc/NetworkManager/system-connections/railup-rail1.nmconnection: |-
                # Written by railup, which writes it again if it is changed. `teardown --purge` removes it.
                [connection]
                id=railup-rail1
                uuid=e4d90f7d-773d-53be-b2e0-e6801182657d
                type=ethernet
                interface-name=rail1
                [7 lines as above, 6fe3d90d]
                address1=10.101.2.1/31
                route1=10.101.2.0/31
                route1_options=table=102
                route2=0.0.0.0/0,10.101.2.0
                route2_options=table=102
                routing-rule1=priority 1002 from 10.101.2.1/32 table 102
                [5 lines as above, b5544649]
              /etc/sysctl.d/90-railup-rails.conf: *provision-rails-under-networkd--etc-sysctl-d-90-railup-rails-conf
              /etc/systemd/system/railup-rails.service: *provision-rails-under-networkd--etc-systemd-system-railup-rails-service
            links:
            - address: 10.101.1.1/31
              backend: NetworkManager
              file: /etc/NetworkManager/system-connections/railup-rail0.nmconnection
              gateway: 10.101.1.0
              interface: rail0
              manager: NetworkManager
              mtu: 4200
              rail: 1
              table: 101
            - address: 10.101.2.1/31
              backend: NetworkManager
              file: /etc/NetworkManager/system-connections/railup-rail1.nmconnection
              gateway: 10.101.2.0
              interface: rail1
              manager: NetworkManager
              mtu: 4200
              rail: 2
              table: 102
            tunings: *provision-rails-under-networkd-tunings
          surveyed: null
        commands: []
        diff: |-
          --- /etc/NetworkManager/system-connections/railup-rail0.nmconnection
          +++ /etc/NetworkManager/system-connections/railup-rail0.nmconnection
          @@ -0,0 +1,23 @@
          +# Written by railup, which writes it again if it is changed. `teardown --purge` removes it.
          +[connection]
          +id=railup-rail0
          +uuid=42b1f7f0-b95d-5ed5-af9c-d1e26330980c
          +type=ethernet
          +interface-name=rail0
          +autoconnect-priority=999
          +
          +[ethernet]
          +mtu=4200
          +
          +[ipv4]
          +method=manual
          +address1=10.101.1.1/31
          +route1=10.101.1.0/31
          +route1_options=table=101
          +route2=0.0.0.0/0,10.101.1.0
          +route2_options=table=101
          +routing-rule1=priority 1001 from 10.101.1.1/32 table 101
          +
          +[ipv6]
          +method=link-local
          +addr-gen-mode=eui64
          --- /etc/NetworkManager/system-connections/railup-rail1.nmconnection
          +++ /etc/NetworkManager/system-connections/railup-rail1.nmconnection
          @@ -0,0 +1,23 @@
          +# Written by railup, which writes it again if it is changed. `teardown --purge` removes it.
          +[connection]
          +id=railup-rail1
          +uuid=e4d90f7d-773d-53be-b2e0-e6801182657d
          +type=ethernet
          +interface-name=rail1
          +autoconnect-priority=999
          +
          +[ethernet]
          +mtu=4200
          +
          +[ipv4]
          +method=manual
          +address1=10.101.2.1/31
          +route1=10.101.2.0/31
          +route1_options=table=102
          +route2=0.0.0.0/0,10.101.2.0
          +route2_options=table=102
          +routing-rule1=priority 1002 from 10.101.2.1/32 table 102
          +
          +[ipv6]
          +method=link-local
          +addr-gen-mode=eui64
          [26 lines as above, 1f8f4a29]
        ends: *provision-rails-under-networkd-ends
        files: []
        guards: []
        initramfs: null
        job: null
        manager: apt
        modules: []
        optional_modules: []
        reboot: null
        repositories: []
        service_guards: []
        services: []
        sysctl: {}
        upload: null
      rails_to_try: *provision-rails-under-networkd-rails_to_try
      reboot: *provision-a-host-joins-reboot
      roles: *provision-rails-under-networkd-roles
      skipped: false
      sources: *provision-after-drivers-sources_
      ssh_trust: *provision-rails-under-networkd-ssh_trust
      status: ok
      was_read: true
  leaving: []
  rounds: *provision-rails-under-networkd-rounds
  shared: *provision-after-drivers-shared
  unknown: []
provision, rails under netplan:
  cluster: *provision-after-drivers-cluster
  driver_rounds: []
  findings: *provision-rails-under-networkd-findings
  go: true
  has_hardware: true
  hosts:
    h1:
      address: 10.0.0.1
      batch: *provision-rails-under-networkd-batch
      changes:
      - {role: rails, what: 'Give rail 1 (rail0) the address 10.101.1.1/31, the gateway 10.101.1.0, table 101, MTU 4200, through netplan'}
      - {role: rails, what: 'Give rail 2 (rail1) the address 10.101.2.1/31, the gateway 10.101.2.0, table 102, MTU 4200, through netplan'}
      - *provision-rails-under-networkd-changes-2
      - *provision-rails-under-networkd-changes-3
      - *provision-rails-under-networkd-changes-4
      - *provision-rails-under-networkd-changes-5
      - {role: rails, what: 'Write /etc/netplan/90-railup-rail0.yaml, /etc/netplan/90-railup-rail1.yaml, /etc/sysctl.d/90-railup-rails.conf, /etc/systemd/system/railup-rails.service'}
      - *provision-a-host-joins-changes-0_
      - *provision-a-host-joins-changes-1
      - *provision-a-host-joins-changes-2
      - *provision-a-host-joins-changes-3
      - *provision-a-host-joins-changes-4
      - *provision-a-host-joins-changes-5
      - *provision-a-host-joins-changes-6
      - *provision-a-host-joins-changes-7
      - *provision-after-drivers-changes-8
      - *provision-after-drivers-changes-9
      container: *provision-a-host-joins-container
      docker: *provision-a-host-joins-docker_
      findings: *provision-rails-under-networkd-findings_
      generation: null
      gpu_driver: *provision-a-host-joins-gpu_driver
      gpu_services: *provision-a-host-joins-gpu_services
      gpu_toolkit: *provision-a-host-joins-gpu_toolkit
      hardware: *provision-a-host-joins-hardware
      image: *provision-a-host-joins-image_
      interface: eth0
      keygen: *provision-a-host-joins-keygen_
      login: {address: 10.0.0.1, name: h1, port: 2222}
      logins: [{address: 10.0.0.1, name: h1, port: 2222}]
      member: h1
      nic_driver: *provision-a-host-joins-gpu_driver
      proof: *provision-a-host-joins-proof
      proxy: {}
      rails:
        change:
          has_consent: false
          probes: true
          seconds: 90
          setup:
            cluster: default
            files:
              /etc/netplan/90-railup-rail0.yaml: |
                # Written by railup, which writes it again if it is changed. `teardown --purge` removes it.
                network:
                  version: 2
                  ethernets:
                    railup-rail0:
                      renderer: networkd
                      match:
                        name: rail0
                      optional: true
                      ignore-carrier: true
                      accept-ra: false
                      mtu: 4200
                      addresses:
                      - 10.101.1.1/31
                      routes:
                      - to: 10.101.1.0/31
                        scope: link
                        table: 101
                      - to: 0.0.0.0/0
                        via: 10.101.1.0
                        table: 101
                      routing-policy:
                      - from: 10.101.1.1/32
                        table: 101
                        priority: 1001
              /etc/netplan/90-railup-rail1.yaml: |
                [4 lines as above, 35a5c229]
                    railup-rail1:
                      renderer: networkd
                      match:
                        name: rail1
                [5 lines as above, 277d03cf]
                      - 10.101.2.1/31
                      routes:
                      - to: 10.101.2.0/31
                        scope: link
                        table: 102
                      - to: 0.0.0.0/0
                        via: 10.101.2.0
                        table: 102
                      routing-policy:
                      - from: 10.101.2.1/32
                        table: 102
                        priority: 1002
              /etc/sysctl.d/90-railup-rails.conf: *provision-rails-under-networkd--etc-sysctl-d-90-railup-rails-conf
              /etc/systemd/system/railup-rails.service: *provision-rails-under-networkd--etc-systemd-system-railup-rails-service
            links:
            - address: 10.101.1.1/31
              backend: networkd
              file: /etc/netplan/90-railup-rail0.yaml
              gateway: 10.101.1.0
              interface: rail0
              manager: netplan
              mtu: 4200
              rail: 1
              table: 101
            - address: 10.101.2.1/31
              backend: networkd
              file: /etc/netplan/90-railup-rail1.yaml
              gateway: 10.101.2.0
              interface: rail1
              manager: netplan
              mtu: 4200
              rail: 2
              table: 102
            tunings: *provision-rails-under-networkd-tunings
          surveyed: null
        commands: []
        diff: |-
          --- /etc/netplan/90-railup-rail0.yaml
          +++ /etc/netplan/90-railup-rail0.yaml
          @@ -0,0 +1,25 @@
          +# Written by railup, which writes it again if it is changed. `teardown --purge` removes it.
          +network:
          +  version: 2
          +  ethernets:
          +    railup-rail0:
          +      renderer: networkd
          +      match:
          +        name: rail0
          +      optional: true
          +      ignore-carrier: true
          +      accept-ra: false
          +      mtu: 4200
          +      addresses:
          +      - 10.101.1.1/31
          +      routes:
          +      - to: 10.101.1.0/31
          +        scope: link
          +        table: 101
          +      - to: 0.0.0.0/0
          +        via: 10.101.1.0
          +        table: 101
          +      routing-policy:
          +      - from: 10.101.1.1/32
          +        table: 101
          +        priority: 1001
          --- /etc/netplan/90-railup-rail1.yaml
          +++ /etc/netplan/90-railup-rail1.yaml
          @@ -0,0 +1,25 @@
          +# Written by railup, which writes it again if it is changed. `teardown --purge` removes it.
          +network:
          +  version: 2
          +  ethernets:
          +    railup-rail1:
          +      renderer: networkd
          +      match:
          +        name: rail1
          +      optional: true
          +      ignore-carrier: true
          +      accept-ra: false
          +      mtu: 4200
          +      addresses:
          +      - 10.101.2.1/31
          +      routes:
          +      - to: 10.101.2.0/31
          +        scope: link
          +        table: 102
          +      - to: 0.0.0.0/0
          +        via: 10.101.2.0
          +        table: 102
          +      routing-policy:
          +      - from: 10.101.2.1/32
          +        table: 102
          +        priority: 1002
          [26 lines as above, 1f8f4a29]
        ends: *provision-rails-under-networkd-ends
        files: []
        guards: []
        initramfs: null
        job: null
        manager: apt
        modules: []
        optional_modules: []
        reboot: null
        repositories: []
        service_guards: []
        services: []
        sysctl: {}
        upload: null
      rails_to_try: *provision-rails-under-networkd-rails_to_try
      reboot: *provision-a-host-joins-reboot
      roles: *provision-rails-under-networkd-roles
      skipped: false
      sources: *provision-after-drivers-sources_
      ssh_trust: *provision-rails-under-networkd-ssh_trust
      status: ok
      was_read: true
  leaving: []
  rounds: *provision-rails-under-networkd-rounds
  shared: *provision-after-drivers-shared
  unknown: []
provision, new keys:
  cluster:
    aside: {}
    generation: 1
    id: 0123456789abcdef
    left: []
    members: {h1: {address: 10.0.0.1, client_key: ssh-ed25519 Client, host_key: ssh-ed25519 Host, port: 2222}}
    name: default
    seen: 0
  driver_rounds: []
  findings: []
  go: true
  has_hardware: false
  hosts:
    h1:
      address: 10.0.0.1
      batch: {container: 1, docker: 1, image: 1, ssh_trust: 1}
      changes:
      - *provision-a-host-joins-changes-1
      - {role: image, what: 'Build railup/node:38df4c2950a3 from debian:12 (inbox), as the host has no image of this recipe'}
      - *provision-a-host-joins-changes-6
      - *provision-a-host-joins-changes-7
      - *provision-after-drivers-changes-8
      - *provision-after-drivers-changes-9
      container:
        command: *provision-a-host-joins-command
        device_requests: []
        devices: []
        env: {}
        etc_hosts: {h1: 10.0.0.1}
        flags: [--init, --user=0, --no-healthcheck, --network=host, --cap-add=IPC_LOCK, --shm-size=32G, --hostname=h1, '--add-host=h1:10.0.0.1', '--ulimit=nofile=1048576:1048576', '--volume=/var/lib/railup/clusters/default/ssh:/root/.ssh:ro',
          '--volume=/var/lib/railup/clusters/default/mpi:/root/.openmpi:ro', '--volume=/var/lib/railup/clusters/default/mpi:/root/.prte:ro', --env=OMPI_ALLOW_RUN_AS_ROOT=1, --env=OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1]
        groups: []
        guards: *provision-a-host-joins-guards
        hostname: h1
        image: railup/node:38df4c2950a3
        is_customised: false
        labels: {railup.cluster: default, railup.spec: d169eccf138a4765}
        name: railup-default
        named: {}
        privileged: false
        recreate: false
        restart_policy: unless-stopped
        shm_size: 32G
        site: {folder: /var/lib/railup/clusters/default/site, sources: {}}
        ulimits: ['nofile:1048576:1048576']
        volumes: *provision-a-host-joins-volumes
      docker:
        commands: []
        config: null
        files: []
        guards: *provision-a-host-joins-guards___
        initramfs: null
        job: *provision-a-host-joins-job
        manager: apt
        modules: []
        optional_modules: []
        reboot: null
        repositories: *provision-a-host-joins-repositories
        service_guards: *provision-a-host-joins-service_guards
        service_manager: systemd
        services: []
        sysctl: {}
        upload: null
      findings: []
      generation: null
      gpu_driver: *provision-a-host-joins-gpu_driver
      gpu_services: *provision-a-host-joins-gpu_driver
      gpu_toolkit: *provision-a-host-joins-gpu_driver
      hardware: {gpus: {count: 0, vendor: null}, nic_stack: null, rails: []}
      image:
        base: debian:12
        build: true
        files: [Dockerfile, allreduce.c, cuda_check.c, railup-build]
        load: null
        name: null
        pull: debian:12
        rebuild: false
        receive: null
        send: null
        staged: []
        tag: railup/node:38df4c2950a3
        try_pull: null
        uploads: []
        vet: null
      interface: eth0
      keygen: *provision-a-host-joins-keygen_
      login: {address: 10.0.0.1, name: h1, port: 2222}
      logins: [{address: 10.0.0.1, name: h1, port: 2222}]
      member: h1
      nic_driver: *provision-a-host-joins-gpu_driver
      proof: {commands: {}}
      proxy: {}
      reboot: *provision-a-host-joins-reboot
      roles: [docker, image, ssh_trust, container]
      skipped: false
      sources:
        manager: apt
        sources:
          build_mirrors: [{is_needed: true, url: 'http://deb.debian.org'}]
          engine: {}
          files: []
          folders: [/usr, /var/cache, /var/lib/containerd]
          image: []
          jobs: *provision-a-host-joins-jobs
          packages: []
          pull: [{architecture: x86_64, hosts: 1, name: 'debian:12', reference: '12', registry: docker.io, repository: library/debian, setting: railup_image_base}]
          registries: []
          repositories: *provision-a-host-joins-repositories
      ssh_trust: *provision-after-drivers-ssh_trust
      status: ok
      was_read: true
  leaving: []
  rounds:
  - {batch: 1, least_left: 1, of: 1, role: docker}
  - {batch: 1, least_left: 1, of: 1, role: image}
  - {batch: 1, least_left: 1, of: 1, role: ssh_trust}
  - {batch: 1, least_left: 1, of: 1, role: container}
  shared:
    cluster.json: |-
      [10 lines as above, c3e72483]
            "client_key": "ssh-ed25519 Client",
            "host_key": "ssh-ed25519 Host",
            "port": 2222
          }
        },
    mpi/mca-params.conf: ''
    ssh/authorized_keys: |
      ssh-ed25519 Client h1
    ssh/config: '[9 lines as above, 48b68c85]'
    ssh/known_hosts: |
      [10.0.0.1]:2222 ssh-ed25519 Host
    ssh/sshd_config: *provision-a-host-joins-ssh-sshd_config
  unknown: []
provision, proof:
  cluster: &provision-proof-cluster
    aside: {}
    generation: 1
    id: 9bf15d167aa0e9fc
    left: []
    members: &provision-proof-members
      h1: *provision-a-host-joins-h1
      h2: *provision-a-host-joins-h2
    name: default
    seen: 1
  driver_rounds: []
  findings: []
  go: true
  has_hardware: true
  hosts:
    h1:
      address: 10.0.0.1
      batch: {}
      changes: []
      container: *provision-a-host-joins-container
      docker: *provision-a-host-joins-docker
      findings: []
      generation: 1
      gpu_driver: *provision-a-host-joins-gpu_driver
      gpu_services: *provision-a-host-joins-gpu_driver
      gpu_toolkit: *provision-a-host-joins-gpu_driver
      hardware: *provision-a-host-joins-hardware
      image: *provision-a-host-joins-image
      interface: eth0
      keygen: *provision-a-host-joins-keygen
      login: {address: 10.0.0.1, name: h1, port: 2222}
      logins: &provision-proof-logins [{address: 10.0.0.2, name: h2, port: 2222}, {address: 10.0.0.1, name: h1, port: 2222}]
      member: h1
      nic_driver: *provision-a-host-joins-gpu_driver
      proof: *provision-a-host-joins-proof
      proxy: {}
      reboot: *provision-a-host-joins-reboot
      roles: []
      skipped: false
      ssh_trust: {files: []}
      status: ok
      was_read: true
    h2:
      address: 10.0.0.2
      batch: {}
      changes: []
      container: *provision-a-host-joins-container_
      docker: *provision-a-host-joins-docker
      findings: []
      generation: 1
      gpu_driver: *provision-a-host-joins-gpu_driver
      gpu_services: *provision-a-host-joins-gpu_driver
      gpu_toolkit: *provision-a-host-joins-gpu_driver
      hardware: *provision-a-host-joins-hardware
      image: *provision-a-host-joins-image
      interface: eth0
      keygen: *provision-a-host-joins-keygen
      login: {address: 10.0.0.2, name: h2, port: 2222}
      logins: &provision-proof-logins_ [{address: 10.0.0.1, name: h1, port: 2222}, {address: 10.0.0.2, name: h2, port: 2222}]
      member: h2
      nic_driver: *provision-a-host-joins-gpu_driver
      proof: *provision-a-host-joins-proof
      proxy: {}
      reboot: *provision-a-host-joins-reboot
      roles: []
      skipped: false
      ssh_trust: {files: []}
      status: ok
      was_read: true
  leaving: []
  rounds: []
  shared: {}
  unknown: []
provision, failed proof:
  cluster: *provision-proof-cluster
  driver_rounds: []
  findings: []
  go: true
  has_hardware: true
  hosts:
    h1:
      address: 10.0.0.1
      changes: []
      container: *provision-a-host-joins-container
      docker: *provision-a-host-joins-docker
      findings:
      - evidence: The container can use 0 of the host's 2 GPUs.
        fix: See `dmesg` on the host. railup_gpu_count sets how many to expect.
        host: h1
        id: gpu-not-visible
        severity: error
        step: null
      - device: rdma1
        evidence: ibv_devinfo in the container does not show rdma1 as active.
        fix: '`provision` replaces a container that lacks its devices.'
        host: h1
        id: no-rdma-device
        severity: error
        step: null
      generation: 1
      gpu_driver: *provision-a-host-joins-gpu_driver
      gpu_services: *provision-a-host-joins-gpu_driver
      gpu_toolkit: *provision-a-host-joins-gpu_driver
      hardware: *provision-a-host-joins-hardware
      image: *provision-a-host-joins-image
      interface: eth0
      keygen: *provision-a-host-joins-keygen
      login: {address: 10.0.0.1, name: h1, port: 2222}
      logins: *provision-proof-logins
      member: h1
      nic_driver: *provision-a-host-joins-gpu_driver
      proof: *provision-a-host-joins-proof
      proxy: {}
      reboot: *provision-a-host-joins-reboot
      roles: []
      skipped: false
      ssh_trust: {files: []}
      status: failed
      was_read: true
    h2:
      address: 10.0.0.2
      changes: []
      container: *provision-a-host-joins-container_
      docker: *provision-a-host-joins-docker
      findings:
      - evidence: The container can use 0 of the host's 2 GPUs.
        fix: See `dmesg` on the host. railup_gpu_count sets how many to expect.
        host: h2
        id: gpu-not-visible
        severity: error
        step: null
      - device: rdma1
        evidence: ibv_devinfo in the container does not show rdma1 as active.
        fix: '`provision` replaces a container that lacks its devices.'
        host: h2
        id: no-rdma-device
        severity: error
        step: null
      generation: 1
      gpu_driver: *provision-a-host-joins-gpu_driver
      gpu_services: *provision-a-host-joins-gpu_driver
      gpu_toolkit: *provision-a-host-joins-gpu_driver
      hardware: *provision-a-host-joins-hardware
      image: *provision-a-host-joins-image
      interface: eth0
      keygen: *provision-a-host-joins-keygen
      login: {address: 10.0.0.2, name: h2, port: 2222}
      logins: *provision-proof-logins_
      member: h2
      nic_driver: *provision-a-host-joins-gpu_driver
      proof: *provision-a-host-joins-proof
      proxy: {}
      reboot: *provision-a-host-joins-reboot
      roles: []
      skipped: false
      ssh_trust: {files: []}
      status: failed
      was_read: true
  leaving: []
  rounds: []
  shared: {}
  unknown: []
provision, new mounts:
  cluster: *provision-proof-cluster
  driver_rounds: []
  findings: []
  go: true
  has_hardware: true
  hosts:
    h1:
      address: 10.0.0.1
      batch: {container: 1, ssh_trust: 1}
      changes: &provision-new-mounts-changes [&provision-new-mounts-changes-0 {role: ssh_trust, what: 'Write cluster.json for the members h[1-2]'}, {role: container, what: 'Replace railup-default, as its
            settings have changed'}]
      container:
        capabilities: [SYS_NICE]
        command: *provision-a-host-joins-command
        device_requests: *provision-a-host-joins-device_requests
        devices: *provision-a-host-joins-devices
        env: {NVIDIA_DISABLE_REQUIRE: '1'}
        etc_hosts: {h1: 10.0.0.1}
        flags: [--init, --user=0, --no-healthcheck, --network=host, --cap-add=IPC_LOCK, --shm-size=32G, --hostname=h1, '--add-host=h1:10.0.0.1', '--ulimit=nofile=1048576:1048576', '--ulimit=memlock=-1:-1',
          --env=NVIDIA_DISABLE_REQUIRE=1, '--volume=/var/lib/railup/clusters/default/ssh:/root/.ssh:ro', '--volume=/var/lib/railup/clusters/default/mpi:/root/.openmpi:ro', '--volume=/var/lib/railup/clusters/default/mpi:/root/.prte:ro',
          --device=/dev/nvidia0, --device=/dev/nvidia1, --device=/dev/nvidiactl, --device=/dev/nvidia-uvm, --device=/dev/infiniband, '--gpus=driver=nvidia,count=-1,"capabilities=compute,utility"', --cap-add=SYS_NICE,
          '--mount=type=bind,src=/data,dst=/data,readonly', --env=OMPI_ALLOW_RUN_AS_ROOT=1, --env=OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1]
        groups: []
        guards: *provision-a-host-joins-guards
        hostname: h1
        image: railup/node:ab8b5992d03b
        is_customised: true
        labels: {railup.cluster: default, railup.spec: a8a7642141f1549f}
        mounts: ['src=/data,dst=/data,readonly']
        name: railup-default
        named: {/data: mount}
        privileged: false
        recreate: true
        restart_policy: unless-stopped
        shm_size: 32G
        site: {folder: /var/lib/railup/clusters/default/site, sources: {}}
        ulimits: ['nofile:1048576:1048576', 'memlock:-1:-1']
        volumes: *provision-a-host-joins-volumes
      docker: *provision-a-host-joins-docker
      findings: []
      generation: 1
      gpu_driver: *provision-a-host-joins-gpu_driver
      gpu_services: *provision-a-host-joins-gpu_driver
      gpu_toolkit: *provision-a-host-joins-gpu_driver
      hardware: *provision-a-host-joins-hardware
      image: *provision-a-host-joins-image
      interface: eth0
      keygen: *provision-a-host-joins-keygen
      listen: {address: 10.0.0.1, ports: [2222]}
      login: {address: 10.0.0.1, name: h1, port: 2222}
      logins: *provision-proof-logins
      member: h1
      nic_driver: *provision-a-host-joins-gpu_driver
      proof: *provision-a-host-joins-proof
      proxy: {}
      reboot: *provision-a-host-joins-reboot
      roles: [ssh_trust, container]
      skipped: false
      ssh_trust:
        files:
        - content: |-
            [4 lines as above, 75e64bfd]
                "railup_container_mounts": [
                  "/data:/data:ro"
                ],
                "railup_env": {
                  "NCCL_DEBUG": "WARN"
            [4 lines as above, 931af13c]
          path: /var/lib/railup/clusters/default/cluster.json
          shared: cluster.json
      status: ok
      was_read: true
    h2:
      address: 10.0.0.2
      batch: {container: 2, ssh_trust: 1}
      changes: *provision-new-mounts-changes
      container:
        capabilities: [SYS_NICE]
        command: *provision-a-host-joins-command_
        device_requests: *provision-a-host-joins-device_requests
        devices: *provision-a-host-joins-devices
        env: {NVIDIA_DISABLE_REQUIRE: '1'}
        etc_hosts: {h2: 10.0.0.2}
        flags: [--init, --user=0, --no-healthcheck, --network=host, --cap-add=IPC_LOCK, --shm-size=32G, --hostname=h2, '--add-host=h2:10.0.0.2', '--ulimit=nofile=1048576:1048576', '--ulimit=memlock=-1:-1',
          --env=NVIDIA_DISABLE_REQUIRE=1, '--volume=/var/lib/railup/clusters/default/ssh:/root/.ssh:ro', '--volume=/var/lib/railup/clusters/default/mpi:/root/.openmpi:ro', '--volume=/var/lib/railup/clusters/default/mpi:/root/.prte:ro',
          --device=/dev/nvidia0, --device=/dev/nvidia1, --device=/dev/nvidiactl, --device=/dev/nvidia-uvm, --device=/dev/infiniband, '--gpus=driver=nvidia,count=-1,"capabilities=compute,utility"', --cap-add=SYS_NICE,
          '--mount=type=bind,src=/data,dst=/data,readonly', --env=OMPI_ALLOW_RUN_AS_ROOT=1, --env=OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1]
        groups: []
        guards: *provision-a-host-joins-guards
        hostname: h2
        image: railup/node:ab8b5992d03b
        is_customised: true
        labels: {railup.cluster: default, railup.spec: ca8c9ebc7cf62185}
        mounts: ['src=/data,dst=/data,readonly']
        name: railup-default
        named: {/data: mount}
        privileged: false
        recreate: true
        restart_policy: unless-stopped
        shm_size: 32G
        site: {folder: /var/lib/railup/clusters/default/site, sources: {}}
        ulimits: ['nofile:1048576:1048576', 'memlock:-1:-1']
        volumes: *provision-a-host-joins-volumes
      docker: *provision-a-host-joins-docker
      findings: []
      generation: 1
      gpu_driver: *provision-a-host-joins-gpu_driver
      gpu_services: *provision-a-host-joins-gpu_driver
      gpu_toolkit: *provision-a-host-joins-gpu_driver
      hardware: *provision-a-host-joins-hardware
      image: *provision-a-host-joins-image
      interface: eth0
      keygen: *provision-a-host-joins-keygen
      listen: {address: 10.0.0.2, ports: [2222]}
      login: {address: 10.0.0.2, name: h2, port: 2222}
      logins: *provision-proof-logins_
      member: h2
      nic_driver: *provision-a-host-joins-gpu_driver
      proof: *provision-a-host-joins-proof
      proxy: {}
      reboot: *provision-a-host-joins-reboot
      roles: [ssh_trust, container]
      skipped: false
      ssh_trust: {files: [{content: '[13 lines as above, 96469607]', path: /var/lib/railup/clusters/default/cluster.json, shared: cluster.json}]}
      status: ok
      was_read: true
  leaving: []
  rounds: [{batch: 1, least_left: 2, of: 1, role: ssh_trust}, {batch: 1, least_left: 2, of: 2, role: container}, {batch: 2, least_left: 2, of: 2, role: container}]
  shared: &provision-new-mounts-shared {cluster.json: "{\n  \"changed\": {\n    \"h1\": 1,\n    \"h2\": 1\n[18 lines as above, b2621586]"}
  unknown: []
provision, ready-made image:
  cluster: *provision-proof-cluster
  driver_rounds: []
  findings: []
  go: true
  has_hardware: true
  hosts:
    h1:
      address: 10.0.0.1
      batch: {container: 1, image: 1, ssh_trust: 1}
      changes: &provision-ready-made-image-changes
      - {role: image, what: 'Pull site/train:1'}
      - {role: image, what: 'Check that site/train:1 suits the host'}
      - *provision-new-mounts-changes-0
      - {role: container, what: 'Replace railup-default, as its image has changed'}
      container:
        capabilities: [SYS_NICE]
        command: *provision-a-host-joins-command
        device_requests: *provision-a-host-joins-device_requests
        devices: *provision-a-host-joins-devices
        env: {NVIDIA_DISABLE_REQUIRE: '1'}
        etc_hosts: {h1: 10.0.0.1}
        flags: *provision-a-host-joins-flags
        groups: []
        guards: *provision-a-host-joins-guards
        hostname: h1
        image: site/train:1
        is_customised: false
        labels: {railup.cluster: default, railup.previous: 'railup/node:ab8b5992d03b', railup.spec: ef9c8ceb9a9e1032}
        name: railup-default
        named: {}
        privileged: false
        recreate: true
        restart_policy: unless-stopped
        shm_size: 32G
        site: {folder: /var/lib/railup/clusters/default/site, sources: {}}
        ulimits: ['nofile:1048576:1048576', 'memlock:-1:-1']
        volumes: *provision-a-host-joins-volumes
      docker: *provision-a-host-joins-docker
      findings: []
      generation: 1
      gpu_driver: *provision-a-host-joins-gpu_driver
      gpu_services: *provision-a-host-joins-gpu_driver
      gpu_toolkit: *provision-a-host-joins-gpu_driver
      hardware: *provision-a-host-joins-hardware
      image: &provision-ready-made-image-image
        base: null
        build: false
        files: {}
        load: null
        name: null
        pull: site/train:1
        rebuild: false
        receive: null
        send: null
        staged: []
        tag: site/train:1
        try_pull: null
        uploads: []
        vet:
          driver: {branch: 580, data_centre: true, devices: [9008]}
          gpu: nvidia
          image: site/train:1
          script: &provision-ready-made-image-script |
            # What railup asks of an image. Each function is one question; status 3 means that the image has no such thing.
            PATH=$PATH:/usr/sbin:/sbin
            ABSENT=3

            need() { command -v "$1" >/dev/null || { echo "The image has no $1."; exit $ABSENT; }; }

            libraries() {
                found=$(ldconfig -p | sed -n 's/.*libibverbs\.so\.1 .*=> //p' | head -n 1)
                [ -n "$found" ] || exit $ABSENT
                basename "$(readlink -f "$found")"
            }

            providers() { cat /etc/libibverbs.d/* /usr/local/etc/libibverbs.d/* 2>/dev/null | grep '^driver ' || exit $ABSENT; }

            devices() {
                need ibv_devinfo
                IBV_SHOW_WARNINGS=1 ibv_devinfo -v 2>&1 | grep -E 'hca_id:|port:|\sstate:|active_(width|speed)|Warning|No IB|Failed|rror'
            }

            # loopback PERFTEST_OPTION...
            loopback() {
                need ib_write_bw
                set -- "$@" -p $((20000 + $(od -An -N2 -tu2 /dev/urandom) % 10000)) -s 65536 -n 100 -F --report_gbits
                timeout 120 ib_write_bw "$@" >/tmp/server.txt 2>&1 &
                server=$!
                while kill -0 $server 2>/dev/null; do
                    sleep 1
                    timeout 120 ib_write_bw "$@" 127.0.0.1 >/tmp/client.txt 2>&1 && cat /tmp/client.txt && return
                    grep -q "Couldn't connect" /tmp/client.txt || break
                done
                kill $server 2>/dev/null
                tail -qn 3 /tmp/server.txt /tmp/client.txt 2>/dev/null
                return 1
            }

            ofed() { need ofed_info; ofed_info -s; }

            # gpus COMMAND
            gpus() { sh -c "$1"; }

            toolkit() {
                ls -d /usr/local/cuda/ /opt/rocm/ 2>/dev/null
                cat /opt/rocm/.info/version 2>/dev/null
                ldconfig -p | grep -E 'lib(cudart|amdhip64)\.so' | head -n 1
            }

            # collective nccl|rccl: the loader's, or else one that a Python package carries.
            collective() {
                found=$(ldconfig -p | sed -n "s/.*lib$1\.so\.[0-9] .*=> //p" | head -n 1)
                [ -n "$found" ] || found=$(find /opt /usr /root -name "lib$1.so*" 2>/dev/null | head -n 1)
                [ -n "$found" ] || exit $ABSENT
                readlink -f "$found"
                grep -aoE '[NR]CCL version[ :]+[0-9]+\.[0-9]+\.[0-9]+(\+cuda[0-9]+\.[0-9]+)?' "$found" | sort -r | head -n 1
            }

            # efa_plugin SETUP: the plugin that a rank loads after those lines, if it is one that links libfabric.
            efa_plugin() {
                eval "$1"
                for name in ${NCCL_NET_PLUGIN:-} "libnccl-net${NCCL_NET_PLUGIN:+-$NCCL_NET_PLUGIN}.so"; do
                    loaded=$(env LD_TRACE_LOADED_OBJECTS=1 LD_PRELOAD="$name" /bin/sh 2>/dev/null)
                    echo "$loaded" | grep -q 'libfabric\.so.* => /' || continue
                    echo "$loaded" | grep -F "$name" | grep -o '/[^ ]*' | head -n 1
                    return
                done
                exit $ABSENT
            }

            mpi() { need mpirun; mpirun --version; }

            # program NAME RANKS ARGUMENT...
            program() {
                need "$1"
                file=$(command -v "$1") ranks=$2
                shift 2
                ldd "$file" | grep -E 'libmpi\.so|not found'
                # With orte_, Open MPI 5 passes over the name. It would refuse to start on lo alone.
                timeout 240 mpirun --allow-run-as-root --oversubscribe --bind-to none -np "$ranks" --mca pml ob1 --mca btl self,tcp \
                    --mca btl_tcp_if_include lo --mca orte_oob_tcp_if_include lo "$file" "$@"
            }

            # One login with keys that are made for it, over a pipe: no port is opened.
            login() {
                need ssh
                [ -x /usr/sbin/sshd ] || { echo "The image has no /usr/sbin/sshd."; exit $ABSENT; }
                ls /etc/ssh/ssh_host_*_key 2>/dev/null
                keys=$(mktemp -d)
                mkdir -p /run/sshd
                ssh-keygen -q -t ed25519 -N '' -f "$keys/key" || exit
                echo "self $(cat "$keys/key.pub")" >"$keys/known"
                ssh -F /dev/null -i "$keys/key" -o BatchMode=yes -o "UserKnownHostsFile=$keys/known" -o "ProxyCommand=/usr/sbin/sshd \
            -i -f /dev/null -h $keys/key -o AuthorizedKeysFile=$keys/key.pub -o StrictModes=no -o UsePAM=no" self echo logged in
            }

            # For a CDI spec: the C library, and the libibverbs that the loader would take, with its symbol versions.
            loader() {
                getconf GNU_LIBC_VERSION
                echo "libc $(ldd /bin/sh | sed -n 's/.*libc\.so\.6 => \([^ ]*\).*/\1/p')"
                cached=$(ldconfig -p | sed -n 's/.*libibverbs\.so\.1 .*=> //p')
                for found in $(echo "${LD_LIBRARY_PATH:-}" | tr : '\n' | sed -n 's#^/.*#&/libibverbs.so.1#p') $cached; do
                    [ -e "$found" ] && echo verbs "$found" $(grep -aoE 'IBVERBS_[0-9]+\.[0-9]+' "$found" | sort -u) && break
                done
                true
            }

            "$@"
          whole: true
      interface: eth0
      keygen: *provision-a-host-joins-keygen
      listen: {address: 10.0.0.1, ports: [2222]}
      login: {address: 10.0.0.1, name: h1, port: 2222}
      logins: *provision-proof-logins
      member: h1
      nic_driver: *provision-a-host-joins-gpu_driver
      prefetch: {build: false, pull: 'site/train:1'}
      proof: *provision-a-host-joins-proof
      proxy: {}
      reboot: *provision-a-host-joins-reboot
      roles: [image, ssh_trust, container]
      skipped: false
      sources: &provision-ready-made-image-sources_
        manager: apt
        sources:
          build_mirrors: []
          engine: {}
          files: []
          folders: [/var/lib/docker]
          image: []
          jobs: []
          packages: []
          pull: [{architecture: x86_64, hosts: 2, name: 'site/train:1', reference: '1', registry: docker.io, repository: site/train, setting: railup_image}]
          registries: []
          repositories: []
      ssh_trust: {files: [{content: "[4 lines as above, 75e64bfd]\n    \"railup_image\": \"site/train:1\"\n  }\n}\n", path: /var/lib/railup/clusters/default/cluster.json, shared: cluster.json}]}
      status: ok
      was_read: true
    h2:
      address: 10.0.0.2
      batch: {container: 2, image: 1, ssh_trust: 1}
      changes: *provision-ready-made-image-changes
      container:
        capabilities: [SYS_NICE]
        command: *provision-a-host-joins-command_
        device_requests: *provision-a-host-joins-device_requests
        devices: *provision-a-host-joins-devices
        env: {NVIDIA_DISABLE_REQUIRE: '1'}
        etc_hosts: {h2: 10.0.0.2}
        flags: *provision-a-host-joins-flags_
        groups: []
        guards: *provision-a-host-joins-guards
        hostname: h2
        image: site/train:1
        is_customised: false
        labels: {railup.cluster: default, railup.previous: 'railup/node:ab8b5992d03b', railup.spec: e2e6255675ab3640}
        name: railup-default
        named: {}
        privileged: false
        recreate: true
        restart_policy: unless-stopped
        shm_size: 32G
        site: {folder: /var/lib/railup/clusters/default/site, sources: {}}
        ulimits: ['nofile:1048576:1048576', 'memlock:-1:-1']
        volumes: *provision-a-host-joins-volumes
      docker: *provision-a-host-joins-docker
      findings: []
      generation: 1
      gpu_driver: *provision-a-host-joins-gpu_driver
      gpu_services: *provision-a-host-joins-gpu_driver
      gpu_toolkit: *provision-a-host-joins-gpu_driver
      hardware: *provision-a-host-joins-hardware
      image: *provision-ready-made-image-image
      interface: eth0
      keygen: *provision-a-host-joins-keygen
      listen: {address: 10.0.0.2, ports: [2222]}
      login: {address: 10.0.0.2, name: h2, port: 2222}
      logins: *provision-proof-logins_
      member: h2
      nic_driver: *provision-a-host-joins-gpu_driver
      prefetch: {build: false, pull: 'site/train:1'}
      proof: *provision-a-host-joins-proof
      proxy: {}
      reboot: *provision-a-host-joins-reboot
      roles: [image, ssh_trust, container]
      skipped: false
      sources: *provision-ready-made-image-sources_
      ssh_trust: {files: [{content: '[8 lines as above, ea75dbfc]', path: /var/lib/railup/clusters/default/cluster.json, shared: cluster.json}]}
      status: ok
      was_read: true
  leaving: []
  rounds:
  - {batch: 1, least_left: 2, of: 1, role: image}
  - {batch: 1, least_left: 2, of: 1, role: ssh_trust}
  - {batch: 1, least_left: 2, of: 2, role: container}
  - {batch: 2, least_left: 2, of: 2, role: container}
  shared: *provision-new-mounts-shared
  unknown: []
provision, rotating keys:
  cluster:
    aside: {}
    generation: 2
    id: 9bf15d167aa0e9fc
    left: []
    members:
      h1: *provision-a-host-joins-h1
      h2: {address: 10.0.0.2, client_key: ssh-ed25519 NotMadeYet, host_key: ssh-ed25519 NotMadeYet, port: 2222}
    name: default
    seen: 1
  driver_rounds: []
  findings: []
  go: true
  has_hardware: false
  hosts:
    h1:
      address: 10.0.0.1
      batch: {ssh_trust: 1}
      changes: [&provision-rotating-keys-changes-0 {role: ssh_trust, what: 'Write ssh/authorized_keys, ssh/known_hosts, cluster.json for the members h[1-2]'}]
      container: {name: railup-default}
      findings: []
      generation: 1
      image: {tag: 'railup/node:ab8b5992d03b'}
      interface: eth0
      keygen: *provision-a-host-joins-keygen
      login: {address: 10.0.0.1, name: h1, port: 2222}
      logins: *provision-proof-logins
      member: h1
      proof: {commands: {}}
      roles: [ssh_trust]
      skipped: false
      ssh_trust:
        files:
        - *provision-a-host-joins-files-0
        - *provision-a-host-joins-files-1
        - *provision-a-host-joins-files-3
      status: ok
      was_read: true
    h2:
      address: 10.0.0.2
      batch: {ssh_trust: 1}
      changes:
      - {role: ssh_trust, what: 'Replace the container''s keys: id_ed25519, ssh_host_ed25519_key'}
      - *provision-rotating-keys-changes-0
      container: {name: railup-default}
      findings: []
      generation: 1
      image: {tag: 'railup/node:ab8b5992d03b'}
      interface: eth0
      keygen:
        folder: /var/lib/railup/clusters/default
        folders: []
        guards: *provision-a-host-joins-guards_
        keys: [id_ed25519, ssh_host_ed25519_key]
        reload: railup-default
      login: {address: 10.0.0.2, name: h2, port: 2222}
      logins: *provision-proof-logins_
      member: h2
      proof: {commands: {}}
      roles: [ssh_trust]
      skipped: false
      ssh_trust:
        files:
        - *provision-a-host-joins-files-0
        - *provision-a-host-joins-files-1
        - *provision-a-host-joins-files-3_
      status: ok
      was_read: true
  leaving: []
  rounds: [{batch: 1, least_left: 2, of: 1, role: ssh_trust}]
  shared:
    cluster.json: |-
      {
        "changed": {
          "h1": 1,
          "h2": 2
      [18 lines as above, 4ebe1d91]
    ssh/authorized_keys: |
      ssh-ed25519 011675ef6dae4991f97d7cb0e8df5a49 h1
      ssh-ed25519 NotMadeYet h2
    ssh/known_hosts: |
      [10.0.0.1]:2222 ssh-ed25519 ce422048a5f300e788f8e62a19d02e64
      [10.0.0.2]:2222 ssh-ed25519 NotMadeYet
  unknown: []
use plain:
  cluster: &use-plain-cluster
    aside: {}
    generation: 1
    id: e349b3fd5f93afdd
    left: []
    members: &use-plain-members {h1: *provision-a-host-joins-h1}
    name: default
    seen: 1
  driver_rounds: []
  findings: []
  go: true
  has_hardware: false
  hosts:
    h1:
      address: 10.0.0.1
      batch: {}
      changes: []
      findings: []
      generation: 1
      interface: eth0
      member: h1
      node:
        address: 10.0.0.1
        env: {NCCL_SOCKET_IFNAME: =eth0}
        env_reasons: &use-plain-env_reasons {NCCL_SOCKET_IFNAME: the hosts reach each other over this interface}
        faults: []
        gpu_vendor: null
        gpus: []
        gpus_due: 0
        gpus_on_bus: 0
        health:
        - evidence: The host has no RDMA NIC, so jobs between hosts use TCP.
          fix: If it should have one, look for it in `lspci`.
          host: h1
          id: no-rdma-device
          severity: info
          step: null
        interface: eth0
        is_virtual: false
        mpi_env: {OMPI_MCA_btl_tcp_if_include: eth0, OMPI_MCA_pml: ob1}
        name: h1
        nic_stack: null
        other_ports: []
        overrides: {}
        rails: []
        rails_due: 0
        site_env: {}
        site_files: []
        site_findings: []
        traffic_class: null
        vendor_env: []
        versions: {kernel: 5.15.0-119-generic, os: ubuntu 22.04}
      ready: {container: railup-default, has_rdma: false, nic_stack: null, rails: [], shared_interface: false}
      roles: []
      settings: {}
      skipped: false
      status: ok
      was_read: true
  leaving: []
  rounds: []
  shared: {}
  unknown: []
use softroce:
  cluster: *use-plain-cluster
  driver_rounds: []
  findings: []
  go: true
  has_hardware: false
  hosts:
    h1:
      address: 10.0.0.1
      batch: {}
      changes: []
      findings: []
      generation: 1
      interface: eth0
      member: h1
      node:
        address: 10.0.0.1
        env: &use-softroce-env {NCCL_IB_GID_INDEX: '1', NCCL_IB_HCA: '=rdma0:1,rdma1:1', NCCL_SOCKET_IFNAME: =eth0}
        env_reasons: &use-softroce-env_reasons
          NCCL_IB_GID_INDEX: each rail has its routable RoCE v2 GID there just now
          NCCL_IB_HCA: &use-softroce-NCCL_IB_HCA the rails and no other port; without the = each name would be a prefix
          NCCL_SOCKET_IFNAME: the hosts reach each other over this interface
        faults: []
        gpu_vendor: null
        gpus: []
        gpus_due: 0
        gpus_on_bus: 0
        health: []
        interface: eth0
        is_virtual: false
        mpi_env:
          OMPI_MCA_btl_tcp_if_include: eth0
          OMPI_MCA_pml: ucx
          OMPI_MCA_pml_ucx_devices: any
          OMPI_MCA_pml_ucx_tls: any
          UCX_IB_GID_INDEX: '1'
          UCX_NET_DEVICES: rdma0:1
          UCX_TLS: rc_verbs,ud_verbs,self,sm
          UCX_UD_VERBS_ETH_DGID_CHECK: n
        name: h1
        nic_stack: softroce
        other_ports: []
        overrides: {}
        rails: &use-softroce-rails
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
        site_findings: []
        traffic_class: null
        vendor_env: []
        versions: {kernel: 5.15.0-119-generic, nic_driver: rdma_rxe inbox, nic_firmware: 1.0.0, os: ubuntu 22.04}
      ready:
        container: railup-default
        has_rdma: true
        nic_stack: softroce
        rails: *use-softroce-rails
        shared_interface: false
      roles: []
      settings: {railup_nic: softroce, railup_softroce_interface: rail0}
      skipped: false
      status: ok
      was_read: true
  leaving: []
  rounds: []
  shared: {}
  unknown: []
use intel:
  cluster: *use-plain-cluster
  driver_rounds: []
  findings: []
  go: true
  has_hardware: false
  hosts:
    h1:
      address: 10.0.0.1
      batch: {}
      changes: []
      findings: []
      generation: 1
      interface: eth0
      member: h1
      node:
        address: 10.0.0.1
        env: *use-softroce-env
        env_reasons: *use-softroce-env_reasons
        faults: []
        gpu_vendor: null
        gpus: []
        gpus_due: 0
        gpus_on_bus: 0
        health: []
        interface: eth0
        is_virtual: false
        mpi_env: &use-intel-mpi_env
          OMPI_MCA_btl_tcp_if_include: eth0
          OMPI_MCA_pml: ucx
          OMPI_MCA_pml_ucx_devices: any
          OMPI_MCA_pml_ucx_tls: any
          UCX_IB_GID_INDEX: '1'
          UCX_NET_DEVICES: rdma0:1
          UCX_TLS: rc_verbs,ud_verbs,self,sm
        name: h1
        nic_stack: intel
        other_ports: []
        overrides: {}
        rails: &use-intel-rails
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
        site_findings: []
        traffic_class: null
        vendor_env: []
        versions: {kernel: 5.15.0-119-generic, nic_driver: irdma inbox, nic_firmware: 1.0.0, os: ubuntu 22.04}
      ready:
        container: railup-default
        has_rdma: true
        nic_stack: intel
        rails: *use-intel-rails
        shared_interface: false
      roles: []
      settings: {}
      skipped: false
      status: ok
      was_read: true
  leaving: []
  rounds: []
  shared: {}
  unknown: []
use nvidia-mellanox:
  cluster: *use-plain-cluster
  driver_rounds: []
  findings: []
  go: true
  has_hardware: false
  hosts:
    h1: &use-nvidia-mellanox-h1
      address: 10.0.0.1
      batch: {}
      changes: []
      findings: []
      generation: 1
      interface: eth0
      member: h1
      node:
        address: 10.0.0.1
        env: &use-nvidia-mellanox-env {NCCL_IB_GID_INDEX: '3', NCCL_IB_HCA: '=rdma0:1,rdma1:1', NCCL_SOCKET_IFNAME: =eth0}
        env_reasons: *use-softroce-env_reasons
        faults: []
        gpu_vendor: nvidia
        gpus: &use-nvidia-mellanox-gpus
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
        gpus_due: 0
        gpus_on_bus: 2
        health: []
        interface: eth0
        is_virtual: false
        mpi_env: &use-nvidia-mellanox-mpi_env
          OMPI_MCA_btl_tcp_if_include: eth0
          OMPI_MCA_pml: ucx
          OMPI_MCA_pml_ucx_devices: any
          OMPI_MCA_pml_ucx_tls: any
          UCX_IB_GID_INDEX: '3'
          UCX_NET_DEVICES: rdma0:1
          UCX_TLS: rc_verbs,ud_verbs,self,sm
        name: h1
        nic_stack: mellanox
        other_ports: []
        overrides: {}
        rails: *provision-a-host-joins-rails
        rails_due: 0
        site_env: {}
        site_files: []
        site_findings: []
        traffic_class: null
        vendor_env: []
        versions: &use-nvidia-mellanox-versions {gpu_driver: 580.82.07, kernel: 5.15.0-119-generic, nic_driver: mlx5_ib inbox, nic_firmware: 1.0.0, os: ubuntu 22.04}
      ready: &use-nvidia-mellanox-ready
        container: railup-default
        has_rdma: true
        nic_stack: mellanox
        rails: *provision-a-host-joins-rails
        shared_interface: false
      roles: []
      settings: {}
      skipped: false
      status: ok
      was_read: true
  leaving: []
  rounds: []
  shared: {}
  unknown: []
use nvidia-doca:
  cluster: *use-plain-cluster
  driver_rounds: []
  findings: []
  go: true
  has_hardware: false
  hosts:
    h1:
      address: 10.0.0.1
      batch: {}
      changes: []
      findings: []
      generation: 1
      interface: eth0
      member: h1
      node:
        address: 10.0.0.1
        env: {NCCL_IB_HCA: '=rdma0:1,rdma1:1', NCCL_SOCKET_IFNAME: =eth0}
        env_reasons: &use-nvidia-doca-env_reasons {NCCL_IB_HCA: *use-softroce-NCCL_IB_HCA, NCCL_SOCKET_IFNAME: the hosts reach each other over this interface}
        faults: []
        gpu_vendor: nvidia
        gpus:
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
        gpus_due: 0
        gpus_on_bus: 2
        health: []
        interface: eth0
        is_virtual: false
        mpi_env: &use-nvidia-doca-mpi_env {OMPI_MCA_btl_tcp_if_include: eth0, OMPI_MCA_pml: ucx, OMPI_MCA_pml_ucx_devices: any, OMPI_MCA_pml_ucx_tls: any, UCX_NET_DEVICES: 'rdma0:1', UCX_TLS: 'rc_verbs,ud_verbs,self,sm'}
        name: h1
        nic_stack: mellanox
        other_ports: []
        overrides: {}
        rails: &use-nvidia-doca-rails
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
        site_findings: []
        traffic_class: null
        vendor_env: []
        versions: {gpu_driver: 580.82.07, kernel: 5.15.0-119-generic, nic_driver: mlx5_ib inbox, nic_firmware: 1.0.0, ofed: OFED-internal-25.10, os: ubuntu 22.04}
      ready:
        container: railup-default
        has_rdma: true
        nic_stack: mellanox
        rails: *use-nvidia-doca-rails
        shared_interface: false
      roles: []
      settings: {railup_nic_driver: doca}
      skipped: false
      status: ok
      was_read: true
  leaving: []
  rounds: []
  shared: {}
  unknown: []
use nvidia-mlnx-ofed:
  cluster: *use-plain-cluster
  driver_rounds: []
  findings: []
  go: true
  has_hardware: false
  hosts:
    h1:
      address: 10.0.0.1
      batch: {}
      changes: []
      findings: []
      generation: 1
      interface: eth0
      member: h1
      node:
        address: 10.0.0.1
        env: {NCCL_IB_HCA: '=rdma0:1,rdma1:1', NCCL_SOCKET_IFNAME: =eth0}
        env_reasons: *use-nvidia-doca-env_reasons
        faults: []
        gpu_vendor: nvidia
        gpus:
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
        gpus_due: 0
        gpus_on_bus: 2
        health: []
        interface: eth0
        is_virtual: false
        mpi_env: *use-nvidia-doca-mpi_env
        name: h1
        nic_stack: mellanox
        other_ports: []
        overrides: {}
        rails: &use-nvidia-mlnx-ofed-rails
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
        site_findings: []
        traffic_class: null
        vendor_env: []
        versions: {gpu_driver: 580.82.07, kernel: 5.15.0-119-generic, nic_driver: mlx5_ib inbox, nic_firmware: 1.0.0, ofed: MLNX_OFED_LINUX-24.10-3.2.5.0, os: ubuntu 22.04}
      ready:
        container: railup-default
        has_rdma: true
        nic_stack: mellanox
        rails: *use-nvidia-mlnx-ofed-rails
        shared_interface: false
      roles: []
      settings: {railup_nic_driver: mlnx-ofed, railup_nic_driver_version: 24.10-3.2.5.0, railup_nic_file_sha256: abababababababababababababababababababababababababababababababab}
      skipped: false
      status: ok
      was_read: true
  leaving: []
  rounds: []
  shared: {}
  unknown: []
use nvidia-efa:
  cluster: *use-plain-cluster
  driver_rounds: []
  findings: []
  go: true
  has_hardware: false
  hosts:
    h1:
      address: 10.0.0.1
      batch: {}
      changes: []
      findings: []
      generation: 1
      interface: eth0
      member: h1
      node:
        address: 10.0.0.1
        env: {NCCL_SOCKET_IFNAME: =eth0}
        env_reasons: *use-plain-env_reasons
        faults: []
        gpu_vendor: nvidia
        gpus:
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
        gpus_due: 0
        gpus_on_bus: 2
        health: []
        interface: eth0
        is_virtual: false
        mpi_env: {OMPI_MCA_btl_tcp_if_include: eth0, OMPI_MCA_mtl: ofi, OMPI_MCA_mtl_ofi_provider_include: efa, OMPI_MCA_pml: cm}
        name: h1
        nic_stack: efa
        other_ports: []
        overrides: {}
        rails: &use-nvidia-efa-rails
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
        site_findings: []
        traffic_class: null
        vendor_env: []
        versions: {gpu_driver: 580.82.07, kernel: 5.15.0-119-generic, nic_driver: efa inbox, nic_firmware: 1.0.0, os: ubuntu 22.04}
      ready:
        container: railup-default
        has_rdma: true
        nic_stack: efa
        rails: *use-nvidia-efa-rails
        shared_interface: false
      roles: []
      settings: {railup_nic_driver: efa}
      skipped: false
      status: ok
      was_read: true
  leaving: []
  rounds: []
  shared: {}
  unknown: []
use amd-mellanox:
  cluster: *use-plain-cluster
  driver_rounds: []
  findings: []
  go: true
  has_hardware: false
  hosts:
    h1:
      address: 10.0.0.1
      batch: {}
      changes: []
      findings: []
      generation: 1
      interface: eth0
      member: h1
      node:
        address: 10.0.0.1
        env: {NCCL_IB_HCA: '=rdma0:1,rdma1:1', NCCL_SOCKET_IFNAME: =eth0}
        env_reasons: *use-nvidia-doca-env_reasons
        faults: []
        gpu_vendor: amd
        gpus:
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
        gpus_due: 0
        gpus_on_bus: 2
        health: []
        interface: eth0
        is_virtual: false
        mpi_env: *use-nvidia-doca-mpi_env
        name: h1
        nic_stack: mellanox
        other_ports: []
        overrides: {}
        rails: &use-amd-mellanox-rails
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
        site_findings: []
        traffic_class: null
        vendor_env: []
        versions: {gpu_driver: 6.16.13, kernel: 5.15.0-119-generic, nic_driver: mlx5_ib inbox, nic_firmware: 1.0.0, os: ubuntu 22.04}
      ready:
        container: railup-default
        has_rdma: true
        nic_stack: mellanox
        rails: *use-amd-mellanox-rails
        shared_interface: false
      roles: []
      settings: {}
      skipped: false
      status: ok
      was_read: true
  leaving: []
  rounds: []
  shared: {}
  unknown: []
use amd-broadcom:
  cluster: *use-plain-cluster
  driver_rounds: []
  findings: []
  go: true
  has_hardware: false
  hosts:
    h1:
      address: 10.0.0.1
      batch: {}
      changes: []
      findings: []
      generation: 1
      interface: eth0
      member: h1
      node:
        address: 10.0.0.1
        env: {HSA_NO_SCRATCH_RECLAIM: '1', NCCL_IB_GID_INDEX: '3', NCCL_IB_HCA: '=rdma0:1,rdma1:1', NCCL_SOCKET_IFNAME: =eth0}
        env_reasons: &use-amd-broadcom-env_reasons
          HSA_NO_SCRATCH_RECLAIM: RCCL stops without it if ROCm or the GPU's firmware is old
          NCCL_IB_GID_INDEX: each rail has its routable RoCE v2 GID there just now
          NCCL_IB_HCA: *use-softroce-NCCL_IB_HCA
          NCCL_SOCKET_IFNAME: the hosts reach each other over this interface
        faults: []
        gpu_vendor: amd
        gpus: &use-amd-broadcom-gpus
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
        gpus_due: 0
        gpus_on_bus: 2
        health: []
        interface: eth0
        is_virtual: false
        mpi_env: *use-nvidia-mellanox-mpi_env
        name: h1
        nic_stack: broadcom
        other_ports: []
        overrides: {}
        rails: *provision-a-host-joins-rails
        rails_due: 0
        site_env: {}
        site_files: []
        site_findings: []
        traffic_class: null
        vendor_env: [HSA_NO_SCRATCH_RECLAIM]
        versions: {gpu_driver: 6.16.13, kernel: 5.15.0-119-generic, nic_driver: bnxt_re inbox, nic_firmware: 1.0.0, os: ubuntu 22.04}
      ready:
        container: railup-default
        has_rdma: true
        nic_stack: broadcom
        rails: *provision-a-host-joins-rails
        shared_interface: false
      roles: []
      settings:
        railup_broadcom_key_fingerprint: AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
        railup_image_files: {nic: {sha256: abababababababababababababababababababababababababababababababab, source: 'host:/opt/libbnxt_re-233.0.152.2.tar.gz'}}
        railup_nic_driver: broadcom
      skipped: false
      status: ok
      was_read: true
  leaving: []
  rounds: []
  shared: {}
  unknown: []
use amd-ainic:
  cluster: *use-plain-cluster
  driver_rounds: []
  findings: []
  go: true
  has_hardware: false
  hosts:
    h1:
      address: 10.0.0.1
      batch: {}
      changes: []
      findings: []
      generation: 1
      interface: eth0
      member: h1
      node:
        address: 10.0.0.1
        env: {HSA_NO_SCRATCH_RECLAIM: '1', NCCL_IB_GID_INDEX: '1', NCCL_IB_HCA: '=rdma0:1,rdma1:1', NCCL_SOCKET_IFNAME: =eth0, RCCL_AINIC_ROCE: '1'}
        env_reasons:
          HSA_NO_SCRATCH_RECLAIM: RCCL stops without it if ROCm or the GPU's firmware is old
          NCCL_IB_GID_INDEX: each rail has its routable RoCE v2 GID there just now
          NCCL_IB_HCA: *use-softroce-NCCL_IB_HCA
          NCCL_SOCKET_IFNAME: the hosts reach each other over this interface
          RCCL_AINIC_ROCE: it turns on RCCL's own transport for Pollara, from ROCm 7.2.1
        faults: []
        gpu_vendor: amd
        gpus:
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
        gpus_due: 0
        gpus_on_bus: 2
        health:
        - devices: [rdma0, rdma1]
          evidence: 'No traffic class is set for Pollara, and `nicctl show qos` gave no answer: it must be installed, and needs root and a physical function. On a fabric with PFC, RCCL''s data may be dropped.'
          fix: Set railup_traffic_class to four times the DSCP of the fabric's lossless priority, often 104, and NCCL_IB_FIFO_TC in railup_env to four times that of its strict one, often 192. On a fabric
            without PFC, set the class to 0.
          host: h1
          id: traffic-class-unset
          severity: warning
          step: null
        interface: eth0
        is_virtual: false
        mpi_env: *use-intel-mpi_env
        name: h1
        nic_stack: ainic
        other_ports: []
        overrides: {}
        rails: &use-amd-ainic-rails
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
        site_findings: []
        traffic_class: null
        vendor_env: [HSA_NO_SCRATCH_RECLAIM, RCCL_AINIC_ROCE]
        versions: {gpu_driver: 6.16.13, kernel: 5.15.0-119-generic, nic_driver: ionic_rdma inbox, nic_firmware: 1.0.0, os: ubuntu 22.04}
      ready:
        container: railup-default
        has_rdma: true
        nic_stack: ainic
        rails: *use-amd-ainic-rails
        shared_interface: false
      roles: []
      settings: {railup_nic_driver_version: 1.117.5-a-56}
      skipped: false
      status: ok
      was_read: true
  leaving: []
  rounds: []
  shared: {}
  unknown: []
use amd-mango:
  cluster: *use-plain-cluster
  driver_rounds: []
  findings: []
  go: true
  has_hardware: false
  hosts:
    h1:
      address: 10.0.0.1
      batch: {}
      changes: []
      findings: []
      generation: 1
      interface: eth0
      member: h1
      node:
        address: 10.0.0.1
        env: {HSA_NO_SCRATCH_RECLAIM: '1', NCCL_IB_GID_INDEX: '1', NCCL_IB_HCA: '=rdma0:1,rdma1:1', NCCL_SOCKET_IFNAME: =eth0}
        env_reasons: *use-amd-broadcom-env_reasons
        faults: []
        gpu_vendor: amd
        gpus: *use-amd-broadcom-gpus
        gpus_due: 0
        gpus_on_bus: 2
        health: []
        interface: eth0
        is_virtual: false
        mpi_env: *use-intel-mpi_env
        name: h1
        nic_stack: mango
        other_ports: []
        overrides: {}
        rails: *use-amd-ainic-rails
        rails_due: 0
        site_env: {}
        site_files: []
        site_findings: []
        traffic_class: null
        vendor_env: [HSA_NO_SCRATCH_RECLAIM]
        versions: {gpu_driver: 6.16.13, kernel: 5.15.0-119-generic, nic_driver: mango inbox, nic_firmware: 1.0.0, os: ubuntu 22.04}
      ready:
        container: railup-default
        has_rdma: true
        nic_stack: mango
        rails: *use-amd-ainic-rails
        shared_interface: false
      roles: []
      settings:
        railup_image_files: {nic: {sha256: abababababababababababababababababababababababababababababababab, source: 'host:/opt/m.deb'}}
        railup_nic_file: host:/opt/mango.deb
        railup_nic_file_sha256: abababababababababababababababababababababababababababababababab
      skipped: false
      status: ok
      was_read: true
  leaving: []
  rounds: []
  shared: {}
  unknown: []
use, with a stranger:
  cluster: *provision-proof-cluster
  driver_rounds: []
  findings: []
  go: false
  has_hardware: false
  hosts:
    h1: *use-nvidia-mellanox-h1
    h2:
      address: 10.0.0.2
      batch: {}
      changes: []
      findings: []
      generation: 1
      interface: eth0
      member: h2
      node:
        address: 10.0.0.2
        env: *use-nvidia-mellanox-env
        env_reasons: *use-softroce-env_reasons
        faults: []
        gpu_vendor: nvidia
        gpus: *use-nvidia-mellanox-gpus
        gpus_due: 0
        gpus_on_bus: 2
        health: []
        interface: eth0
        is_virtual: false
        mpi_env: *use-nvidia-mellanox-mpi_env
        name: h2
        nic_stack: mellanox
        other_ports: []
        overrides: {}
        rails: *provision-a-host-joins-rails
        rails_due: 0
        site_env: {}
        site_files: []
        site_findings: []
        traffic_class: null
        vendor_env: []
        versions: *use-nvidia-mellanox-versions
      ready: *use-nvidia-mellanox-ready
      roles: []
      settings: {}
      skipped: false
      status: ok
      was_read: true
    h3:
      address: null
      changes: []
      findings: [{evidence: It is not a member of the cluster default., fix: 'Run `provision`, or leave the host out with --exclude.', host: h3, id: not-provisioned, severity: error, step: null}]
      generation: null
      interface: null
      member: h3
      roles: []
      skipped: false
      status: failed
      was_read: true
  leaving: []
  rounds: []
  shared: {}
  unknown: []
teardown:
  cluster: {aside: {}, generation: 2, id: 9bf15d167aa0e9fc, left: [h1, h2], members: {}, name: default, seen: 1}
  driver_rounds: []
  findings: []
  go: true
  has_hardware: false
  hosts:
    h1:
      address: null
      batch: {teardown: 1}
      changes: &teardown-changes [{role: teardown, what: Remove the container railup-default}, {role: teardown, what: Remove the keys and the record in /var/lib/railup/clusters/default}]
      findings: []
      generation: 1
      interface: null
      leaves_as: h1
      leaving: &teardown-leaving
        cluster: default
        guards:
        - {cluster: default, evidence: Removing railup-default would end, harm: container-removal}
        - {cluster: default, evidence: 'Leaving the cluster would end its workloads:', harm: workload-removal}
      member: h1
      roles: []
      skipped: false
      status: ok
      teardown: &teardown-teardown {container: railup-default, folder: /var/lib/railup/clusters/default, purges: false, workloads: []}
      was_read: true
    h2: &teardown-h2
      address: null
      batch: {teardown: 1}
      changes: *teardown-changes
      findings: []
      generation: 1
      interface: null
      leaves_as: h2
      leaving: *teardown-leaving
      member: h2
      roles: []
      skipped: false
      status: ok
      teardown: *teardown-teardown
      was_read: true
  leaving: [h1, h2]
  rounds: []
  shared: {}
  unknown: []
teardown of one:
  cluster:
    aside: {}
    generation: 2
    id: 9bf15d167aa0e9fc
    left: [h2]
    members: *use-plain-members
    name: default
    seen: 1
  driver_rounds: []
  findings: []
  go: true
  has_hardware: false
  hosts:
    h1:
      address: 10.0.0.1
      batch: {ssh_trust: 1}
      changes: [{role: ssh_trust, what: 'Write ssh/authorized_keys, ssh/known_hosts, ssh/config, cluster.json for the members h1'}]
      findings: []
      generation: 1
      interface: eth0
      member: h1
      roles: [ssh_trust]
      skipped: false
      ssh_trust: *provision-a-host-joins-ssh_trust
      status: ok
      was_read: true
    h2: *teardown-h2
  leaving: [h2]
  rounds: [{batch: 1, least_left: 2, of: 1, role: ssh_trust}]
  shared:
    cluster.json: |-
      [7 lines as above, e1b3c2fc]
        "left": {
          "h2": {
            "times": 1
      [10 lines as above, 1268f2bb]
    ssh/authorized_keys: |
      ssh-ed25519 011675ef6dae4991f97d7cb0e8df5a49 h1
    ssh/config: '[9 lines as above, 48b68c85]'
    ssh/known_hosts: |
      [10.0.0.1]:2222 ssh-ed25519 ce422048a5f300e788f8e62a19d02e64
  unknown: []
teardown's outcome:
  cluster: *provision-proof-cluster
  driver_rounds: []
  findings: []
  go: true
  has_hardware: false
  hosts:
    h1: {address: null, batch: {}, changes: [], findings: [], generation: 1, interface: null, is_clean: false, member: h1, roles: [], skipped: false, status: ok, was_read: true}
    h2: {address: null, batch: {}, changes: [], findings: [], generation: 1, interface: null, is_clean: false, member: h2, roles: [], skipped: false, status: ok, was_read: true}
    h3: {address: null, batch: {}, changes: [], findings: [], generation: null, interface: null, is_clean: true, member: h3, roles: [], skipped: false, status: ok, was_read: true}
  leaving: []
  rounds: []
  shared: {}
  unknown: []
set-aside:
  cluster:
    aside: {h2: It flaps.}
    generation: 2
    id: 9bf15d167aa0e9fc
    left: []
    members: *provision-proof-members
    name: default
    seen: 1
  driver_rounds: []
  findings: []
  go: true
  has_hardware: false
  hosts: &set-aside-hosts
    h1:
      address: 10.0.0.1
      batch: {ssh_trust: 1}
      changes: &set-aside-changes [*provision-new-mounts-changes-0]
      findings: []
      generation: 1
      interface: eth0
      member: h1
      roles: [ssh_trust]
      skipped: false
      ssh_trust: {files: [*provision-a-host-joins-files-3]}
      status: ok
      was_read: true
    h2:
      address: 10.0.0.2
      batch: {ssh_trust: 1}
      changes: *set-aside-changes
      findings: []
      generation: 1
      interface: eth0
      member: h2
      roles: [ssh_trust]
      skipped: false
      ssh_trust: {files: [*provision-a-host-joins-files-3_]}
      status: ok
      was_read: true
  leaving: []
  rounds: [{batch: 1, least_left: 2, of: 1, role: ssh_trust}]
  shared: {cluster.json: "{\n  \"aside\": {\n    \"h2\": \"It flaps.\"\n[8 lines as above, 980d0a29]\n  \"judged\": {\n[16 lines as above, 2dfa2cc5]"}
  unknown: []
release:
  cluster:
    aside: {}
    generation: 2
    id: 9bf15d167aa0e9fc
    left: []
    members: *provision-proof-members
    name: default
    seen: 1
  driver_rounds: []
  findings: []
  go: true
  has_hardware: false
  hosts: *set-aside-hosts
  leaving: []
  rounds: [{batch: 1, least_left: 2, of: 1, role: ssh_trust}]
  shared: {cluster.json: '[25 lines as above, a8e02b4b]'}
  unknown: []
build-image:
  cluster: *provision-proof-cluster
  driver_rounds: []
  findings: []
  go: true
  has_hardware: true
  hosts:
    h1:
      address: null
      batch: {image: 1}
      changes: &build-image-changes [{role: image, what: 'Build railup/node:ab8b5992d03b from nvidia/cuda:13.0.2-devel-ubuntu24.04 (cuda, inbox), afresh'}, {role: image, what: 'Name it team/train:1'}]
      findings: []
      generation: 1
      image: &build-image-image
        base: nvidia/cuda:13.0.2-devel-ubuntu24.04
        build: true
        files: [Dockerfile, allreduce.c, cuda_check.c, railup-build]
        id: null
        load: null
        name: team/train:1
        pull: nvidia/cuda:13.0.2-devel-ubuntu24.04
        rebuild: true
        receive: null
        send: null
        staged: []
        tag: railup/node:ab8b5992d03b
        try_pull: null
        uploads: []
        vet: *provision-a-host-joins-vet
      interface: null
      member: h1
      prefetch: {build: false, pull: 'nvidia/cuda:13.0.2-devel-ubuntu24.04'}
      proxy: {}
      roles: [image]
      skipped: false
      sources: &build-image-sources_
        manager: apt
        sources:
          build_mirrors: [{is_needed: true, url: 'http://archive.ubuntu.com'}]
          engine: {}
          files: []
          folders: [/var/lib/docker]
          image: *provision-a-host-joins-image__
          jobs: []
          packages: []
          pull:
          - architecture: x86_64
            hosts: 2
            name: nvidia/cuda:13.0.2-devel-ubuntu24.04
            reference: 13.0.2-devel-ubuntu24.04
            registry: docker.io
            repository: nvidia/cuda
            setting: railup_image_base
          registries: []
          repositories: []
      status: ok
      was_read: true
    h2:
      address: null
      batch: {image: 1}
      changes: *build-image-changes
      findings: []
      generation: 1
      image: *build-image-image
      interface: null
      member: h2
      prefetch: {build: false, pull: 'nvidia/cuda:13.0.2-devel-ubuntu24.04'}
      proxy: {}
      roles: [image]
      skipped: false
      sources: *build-image-sources_
      status: ok
      was_read: true
  leaving: []
  rounds: [{batch: 1, least_left: 2, of: 1, role: image}]
  shared: {}
  unknown: []
commit-image:
  cluster: *provision-proof-cluster
  driver_rounds: []
  findings: []
  go: true
  has_hardware: true
  hosts:
    h1:
      address: null
      batch: {image: 1}
      changes: [{role: image, what: 'Commit railup-default as team/train:1'}]
      commit: &commit-image-commit {container: railup-default, keys: /var/lib/railup/clusters/*/ssh/*}
      findings: []
      generation: 1
      image: &commit-image-image
        base: null
        build: false
        files: {}
        id: null
        load: null
        name: team/train:1
        pull: null
        rebuild: false
        receive: null
        send: null
        staged: []
        tag: ''
        try_pull: null
        uploads: []
        vet: null
      interface: null
      member: h1
      outcome: {left_out: []}
      proxy: {}
      roles: [image]
      skipped: false
      status: ok
      was_read: true
    h2:
      address: null
      batch: {image: 1}
      changes: [{role: image, what: 'Commit railup-default as team/train:1'}]
      commit: *commit-image-commit
      findings: []
      generation: 1
      image: *commit-image-image
      interface: null
      member: h2
      outcome: {left_out: []}
      proxy: {}
      roles: [image]
      skipped: false
      status: ok
      was_read: true
  leaving: []
  rounds: [{batch: 1, least_left: 2, of: 1, role: image}]
  shared: {}
  unknown: []
push-image:
  cluster: *provision-proof-cluster
  driver_rounds: []
  findings: []
  go: true
  has_hardware: true
  hosts:
    h1:
      address: null
      batch: {image: 1}
      changes: [{role: image, what: 'Push railup/node:ab8b5992d03b as registry.example/train:1'}]
      findings: []
      generation: 1
      image:
        base: null
        build: false
        files: {}
        id: x
        load: null
        name: null
        pull: null
        rebuild: false
        receive: null
        send: {remote: 'registry.example/train:1'}
        staged: []
        tag: railup/node:ab8b5992d03b
        try_pull: null
        uploads: []
        vet: null
      interface: null
      member: h1
      outcome: {pushed: 'registry.example/train:1'}
      proxy: {}
      roles: [image]
      skipped: false
      sources:
        manager: apt
        sources: {build_mirrors: [], engine: {}, files: [], folders: [], image: [], jobs: [], packages: [], pull: [], registries: [registry.example], repositories: []}
      status: ok
      was_read: true
    h2:
      address: null
      batch: {}
      changes: []
      findings: []
      generation: 1
      image: &push-image-image_
        base: null
        build: false
        files: {}
        id: x
        load: null
        name: null
        pull: null
        rebuild: false
        receive: null
        send: null
        staged: []
        tag: railup/node:ab8b5992d03b
        try_pull: null
        uploads: []
        vet: null
      interface: null
      member: h2
      outcome: {pushed: null}
      proxy: {}
      roles: []
      skipped: false
      status: ok
      was_read: true
  leaving: []
  rounds: [{batch: 1, least_left: 2, of: 1, role: image}]
  shared: {}
  unknown: []
pull-image:
  cluster: *provision-proof-cluster
  driver_rounds: []
  findings: []
  go: true
  has_hardware: true
  hosts:
    h1:
      address: null
      batch: {image: 1}
      changes: [{role: image, what: 'Pull registry.example/train:1'}]
      findings: []
      generation: 1
      image: &pull-image-image
        base: null
        build: false
        files: {}
        id: null
        load: null
        name: null
        pull: registry.example/train:1
        rebuild: false
        receive: null
        send: null
        staged: []
        tag: registry.example/train:1
        try_pull: null
        uploads: []
        vet: null
      interface: null
      member: h1
      proxy: {}
      roles: [image]
      skipped: false
      sources: &pull-image-sources_
        manager: apt
        sources:
          build_mirrors: []
          engine: {}
          files: []
          folders: [/var/lib/docker]
          image: []
          jobs: []
          packages: []
          pull: [{architecture: x86_64, hosts: 2, name: 'registry.example/train:1', reference: '1', registry: registry.example, repository: train, setting: --image (railup_image)}]
          registries: []
          repositories: []
      status: ok
      was_read: true
    h2:
      address: null
      batch: {image: 1}
      changes: [{role: image, what: 'Pull registry.example/train:1'}]
      findings: []
      generation: 1
      image: *pull-image-image
      interface: null
      member: h2
      proxy: {}
      roles: [image]
      skipped: false
      sources: *pull-image-sources_
      status: ok
      was_read: true
  leaving: []
  rounds: [{batch: 1, least_left: 2, of: 1, role: image}]
  shared: {}
  unknown: []
verify-image:
  cluster: *provision-proof-cluster
  driver_rounds: []
  findings: []
  go: true
  has_hardware: true
  hosts:
    h1:
      address: null
      batch: {}
      changes: []
      findings: []
      generation: 1
      image: *push-image-image_
      interface: null
      member: h1
      proxy: {}
      roles: []
      skipped: false
      status: ok
      verify: &verify-image-verify
        calls:
          collective: [collective, nccl]
          devices: [devices]
          gpus: [gpus, *provision-a-host-joins-gpus]
          libraries: [libraries]
          login: [login]
          loopback rdma0:1: [loopback, -d, rdma0, -i, '1', -x, '3']
          loopback rdma1:1: [loopback, -d, rdma1, -i, '1', -x, '3']
          mpi: [mpi]
          ofed: [ofed]
          program: [program, all_reduce_perf, '1', -b, '8', -e, '8', -g, '1']
          program if busy: [program, all_reduce_perf, '1', --help]
          toolkit: [toolkit]
        flags: [--network=host, --cap-add=IPC_LOCK, --shm-size=32G, --hostname=check, '--add-host=check:127.0.0.1', '--ulimit=nofile=1048576:1048576', '--ulimit=memlock=-1:-1', --env=NVIDIA_DISABLE_REQUIRE=1,
          --device=/dev/nvidia0, --device=/dev/nvidia1, --device=/dev/nvidiactl, --device=/dev/nvidia-uvm, --device=/dev/infiniband, '--gpus=driver=nvidia,count=-1,"capabilities=compute,utility"', --cap-add=SYS_NICE]
        script: *provision-ready-made-image-script
      was_read: true
    h2:
      address: null
      batch: {}
      changes: []
      findings: []
      generation: 1
      image: *push-image-image_
      interface: null
      member: h2
      proxy: {}
      roles: []
      skipped: false
      status: ok
      verify: *verify-image-verify
      was_read: true
  leaving: []
  rounds: []
  shared: {}
  unknown: []
verify-image, proof:
  cluster: *provision-proof-cluster
  driver_rounds: []
  findings: []
  go: true
  has_hardware: true
  hosts:
    h1:
      address: null
      changes: []
      checks: &verify-image-proof-checks
      - {detail: 'A container starts from it, with the host''s devices.', fix: null, name: start, ok: true}
      - {detail: libibverbs.so.1.14.39.0, fix: null, name: verbs-libraries, ok: true}
      - {detail: 'A provider takes every rail, at kernel ABI 1.', fix: null, name: provider, ok: true}
      - {detail: 'rdma0 runs at 400 Gb/s, and the image''s libibverbs reads 0.', fix: 'Use a base with a later rdma-core, or the vendor''s NIC stage.', name: devices, ok: false}
      - {detail: ib_write_bw failed on rdma1. Couldn't allocate MR, fix: 'Check the rail''s GID, and that locked memory is unlimited.', name: loopback, ok: false}
      - {detail: MLNX_OFED_LINUX-5.8-2.0.3.0; the host has no OFED., fix: null, name: ofed, ok: true}
      - {detail: 'CUDA 12.8 runs on the driver of branch 580, and the container has 2 GPUs.', fix: null, name: gpu-runtime, ok: true}
      - {detail: NCCL version 2.18.5+cuda12.2 (/usr/lib/libnccl.so.2.18.5), fix: null, name: nccl, ok: true}
      - {detail: Open MPI 4.1.4, fix: null, name: mpi, ok: true}
      - {detail: 'all_reduce_perf links MPI, and ran with 1 of 1 ranks.', fix: null, name: test-program, ok: true}
      - {detail: 'sshd starts, and takes a login by key.', fix: null, name: sshd, ok: true}
      findings:
      - device: rdma0
        evidence: rdma0 runs at 400 Gb/s, and the image's libibverbs reads 0.
        fix: Use a base with a later rdma-core, or the vendor's NIC stage.
        host: h1
        id: rail-slow
        severity: error
        step: null
      - device: rdma1
        evidence: ib_write_bw failed on rdma1. Couldn't allocate MR
        fix: Check the rail's GID, and that locked memory is unlimited.
        host: h1
        id: loopback-failed
        severity: error
        step: null
      generation: 1
      image: *push-image-image_
      interface: null
      member: h1
      proxy: {}
      roles: []
      skipped: false
      status: failed
      was_read: true
    h2:
      address: null
      changes: []
      checks: *verify-image-proof-checks
      findings:
      - device: rdma0
        evidence: rdma0 runs at 400 Gb/s, and the image's libibverbs reads 0.
        fix: Use a base with a later rdma-core, or the vendor's NIC stage.
        host: h2
        id: rail-slow
        severity: error
        step: null
      - device: rdma1
        evidence: ib_write_bw failed on rdma1. Couldn't allocate MR
        fix: Check the rail's GID, and that locked memory is unlimited.
        host: h2
        id: loopback-failed
        severity: error
        step: null
      generation: 1
      image: *push-image-image_
      interface: null
      member: h2
      proxy: {}
      roles: []
      skipped: false
      status: failed
      was_read: true
  leaving: []
  rounds: []
  shared: {}
  unknown: []
cdi:
  cluster: *use-plain-cluster
  driver_rounds: []
  findings: []
  go: true
  has_hardware: false
  hosts:
    h1:
      address: null
      batch: {}
      cdi:
        device: railup/rdma=all
        image: null
        path: /etc/cdi/railup-rdma.json
        script: *provision-ready-made-image-script
        spec: |
          {
            "cdiVersion": "0.3.0",
            "kind": "railup/rdma",
            "devices": [
              {
                "name": "all",
                "containerEdits": {
                  "env": [
                    "IBV_SHOW_WARNINGS=1",
                    "HSA_NO_SCRATCH_RECLAIM=1"
                  ],
                  "deviceNodes": [
                    {
                      "path": "/dev/infiniband/uverbs0"
                    },
                    {
                      "path": "/dev/infiniband/uverbs1"
                    }
                  ],
                  "mounts": [
                    {
                      "hostPath": "/usr/lib64/libibverbs.so.1",
                      "containerPath": "/usr/lib64/libibverbs.so.1",
                      "options": [
                        "ro",
                        "bind"
                      ]
                    },
                    {
                      "hostPath": "/etc/libibverbs.d",
                      "containerPath": "/etc/libibverbs.d",
                      "options": [
                        "ro",
                        "bind"
                      ]
                    }
                  ]
                }
              }
            ]
          }
      changes: []
      findings:
      - {evidence: No image was checked. One must have glibc 2.34 or later., fix: Give --image., host: h1, id: cdi-unchecked, severity: info, step: null}
      - evidence: Docker 27.3.1 does not read CDI specs as it is. Apptainer 1.5 and Podman do.
        fix: 'Set railup_docker_daemon to {features: {cdi: true}}, and run `provision`.'
        host: h1
        id: cdi-off
        severity: info
        step: null
      generation: 1
      interface: null
      member: h1
      roles: []
      skipped: false
      status: ok
      was_read: true
  leaving: []
  rounds: []
  shared: {}
  unknown: []
