"""A stand-in for Amazon's EFA installer, with the flags of each version and the real one's guesses about NGC.

It installs with the real dpkg. Its plugin is a real library that needs libfabric, and does nothing.
"""

import hashlib
import tarfile
import tempfile
from pathlib import Path

from support.repositories import SHARE, build_deb, run, write

DEFAULT = "1.50.0"
PLUGINS = "opt/amazon/ofi-nccl/lib"
INSTALLER = """\
#!/bin/sh -e
cd "$(dirname "$0")"
getopt -Q -n efa_installer.sh -o ygdn -l yes,skip-kmod,skip-limit-conf,no-verify{flags} -- "$@"
words=" $* "
given() {{ case $words in *" $1 "*) ;; *) return 1 ;; esac; }}
given -y || {{ echo 'Nobody answered the question.' >&2; exit 1; }}
mkdir -p /opt/amazon
if [ ! -e /usr/local/sbin/railup-build ]; then
    echo '# EFA installer version: {version}' >/opt/amazon/efa_installed_packages
    exit
fi
for flag in --skip-kmod --skip-limit-conf --no-verify; do
    given $flag || {{ echo "A container needs $flag." >&2; exit 1; }}
done
rdma_core=DEBS/rdma-core_*.deb plugin=DEBS/libnccl-ofi_*.deb
if [ -e /opt/nvidia/nvidia_entrypoint.sh ] || [ -n "$CUDA_VERSION" ]; then
    :{guesses}
fi
dpkg -i $rdma_core DEBS/libfabric1-aws_*.deb $(ls $plugin 2>/dev/null)
# Open MPI loads libfabric too, so the image's real one stands for Amazon's.
cp /usr/lib/*-linux-gnu/libfabric.so.1 /opt/amazon/efa/lib/ 2>/dev/null || true
"""
AS_NGC = "\n    given --disable-ngc || rdma_core= plugin=DEBS/libnccl-ofi-ngc_*.deb"
AS_NGC_BUILD = "\n    given --disable-build-ngc || rdma_core="


def archive(folder, version=DEFAULT, names=("libnccl-net.so", "libnccl-net-ofi.so"), needs=()):
    """Write the archive under Amazon's name. The plugin has the `names`, and `needs` libraries besides libfabric."""
    minor = int(version.split(".")[1])
    file = Path(folder, f"aws-efa-installer-{version}.tar.gz")
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        top = Path(scratch, "aws-efa-installer")

        def library(name, *needed):
            link = ["-Wl,--no-as-needed", *(f"./{other}" for other in needed), f"-Wl,-soname,{name}"]
            run("gcc", "-shared", "-nostdlib", "-o", name, *link, "-x", "c", "/dev/null", cwd=scratch)
            return Path(scratch, name).read_bytes()

        def plugin(package, *files):
            libraries = {f"{PLUGINS}/{name}": library(name, "libfabric.so.1", *needs) for name in files}
            build_deb(top / "DEBS", package, "1.21.1", libraries, "libfabric1-aws")

        for name in needs:
            library(name)
        libfabric = {"opt/amazon/efa/lib/libfabric.so.1": library("libfabric.so.1")}
        build_deb(top / "DEBS", "rdma-core", "64.0-1")
        build_deb(top / "DEBS", "libfabric1-aws", "2.6.0amzn1.0", libfabric, "rdma-core (>= 59)")
        plugin("libnccl-ofi-ngc", "libnccl-net-ofi.so")
        if names and minor >= 38:
            plugin("libnccl-ofi", *names)
        flags = ",disable-ngc" * (minor >= 48) + ",disable-build-ngc" * (minor == 48)
        guesses = AS_NGC * (minor >= 48) + AS_NGC_BUILD * (minor == 48)
        write(top / "efa_installer.sh", INSTALLER.format(version=version, flags=flags, guesses=guesses))
        with tarfile.open(file, "w:gz") as packed:
            packed.add(top, top.name)
    return file


def checksum(file):
    return hashlib.sha256(file.read_bytes()).hexdigest()


def serve(lab, version=DEFAULT):
    """Put the archive at Amazon's path on the lab's server; return the mirror and the checksum. Images need curl."""
    return f"{SHARE}/efa", checksum(archive(lab.share / "efa", version))
