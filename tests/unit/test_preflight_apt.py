"""The plan's installs, gone through by this machine's real apt for a host that is a folder."""

import fcntl
import shutil
import subprocess
import sys

import pytest
from support.private_hosts import CARDS, after_dry_run, only_fault, serving_files, without_proxy
from support.repositories import Key, build_deb, index, run, write
from support.surveys import fresh, ids, install, plan, with_engine

from ansible_collections.railup.cluster.plugins.module_utils.checks import source_check
from ansible_collections.railup.cluster.plugins.module_utils.machine import Machine
from ansible_collections.railup.cluster.plugins.module_utils.packages import dry_run

pytestmark = pytest.mark.skipif(not all(map(shutil.which, ("apt-ftparchive", "gpg"))), reason="needs apt-utils and gpg")

KERNEL = "5.15.0-119-generic"
JAMMY = "1~ubuntu.22.04~jammy"
TOOLS = ("gcc", "g++", "gcc-11", "g++-11", "make", "dkms", "linux-headers-generic", f"linux-headers-{KERNEL}")


@pytest.fixture(scope="module")
def archives(tmp_path_factory):
    top = tmp_path_factory.mktemp("archives")
    key, web = Key(top / "key"), top / "web"
    for name in ("libc6", "libseccomp2", *TOOLS):
        build_deb(web / "ubuntu", name, "1")
    build_deb(web / "ubuntu", "iptables", "1", {"usr/share/iptables": "x" * 9000})
    index(web / "ubuntu", key, "jammy")
    build_deb(web / "security", "libc6", "2")
    index(web / "security", key, "jammy-security")

    docker = web / "docker/linux/ubuntu"
    for version, needs in (("28.3.2", "iptables"), ("27.1.0", "iptables, libgone")):
        build_deb(docker, "docker-ce", f"5:{version}-{JAMMY}", depends=f"containerd.io, {needs}")
        build_deb(docker, "docker-ce-cli", f"5:{version}-{JAMMY}")
    build_deb(docker, "containerd.io", "1.7", depends="libseccomp2")
    build_deb(docker, "docker-buildx-plugin", "0.2")
    index(docker, key, "jammy")
    write(docker / "gpg", key.public)

    nvidia = web / "nvidia/ubuntu2204/x86_64"
    for version in ("580.82.07", "590.44.01", "595.10.01"):
        branch = version[:3]
        needs = "dkms, firmware-gone" if branch == "595" else "dkms"
        build_deb(nvidia, "nvidia-dkms-open", f"{version}-1", depends=needs)
        build_deb(nvidia, "nvidia-open", f"{version}-1", depends=f"nvidia-dkms-open (= {version}-1)")
        pin = f"Package: nvidia-open nvidia-dkms-open\nPin: version {branch}.*\nPin-Priority: 1000\n"
        build_deb(nvidia, f"nvidia-driver-pinning-{branch}", "1", {"etc/apt/preferences.d/nvidia": pin})
    for version in ("580.82.07", "590.48.01"):
        build_deb(nvidia, "nvidia-fabricmanager", f"{version}-1")
    index(nvidia, key)
    write(nvidia / "3bf863cc.pub", key.public)

    toolkit = web / "toolkit/stable/deb/amd64"
    build_deb(toolkit, "nvidia-container-toolkit", "1.20.0-1")
    build_deb(toolkit, "nvidia-docker2", "2.14.0-1", depends="nvidia-container-toolkit, docker-ce (>= 5:28)")
    index(toolkit, key)
    write(web / "toolkit/gpgkey", key.public)
    return web, key


class Site:
    def __init__(self, folder, address, key):
        self.root, self.web, self.url = folder / "host", folder / "web", f"http://{address}"
        self.settings = {"repositories": {"docker": {"components": ["main"]}}}
        for name in ("docker", "nvidia", "toolkit"):
            self.settings |= {f"{name}_mirror": f"{self.url}/{name}", f"{name}_key_fingerprint": key.fingerprint}
        for name in ("etc/apt/preferences.d", "var/lib/apt/lists/partial", "var/cache/apt/archives/partial"):
            (self.root / name).mkdir(parents=True)
        write(self.root / "etc/apt/trusted.gpg.d/site.asc", key.public)
        write(self.root / "etc/apt/apt.conf.d/hook", f'APT::Update::Pre-Invoke {{"date +%N >{self.root}/hook";}};\n')
        write(self.root / "var/lib/dpkg/status", "")
        self.source("ubuntu", "ubuntu jammy main")

    def source(self, name, place):
        write(self.root / f"etc/apt/sources.list.d/{name}.list", f"deb {self.url}/{place}\n")

    def has(self, name, more=""):
        with (self.root / "var/lib/dpkg/status").open("a") as status:
            status.write(f"Package: {name}\nStatus: install ok installed\nArchitecture: all\nVersion: 1\n{more}\n")

    def host(self, gpus=False, **settings):
        host = fresh(**self.settings | settings)
        host.survey["pci"] = CARDS if gpus else []
        return host

    def check(self, host):
        return after_dry_run(host, self.root, "apt")


@pytest.fixture
def site(archives, tmp_path, monkeypatch):
    without_proxy(monkeypatch)
    shutil.copytree(archives[0], tmp_path / "web")
    with serving_files(tmp_path / "web") as address:
        site = Site(tmp_path, address, archives[1])
        places = f'Dir "{site.root}/";\nDir::State::status "{site.root}/var/lib/dpkg/status";\n'
        write(tmp_path / "apt.conf", places + 'APT::Sandbox::User "root";\nAPT::Architecture "amd64";\n')
        monkeypatch.setenv("APT_CONFIG", str(tmp_path / "apt.conf"))
        yield site


def test_every_stage_resolves_on_a_host_with_no_lists(site):
    """Without its pin the newest driver is taken, which is broken; and nvidia-docker2 needs Docker's step."""
    host = site.check(site.host(gpus=True, nvidia_docker2=True))
    assert (ids(host), host.fetched["doubts"]) == ([], [])


def test_the_sizes_are_those_of_what_is_missing(site):
    site.has("libseccomp2")
    files = [*site.web.glob("docker/linux/ubuntu/*28.3.2*"), *site.web.glob("docker/linux/ubuntu/*_[01].*.deb")]
    files.append(site.web / "ubuntu/iptables_1_all.deb")
    assert site.check(site.host()).fetched["packages"]["download"] == sum(file.stat().st_size for file in files)


@pytest.mark.parametrize(
    ("settings", "package", "offer", "setting"),
    [
        ({"nvidia_branch": "585"}, "nvidia-driver-pinning-585", "nvidia-driver-pinning-590", "railup_nvidia_branch"),
        ({"nvidia_branch": "595"}, "firmware-gone", "580.82.07-1", "railup_nvidia_branch"),
        ({"nvidia_branch": "590"}, "nvidia-fabricmanager=590.44.01", "590.48.01-1", "railup_nvidia_branch"),
        ({"docker_version": "27.1"}, "libgone", "5:28.3.2", "railup_docker_version"),
        ({"gpu_packages": ["nvidia-ajar"]}, "nvidia-ajar", "Nothing like it", "railup_gpu_packages"),
        ({"package_overrides": {"make": "gcc-9"}}, "gcc-9", "gcc-11", "railup_package_overrides"),
    ],
)
def test_a_fault_names_the_package_the_offer_and_the_setting(site, settings, package, offer, setting):
    fault = only_fault(site.check(site.host(gpus=True, **settings)), "package-unavailable")
    assert package in fault.evidence
    assert offer in fault.evidence
    assert setting in fault.fix


def test_the_faults_of_all_steps_come_at_once(site):
    host = site.check(site.host(gpus=True, nvidia_branch="585", docker_version="99"))
    named = [finding.evidence.split()[0] for finding in host.findings if finding.id == "package-unavailable"]
    assert named == ["nvidia-driver-pinning-585", "docker-ce=5:99.*", "docker-ce-cli=5:99.*"]


def test_headers_that_are_gone_are_named_and_can_be_overridden(site):
    def newer(**settings):
        host = site.host(gpus=True, **settings)
        host.survey["system"]["kernel"] = "5.15.0-25-generic"
        return site.check(host)

    fault = only_fault(newer(), "package-unavailable")
    assert f"On offer: linux-headers-{KERNEL}." in fault.evidence
    assert "Update the kernel" in fault.fix
    assert ids(newer(package_overrides={"linux-headers-5.15.0-25-generic": ""})) == []
    assert ids(newer(skip_checks=["packages"])) == []


def test_fabric_manager_is_sought_for_the_driver_that_the_host_will_have(site):
    def adopted(**settings):
        host = with_engine(site.host(gpus=True, allow_reboot=True, **settings))
        host.survey["system"]["modules"] = host.survey["system"]["modules_on_disk"] = {"nvidia": "590.44.01"}
        host.survey["vendors"]["nvidia"] |= {"answers": True, "open": True, "has_toolkit": True}
        install(host, "nvidia-open 590.44.01-1")
        return site.check(host)

    assert "nvidia-fabricmanager=590.44.01" in only_fault(adopted(), "package-unavailable").evidence
    assert ids(adopted(nvidia_branch="580")) == []


@pytest.mark.parametrize("has_old_lists", [False, True])
def test_a_broken_distribution_mirror_stops_the_run_that_needs_it(site, has_old_lists):
    site.source("security", "security jammy-security main")
    if has_old_lists:
        run("apt-get", "-qq", "update")
    shutil.rmtree(site.web / "ubuntu")
    fault = only_fault(site.check(site.host()), "source-unusable")
    assert f"{site.url}/ubuntu" in fault.evidence
    assert "distribution's own mirror" in fault.evidence
    assert "railup_skip_checks" in fault.fix

    site.has("iptables")
    site.has("libseccomp2")
    host = site.check(site.host())
    assert ids(host) == []
    assert [finding.severity for finding in host.findings if finding.id == "source-skipped"] == ["warning"]


def test_a_dry_run_that_runs_out_of_time_refuses_nothing(site, monkeypatch):
    monkeypatch.setattr(dry_run, "SECONDS", 0)
    host = site.check(site.host(docker_version="99"))
    assert ids(host) == []
    assert "source-unchecked" in [finding.id for finding in host.findings]


def test_another_broken_source_stops_nothing(site):
    site.source("other", "gone jammy main")
    host = site.check(site.host())
    assert ids(host) == []
    assert ["/gone" in finding.evidence for finding in host.findings if finding.id == "source-skipped"] == [True]


def test_old_lists_count_where_the_install_would_use_them(site, archives):
    build_deb(site.web / "other", "iptables", "9")
    index(site.web / "other", archives[1], "jammy")
    site.source("other", "other jammy main")
    run("apt-get", "-qq", "update")
    shutil.rmtree(site.web / "other")
    assert "iptables=9" in only_fault(site.check(site.host()), "source-unusable").evidence


def test_a_mirror_that_lists_a_file_and_lacks_it(site):
    (site.web / "ubuntu/iptables_1_all.deb").unlink()
    assert "iptables=1" in only_fault(site.check(site.host()), "source-unusable").evidence


def test_a_repository_that_another_key_signed(site, tmp_path):
    other = Key(tmp_path / "other")
    write(site.web / "docker/linux/ubuntu/gpg", other.public)
    fault = only_fault(site.check(site.host(docker_key_fingerprint=other.fingerprint)), "source-unusable")
    assert "railup_docker_mirror" in fault.fix


def test_the_hosts_own_entry_and_pins_are_obeyed(site):
    site.source("docker", "docker/linux/ubuntu jammy main")
    assert ids(site.check(site.host())) == []
    write(site.root / "etc/apt/preferences.d/site", "Package: docker-ce\nPin: version 5:27.*\nPin-Priority: 900\n")
    assert "libgone" in only_fault(site.check(site.host()), "package-unavailable").evidence


def test_an_install_that_would_remove_a_package_is_refused(site):
    site.has("firewall", "Conflicts: iptables\n")
    assert "firewall" in only_fault(site.check(site.host()), "package-unavailable").evidence


def test_broken_dependencies_are_a_fault_unless_another_apt_is_mending_them(site):
    site.has("half", "Depends: whole\n")
    assert "half : Depends: whole" in only_fault(site.check(site.host()), "source-unusable").evidence

    lock, status = site.root / "var/lib/dpkg/lock-frontend", site.root / "var/lib/dpkg/status"
    work = f"import fcntl, time; fcntl.lockf(f := open('{lock}', 'w'), {fcntl.LOCK_EX}); print(flush=True); "
    with subprocess.Popen([sys.executable, "-c", work + f"time.sleep(3); open('{status}', 'w')"], stdout=-1) as other:
        other.stdout.readline()
        host = site.host()
        plan(host)
        answer = source_check.try_packages(Machine(site.root), "apt", host.steps["sources"]["sources"])
    assert (answer["faults"], answer["doubts"]) == ([], [])
