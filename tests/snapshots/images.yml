# Rewrite with: pytest tests/unit/test_snapshots.py --rewrite-snapshots
none inbox:
  Dockerfile: |
    ARG BASE=debian:12
    FROM $BASE
    USER root
    COPY railup-build /usr/local/sbin/

    # sshd's package makes host keys. They go in the same step, so that no layer holds one.
    RUN railup-build step 'sshd and the compiler' \
     && railup-build install ca-certificates gcc iproute2/iproute libc6-dev/glibc-devel openssh-client/openssh-clients openssh-server procps/procps-ng /findutils \
     && rm -f /etc/ssh/ssh_host_* \
     && mkdir -p /run/sshd \
     && railup-build tidy

    RUN railup-build step 'Open MPI' \
     && if railup-build use_mpi; then echo 'The base has its own.'; \
        elif railup-build offered openmpi-bin | grep '^[45]\.' || command -v dnf; then \
          railup-build install libopenmpi-dev/openmpi-devel openmpi-bin/openmpi; \
        else \
          railup-build install bzip2 g++/gcc-c++ make perl python3 zlib1g-dev/zlib-devel 'libucx-dev?/ucx-devel?' \
          && railup-build fetch "https://download.open-mpi.org/release/open-mpi/v4.1/openmpi-4.1.8.tar.bz2" /tmp/railup/openmpi.tar.bz2 466f68e3132a1dc02710cc2011fafced8336d98359fa2dae4dddcfd5719f12a9 \
          && railup-build unpack /tmp/railup/openmpi.tar.bz2 /tmp/railup/openmpi \
          && (cd /tmp/railup/openmpi \
            && ./configure --prefix=/opt/railup/openmpi --enable-mpirun-prefix-by-default --disable-mpi-fortran \
                 --enable-mca-dso --without-verbs \
            && make -j"$(nproc)" \
            && make install); \
        fi \
     && railup-build use_mpi /opt/railup/openmpi/bin \
     && railup-build tidy
    ENV PATH=/opt/railup/mpi/bin:$PATH

    COPY allreduce.c cuda_check.c /usr/local/src/railup/
    RUN railup-build step 'railup-allreduce' \
     && cd /usr/local/src/railup \
     && mpicc -O2 -Wall -o /usr/local/bin/railup-allreduce allreduce.c \
     && gcc -O2 -Wall -o /usr/local/bin/railup-cuda-check cuda_check.c -ldl \
     && railup-build tidy

    # The NIC's stage comes after MPI and the tests, so that another NIC rebuilds neither.
    RUN railup-build step 'RDMA: rdma-core' \
     && railup-build install ibverbs-providers/libibverbs ibverbs-utils/libibverbs-utils perftest rdma-core \
     && railup-build tidy

    # A vendor's installer may have replaced Open MPI with its own, or removed it.
    RUN railup-build step 'Last checks' \
     && { railup-build use_mpi || { railup-build install libopenmpi-dev/openmpi-devel openmpi-bin/openmpi && railup-build use_mpi; }; } \
     && railup-build links /usr/local/bin/railup-allreduce $(find /usr/local/bin -name all_reduce_perf) \
     && railup-build unmirror \
     && railup-build tidy
    LABEL railup-image.base=debian:12 railup-image.nic=inbox
  exit_status: 0
  json:
    base: debian:12
    dockerfile: FOLDER/none-inbox/Dockerfile
    files: [FOLDER/none-inbox/Dockerfile, FOLDER/none-inbox/railup-build, FOLDER/none-inbox/allreduce.c, FOLDER/none-inbox/cuda_check.c]
    findings: []
    needs: []
none mlnx-ofed:
  Dockerfile: |
    ARG BASE=ubuntu:22.04
    [37 lines as above, 850a1e67]
    COPY files/MLNX_OFED_LINUX*.tgz /tmp/railup/MLNX_OFED_LINUX.tgz
    RUN railup-build step 'RDMA: MLNX_OFED 24.10-3.2.5.0' \
     && railup-build install ibverbs-providers/libibverbs ibverbs-utils/libibverbs-utils perftest rdma-core lsb-release/ perl \
     && railup-build check /tmp/railup/MLNX_OFED_LINUX.tgz \
     && railup-build unpack /tmp/railup/MLNX_OFED_LINUX.tgz /tmp/railup/ofed \
     && DEBIAN_FRONTEND=noninteractive /tmp/railup/ofed/mlnxofedinstall --user-space-only --without-fw-update \
          --force \
     && ofed_info -s \
     && rm -rf /tmp/MLNX_OFED_LINUX* \
    [8 lines as above, bd7e33ed]
    LABEL railup-image.base=ubuntu:22.04 railup-image.nic=mlnx-ofed
  exit_status: 0
  json:
    base: ubuntu:22.04
    dockerfile: FOLDER/none-mlnx-ofed/Dockerfile
    files: [FOLDER/none-mlnx-ofed/Dockerfile, FOLDER/none-mlnx-ofed/railup-build, FOLDER/none-mlnx-ofed/allreduce.c, FOLDER/none-mlnx-ofed/cuda_check.c]
    findings:
    - evidence: 'Put FOLDER/none-mlnx-ofed/files/MLNX_OFED_LINUX*.tgz in place: MLNX_OFED 24.10-3.2.5.0 for the base''s system, from https://content.mellanox.com/ofed/MLNX_OFED-24.10-3.2.5.0/.'
      fix: 'Set railup_image_files to {nic: {sha256: CHECKSUM}}.'
      host: null
      id: file-needed
      severity: info
      step: null
    needs: [files/MLNX_OFED_LINUX*.tgz]
none doca:
  Dockerfile: |
    [38 lines as above, 0e8a8fe4]
    RUN railup-build step 'RDMA: DOCA 3.2.1' \
     && railup-build repository doca https://linux.mellanox.com/public/repo/doca/public_keys/nvidia-doca-debian-gpg-public-key.gpg 70454E6BF5D9C2D3B78709E8DC726C5E41B9CC50 \
          "https://linux.mellanox.com/public/repo/doca/3.2.1/$(railup-build os ID)$(railup-build os VERSION_ID)/$(uname -m | sed s/aarch64/arm64-sbsa/)" "./"  \
     && railup-build install ibverbs-providers/libibverbs ibverbs-utils/libibverbs-utils perftest rdma-core libibverbs1 librdmacm1 \
    [8 lines as above, bd7e33ed]
    LABEL railup-image.base=ubuntu:22.04 railup-image.nic=doca
  exit_status: 0
  json:
    base: ubuntu:22.04
    dockerfile: FOLDER/none-doca/Dockerfile
    files: [FOLDER/none-doca/Dockerfile, FOLDER/none-doca/railup-build, FOLDER/none-doca/allreduce.c, FOLDER/none-doca/cuda_check.c]
    findings: []
    needs: []
none broadcom:
  Dockerfile: |
    [38 lines as above, 0e8a8fe4]
    COPY files/libbnxt_re*.tar.gz /tmp/railup/libbnxt_re.tar.gz
    # libibverbs would load the distribution's provider first, so that one is moved aside.
    RUN railup-build step 'RDMA: Broadcom libbnxt_re' \
     && railup-build install ibverbs-providers/libibverbs ibverbs-utils/libibverbs-utils perftest rdma-core \
          autoconf automake gcc libc6-dev/glibc-devel libibumad-dev/ libibverbs-dev/rdma-core-devel libtool make \
     && railup-build check /tmp/railup/libbnxt_re.tar.gz \
     && railup-build unpack /tmp/railup/libbnxt_re.tar.gz /tmp/railup/libbnxt_re \
     && for inbox in $(find /usr/lib* -name 'libbnxt_re-rdmav*.so'); do \
          if command -v dpkg-divert; then dpkg-divert --rename --divert "$inbox.inbox" "$inbox"; \
          else mv "$inbox" "$inbox.inbox"; fi; \
        done \
     && cd /tmp/railup/libbnxt_re \
     && sh autogen.sh \
     && ./configure --sysconfdir=/etc \
     && make -j"$(nproc)" \
     && make install \
     && ls /usr/local/lib/libbnxt_re-rdmav*.so \
     && railup-build library /usr/local/lib \
    [8 lines as above, bd7e33ed]
    LABEL railup-image.base=ubuntu:22.04 railup-image.nic=broadcom
  exit_status: 0
  json:
    base: ubuntu:22.04
    dockerfile: FOLDER/none-broadcom/Dockerfile
    files: [FOLDER/none-broadcom/Dockerfile, FOLDER/none-broadcom/railup-build, FOLDER/none-broadcom/allreduce.c, FOLDER/none-broadcom/cuda_check.c]
    findings:
    - evidence: 'Put FOLDER/none-broadcom/files/libbnxt_re*.tar.gz in place: Broadcom''s libbnxt_re-VERSION.tar.gz, of the same release as the host''s driver.'
      fix: &none-broadcom-fix 'Set railup_image_files to {nic: {source: PATH, sha256: CHECKSUM}}. PATH is on the controller, or is host:PATH or an address.'
      host: null
      id: file-needed
      severity: info
      step: null
    needs: [files/libbnxt_re*.tar.gz]
none ainic:
  Dockerfile: |
    [38 lines as above, 0e8a8fe4]
    # Another bundle's packages may have later versions than this one's, so they and their source go first.
    RUN railup-build step 'RDMA: AMD AINIC 1.117.5-a-56' \
     && railup-build needs_apt 'The AINIC provider' \
     && { grep -rls /amdainic/ /etc/apt/sources.list.d | xargs -r rm; } \
     && dpkg --purge --force-depends libionic-dev libionic1 ionic-common \
     && railup-build repository ainic https://repo.radeon.com/rocm/rocm.gpg.key CA8BB4727A47B4D09B4EE8969386B48A1A693C5C \
          "https://repo.radeon.com/amdainic/pensando/ubuntu/1.117.5-a-56" "$(railup-build os VERSION_CODENAME)" main \
     && railup-build install ibverbs-providers/libibverbs ibverbs-utils/libibverbs-utils perftest rdma-core libibverbs-dev libionic1 libionic-dev ionic-common \
     && { [ -s /etc/libibverbs.d/ionic.driver ] || railup-build fail 'The bundle left no /etc/libibverbs.d/ionic.driver.'; } \
    [8 lines as above, bd7e33ed]
    LABEL railup-image.base=ubuntu:22.04 railup-image.nic=ainic
  exit_status: 0
  json:
    base: ubuntu:22.04
    dockerfile: FOLDER/none-ainic/Dockerfile
    files: [FOLDER/none-ainic/Dockerfile, FOLDER/none-ainic/railup-build, FOLDER/none-ainic/allreduce.c, FOLDER/none-ainic/cuda_check.c]
    findings: []
    needs: []
none mango:
  Dockerfile: |
    [38 lines as above, 0e8a8fe4]
    COPY files/mango-repo-rdma*.deb /tmp/railup/mango-repo-rdma.deb
    # The package adds Mango's repository, whose rdma-core has the provider. It conflicts with OFED.
    RUN railup-build step 'RDMA: Mango BoostX' \
     && railup-build needs_apt 'The BoostX provider' \
     && railup-build check /tmp/railup/mango-repo-rdma.deb \
     && if command -v ofed_uninstall.sh; then ofed_uninstall.sh --force; fi \
     && { dpkg-query -W -f '${db:Status-Abbrev} ${Package}\n' | awk '/^ii +(ofed-scripts|mlnx-)/ { print $2 }' \
          | xargs -r apt-get purge -y; } \
     && touch /tmp/railup/before \
     && dpkg -i /tmp/railup/mango-repo-rdma.deb \
     && railup-build prefer mango "$(find /etc/apt/sources.list.d -type f -cnewer /tmp/railup/before \
          | xargs -r grep -ohE '(https?|file):[^ ]+' | head -n 1)" \
     && railup-build install ibverbs-providers/libibverbs ibverbs-utils/libibverbs-utils perftest rdma-core libibverbs1 librdmacm1 \
          libc6-dev libglib2.0-dev 'libstdc++-10-dev?' mango-cli \
    [8 lines as above, bd7e33ed]
    LABEL railup-image.base=ubuntu:22.04 railup-image.nic=mango
  exit_status: 0
  json:
    base: ubuntu:22.04
    dockerfile: FOLDER/none-mango/Dockerfile
    files: [FOLDER/none-mango/Dockerfile, FOLDER/none-mango/railup-build, FOLDER/none-mango/allreduce.c, FOLDER/none-mango/cuda_check.c]
    findings:
    - evidence: 'Put FOLDER/none-mango/files/mango-repo-rdma*.deb in place: Mango''s mango-repo-rdma_VERSION_amd64.deb.'
      fix: *none-broadcom-fix
      host: null
      id: file-needed
      severity: info
      step: null
    needs: [files/mango-repo-rdma*.deb]
none efa:
  Dockerfile: |
    [38 lines as above, 0e8a8fe4]
    # It brings libfabric, its own Open MPI, and the plugin through which NCCL drives EFA.
    RUN railup-build step 'RDMA: Amazon EFA' \
     && railup-build install ibverbs-providers/libibverbs ibverbs-utils/libibverbs-utils perftest rdma-core 'pciutils?' \
     && railup-build fetch "https://efa-installer.amazonaws.com/aws-efa-installer-1.50.0.tar.gz" /tmp/railup/aws-efa-installer.tar.gz fa6dff8593d866866c13cb4640d9059835cd4efa427971f100ab40c97bef2841 \
     && railup-build unpack /tmp/railup/aws-efa-installer.tar.gz /tmp/railup/efa \
     && cd /tmp/railup/efa \
     && DEBIAN_FRONTEND=noninteractive ./efa_installer.sh -y --skip-kmod --skip-limit-conf --no-verify --disable-ngc \
     && railup-build library /opt/amazon/efa/lib* /opt/amazon/ofi-nccl/lib* /opt/amazon/ofi-nccl/lib/*-linux-gnu \
    [8 lines as above, bd7e33ed]
    LABEL railup-image.base=ubuntu:22.04 railup-image.nic=efa
  exit_status: 0
  json:
    base: ubuntu:22.04
    dockerfile: FOLDER/none-efa/Dockerfile
    files: [FOLDER/none-efa/Dockerfile, FOLDER/none-efa/railup-build, FOLDER/none-efa/allreduce.c, FOLDER/none-efa/cuda_check.c]
    findings: []
    needs: []
cuda inbox:
  Dockerfile: |
    ARG BASE=nvidia/cuda:12.8.1-devel-ubuntu24.04
    [36 lines as above, f901f2c7]
    # railup judges the driver itself: the base's own rule also refuses drivers that CUDA's compatibility allows.
    ENV NVIDIA_DISABLE_REQUIRE=1
    RUN railup-build step 'CUDA and NCCL' \
     && { [ -n "$CUDA_VERSION" ] || [ -x /usr/local/cuda/bin/nvcc ] || command -v nvcc \
          || railup-build fail 'The base has no CUDA.'; } \
     && PATH=/usr/local/cuda/bin:$PATH \
     && if ! command -v nvcc; then \
          series=$(echo "$CUDA_VERSION" | cut -d. -f1,2 | tr . -) \
          && railup-build install "cuda-nvcc-$series" "cuda-cudart-dev-$series/cuda-cudart-devel-$series"; \
        fi \
     && cuda=$(nvcc --version | sed -n 's/.*release \([0-9]*\.[0-9]*\).*/\1/p') \
     && if ! ls /usr/include /usr/local/include /usr/local/cuda/include 2>/dev/null | grep -x nccl.h; then \
          nccl=$(dpkg-query -W -f '${Version}' libnccl2 2>/dev/null | grep . || echo "*+cuda${cuda%.*}.[0-9]") \
          && railup-build install "libnccl2=$nccl/libnccl" "libnccl-dev=$nccl/libnccl-devel"; \
        fi \
     && railup-build install g++/gcc-c++ make \
     && railup-build library /usr/local/cuda/lib64 \
     && railup-build tidy

    # nccl-tests 2.17.9, or an earlier one for CUDA 11
    RUN railup-build step 'nccl-tests' \
     && nvcc=$(readlink -f "$(PATH=/usr/local/cuda/bin:$PATH command -v nvcc)") \
     && if "$nvcc" --version | grep -E 'release (10|11)\.'; \
        then revision=97ee0985165722717d340f1adb7c162bc8a7491d; \
        else revision=2535da805b34e96d1dc08be66289be1a6d57f5ad; fi \
     && railup-build checkout https://github.com/NVIDIA/nccl-tests.git "$revision" /tmp/railup/tests \
     && make -C /tmp/railup/tests -j"$(nproc)" MPI=1 MPI_HOME=/opt/railup/mpi CUDA_HOME="${nvcc%/bin/nvcc}" NCCL_HOME=/usr \
     && cp /tmp/railup/tests/build/*_perf /usr/local/bin/ \
    [13 lines as above, 2404b638]
    LABEL railup-image.base=nvidia/cuda:12.8.1-devel-ubuntu24.04 railup-image.nic=inbox
  exit_status: 0
  json:
    base: nvidia/cuda:12.8.1-devel-ubuntu24.04
    dockerfile: FOLDER/cuda-inbox/Dockerfile
    files: [FOLDER/cuda-inbox/Dockerfile, FOLDER/cuda-inbox/railup-build, FOLDER/cuda-inbox/allreduce.c, FOLDER/cuda-inbox/cuda_check.c]
    findings: []
    needs: []
cuda mlnx-ofed:
  Dockerfile: |
    [85 lines as above, 6931405c]
    LABEL railup-image.base=nvidia/cuda:12.8.1-devel-ubuntu24.04 railup-image.nic=mlnx-ofed
  exit_status: 0
  json:
    base: nvidia/cuda:12.8.1-devel-ubuntu24.04
    dockerfile: FOLDER/cuda-mlnx-ofed/Dockerfile
    files: [FOLDER/cuda-mlnx-ofed/Dockerfile, FOLDER/cuda-mlnx-ofed/railup-build, FOLDER/cuda-mlnx-ofed/allreduce.c, FOLDER/cuda-mlnx-ofed/cuda_check.c]
    findings:
    - evidence: 'Put FOLDER/cuda-mlnx-ofed/files/MLNX_OFED_LINUX*.tgz in place: MLNX_OFED 24.10-3.2.5.0 for the base''s system, from https://content.mellanox.com/ofed/MLNX_OFED-24.10-3.2.5.0/.'
      fix: 'Set railup_image_files to {nic: {sha256: CHECKSUM}}.'
      host: null
      id: file-needed
      severity: info
      step: null
    needs: [files/MLNX_OFED_LINUX*.tgz]
cuda doca:
  Dockerfile: |
    [80 lines as above, ca0ba1bb]
    LABEL railup-image.base=nvidia/cuda:12.8.1-devel-ubuntu24.04 railup-image.nic=doca
  exit_status: 0
  json:
    base: nvidia/cuda:12.8.1-devel-ubuntu24.04
    dockerfile: FOLDER/cuda-doca/Dockerfile
    files: [FOLDER/cuda-doca/Dockerfile, FOLDER/cuda-doca/railup-build, FOLDER/cuda-doca/allreduce.c, FOLDER/cuda-doca/cuda_check.c]
    findings: []
    needs: []
cuda broadcom:
  Dockerfile: |
    [94 lines as above, 8cd1ea79]
    LABEL railup-image.base=nvidia/cuda:12.8.1-devel-ubuntu24.04 railup-image.nic=broadcom
  exit_status: 0
  json:
    base: nvidia/cuda:12.8.1-devel-ubuntu24.04
    dockerfile: FOLDER/cuda-broadcom/Dockerfile
    files: [FOLDER/cuda-broadcom/Dockerfile, FOLDER/cuda-broadcom/railup-build, FOLDER/cuda-broadcom/allreduce.c, FOLDER/cuda-broadcom/cuda_check.c]
    findings:
    - evidence: 'Put FOLDER/cuda-broadcom/files/libbnxt_re*.tar.gz in place: Broadcom''s libbnxt_re-VERSION.tar.gz, of the same release as the host''s driver.'
      fix: *none-broadcom-fix
      host: null
      id: file-needed
      severity: info
      step: null
    needs: [files/libbnxt_re*.tar.gz]
cuda ainic:
  Dockerfile: |
    [85 lines as above, f04b6dd5]
    LABEL railup-image.base=nvidia/cuda:12.8.1-devel-ubuntu24.04 railup-image.nic=ainic
  exit_status: 0
  json:
    base: nvidia/cuda:12.8.1-devel-ubuntu24.04
    dockerfile: FOLDER/cuda-ainic/Dockerfile
    files: [FOLDER/cuda-ainic/Dockerfile, FOLDER/cuda-ainic/railup-build, FOLDER/cuda-ainic/allreduce.c, FOLDER/cuda-ainic/cuda_check.c]
    findings: []
    needs: []
cuda mango:
  Dockerfile: |
    ARG BASE=nvidia/cuda:12.8.1-devel-ubuntu22.04
    [89 lines as above, 6185fc4c]
    LABEL railup-image.base=nvidia/cuda:12.8.1-devel-ubuntu22.04 railup-image.nic=mango
  exit_status: 0
  json:
    base: nvidia/cuda:12.8.1-devel-ubuntu22.04
    dockerfile: FOLDER/cuda-mango/Dockerfile
    files: [FOLDER/cuda-mango/Dockerfile, FOLDER/cuda-mango/railup-build, FOLDER/cuda-mango/allreduce.c, FOLDER/cuda-mango/cuda_check.c]
    findings:
    - evidence: 'Put FOLDER/cuda-mango/files/mango-repo-rdma*.deb in place: Mango''s mango-repo-rdma_VERSION_amd64.deb.'
      fix: *none-broadcom-fix
      host: null
      id: file-needed
      severity: info
      step: null
    needs: [files/mango-repo-rdma*.deb]
cuda efa:
  Dockerfile: |
    [78 lines as above, 8b9f2bc0]
    # NCCL asks the loader for libnccl-net.so, and uses TCP if that fails. Some packages have the plugin under another name
    # only, which the loader's cache does not list. Amazon's libfabric must come before the distribution's.
    RUN railup-build step 'The EFA plugin for NCCL' \
     && ls -d /opt/amazon/efa/lib* >/etc/ld.so.conf.d/00-railup-efa.conf \
     && ldconfig \
     && plugin=$(find /opt/amazon -name libnccl-net.so -o -name 'libnccl-net-*ofi.so' | LC_ALL=C sort | tail -n 1) \
     && { [ -n "$plugin" ] || railup-build fail 'The EFA installer has no NCCL plugin for this base. Use Ubuntu 22.04 or 24.04.'; } \
     && { ldconfig -p | grep -q 'libnccl-net\.so .*=> /opt/amazon/' \
          || ln -sf "$plugin" "$(ldd /bin/sh | sed -n 's#.*=> \(/.*\)/libc\.so.*#\1#p')/libnccl-net.so"; } \
     && env -i LD_TRACE_LOADED_OBJECTS=1 LD_PRELOAD=libnccl-net.so /bin/sh 2>&1 | tee /tmp/railup/loaded \
     && { ! grep -v 'libcuda\.so\.1 =>' /tmp/railup/loaded | grep -qE 'not found|cannot be preloaded' \
          || railup-build fail 'The loader does not find libnccl-net.so and all that it needs.'; } \
     && { grep -q 'libfabric\.so\.1 => /opt/amazon/' /tmp/railup/loaded \
          || railup-build fail "libnccl-net.so does not load Amazon's libfabric."; } \
    [8 lines as above, bd7e33ed]
    LABEL railup-image.base=nvidia/cuda:12.8.1-devel-ubuntu24.04 railup-image.nic=efa
  exit_status: 0
  json:
    base: nvidia/cuda:12.8.1-devel-ubuntu24.04
    dockerfile: FOLDER/cuda-efa/Dockerfile
    files: [FOLDER/cuda-efa/Dockerfile, FOLDER/cuda-efa/railup-build, FOLDER/cuda-efa/allreduce.c, FOLDER/cuda-efa/cuda_check.c]
    findings: []
    needs: []
rocm inbox:
  Dockerfile: |
    ARG BASE=rocm/dev-ubuntu-24.04:7.2.3-complete
    [36 lines as above, f901f2c7]
    RUN railup-build step 'ROCm and RCCL' \
     && { [ -d /opt/rocm ] || railup-build fail 'The base has no ROCm in /opt/rocm.'; } \
     && { [ -x /opt/rocm/bin/hipcc ] || railup-build install rocm-hip-runtime-dev/rocm-hip-runtime-devel; } \
     && { [ -e /opt/rocm/include/rccl/rccl.h ] || railup-build install rccl rccl-dev/rccl-devel; } \
     && railup-build install g++/gcc-c++ make perl \
     && railup-build library /opt/rocm/lib \
     && railup-build tidy

    RUN railup-build step 'rccl-tests' \
     && railup-build checkout https://github.com/ROCm/rccl-tests.git "40b1b17901370a7880d4a56854b5361c89f8d324" /tmp/railup/tests \
     && PATH=/opt/rocm/bin:$PATH make -C /tmp/railup/tests -j"$(nproc)" MPI=1 MPI_HOME=/opt/railup/mpi \
          HIP_HOME=/opt/rocm NCCL_HOME=/opt/rocm \
    [14 lines as above, 2664220d]
    LABEL railup-image.base=rocm/dev-ubuntu-24.04:7.2.3-complete railup-image.nic=inbox
  exit_status: 0
  json:
    base: rocm/dev-ubuntu-24.04:7.2.3-complete
    dockerfile: FOLDER/rocm-inbox/Dockerfile
    files: [FOLDER/rocm-inbox/Dockerfile, FOLDER/rocm-inbox/railup-build, FOLDER/rocm-inbox/allreduce.c, FOLDER/rocm-inbox/cuda_check.c]
    findings: []
    needs: []
rocm mlnx-ofed:
  Dockerfile: |
    [70 lines as above, caccc28c]
    LABEL railup-image.base=rocm/dev-ubuntu-24.04:7.2.3-complete railup-image.nic=mlnx-ofed
  exit_status: 0
  json:
    base: rocm/dev-ubuntu-24.04:7.2.3-complete
    dockerfile: FOLDER/rocm-mlnx-ofed/Dockerfile
    files: [FOLDER/rocm-mlnx-ofed/Dockerfile, FOLDER/rocm-mlnx-ofed/railup-build, FOLDER/rocm-mlnx-ofed/allreduce.c, FOLDER/rocm-mlnx-ofed/cuda_check.c]
    findings:
    - evidence: 'Put FOLDER/rocm-mlnx-ofed/files/MLNX_OFED_LINUX*.tgz in place: MLNX_OFED 24.10-3.2.5.0 for the base''s system, from https://content.mellanox.com/ofed/MLNX_OFED-24.10-3.2.5.0/.'
      fix: 'Set railup_image_files to {nic: {sha256: CHECKSUM}}.'
      host: null
      id: file-needed
      severity: info
      step: null
    needs: [files/MLNX_OFED_LINUX*.tgz]
rocm doca:
  Dockerfile: |
    [65 lines as above, 22bf15db]
    LABEL railup-image.base=rocm/dev-ubuntu-24.04:7.2.3-complete railup-image.nic=doca
  exit_status: 0
  json:
    base: rocm/dev-ubuntu-24.04:7.2.3-complete
    dockerfile: FOLDER/rocm-doca/Dockerfile
    files: [FOLDER/rocm-doca/Dockerfile, FOLDER/rocm-doca/railup-build, FOLDER/rocm-doca/allreduce.c, FOLDER/rocm-doca/cuda_check.c]
    findings: []
    needs: []
rocm broadcom:
  Dockerfile: |
    [79 lines as above, 0c71b0ef]
    LABEL railup-image.base=rocm/dev-ubuntu-24.04:7.2.3-complete railup-image.nic=broadcom
  exit_status: 0
  json:
    base: rocm/dev-ubuntu-24.04:7.2.3-complete
    dockerfile: FOLDER/rocm-broadcom/Dockerfile
    files: [FOLDER/rocm-broadcom/Dockerfile, FOLDER/rocm-broadcom/railup-build, FOLDER/rocm-broadcom/allreduce.c, FOLDER/rocm-broadcom/cuda_check.c]
    findings:
    - evidence: 'Put FOLDER/rocm-broadcom/files/libbnxt_re*.tar.gz in place: Broadcom''s libbnxt_re-VERSION.tar.gz, of the same release as the host''s driver.'
      fix: *none-broadcom-fix
      host: null
      id: file-needed
      severity: info
      step: null
    needs: [files/libbnxt_re*.tar.gz]
rocm ainic:
  Dockerfile: |
    [70 lines as above, 0a472d49]
    LABEL railup-image.base=rocm/dev-ubuntu-24.04:7.2.3-complete railup-image.nic=ainic
  exit_status: 0
  json:
    base: rocm/dev-ubuntu-24.04:7.2.3-complete
    dockerfile: FOLDER/rocm-ainic/Dockerfile
    files: [FOLDER/rocm-ainic/Dockerfile, FOLDER/rocm-ainic/railup-build, FOLDER/rocm-ainic/allreduce.c, FOLDER/rocm-ainic/cuda_check.c]
    findings: []
    needs: []
rocm mango:
  Dockerfile: |
    ARG BASE=rocm/dev-ubuntu-22.04:7.2.3-complete
    [74 lines as above, 6d06125f]
    LABEL railup-image.base=rocm/dev-ubuntu-22.04:7.2.3-complete railup-image.nic=mango
  exit_status: 0
  json:
    base: rocm/dev-ubuntu-22.04:7.2.3-complete
    dockerfile: FOLDER/rocm-mango/Dockerfile
    files: [FOLDER/rocm-mango/Dockerfile, FOLDER/rocm-mango/railup-build, FOLDER/rocm-mango/allreduce.c, FOLDER/rocm-mango/cuda_check.c]
    findings:
    - evidence: 'Put FOLDER/rocm-mango/files/mango-repo-rdma*.deb in place: Mango''s mango-repo-rdma_VERSION_amd64.deb.'
      fix: *none-broadcom-fix
      host: null
      id: file-needed
      severity: info
      step: null
    needs: [files/mango-repo-rdma*.deb]
rocm efa:
  Dockerfile: |
    [69 lines as above, a452352d]
    LABEL railup-image.base=rocm/dev-ubuntu-24.04:7.2.3-complete railup-image.nic=efa
  exit_status: 0
  json:
    base: rocm/dev-ubuntu-24.04:7.2.3-complete
    dockerfile: FOLDER/rocm-efa/Dockerfile
    files: [FOLDER/rocm-efa/Dockerfile, FOLDER/rocm-efa/railup-build, FOLDER/rocm-efa/allreduce.c, FOLDER/rocm-efa/cuda_check.c]
    findings: []
    needs: []
the NIC stage alone:
  Dockerfile: |-
    ARG BASE=a/b:1
    FROM $BASE AS rdma
    [23 lines as above, 1a928e4d]
  exit_status: 0
  json:
    base: a/b:1
    dockerfile: FOLDER/n/Dockerfile
    files: [FOLDER/n/Dockerfile, FOLDER/n/railup-build]
    findings:
    - evidence: 'Put FOLDER/n/files/libbnxt_re*.tar.gz in place: Broadcom''s libbnxt_re-VERSION.tar.gz, of the same release as the host''s driver.'
      fix: *none-broadcom-fix
      host: null
      id: file-needed
      severity: info
      step: null
    needs: [files/libbnxt_re*.tar.gz]
