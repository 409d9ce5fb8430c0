---
# NCCL's names for its networks. A libfabric network is what its provider is.
networks:
  socket: Socket|FastSocket|GPUDirectTCPX(_v\d+)?|TCPX
  verbs: IB|IBext(_v\d+)?|UCX(-?RMA|-?UCT(-RD)?)?|SHARP|RCCL-ANP|ROCM-IB|IB-CAST|gIB|NCCL RDMA Plugin( v\d+)?
  libfabric: (AWS )?Libfabric|OFI
providers: {efa: efa, verbs: rdma, cxi: rdma, tcp: socket, sockets: socket}

# Only a job on several hosts meets these.
between_hosts: [retry-exceeded, local-protection-error, qp-peer-unreachable, wrong-gid-index, transport-mismatch]

# Each rule is a finding's id. Causes stand before their effects, and findings of one weight keep this order.
#   signs        A word with no digits that the line must hold, and the pattern that it must match, if more than the
#                word. Letter case is ignored. Without signs, code finds the cause.
#   rccl_fix     The fix where the log is RCCL's or ROCm's, if that differs.
#   reported_as  The finding's id, if it is another rule's.
#   severity     error, unless given.
#   leads_to     Later rules that this one explains. It is listed ahead of them, however mild it is.
#   void_if      Not reported if one of these holds: another rule's id, one-host, several-hosts, unknown (which of
#                the two), rdma (NCCL chose it), gpudirect, connected (a communicator formed), finished (the table
#                did) or starting (no table has its columns yet).
#   harmless_if  The same conditions; the severity becomes info.
#   warning_if   The same conditions; the severity becomes warning.
#   symptom      Says that something failed, not why. Only the first is reported, and only if every error leads to it.
#   last_resort  Matches only lines that no other rule does.
rules:
  # The container and the GPU
  docker-unreachable:
    signs:
      Cannot connect to the Docker daemon:
      connect to the docker API: (failed|trying) to connect to the docker API
      Docker daemon socket: permission denied while trying to connect to the Docker daemon socket
    cause: Docker is not running, or this user may not use it.
    fix: Start it, and run the command as root.
  image-unavailable:
    signs:
      pull access denied:
      manifest unknown:
      no matching manifest for:
      toomanyrequests:
    cause: The registry does not have the image, or does not give it to this host.
    fix: Check the name and tag, and log in to the registry.
  container-toolkit-missing:
    signs:
      could not select device driver: could not select device driver .{0,20}with capabilities
      runtime name: unknown or invalid runtime name:? "?nvidia
      failed to discover GPU vendor from CDI:
      unresolvable CDI devices: unresolvable CDI devices nvidia
    cause: The NVIDIA container toolkit is absent, or Docker was not restarted after it was installed.
    fix: Run `provision`, or install the toolkit, configure it and restart Docker.
  device-not-on-host:
    signs:
      error gathering device information:
    cause: The container is given a device that the host lacks.
    fix: Load the device's driver, or leave the --device flag out.
  driver-library-mismatch:
    signs:
      Driver/library version mismatch:
      driver combination: unsupported display driver / cuda driver combination
      API mismatch: 'NVRM: API mismatch'
      RM has detected an NVML/RM version mismatch:
    cause: The driver's packages were upgraded while the old kernel module stayed loaded.
    fix: Reboot the host.
  gpu-driver-not-loaded:
    signs:
      communicate with the NVIDIA driver:
      driver not loaded: 'nvml.{0,20}driver not loaded'
      Found no NVIDIA driver:
      The NVIDIA Driver was not detected:
      ROCk module is NOT loaded:
    warning_if: [finished]
    cause: No GPU driver is loaded, or the container was started without the GPUs.
    fix: Run `provision`, and check that the container gets the GPUs.
  cuda-stub-library:
    signs:
      stub library: driver is a stub library
    warning_if: [finished]
    cause: The link-time stub of libcuda was loaded in place of the driver's.
    fix: Take the stubs folder off LD_LIBRARY_PATH and out of ld.so.conf.d.
  cuda-driver-too-old:
    signs:
      unsatisfied condition: 'unsatisfied condition: cuda ?>='
      insufficient: CUDA driver version is insufficient
      too old: NVIDIA driver on your system is too old
      unsupported toolchain: PTX was compiled with an unsupported toolchain
    cause: The image, or only its libnccl, needs a newer driver than the host has.
    fix: Use an image with an older CUDA, or upgrade the driver.
  fabric-manager-not-ready:
    signs:
      system not yet initialized:
      cudaErrorSystemNotReady:
      CUDA_ERROR_SYSTEM_NOT_READY:
    cause: On a host with NVSwitch, Fabric Manager is not running, or its version is not the driver's.
    fix: Install the Fabric Manager of exactly the driver's version, and enable nvidia-fabricmanager.
  gpu-hardware-fault:
    signs:
      uncorrectable: uncorrectable (ECC|NVLink) error
      fallen off the bus:
      GPU is lost:
    cause: A GPU, or its link, has failed.
    fix: Read the host's kernel log for Xid lines, and take it out of service until the GPU is reset or replaced.
    rccl_fix: Read amdgpu's lines in the host's kernel log, and take it out of service until the GPU is reset or replaced.
  gpu-not-visible:
    signs:
      nvmlDeviceGetHandleByPciBusId: 'nvmlDeviceGetHandleByPciBusId\S* failed:? Not Found'
      invalid device ordinal:
      Duplicate GPU detected:
      Multiple Ranks are using the same GPU:
      Invalid number of GPUs:
      capable device is detected: no (CUDA|ROCm)-capable device is detected
    warning_if: [finished]
    cause: Each rank sees only its own GPU, or there are more ranks than GPUs.
    fix: Show all of a host's GPUs to each rank, and start at most one rank for each GPU.
  gpu-code-missing:
    signs:
      no kernel image is available:
      hipErrorNoBinaryForGpu:
    cause: The program or its NCCL was not built for this GPU.
    fix: Build it for this GPU's architecture, or use a newer image.
  scratch-reclaim-on:
    signs:
      HSA_NO_SCRATCH_RECLAIM: HSA_NO_SCRATCH_RECLAIM=1 must be set
    harmless_if: [finished]
    cause: RCCL will not start on this ROCm or GPU firmware while the runtime reclaims scratch memory.
    fix: Set HSA_NO_SCRATCH_RECLAIM=1 for every rank, as railup does, or update ROCm and the GPUs' firmware.
  shm-too-small:
    signs:
      posix_fallocate: 'posix_fallocate\S* failed ?:? No space left on device'
      /dev/shm: failed to extend /dev/shm/|creating shared memory segment /dev/shm/.*No space left
      insufficient shared memory:
    warning_if: [finished]
    cause: /dev/shm is too small. Docker's default is 64 MB.
    fix: Start the container with a larger --shm-size, or with --ipc=host.
  numa-calls-blocked:
    severity: info
    signs:
      cuMem host allocations do not appear to be working:
    cause: NCCL could not allocate host memory on a NUMA node, and shares it through /dev/shm instead.
    fix: Start the container with --cap-add=SYS_NICE, as railup does. Without it Docker blocks the NUMA calls.
  out-of-memory:
    signs:
      out of memory: '(railup-allreduce:|CUDA|HIP|Cuda failure|CUDA failure|HIP failure).{0,60}out of memory'
    void_if: [finished]
    cause: The GPU's or the host's memory ran out.
    fix: Lower --max-bytes or the ranks on each host, and check that no other job holds the memory.

  # The launcher
  ssh-refused:
    signs:
      connect to host: 'ssh: connect to host .{1,255} port \d+'
    harmless_if: [connected]
    cause: sshd is not up yet, is on another port, or cannot be reached.
    fix: Wait for sshd and give mpirun its port. `provision` starts the containers and checks the ports between them.
  ssh-host-key:
    signs:
      Host key verification failed:
      Permission denied (: Permission denied \((publickey|password|gssapi|keyboard)
    harmless_if: [connected]
    cause: A host lacks another's key. Workers log in to each other too.
    fix: Give every host all the keys. `provision` repairs the members' keys.
  host-name-unknown:
    signs:
      Could not resolve hostname:
    harmless_if: [connected]
    cause: A host's name does not resolve where the launcher runs.
    fix: Use addresses, or put the names in DNS or /etc/hosts on every host.
  mpi-orted-not-found:
    signs:
      orted: 'orted\W{0,2}: (command not found|not found|No such file)|command not found: orted'
      prted: 'prted\W{0,2}: (command not found|not found|No such file)|command not found: prted'
    cause: Open MPI is not on the PATH of a non-interactive shell on the other host.
    fix: Give every host the same image or layout, and use --prefix or mpirun's full path.
  mpi-not-enough-slots:
    signs:
      enough: not enough slots
      already filled: nodes which are allocated for this job are already filled
    cause: -np is above the number of slots.
    fix: Give each host its slots, as `host:N` or `slots=N`.
  mpi-run-as-root:
    signs:
      attempt to run as root:
    cause: Open MPI does not run as root unless it is told to.
    fix: Add --allow-run-as-root.
  program-not-found:
    signs:
      unable to find the specified executable:
      unable to launch the specified application:
      executable file not found in:
    cause: The program is missing on a host, or is not on its PATH.
    fix: Give every host the same image, and name the program by its full path.
  library-not-found:
    signs:
      error while loading shared libraries:
    warning_if: [finished]
    cause: A library is not on the loader's path. Remote ranks get sshd's environment, not the image's.
    fix: List its folder in ld.so.conf.d, or pass LD_LIBRARY_PATH with `mpirun -x`.
  port-in-use:
    signs:
      already in use: '(failed to listen|failed to bind|DistNetworkError|RuntimeError|EADDRINUSE).*address already in use'
    harmless_if: [connected]
    cause: Another job holds the rendezvous port.
    fix: End that job, or choose another --master_port.

  # Why RDMA is not used
  libibverbs-missing:
    severity: warning
    signs:
      open libibverbs: (Failed to|Could not|Count not) open libibverbs
    leads_to: &no_rdma [no-rdma-device, network-unavailable, transport-mismatch, socket-fallback]
    harmless_if: [one-host, rdma]
    cause: The image has no RDMA user libraries.
    fix: Install libibverbs and its providers in the image.
  provider-abi-mismatch:
    severity: warning
    signs:
      kernel ABI: does not support the kernel ABI
    leads_to: *no_rdma
    cause: The image's verbs provider does not fit the host's kernel driver, so the job goes on without those NICs.
    fix: Put the provider that matches the host's driver in the container.
  verbs-provider-missing:
    severity: warning
    signs:
      load driver: couldn.{1,6}t load driver
      no userspace device-specific driver found:
    leads_to: *no_rdma
    harmless_if: [one-host, rdma]
    cause: A verbs provider is listed but absent, or is from another build of rdma-core.
    fix: Take libibverbs and its providers from one build. Ignore this if the host has no such NIC.
  rdma-device-refused:
    severity: warning
    signs:
      Unable to open device: 'NET/IB ?: Unable to open device'
    leads_to: *no_rdma
    harmless_if: [one-host]
    cause: The container may not open an RDMA device, or has the wrong provider for it.
    fix: Pass /dev/infiniband in as devices, and run `ibv_devinfo` in the container.
  rdma-disabled:
    severity: warning
    signs:
      NCCL_IB_DISABLE set: NCCL_IB_DISABLE set by environment to 1
    leads_to: *no_rdma
    void_if: [one-host, rdma]
    cause: NCCL_IB_DISABLE=1 turns RDMA off.
    fix: Unset it, in /etc/nccl.conf too.
  ofi-no-provider:
    severity: warning
    signs:
      No eligible providers:
      ofi-nccl initialization failed:
      find any optimal provider:
    leads_to: *no_rdma
    void_if: [rdma]
    harmless_if: [one-host]
    cause: No EFA device reached the container.
    fix: Attach the EFA device and pass it in. Then look for `Selected provider is efa`.
  no-rdma-device:
    severity: warning
    signs:
      No device found: 'NET/IB\S* ?: No device found'
      Using [RO]: 'NET/IB ?: Using \[RO\]'
    leads_to: [network-unavailable, transport-mismatch, socket-fallback]
    void_if: [rdma]
    harmless_if: [one-host]
    cause: >-
      NCCL found no RDMA device: /dev/infiniband is not in the container, no port is active, NCCL_IB_HCA matches
      nothing, or no provider loaded.
    fix: Pass the devices in, and run `ibv_devinfo` in the container.
  named-device-missing:
    reported_as: no-rdma-device
    signs:
      please use one: 'not available, please use one or more of'
      Did not detect devices:
      No IB devices found:
      IB device: IB device \S+ not found
    harmless_if: [finished, rdma]
    cause: The RDMA device that the program was told to use is not there.
    fix: Run `ibv_devinfo` in the container. `provision` checks the container's devices.
  network-unavailable:
    signs:
      "Error: network": 'Error: network .{1,30} not found'
      Failed to initialize any NET plugin:
    cause: NCCL could not start the network that NCCL_NET names, and was not allowed another.
    fix: >-
      Run `ibv_devinfo` in the container, and check NCCL_NET, NCCL_NET_PLUGIN and NCCL_IB_HCA. On EFA the image needs
      Amazon's plugin, aws-ofi-nccl, which `provision` builds into the cluster's. `--env NCCL_NET=Socket` allows TCP.
  mixed-link-types:
    severity: warning
    signs:
      /RoCE: 'Using (?=.*:\d+/RoCE).*:\d+/IB\b'
      only one link type:
    leads_to: [wrong-gid-index, qp-peer-unreachable, retry-exceeded, run-incomplete]
    harmless_if: [one-host]
    cause: NCCL was given both InfiniBand and RoCE NICs, so a front-end NIC is used beside the rails.
    fix: List the rails in NCCL_IB_HCA, with a leading `=`.

  # The RDMA path fails
  memlock-limit:
    signs:
      ibv_: 'ibv_(create_(cq|qp)|reg_(dmabuf_)?mr)\w*\W.{0,200}Cannot allocate memory'
      Call to ibv_: 'Call to ibv_(create_(cq|qp)|reg_mr) failed *$'  # older versions give no reason
      dv_create_: 'dv_create_(cq|qp)\w*\W.{0,200}Cannot allocate memory'
      Please set max locked memory:
      RLIMIT_MEMLOCK is: 'libibverbs: Warning: RLIMIT_MEMLOCK is'
    harmless_if: [finished]
    cause: The process that runs the rank most likely has a low limit on locked memory.
    fix: >-
      Start the container with `--ulimit memlock=-1` and IPC_LOCK. Check `ulimit -l` through mpirun, not in a login
      shell. If it is unlimited, suspect the kernel's release.
  gpu-memory-registration:
    signs:
      ibv_reg_: 'ibv_reg_\w+ failed.{0,30}(Invalid argument|Bad address)'
    cause: The NIC could not register GPU memory. This is GPUDirect, not the memlock limit.
    fix: Check the peer-memory module or DMA-BUF. As a test, turn GPUDirect off with NCCL_NET_GDR_LEVEL=LOC.
    rccl_fix: >-
      RCCL assumes peer memory on any kernel with that interface, even if the NIC's driver or amdgpu has none. Set
      NCCL_DMABUF_ENABLE=1 and mount the host's /boot/config-RELEASE, as railup does where `survey` finds dma-buf. From
      ROCm 7.12 set NCCL_CUMEM_ENABLE=1 too. As a test, turn GPUDirect off with NCCL_NET_GDR_LEVEL=LOC.
  wrong-gid-index:
    signs:
      ibv_modify_qp: 'ibv_modify_qp failed.{0,30}(No data available|Invalid argument|\b(22|61)\b)'
      local GID: 'local GID ::(?![\w:])'
    cause: NCCL_IB_GID_INDEX points at an empty or unsuitable slot. GIDs move, for example after a link flap.
    fix: From NCCL 2.21 leave it unset. Otherwise read it at each launch, as `survey` does.
  qp-peer-unreachable:
    signs:
      ibv_modify_qp: >-
        ibv_modify_qp failed(?!.*local GID ::(?![\w:])).{0,30}(timed out|unreachable|No route to host|\b(110|101|113)\b)
      Failed to modify QP: Failed to modify QP (\d+ )?to RTR(?!.*Invalid argument)
    void_if: [wrong-gid-index]
    cause: The two NICs have no path between them.
    fix: Name the right NICs in NCCL_IB_HCA. On a network of separate rails, set NCCL_CROSS_NIC=0.
  local-protection-error:
    signs:
      Got completion: 'Got completion.{0,200}(with error |status=(\w+\()?)4\b'
      vendor err: 'vendor err 81\b'
      IBV_WC_LOC_PROT_ERR:
      Local protection: Local protection (error )?on \w
    cause: The NIC cannot reach GPU memory, most often because of PCIe ACS or the IOMMU.
    fix: >-
      Look for `SrcValid+` in the ACSCtl lines of `lspci -vvv`, and on bare metal turn ACS off.
      NCCL_NET_GDR_LEVEL=LOC is a test.
  retry-exceeded:
    signs:
      Got completion: 'Got completion.{0,200}(with error |status=(\w+\()?)12\b'
      vendor err: 'vendor err 129\b'
      IBV_WC_RETRY_EXC_ERR:
      retry count: (?<!RNR )retry count(er)? exceeded
      RETRY EXCEEDED ERROR:
      UD endpoint: UD endpoint .*timeout
      Failed status: 'Failed status 12\b'
    cause: 'Packets do not reach the peer: a wrong GID, a Linux bond, rails without routes, or a dead peer.'
    fix: Test the same NICs and GID with `ib_write_bw`, or run `check-fabric`. Select the RoCE v2 GID.
  qp-fatal-event:
    signs:
      async fatal event:
      encountered a fatal error: communicator encountered a fatal error
    cause: The NIC reported a fatal error on a queue pair.
    fix: Check the routes between rails, the firmware and the NCCL version, and report the device to its vendor.
  ucx-plugin-error:
    signs:
      UCX error: '(ucx\w*_plugin\.c|NCCL WARN).{0,80}UCX error'
    cause: NCCL's UCX plugin failed, most often because it could not register GPU memory.
    fix: 'Use the built-in verbs transport: unset NCCL_PLUGIN_P2P, or set NCCL_NET=IB.'
  transport-mismatch:
    signs:
      wrong type: 'wrong type \d+ ?!='
    cause: The ranks chose different networks, as when a variable reaches only one host.
    fix: Pass each variable with `mpirun -x`, and give every host the same image.

  # Sockets
  no-socket-interface:
    signs:
      interface found: 'no socket interface found|NET/Socket ?: no interface found'
    cause: NCCL_SOCKET_IFNAME names an interface that this host lacks. Names can differ between hosts.
    fix: Work out the name for each host, as `survey` does.
  container-bridge-interface:
    severity: warning
    signs:
      br-: '(NET/Socket|Bootstrap) ?: Using.*[\]\s]br-[0-9a-f]{12}:|NET/Socket ?: Using.*\]br-'
      veth: '(NET/Socket|Bootstrap) ?: Using.*[\]\s]veth[\w.-]*:'
      docker: '(NET/Socket|Bootstrap) ?: Using.*[\]\s]docker\w*:'
    leads_to: [socket-connect-failed, socket-connect-retried, run-incomplete, collective-timeout]
    harmless_if: [one-host]
    cause: NCCL picked up a container bridge, which other hosts cannot reach.
    fix: Set NCCL_SOCKET_IFNAME, and Open MPI's btl_tcp_if_include and oob_tcp_if_include.
  socket-connect-failed:
    signs:
      exceeded: 'connect returned.{0,60}exceeded'
      connect to: '(?<!ssh: )(?<!failed to )connect to \S+(<\d+>| ?:? ?(failed|returned))(?!.*retrying)'
      connect() to: connect\(\) to .* failed
      failed to TCP connect:
      Call to connect failed:
      t connect to: "Couldn't connect to \\S+:\\d+"
    harmless_if: [finished]
    cause: &blocked A firewall is in the way, or a host gave an address that its peer cannot reach.
    fix: &open Open the ports between the hosts, and pick a routed interface with NCCL_SOCKET_IFNAME.
  socket-connect-retried:  # these are INFO lines, so the run looks like a hang
    reported_as: socket-connect-failed
    signs:
      retrying: '(connect returned|socket\w*Connect: connect to).{0,200}retrying'
    leads_to: [collective-timeout, run-incomplete]
    void_if: [socket-connect-failed]
    harmless_if: [finished]
    warning_if: [connected]
    cause: *blocked
    fix: *open
  mpi-peer-unreachable:
    reported_as: socket-connect-failed
    signs:
      unable to complete a TCP connection:
      unable to reach each other: MPI processes are unable to reach each other
      received unexpected process identifier:
      accepted a TCP connection from what appears to be:
    void_if: [socket-connect-failed]
    harmless_if: [finished]
    cause: Open MPI tried an interface that does not lead to the peer, such as docker0, or a firewall is in the way.
    fix: Name the interface in btl_tcp_if_include and oob_tcp_if_include, and open the ports between the hosts.
  rendezvous-failed:
    signs:
      RendezvousConnectionError:
      RendezvousTimeoutError:
      client socket has timed out:
      has failed to connect to any network address:
      waiting for clients: Timed out after \d+ seconds waiting for clients
    cause: Not all hosts reached torchrun's store in time, or no host took the endpoint for its own.
    fix: Start every host with the same endpoint and --nnodes, and open its port. Force the store with is_host=1.

  # The run
  cuda-illegal-access:
    signs:
      illegal memory access:
      Memory access fault by GPU:
    cause: 'A GPU kernel faulted: a library bug, an unsupported mode or bad hardware. It is no network fault in itself.'
    fix: Try one host, and another NCCL version. Read the kernel log for Xid lines.
    rccl_fix: Try one host, and another ROCm release. Read amdgpu's lines in the kernel log.
  ranks-ran-alone:
    cause: The test program was built without MPI, or with another, so each process ran alone. Its figures are one host's.
    fix: &with_mpi Build it with MPI=1, against the MPI that launches it.
  tables-of-one-host:
    reported_as: ranks-ran-alone
    severity: warning
    cause: Each table is one host's. If they come from one launch, the test program was built without MPI.
    fix: *with_mpi
  wrong-values:
    signs:
      Out of bounds values: 'Out of bounds values ?: \d+ FAILED'
    cause: Data was corrupted, so trust no figure from this run.
    fix: Find the host or rail at fault by running on parts of the cluster.

  # It works, but slowly
  socket-fallback:
    severity: warning
    signs:
      NET/Socket/: via NET/Socket/
      Using network Socket:
      Assigned NET plugin Socket:
    void_if: [one-host, unknown, ranks-ran-alone]
    cause: NCCL uses TCP between the hosts, not RDMA.
    fix: If they have RDMA NICs, fix what made those unusable. NCCL_NET=IB turns this fallback into an error.
  socket-chosen:
    severity: info
    signs:
      Using network Socket:
      Assigned NET plugin Socket:
    void_if: [one-host, several-hosts]
    cause: NCCL chose TCP, and the log does not show whether the job spans hosts.
    fix: If it does, the data did not go over RDMA.
  no-gpudirect:
    severity: warning
    signs:
      GPU Direct RDMA Disabled: '(?<!Socket : )GPU Direct RDMA Disabled for HCA'
      GDRDMA not enabled:
    void_if: [gpudirect, one-host, socket-fallback, socket-chosen]
    cause: >-
      Data passes through host memory: there is no peer-memory module or DMA-BUF, or GPU and NIC are too far apart.
      Some systems, such as GB10, never use GPUDirect.
    fix: Load the module, pair each GPU with a near NIC, and only then try NCCL_NET_GDR_LEVEL.
    rccl_fix: >-
      Without peer memory, RCCL needs NCCL_DMABUF_ENABLE=1 and the host's /boot/config-RELEASE. `survey` says which way
      the host has, and whether each rail is near a GPU.
  numa-balancing-on:
    severity: warning
    signs:
      NUMA auto balancing enabled:
    cause: The kernel's automatic NUMA balancing makes RCCL's speed vary.
    fix: Set kernel.numa_balancing=0.
  iommu-not-passthrough:
    severity: warning
    signs:
      iommu=pt: 'Missing \S{0,6}iommu=pt'
    cause: The IOMMU is not in pass-through mode, which can slow or hang RCCL.
    fix: Add iommu=pt to the kernel's command line, and reboot.

  # Symptoms, the most telling first
  cumem-failed:
    symptom: true
    signs:
      alloc.h: 'alloc\.h:\d+.{0,60} NCCL WARN Cuda failure.{0,8}invalid argument'
    harmless_if: [finished]
    cause: CUDA refused NCCL an allocation. NCCL 2.24 to 2.26 can fail so where the container blocks the NUMA calls.
    fix: Start the container with --cap-add=SYS_NICE, as railup does, or set NCCL_CUMEM_HOST_ENABLE=0.
  shm-failed:
    symptom: true
    signs:
      Error while: Error while (creating|attaching to) shared memory segment
    harmless_if: [finished]
    cause: NCCL could not share memory between ranks. /dev/shm may be full, read-only, or cleaned by systemd-logind.
    fix: Check `df /dev/shm` and its rights, set RemoveIPC=no in logind.conf, and give a host's ranks one /dev/shm.
  process-killed:
    symptom: true
    signs:
      exited on: exited on signal (?!6\b)\d+
      received by PID: Signal (?!15\b|2\b|6\b)\d+ \(SIG\w+\) received by PID
      Caught signal: Caught signal \d+
      oom-kill:
      oom_kill:
      OOMKilled: 'OOMKilled(?!\W*false)'
    cause: A rank crashed or was killed. Signal 9 most often means that the host's memory ran out.
    fix: Read that rank's last lines, and its host's kernel log.
  collective-timeout:
    symptom: true
    signs:
      Watchdog caught collective operation timeout:
      Test timeout:
    cause: A collective did not finish in time, because a rank stopped, took another path, or lost its network.
    fix: Find the rank that is silent, and run again with NCCL_DEBUG=INFO. `check-fabric` tests the network.
  time-limit:
    symptom: true
    signs:
      DUE TO TIME LIMIT:
    cause: Slurm ended the job at its time limit. It was too slow, or it hung.
    fix: If it was still making progress, raise the limit. Else run again with NCCL_DEBUG=INFO.
  rdma-completion-error:
    symptom: true
    signs:
      Got completion: Got completion.{0,200}(with error|status=)
      Completion with error at:
      Call to ibv_: Call to ibv_(?!query|fork)\w+ failed
    harmless_if: [finished]
    cause: An RDMA operation failed. Status 5 only follows an earlier error.
    fix: Look for the first error in the other ranks' output, and run `check-fabric`.
  peer-failed:
    symptom: true
    signs:
      closed by remote peer:
      remote process exited:
      Connection closed by peer: 'gloo.*Connection closed by peer'
    harmless_if: [finished]
    cause: Another rank failed first, or its host went away.
    fix: Read the output of the peer that this line names.
  mpi-launch-failed:
    symptom: true
    signs:
      unable to reliably start:
      lost communication with a remote daemon:
      daemon has unexpectedly failed:
    cause: Open MPI could not start or keep its daemon on a host. Its long message is the same for every cause.
    fix: Read the line before that message, and try `ssh HOST orted` or `prted` from the launching host.
  process-aborted:  # as PyTorch's watchdog does after any of the above
    reported_as: process-killed
    symptom: true
    signs:
      exited on: exited on signal 6\b
      received by PID: Signal 6 \(SIGABRT\) received by PID
    cause: A rank aborted itself.
    fix: Read that rank's last lines.
  unexplained-failure:
    symptom: true
    signs:
      ": Test ": 'Test (NCCL|CUDA|HIP) failure|pid \d+: Test failure'
      NCCL error: 'NCCL error( in|:)'
      CUDA error: '(Error|what\(\)): CUDA error'
      Cuda failure: NCCL WARN Cuda failure
      ChildFailedError:
      MPI_ABORT was invoked:
      exited with non-zero status:
      An error occurred in MPI_:
      Error response from daemon:
      "srun: error":
      Traceback (most recent call last):
    harmless_if: [finished]
    cause: The run failed, and no rule knows why.
    fix: Read the lines before this one, and run again with NCCL_DEBUG=INFO.
  run-incomplete:
    symptom: true
    warning_if: [starting]
    cause: The table began and has no rows. The run hung, or the log is cut; the text cannot tell which.
    fix: Run it again with a time limit and NCCL_DEBUG=INFO.
  unknown-warning:
    severity: info
    last_resort: true
    signs:
      NCCL WARN: NCCL WARN (?!ANP plugin loaded|DMA_BUF Support is force enabled)\S
    void_if: [finished]
    cause: NCCL warned of something that no rule knows.
    fix: If the run failed, start from this line.
