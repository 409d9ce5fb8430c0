"""The plan's installs, gone through by a real dnf for a host that is a folder."""

import os
import shutil

import pytest
from support.private_hosts import CARDS, after_dry_run, only_fault, rpm_programs, serving_files, without_proxy
from support.repositories import Key, run, write
from support.surveys import fresh, ids, with_engine

pytestmark = pytest.mark.slow

KERNEL = "5.14.0-570.el9.x86_64"
NEWER, OLDER = "590.44.01", "580.82.07"
LONG = "nvidia-firmware-under-a-name-so-long-that-the-table-of-dnf-needs-two-lines"
EPEL = "[epel]\nname=epel\nbaseurl=$site/epel\ngpgcheck=0\n"
STREAM = """---
document: modulemd
version: 2
data:
  name: nvidia-driver
  stream: %s
  version: 1
  context: c0ffee42
  arch: x86_64
  summary: Stand-in
  description: Stand-in
  license: {module: [none]}
  artifacts: {rpms: [%s]}
...
"""


def build_rpm(pool, name, version="1", release="1", needs="", files=()):
    spec = f"Name: {name}\nVersion: {version}\nRelease: {release}\nSummary: Stand-in\nLicense: none\nAutoReqProv: no\n"
    spec += (f"Requires: {needs}\n" if needs else "") + "%description\n%install\n"
    for path, text in dict(files).items():
        spec += f"mkdir -p $(dirname %{{buildroot}}{path}); cat >%{{buildroot}}{path} <<'END'\n{text}END\n"
    write(pool / "spec", spec + "%files\n" + "\n".join(dict(files)) + "\n")
    macros = (f"_rpmdir {pool}", f"_topdir {pool.parent}/build", "__os_install_post %{nil}", "__check_files %{nil}")
    run("rpmbuild", "--quiet", "-bb", "--target=x86_64", *(f"--define={macro}" for macro in macros), pool / "spec")


@pytest.fixture(scope="module")
def archives(tmp_path_factory):
    top = tmp_path_factory.mktemp("archives")
    key, web = Key(top / "key"), top / "web"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", f"{rpm_programs(top / 'programs')}:{os.environ['PATH']}")
        for name in ("gcc", "gcc-c++", "make", "iptables", "python3-dnf-plugin-versionlock"):
            build_rpm(web / "baseos", name)
        for name in ("kernel-devel", "kernel-devel-matched"):
            build_rpm(web / "baseos", name, "5.14.0", "570.el9")
        build_rpm(web / "baseos", "epel-release", "9", files={"/etc/yum.repos.d/epel.repo": EPEL})
        build_rpm(web / "epel", "dkms", "3", needs="gcc")

        docker = web / "docker/linux/centos/9/x86_64/stable"
        for name in ("docker-ce", "docker-ce-cli", "containerd.io", "docker-buildx-plugin"):
            build_rpm(docker, name, "28.3.2", needs="iptables")
        write(web / "docker/linux/centos/gpg", key.public)
        toolkit = web / "toolkit/stable/rpm/x86_64"
        build_rpm(toolkit, "nvidia-container-toolkit", "1.20.0")
        write(web / "toolkit/gpgkey", key.public)

        nvidia, streams = web / "nvidia/rhel9/x86_64", ""
        build_rpm(nvidia, LONG, files={"/usr/lib/firmware/nvidia": "x" * 49_999 + "\n"})
        for version in (OLDER, NEWER):
            packages = {"nvidia-open": f"kmod-nvidia-open-dkms >= {version}", "kmod-nvidia-open-dkms": f"dkms {LONG}"}
            packages |= {"nvidia-fabricmanager": ""} if version == OLDER else {}
            for name, needs in packages.items():
                build_rpm(nvidia, name, version, needs=needs)
            rpms = ", ".join(f'"{name}-0:{version}-1.x86_64"' for name in packages)
            streams += "".join(STREAM % (f"{version[:3]}-{kind}", rpms) for kind in ("open", "dkms"))
        for pool in (web / "baseos", web / "epel", docker, toolkit, nvidia):
            run("createrepo_c", "--quiet", pool)
        write(nvidia / "D42D0685.pub", key.public)
        write(nvidia / "CDF6BA43.pub", key.public)
        shutil.copytree(nvidia, web / "nvidia/rhel10/x86_64")
        shutil.copytree(web / "docker/linux/centos/9", web / "docker/linux/centos/10")
        write(top / "modules.yaml", streams)
        run("modifyrepo_c", "--mdtype=modules", top / "modules.yaml", nvidia / "repodata")
        yield web, key


class Site:
    def __init__(self, folder, address, key):
        self.root, self.web, self.url = folder / "host", folder / "web", f"http://{address}"
        self.settings = {}
        for name in ("docker", "nvidia", "toolkit"):
            self.settings |= {f"{name}_mirror": f"{self.url}/{name}", f"{name}_key_fingerprint": key.fingerprint}
        write(self.root / "etc/dnf/dnf.conf", "[main]\nbest=True\nskip_if_unavailable=False\n")
        write(self.root / "etc/dnf/vars/releasever", "9\n")
        write(self.root / "etc/dnf/vars/site", self.url + "\n")
        write(self.root / "etc/os-release", 'ID=rocky\nVERSION_ID="9.6"\nPLATFORM_ID="platform:el9"\n')
        self.source("baseos")
        run("rpmdb", "--root", self.root, "--initdb")

    def source(self, name, more=""):
        write(self.root / f"etc/yum.repos.d/{name}.repo", f"[{name}]\nname={name}\nbaseurl=$site/{name}\n{more}")

    def host(self, gpus=False, version="9.6", **settings):
        host = fresh(**self.settings | settings)
        host.survey["system"] |= {"id": "rocky", "version": version, "codename": "", "kernel": KERNEL, "packages": ""}
        host.survey["pci"] = CARDS if gpus else []
        return host

    def check(self, host):
        return after_dry_run(host, self.root, "dnf")


@pytest.fixture
def site(archives, tmp_path, monkeypatch):
    without_proxy(monkeypatch)
    shutil.copytree(archives[0], tmp_path / "web")
    with serving_files(tmp_path / "web") as address:
        yield Site(tmp_path, address, archives[1])


@pytest.mark.parametrize("version", ["9.6", "10.0"])
def test_epel_and_the_branch_that_the_run_adds_count(site, version):
    """dkms is in EPEL alone, and Fabric Manager fits only the driver that the stream or the lock chooses."""
    host = site.check(site.host(gpus=True, version=version, nvidia_branch="580"))
    assert (ids(host), host.fetched["doubts"]) == ([], []), host.findings
    assert host.fetched["packages"]["installed"] == 50_000 + len(EPEL)


@pytest.mark.parametrize(
    ("settings", "package", "offer", "setting"),
    [
        ({"nvidia_branch": "585"}, "nvidia-driver:585-open", "590-open", "railup_nvidia_branch"),
        ({"nvidia_branch": "590"}, f"nvidia-fabricmanager-{NEWER}", "", "railup_nvidia_branch"),
        ({"toolkit_version": "1.19.0"}, "nvidia-container-toolkit-1.19.0", "1.20.0", "railup_toolkit_version"),
    ],
)
def test_a_fault_names_the_package_the_offer_and_the_setting(site, settings, package, offer, setting):
    host = site.check(site.host(gpus=True, **settings))
    assert set(ids(host)) == {"package-unavailable"}
    fault = next(finding for finding in host.findings if package in finding.evidence)
    assert offer in fault.evidence
    assert setting in fault.fix


def test_fabric_manager_for_a_runfiles_driver_is_found_behind_its_stream(site):
    host = with_engine(site.host(gpus=True))
    host.survey["system"]["modules"] = host.survey["system"]["modules_on_disk"] = {"nvidia": OLDER}
    host.survey["vendors"]["nvidia"] |= {"answers": True, "open": True, "has_toolkit": True}
    assert ids(site.check(host)) == []


def test_what_the_host_has_is_not_asked_for(site):
    iptables = next(site.web.glob("baseos/*/iptables*"))
    run("rpm", "--root", site.root, "--justdb", "--install", iptables)
    sizes = [file.stat().st_size for file in site.web.glob("docker/linux/centos/9/*/stable/*/*.rpm")]
    assert site.check(site.host()).fetched["packages"]["download"] == sum(sizes)


def test_a_broken_distribution_mirror_that_dnf_skips_stops_the_run_that_needs_it(site):
    site.source("appstream", "skip_if_unavailable=True\n")
    host = site.check(site.host())
    assert (ids(host), [doubt["kind"] for doubt in host.fetched["doubts"]]) == ([], ["mirror"])
    site.source("baseos", "skip_if_unavailable=True\n")
    shutil.rmtree(site.web / "baseos")
    assert "distribution's own mirror" in only_fault(site.check(site.host()), "source-unusable").evidence


def test_another_broken_repository_stops_the_run_only_if_it_would_stop_dnf(site):
    site.source("other", "skip_if_unavailable=True\n")
    host = site.check(site.host())
    assert (ids(host), [doubt["kind"] for doubt in host.fetched["doubts"]]) == ([], ["sources"])
    site.source("other")
    assert "'other'" in only_fault(site.check(site.host()), "source-unusable").evidence


def test_epel_must_answer(site):
    shutil.rmtree(site.web / "epel")
    assert "epel-release adds" in only_fault(site.check(site.host(gpus=True)), "source-unusable").evidence
