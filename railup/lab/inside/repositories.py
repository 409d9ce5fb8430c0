"""The lab's signed apt repositories: Debian's packages, and a stand-in for Docker's repository."""

import shutil
from pathlib import Path

from .common import HOST_RELEASE, HOST_SUITE, install, put, run

# Each of Docker's packages: the Debian packages whose programs it carries, and which of Docker's it needs.
DOCKER_PACKAGES = {
    "containerd.io": (["containerd", "runc"], []),
    "docker-buildx-plugin": (["docker-buildx"], []),
    "docker-ce-cli": (["docker-cli"], []),
    "docker-ce": (["docker.io", "tini"], ["containerd.io", "docker-ce-cli"]),
}
# The same engine is offered under a second, older number, so that there is a version to pin.
OLDER_VERSION = "26.0.0"
# apt computes every checksum that an index lists, which takes minutes under emulation.
INDEX = ("apt-ftparchive", "--no-md5", "--no-sha1", "--no-sha512", "packages")


def make_key() -> str:
    """Make the signing key, and return its fingerprint."""
    run("gpg", "--batch", "--passphrase=", "--quick-generate-key", "railup lab", "rsa3072", "sign", "never")
    lines = run("gpg", "--list-keys", "--with-colons").splitlines()
    return next(line.split(":")[9] for line in lines if line.startswith("fpr:"))


def public_key() -> str:
    return run("gpg", "--armor", "--export")


def architecture() -> str:
    return run("dpkg", "--print-architecture").strip()


def index_flat(pool: Path) -> None:
    """Index downloaded packages. They are decompressed once here, and not by every host at every start."""
    for package in list(pool.glob("*.deb")):
        run("dpkg-deb", "--raw-extract", package, pool / "unpacked")
        package.unlink()
        run("dpkg-deb", "--nocheck", "-Znone", "--build", pool / "unpacked", pool / package.name.replace("%3a", "."))
        shutil.rmtree(pool / "unpacked")
    put(pool / "Packages", run(*INDEX, ".", cwd=pool))
    _sign(pool)


def build_docker(tree: Path, debian: Path, scratch: Path) -> None:
    """Serve Debian's engine under Docker's layout, package names and version scheme."""
    suite = tree / "dists" / HOST_SUITE
    pool = suite / "pool/stable" / architecture()
    pool.mkdir(parents=True)
    replaced = {source for sources, _ in DOCKER_PACKAGES.values() for source in sources}
    for name, (sources, needs) in DOCKER_PACKAGES.items():
        files, root = [next(debian.glob(f"{source}_*.deb")) for source in sources], scratch / name
        for file in files:
            run("dpkg-deb", "--extract", file, root)
        for unwanted in ("etc", "usr/lib/udev", "usr/share"):
            shutil.rmtree(root / unwanted, ignore_errors=True)
        if name == "docker-ce":
            install("docker.init", root / "etc/init.d/docker")
            install("docker.postinst", root / "DEBIAN/postinst")
            install("docker.prerm", root / "DEBIAN/prerm")
        depends = [item.strip() for file in files for item in _field(file, "Depends").split(",") if item.strip()]
        depends = [item for item in depends if item.split()[0] not in replaced] + needs
        version = _field(files[0], "Version").split("+")[0].split("~")[0].split("-")[0]
        for number in [f"5:{version}", f"5:{OLDER_VERSION}"] if name.startswith("docker-ce") else [version]:
            control = {
                "Package": name,
                "Version": f"{number}-1~debian.{HOST_RELEASE}~{HOST_SUITE}",
                "Architecture": architecture(),
                "Maintainer": "railup",
                "Depends": ", ".join(depends),
                "Conflicts": ", ".join(sources),
                "Description": f"Lab stand-in for {name}, made from Debian's {' and '.join(sources)}",
            }
            put(root / "DEBIAN/control", "".join(f"{key}: {value}\n" for key, value in control.items() if value))
            run("dpkg-deb", "--root-owner-group", "-Znone", "--build", root, pool)
    index = run(*INDEX, pool.relative_to(tree), cwd=tree)
    put(suite / "stable" / f"binary-{architecture()}" / "Packages", index)
    _sign(suite, Suite=HOST_SUITE, Components="stable", Architectures=architecture(), Origin="Docker")
    put(tree / "gpg", public_key())


def _field(package: Path, name: str) -> str:
    return run("dpkg-deb", "--field", package, name).strip()


def _sign(folder: Path, **fields: str) -> None:
    options = [f"-oAPT::FTPArchive::Release::{name}={value}" for name, value in fields.items()]
    put(folder / "Release", run("apt-ftparchive", *options, "release", ".", cwd=folder))
    run("gpg", "--batch", "--clearsign", "--output", "InRelease", "Release", cwd=folder)
