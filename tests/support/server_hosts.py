"""Turn lab hosts into the servers of `support.servers`, so that `provision` itself meets their hardware.

sshd, apt, Docker, the image's build and MPI are real. Stand-ins replace the GPU programs, `ibv_devinfo`, the vendors'
downloads, and what stand_ins/runc.py names.
"""

import shlex
import shutil

from railup.lab.inside.common import BASE_SUITE
from support import debian, image_vendors
from support.gpu_hosts import DEVINFO, STAND_INS, unpack
from support.image_vendors import entry, tarball
from support.repositories import SHARE, run, write
from support.servers import STATE
from support.vendors import Vendors

TOP = "/opt/stand-in"
NVIDIA_SMI = """\
#!/bin/sh
[ "$1" != -L ] || for node in /dev/nvidia[0-9]*; do true <"$node" && echo "GPU ${node#/dev/nvidia}: Stand-in"; done
"""
NVCC = '#!/bin/sh\necho "Cuda compilation tools, release 13.0, V13.0.88"\n'
MAKEFILE = "build/all_reduce_perf: nccl_tests.c\n\tmkdir -p build\n\t$(MPI_HOME)/bin/mpicc -o $@ $<\n"

# The real interfaces, processors and cgroups stay in sight. Each device node is /dev/null under another name.
REAL = "fs devices/system devices/virtual/net/eth0 devices/virtual/net/lo"
PLUG_IN = f"""
cd {TOP}/tree
cp -a {STATE} {TOP}/
for top in etc boot opt; do find $top ! -type d ! -path '{STATE}/*' 2>/dev/null || true; done >{TOP}/files
tar -cT {TOP}/files | tar -xC /
for node in $(find dev -type f); do
    install -D /dev/null /$node; mount --bind /dev/null /$node; echo /$node >>{TOP}/mounts; echo $node >>{TOP}/files
done
mkdir -p proc/driver sys/class/net
for real in {REAL}; do
    mkdir -p sys/$real; mount --rbind /sys/$real sys/$real
done
ln -sf ../../devices/virtual/net/eth0 ../../devices/virtual/net/lo sys/class/net
for place in proc/cmdline proc/cpuinfo proc/driver sys; do
    mount --rbind $place /$place; echo /$place >>{TOP}/mounts
done
"""
UNPLUG = f"""
cd /
if [ -d {TOP}/tree ]; then
    xargs umount --lazy <{TOP}/mounts
    for real in {REAL}; do umount -l {TOP}/tree/sys/$real; done
    xargs rm <{TOP}/files
    rm -rf /dev/infiniband /dev/dri {TOP}/tree {TOP}/state {TOP}/mounts
fi
"""


def equip(lab, parent, bases):
    """Give hosts that have Docker the stand-ins and the vendors' base images. Returns the settings that go with it."""
    files, base = lab.folder / "host-files", lab.folder / "base"
    write(files / "usr/bin/nvidia-smi", NVIDIA_SMI)
    write(files / TOP[1:] / "cuda.c", "int cuInit(unsigned flags) { return 0; }")
    (files / "usr/lib").mkdir()
    run("gcc", "-shared", "-fPIC", "-o", files / "usr/lib/libcuda.so.1", files / TOP[1:] / "cuda.c")

    status = lab.sh("n1", f"docker run --rm --network none {parent} cat /var/lib/dpkg/status")
    _, key = debian.download(lab, "more", [f"{BASE_SUITE} main"], status, image_vendors.DEBIAN_PACKAGES)
    for name, content in {
        "etc/apt/keyrings/more.asc": key.public,
        "etc/apt/sources.list.d/more.list": f"deb [signed-by=/etc/apt/keyrings/more.asc] {SHARE}/more ./\n",
        "usr/local/sbin/ibv_devinfo": DEVINFO,
        "usr/local/cuda/bin/nvcc": NVCC,
        "opt/nvidia/nvidia_entrypoint.sh": "",
        "usr/include/nccl.h": "",
        "opt/rocm/bin/hipcc": "#!/bin/sh\n",
        "opt/rocm/include/rccl/rccl.h": "",
    }.items():
        write(base / "root" / name, content)
    write(base / "Dockerfile", f"FROM {parent}\nCOPY root /\n")
    shutil.make_archive(lab.share / "base", "gztar", base)
    tags = shlex.join(f"--tag={name}" for name in bases)
    for host in lab.hosts:
        lab.sh(host, f"docker build -q {tags} {SHARE}/base.tar.gz")
        lab.sh(host, unpack(files, "/"))
    wrap_runc(lab)

    source = {"Makefile": MAKEFILE, "nccl_tests.c": (STAND_INS / "nccl_tests.c").read_text()}
    tests = entry(tarball(lab.folder / "tests.tar.gz", "tests", source))
    return Vendors(lab).toolkit().settings | {"image_base": None, "image_files": {"tests": tests}}


def wrap_runc(lab):
    files = lab.folder / "runc-files"
    write(files / "usr/sbin/runc", (STAND_INS / "runc.py").read_text())
    (files / TOP[1:]).mkdir(parents=True)
    run("gcc", "-shared", "-fPIC", "-o", files / TOP[1:] / "memlock.so", STAND_INS / "memlock.c")
    for host in lab.hosts:
        lab.sh(host, f"mkdir -p {TOP}; mv /usr/sbin/runc {TOP}; {unpack(files, '/')}")


def plug_in(lab, server):
    for host in lab.hosts:
        lab.sh(host, "\n".join([UNPLUG, unpack(server.root, f"{TOP}/tree"), PLUG_IN]))
