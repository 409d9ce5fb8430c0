"""Systems, kernels and versions: what a host is given to build with, and what goes with what."""

import gzip
from datetime import date

import pytest
from ansible.module_utils import basic
from support.surveys import fresh, ids, install, plan, roles, with_engine, with_hardware
from support.sysroot import put

from ansible_collections.railup.cluster.plugins.module_utils.machine import Machine
from ansible_collections.railup.cluster.plugins.module_utils.probes import system as system_probe
from railup import settings
from railup.flows.run import planning
from railup.plan.install import compilers
from railup.plan.preflight import ansibles
from railup.stacks.distributions import DISTRIBUTIONS
from railup.stacks.mellanox import tables as mellanox
from railup.stacks.nvidia import branches, cuda, tables

JAMMY_HWE = "x86_64-linux-gnu-gcc-12 (Ubuntu 12.3.0-1ubuntu1~22.04) 12.3.0"
EL9, EL10 = "5.14.0-570.17.1.el9_6", "6.12.0-55.9.1.el10_0"
RED_HAT = "gcc (GCC) {0}.2.1 20250110 (Red Hat {0}.2.1-7)".format
ROCKY_9 = {"id": "rocky", "version": "9.6", "kernel": f"{EL9}.x86_64", "compiler": RED_HAT(11), "packages": ""}
ROCKY_10 = ROCKY_9 | {"version": "10.0", "kernel": f"{EL10}.x86_64", "compiler": RED_HAT(14)}
AMAZON = {"id": "amzn", "version": "2023", "like": ["fedora"], "packages": ""}
CONNECTX = {"names": ["mlx5_0"], "netdevs": ["eth1"], "driver": "mlx5_core"}


@pytest.fixture
def host_on(tmp_path_factory):
    def make(system, model="H100", nics=(), **given):
        host = with_hardware(fresh(**given), tmp_path_factory.mktemp("host"), gpus=[model, 2], nics=list(nics))
        host.survey["system"] |= system
        return host

    return make


def with_driver(host, version="580.82.07", switches=0):
    host.survey["system"] |= {"modules": {"nvidia": version}, "modules_on_disk": {"nvidia": version}}
    host.survey["vendors"]["nvidia"] |= {"answers": True, "has_toolkit": True, "open": True, "switches": switches}
    host.survey["vendors"]["nvidia"]["nodes"] = ["/dev/nvidia-uvm", "/dev/nvidia0", "/dev/nvidia1", "/dev/nvidiactl"]
    return with_engine(host)


def job(host, role="gpu_driver"):
    assert plan(host).go, host.findings
    return host.steps[role]["job"]


def with_dkms(host):
    """The packages that are installed in one transaction with dkms."""
    (names,) = (names for names in job(host)["stages"] if "dkms" in names)
    return names


def warnings(host):
    return [finding.id for finding in host.findings if finding.severity == "warning"]


@pytest.mark.parametrize(
    ("files", "major"),
    [
        ({"boot/config-6.8.0": f'A=y\nCONFIG_CC_VERSION_TEXT="{JAMMY_HWE}"'}, 12),
        ({"proc/version": f"Linux version 6.8.0 (buildd@amd64) ({JAMMY_HWE}, GNU ld (GNU Binutils) 2.38) #1 SMP"}, 12),
        ({"proc/version": "Linux version 6.8.0 (buildd@amd64) (gcc version 9.4.0 (Ubuntu 9.4.0-1ubuntu1)) #1"}, 9),
        ({"proc/version": f"Linux version 6.9.0 (buildd@amd64) ({JAMMY_HWE}) #1"}, None),
        ({}, None),
    ],
)
def test_the_survey_finds_what_built_the_kernel(tmp_path, files, major):
    put(tmp_path, {"proc/sys/kernel/osrelease": "6.8.0", **files})
    found = compilers.Compiler.named_in(system_probe.probe(Machine(str(tmp_path)))["compiler"])
    assert (found and found.major) == major


@pytest.mark.parametrize(("length", "expected"), [(None, JAMMY_HWE), (20, "cc 1")])
def test_the_kernels_own_copy_of_its_configuration_serves_unless_it_is_cut_off(tmp_path, length, expected):
    put(tmp_path, {"proc/sys/kernel/osrelease": "6.8.0", "proc/version": "Linux version 6.8.0 (a@b) (cc 1) #1"})
    (tmp_path / "proc/config.gz").write_bytes(gzip.compress(f'CONFIG_CC_VERSION_TEXT="{JAMMY_HWE}"'.encode())[:length])
    assert system_probe.probe(Machine(str(tmp_path)))["compiler"] == expected


@pytest.mark.parametrize(
    ("system", "needed", "folders"),
    [
        ({"kernel": "6.8.0-1031-aws", "compiler": JAMMY_HWE}, {"gcc-12", "g++-12"}, []),
        ({"other_compilers": {"6.8.0-60-generic": JAMMY_HWE}}, {"gcc-11", "gcc-12"}, []),
        ({"compiler": "Debian clang version 19.1.7 (3)"}, {"clang-19", "lld-19"}, ["/usr/lib/llvm-19/bin"]),
        (ROCKY_9 | {"compiler": RED_HAT(14)}, {"gcc-toolset-14-gcc"}, ["/opt/rh/gcc-toolset-14/root/usr/bin"]),
    ],
)
def test_modules_are_built_by_their_kernels_compiler(host_on, system, needed, folders):
    assert needed <= set(with_dkms(host_on(system)))
    assert (job(host_on(system))["compiler"] or {"folders": []})["folders"] == folders


def test_a_compiler_that_the_host_has_or_that_built_an_earlier_kernel_is_not_installed(host_on):
    host = host_on({"other_compilers": {"5.4.0-1-generic": "gcc version 9.4.0 (Ubuntu 9.4.0-1ubuntu1)"}})
    install(host, "gcc 4:11.2.0-1ubuntu1")
    assert not [name for name in with_dkms(host) if name.startswith("g")]


@pytest.mark.parametrize(
    ("system", "warning"),
    [({"compiler": ""}, "kernel-compiler-unknown"), (ROCKY_10 | {"compiler": RED_HAT(11)}, "kernel-compiler-missing")],
)
def test_a_compiler_that_cannot_be_had_is_a_warning_until_the_tools_are_named(host_on, system, warning):
    host, told = host_on(system), host_on(system, build_packages=["my-cc", "dkms"])
    assert "gcc" in with_dkms(host)
    assert with_dkms(told) == ["my-cc", "dkms"]
    assert (warning in warnings(host), warning in warnings(told)) == (True, False)


@pytest.mark.parametrize(("model", "needed"), [("H100", True), ("V100", False)])
def test_the_open_modules_get_a_compiler_for_their_cxx(host_on, model, needed):
    assert (["gcc-c++"] in job(host_on(ROCKY_9, model))["stages"]) == needed


@pytest.mark.parametrize(
    ("system", "matched"),
    [
        (ROCKY_9, [f"kernel-devel-matched-{EL9}.x86_64"]),
        (ROCKY_9 | {"has_headers": True}, [f"kernel-devel-matched-{EL9}.x86_64"]),
        (ROCKY_9 | {"packages": f"kernel-devel-matched {EL9}\n"}, []),
        (ROCKY_10, [f"kernel-devel-matched-{EL10}.x86_64"]),
        (
            ROCKY_9 | {"kernel": f"{EL9}.aarch64+64k", "packages": "kernel-core 5.14.0-503.11.1.el9_5\n"},
            ["kernel-devel-matched-5.14.0-503.11.1.el9_5", f"kernel-64k-devel-matched-{EL9}.aarch64"],
        ),
        (ROCKY_9 | {"version": "8.10", "kernel": "4.18.0-553.el8_10.x86_64", "compiler": RED_HAT(8)}, []),
    ],
)
def test_dkms_is_kept_from_bringing_a_newer_kernel(host_on, system, matched):
    assert [name for name in with_dkms(host_on(system)) if "matched" in name] == matched


@pytest.mark.parametrize(
    ("system", "key", "driver", "engine"),
    [
        ({"version": "26.04"}, "ubuntu2604/x86_64/60DF8A40.pub", "nvidia-driver-pinning-595", "resolute"),
        ({"id": "debian", "version": "13"}, "debian13/x86_64/8793F200.pub", "nvidia-driver-pinning-595", "trixie"),
        (ROCKY_10, "rhel10/x86_64/CDF6BA43.pub", "nvidia-open-580.*", "centos/10/x86_64"),
        (ROCKY_10 | {"id": "rhel"}, "rhel10/x86_64/CDF6BA43.pub", "nvidia-open-580.*", "rhel/10/x86_64"),
    ],
)
def test_the_newest_systems_have_keys_and_branches_of_their_own(host_on, system, key, driver, engine):
    host = host_on(system)
    planned = job(host)
    assert [driver] in planned["stages"]
    assert (planned["stream"], bool(planned["lock"])) == (None, "rhel10" in key)
    assert key in str(host.steps["gpu_driver"]["repositories"])
    assert engine in str(host.steps["docker"]["repositories"])


def test_volta_is_refused_where_nvidia_has_no_branch_for_it(host_on):
    host = host_on({"version": "26.04"}, "V100")
    assert not plan(host).go
    assert ["railup_nvidia_source" in finding.fix for finding in host.findings] == [True]


def test_an_unknown_system_with_a_working_stack_is_adopted_with_a_warning(host_on):
    host = with_driver(host_on(AMAZON, nics=[CONNECTX]))
    assert plan(host).go
    assert warnings(host) == ["unknown-os"]
    assert "container" in roles(host)
    assert not [role for role in ("nic_driver", "gpu_driver", "docker", "gpu_toolkit") if host.steps[role]["job"]]


def test_an_unknown_system_is_told_all_that_it_lacks(host_on):
    host = host_on(AMAZON)
    assert not plan(host).go
    assert set(ids(host)) == {"unsupported-os"}
    said = " ".join(finding.evidence for finding in host.findings)
    assert all(part in said for part in ("NVIDIA driver", "Docker engine", "oolkit", "amzn 2023"))


def test_a_derivative_takes_the_packages_of_the_system_that_it_is_said_to_be_like(host_on):
    host = host_on({"id": "linuxmint", "version": "22", "like": ["ubuntu"]}, os_like="ubuntu-24.04")
    assert ["nvidia-open"] in job(host)["stages"]
    assert host.steps["gpu_driver"]["repositories"][0]["uri"].endswith("ubuntu2404/x86_64")
    assert "unknown-os" in warnings(host)


@pytest.mark.parametrize(
    ("system", "stream"),
    [
        (ROCKY_9, "nvidia-driver:580-dkms"),
        (ROCKY_9 | {"streams": {"nvidia-driver": "580-open"}}, None),
        (ROCKY_10, None),
    ],
)
def test_fabric_manager_for_an_adopted_driver_gets_a_stream_and_crb(host_on, system, stream):
    off = {"disabled_repositories": ["crb", "crb-source", "devel"]}
    planned = job(with_driver(host_on(system | off), switches=4), "gpu_services")
    assert (planned["stream"], planned["enable"]) == (stream, ["crb"])
    assert planned["stages"] == [["nvidia-fabricmanager-580.82.07"]]


@pytest.mark.parametrize(
    ("system", "model", "ofed", "warns"),
    [
        ({}, "B200", None, True),
        ({}, "H100", None, False),
        ({}, "B200", "OFED-internal-25.10", False),
        ({"kernel": "6.8.0-60-generic"}, "B200", None, False),
        (ROCKY_9, "B200", None, False),
    ],
)
def test_nvlink_5_wants_a_recent_kernel(host_on, system, model, ofed, warns):
    host = host_on(system, model)
    host.survey["rdma"]["ofed"] = ofed
    assert plan(host).go
    assert ("kernel-too-old-for-nvlink5" in warnings(host)) == warns


@pytest.mark.parametrize(
    ("system", "given", "tree"),
    [
        (ROCKY_9, {}, "3.2.3/rhel9"),
        (ROCKY_10, {}, "3.2.3/rhel10"),
        (ROCKY_9, {"nic_driver_version": "3.1.0"}, "rhel9.6"),
    ],
)
def test_doca_suits_the_system(host_on, system, given, tree):
    host = host_on(system, nics=[CONNECTX], nic_driver="doca", **given)
    assert ["doca-ofed"] in job(host, "nic_driver")["stages"]
    assert host.steps["nic_driver"]["repositories"][0]["uri"].endswith(f"{tree}/x86_64")


@pytest.mark.parametrize(
    ("version", "today", "said"),
    [
        ("570.86.15", date(2026, 2, 28), []),
        ("570.86.15", date(2026, 3, 1), ["driver-branch-ended"]),
        ("550.54.15", date(2026, 12, 1), ["driver-branch-ended"]),
        ("580.82.07", date(2026, 12, 1), []),
        ("990.1", date(2026, 12, 1), ["driver-branch-unknown"]),
    ],
)
def test_a_branch_that_has_ended_is_named(version, today, said):
    assert [id for id, *_ in branches.life(version, today)] == said


@pytest.mark.parametrize(
    ("system", "branch", "warns"),
    [
        ({"kernel": "6.17.0-5-generic"}, "550", True),
        ({"kernel": "6.8.0-60-generic"}, "550", False),
        ({"kernel": "7.0.0-14-generic"}, "580.82.07", True),
        ({"kernel": "7.0.0-14-generic"}, "580", False),
        (ROCKY_9 | {"kernel": "5.14.0-687.5.1.el9_8.x86_64"}, "570", True),
        (ROCKY_9, "570", False),
    ],
)
def test_a_driver_that_is_known_not_to_build_for_the_kernel_is_a_warning(host_on, system, branch, warns):
    host = host_on(system, nvidia_branch=branch)
    assert plan(host).go
    assert ("driver-kernel-doubtful" in warnings(host)) == warns


@pytest.mark.parametrize(
    ("branch", "release", "how"),
    [(580, "13.2", "minor-version"), (595, "13.2", "on the driver of"), (595, "13.9", "does not know")],
)
def test_a_later_cuda_is_not_called_native_to_an_earlier_driver(branch, release, how):
    assert how in cuda.judge(cuda.Driver(branch, [0x2330], True), f"nvidia/cuda:{release}.0-devel-ubuntu24.04", {})


def test_every_system_is_in_every_table():
    offered = settings.catalogue()["railup_os_like"]["choices"]
    assert set(DISTRIBUTIONS) == set(tables.OFFERS) == set(mellanox.DOCA) == set(offered)
    assert {row.release for row in DISTRIBUTIONS.values() if row.os == "rhel"} == set(compilers.RHEL_GCC)


def test_the_oldest_python_is_the_one_that_this_ansible_states():
    if not isinstance(basic._PY_MIN, tuple):
        pytest.skip("Ansible 2.16 keeps only whether this Python is recent enough.")
    assert planning.OLDEST_PYTHON == basic._PY_MIN


@pytest.mark.parametrize(("python", "way"), [([3, 8], "python38-hosts"), ([3, 6], "python36-hosts")])
def test_a_host_that_a_new_ansible_cannot_manage_is_told_which_one_can(python, way):
    host = fresh()
    host.contact["version"] = python
    assert not plan(host, oldest_python=ansibles.oldest_python("2.22.0")).go
    assert (ids(host), way in host.findings[0].fix) == (["python-unsupported"], True)
