"""The site's NCCL and RCCL files: what the survey makes of them, and what reaches the container and the benchmark."""

import hashlib
import itertools
import json
import subprocess
import sys
from dataclasses import replace

import pytest
import yaml
from support import exports, surveys
from support.amd_hosts import CONFIG, AmdTree
from support.controller import Controller
from support.repositories import write
from support.trees import Tree, nics

from ansible_collections.railup.cluster.plugins.module_utils.containers import copies
from ansible_collections.railup.cluster.plugins.module_utils.machine import Machine
from ansible_collections.railup.cluster.plugins.module_utils.probes import site as site_probe
from railup import settings
from railup.errors import InputError
from railup.exports import pods
from railup.flows.bench.members import Member
from railup.flows.workloads import prepare
from railup.hardware.host_hardware import HostHardware
from railup.inputs.job import Mount
from railup.launch import environment, mpirun, torchrun
from railup.launch.job import Job, JobNode
from railup.plan import use
from railup.plan.image import cdi
from railup.plan.outline import Context
from railup.remote import probes
from railup.stacks.nvidia import Nvidia

CONF, TOPOLOGY, REAL = "/etc/nccl.conf", "/opt/cloud/size/topo.xml", "/opt/cloud/size-topo.xml"
COPIES = "/var/lib/railup/clusters/default/site"
ALL_RAILS = "=mlx5_0:1,mlx5_1:1,mlx5_2:1,mlx5_3:1"


def put(root, path, text):
    write(root / path.lstrip("/"), text)


def cloud(root, conf=CONF):
    """The topology is named through a link that starts at /."""
    put(root, conf, f"NCCL_IB_PCI_RELAXED_ORDERING=1\nNCCL_TOPO_FILE={TOPOLOGY}\n")
    put(root, REAL, "<system/>")
    (root / TOPOLOGY[1:]).parent.mkdir()
    (root / TOPOLOGY[1:]).symlink_to(REAL)


def hardware_with(tree, **given):
    survey = probes.read_folder(tree.root, settings={f"railup_{key}": value for key, value in given.items()})
    return tree.hardware(survey, **given)


def told(tmp_path, text, **given):
    put(tmp_path, CONF, text)
    return hardware_with(Tree(tmp_path), **given)


def said(found):
    return [(finding.id, finding.severity) for finding in found.site_findings]


def paths(found):
    return [file.path for file in found.site_files]


def test_a_linked_topology_is_found_in_a_copy_of_a_host(tmp_path):
    cloud(Tree(tmp_path / "gpu01").root)
    railup = Controller(tmp_path / "home")
    host = railup("survey", "--sysroot", tmp_path / "gpu01")["hosts"]["gpu01"]
    assert (host["env"]["NCCL_TOPO_FILE"], host["env_reasons"]["NCCL_TOPO_FILE"]) == (TOPOLOGY, CONF)
    assert [(file["path"], file["real_path"]) for file in host["site_files"]] == [(CONF, None), (TOPOLOGY, REAL)]
    assert f"{TOPOLOGY} -> {REAL}" in railup.text("survey", "--sysroot", tmp_path / "gpu01").stdout


def test_a_node_with_site_files_survives_json(tmp_path):
    found = told(tmp_path, "NCCL_TOPO_FILE=/gone.xml\n")
    assert HostHardware.from_json(json.loads(json.dumps(found.as_json()))) == found


def test_lines_are_read_as_nccl_reads_them(tmp_path):
    lines = ["#NCCL_A=1", "NCCL_B==eth0", "NCCL_B=later", "NCCL_C", "NCCL_D=a b", "LD_PRELOAD=/x.so", "NCCL_E=last"]
    found = told(tmp_path, "\n".join(lines))
    assert {name: found.env[name] for name in found.site_env} == {"NCCL_B": "=eth0", "NCCL_D": "a b", "NCCL_E": "last"}
    assert said(found) == []


@pytest.mark.parametrize(
    "line", ["export NCCL_IB_TC=104", "NCCL_IB_TC = 104", " NCCL_IB_TC=104", "NCCL_IB_TC=104\r", "# a\rNCCL_IB_TC=104"]
)
def test_a_line_that_nccl_would_misread_is_reported(tmp_path, line):
    found = told(tmp_path, f"{line}\n")
    assert "NCCL_IB_TC" not in found.env
    assert said(found) == [("site-line-faulty", "warning")]


@pytest.mark.parametrize("line", ['NCCL_IB_TC="104"', "NCCL_ALGO=Tree ", "NCCL_ALGO=Tree # for now"])
def test_a_value_written_as_for_a_shell_is_reported(tmp_path, line):
    assert said(told(tmp_path, line)) == [("site-line-faulty", "warning")]


@pytest.mark.parametrize("value", ["104 ", "104  # lossless", "0x68"])
def test_perftest_gets_the_class_that_nccl_reads(tmp_path, value):
    found = told(tmp_path, f"# NCCL_IB_TC=96\r\nNCCL_IB_TC={value}\n")
    assert (found.traffic_class, said(found)) == (104, [])


def test_the_named_file_beats_the_hosts_and_railup_env_beats_both(tmp_path):
    put(tmp_path, "/srv/own.conf", "NCCL_A=own\nNCCL_B=own\nNCCL_GRAPH_FILE=/srv/graph.xml\n")
    put(tmp_path, "/srv/graph.xml", "<graphs/>")
    found = told(
        tmp_path, "NCCL_A=etc\nNCCL_B=etc\nNCCL_C=etc\n", env={"NCCL_CONF_FILE": "/srv/own.conf", "NCCL_A": "env"}
    )
    assert [found.env[f"NCCL_{name}"] for name in "ABC"] == ["env", "own", "etc"]
    assert set(paths(found)) == {CONF, "/srv/own.conf", "/srv/graph.xml"}


def test_a_file_cannot_name_another_for_nccl_to_read(tmp_path):
    put(tmp_path, "/srv/other.conf", "NCCL_A=1\n")
    found = told(tmp_path, "NCCL_CONF_FILE=/srv/other.conf\n")
    assert not {"NCCL_A", "NCCL_CONF_FILE"} & found.env.keys()
    assert "/srv/other.conf" in paths(found)


def test_a_null_keeps_out_the_file_that_would_undo_it(tmp_path):
    found = told(tmp_path, "NCCL_IB_GID_INDEX=3\nFI_LOG_LEVEL=warn\n", env={"NCCL_IB_GID_INDEX": None})
    assert (paths(found), found.env["FI_LOG_LEVEL"], "NCCL_IB_GID_INDEX" in found.env) == ([], "warn", False)


def test_rccl_reads_its_own_file(tmp_path):
    tree = Tree(tmp_path, gpus=("MI300X", 4))
    put(tmp_path, CONF, "NCCL_IB_TC=1\n")
    assert ("NCCL_IB_TC" in hardware_with(tree).env, said(hardware_with(tree))) == (
        False,
        [("site-file-unread", "info")],
    )
    cloud(tmp_path, "/etc/rccl.conf")
    assert (hardware_with(tree).env["NCCL_TOPO_FILE"], said(hardware_with(tree))) == (TOPOLOGY, [])


def test_a_site_that_turns_on_dma_buf_gets_the_kernels_configuration(tmp_path):
    tree = Tree(tmp_path, gpus=("MI300X", 4))
    put(tmp_path, "/etc/rccl.conf", "NCCL_DMABUF_ENABLE=1\n")
    survey = tree.survey()
    survey["system"]["kernel"] = "6.8.0-1"
    survey["vendors"]["amd"]["gpudirect"] = {
        "config": "/boot/config-6.8.0-1",
        "peer_registered": True,
        "takes_dma_buf": {},
    }
    survey["vendors"]["amd"]["gpudirect"] |= {"lacking_options": [], "peer_interface": True, "has_packed_config": False}
    assert [file.lasting.path for file in tree.hardware(survey).site_files] == ["/etc/rccl.conf", "/boot"]


def test_the_site_beats_what_railup_found_and_a_setting_beats_the_site(tmp_path):
    found = told(tmp_path, "NCCL_IB_TC=104\nNCCL_IB_HCA=mlx5\n")
    assert (found.env["NCCL_IB_HCA"], found.traffic_class, said(found)) == ("mlx5", 104, [])
    assert ALL_RAILS in found.env_reasons["NCCL_IB_HCA"]
    found = told(tmp_path / "again", "NCCL_IB_TC=104\n", traffic_class=96)
    assert (found.env["NCCL_IB_TC"], said(found)) == ("96", [("site-setting-overruled", "info")])


@pytest.mark.parametrize("line", ["NCCL_IB_HCA=ibp", "NCCL_IB_GID_INDEX=9", "NCCL_IB_GID_INDEX=0"])
def test_a_value_that_cannot_work_is_overruled_aloud(tmp_path, line):
    name = line.partition("=")[0]
    found = told(tmp_path / "site", line)
    assert found.env[name] == Tree(tmp_path / "plain").hardware().env[name]
    assert said(found) == [("site-setting-overruled", "warning")]


@pytest.mark.parametrize("line", ["NCCL_IB_HCA=^mlx5_1", "NCCL_IB_DISABLE=1", "NCCL_NET=Socket"])
def test_a_site_that_leaves_rails_idle_does_not_lower_the_ceiling(tmp_path, line):
    found = told(tmp_path, line)
    assert (len(found.rails), said(found)) == (4, [("site-omits-rails", "warning")])
    assert "mlx5_1" in found.site_findings[0].evidence


def test_the_benchmark_keeps_its_evidence_and_the_rest_of_the_sites(tmp_path):
    lines = "DEBUG=WARN DEBUG_FILE=/x DEBUG_SUBSYS=COLL ALGO=Tree MNNVL_ENABLE=1 IB_HCA=mlx5 NET=IBext IB_SL=1"
    found = told(tmp_path, "".join(f"NCCL_{line}\n" for line in lines.split()))
    nodes = [JobNode(name, name, "10.0.0.1", "eth0", found) for name in "ab"]
    env = environment.for_benchmark(Job("nccl", algorithm="Ring"), nodes[0], nodes, "mark")
    names = ("DEBUG", "DEBUG_SUBSYS", "ALGO", "MNNVL_ENABLE", "IB_HCA", "NET", "IB_SL")
    assert [env[f"NCCL_{name}"] for name in names] == ["INFO", "INIT,ENV", "Ring", "0", ALL_RAILS, "IBext", "1"]
    assert env["NCCL_DEBUG_FILE"].startswith("/tmp/mark")
    assert environment.for_training(nodes[0], nodes)["NCCL_ALGO"] == "Tree"


@pytest.mark.parametrize("value", ["/gone.xml", '"/etc/os-release"', "topo.xml", "/etc", "/etc/../etc/nccl.conf"])
def test_a_named_file_that_cannot_be_had_is_reported(tmp_path, value):
    found = told(tmp_path, f"NCCL_TOPO_FILE={value}\n")
    assert (paths(found), said(found)) == ([CONF], [("site-file-missing", "warning")])


def test_railup_env_may_name_a_file_of_the_image(tmp_path):
    found = hardware_with(Tree(tmp_path), env={"NCCL_TOPO_FILE": "/in/image.xml"})
    assert (paths(found), said(found)) == ([], [("site-file-missing", "info")])


def test_a_flat_virtual_host_is_told_until_it_has_a_topology(tmp_path):
    tree = Tree(tmp_path / "flat", nics("mlx5_", range(4)))
    assert said(hardware_with(tree)) == []
    for one in (tree, near := Tree(tmp_path / "near")):
        one.put("sys/class/dmi/id", product_name="Virtual Machine")
    assert (said(hardware_with(tree)), said(hardware_with(near))) == ([("site-topology-unknown", "warning")], [])
    assert said(hardware_with(tree, env={"NCCL_NET_GDR_LEVEL": "SYS"})) == []
    put(tree.root, "/etc/crusoe/nccl_topo/h100.xml", "<system/>")
    assert "h100.xml" in hardware_with(tree).site_findings[0].fix
    found = hardware_with(tree, env={"NCCL_TOPO_FILE": "/etc/crusoe/nccl_topo/h100.xml"})
    assert (paths(found), said(found)) == (["/etc/crusoe/nccl_topo"], [])


def test_the_script_and_the_hosts_record_both_name_files(tmp_path):
    put(tmp_path, "/srv/é.xml", "<system/>")
    put(tmp_path, "/c/cluster.json", json.dumps({"settings": {"railup_container_mounts": ["/srv:/data:ro"]}}))
    script = probes.script({"railup_env": {"NCCL_TOPO_FILE": "/srv/é.xml"}})
    site = json.loads(subprocess.check_output([sys.executable, "-IS", "-", tmp_path, "/c"], input=script.encode()))[
        "site"
    ]
    assert (site["/srv/é.xml"]["kind"], site["/srv"]["kind"]) == ("file", "folder")


def surveyed(host, root):
    host.survey["site"] = site_probe.probe(Machine(str(root)), None, site_probe.named_in(host.settings))
    return host


def provisioned(root, host=None):
    [host] = surveys.provisioned(first := surveyed(host or surveys.fresh(), root))
    for name, source in first.steps["container"]["site"]["sources"].items():
        sha256 = hashlib.sha256(Machine(str(root)).data(source) or b"").hexdigest()
        host.survey["cluster"]["entries"][f"site/{name}"] = {"mode": "0644", "uid": 0, "sha256": sha256}
    return host


def changes(host):
    surveys.plan(host)
    return [change["what"] for change in host.changes if change["role"] == "container"]


def warnings_in_use(host):
    use.plan([host := surveys.again(host)], Context())
    return [finding.id for finding in host.findings if finding.id.startswith("site-")]


def test_the_container_mounts_copies_and_is_left_alone_afterwards(tmp_path):
    cloud(tmp_path)
    host = provisioned(tmp_path)
    assert (changes(host), warnings_in_use(host)) == ([], [])
    assert f"--volume={COPIES}/%opt%cloud%size%topo.xml:{TOPOLOGY}:ro" in host.steps["container"]["flags"]


def test_a_changed_file_is_noticed_and_costs_no_job(tmp_path):
    cloud(tmp_path)
    host = provisioned(tmp_path)
    put(tmp_path, REAL, "<system version='2'/>")
    assert warnings_in_use(surveyed(host, tmp_path)) == ["site-files-changed"]
    assert changes(host) == [f"Bring railup-default up to date with {TOPOLOGY}"]
    assert not host.steps["container"]["recreate"]


def test_a_file_that_has_come_or_gone_replaces_the_container(tmp_path):
    host = provisioned(tmp_path)
    cloud(tmp_path)
    assert changes(surveyed(host, tmp_path)) == [f"Replace railup-default, as it lacks the host's {CONF}, {TOPOLOGY}"]
    host = provisioned(tmp_path)
    (tmp_path / REAL[1:]).unlink()
    assert warnings_in_use(surveyed(host, tmp_path)) == ["site-file-missing", "site-files-changed"]
    assert changes(host) == [f"Replace railup-default, as it no longer needs {TOPOLOGY}"]


def test_a_gpu_container_has_sys_nice_and_mounts_nothing_that_a_reboot_removes(tmp_path, monkeypatch):
    monkeypatch.setattr(Nvidia, "host_files", lambda self, facts, nic: [f"/boot/config-{facts.system['kernel']}"])
    surveys.plan(host := surveys.with_hardware(surveys.fresh(), tmp_path, gpus=["H100", 2], nics=[]))
    name = "config-5.15.0-119-generic"
    assert {f"--volume={COPIES}/%boot%{name}:/boot/{name}:ro", "--cap-add=SYS_NICE"} <= {
        *host.steps["container"]["flags"]
    }


def test_a_copy_keeps_its_inode_and_takes_the_place_of_dockers_folder(tmp_path):
    source, folder = tmp_path / "conf", tmp_path / "site"
    source.write_text("long text")
    (folder / "a").mkdir(parents=True)
    (folder / "old").write_text("")
    step = {"folder": str(folder), "sources": {"a": str(source)}}
    assert (copies.refresh(**step), copies.prune(**step), copies.refresh(**step)) == (True, True, False)
    with (folder / "a").open() as mounted:
        source.write_text("short")
        assert copies.refresh(**step)
        assert (mounted.read(), [file.name for file in folder.iterdir()]) == ("short", ["a"])


def test_mounts_and_flags_count_only_when_set(tmp_path):
    (tmp_path / "data").mkdir()
    host = provisioned(tmp_path)
    assert changes(surveys.again(host, container_mounts=[], container_flags=[])) == []
    for given in ({"container_mounts": ["/data:/d:ro"]}, {"container_flags": ["--cap-add=SYS_PTRACE"]}):
        assert changes(surveyed(surveys.again(host, **given), tmp_path)) == [
            "Replace railup-default, as its settings have changed"
        ]


def test_a_mount_with_no_source_stops_the_run(tmp_path):
    host = surveyed(surveys.fresh(container_mounts=["/data"]), tmp_path)
    assert (surveys.plan(host).go, surveys.ids(host)) == (False, ["mount-missing"])


@pytest.mark.parametrize(
    ("name", "value"),
    [("mounts", value) for value in (["data"], ["/a:/"], ["/a:/root"], ["/a,b"], ["/a:/c", "/b:/c"], ["/a:/railup/x"])]
    + [
        ("flags", [flag])
        for flag in ("--cap-add", "--cap-add=A --cap-add=B", "-e=A", "--network=none", "--volume=/a:/a")
    ],
)
def test_what_would_break_the_container_is_refused(name, value):
    with pytest.raises(InputError, match=f"railup_container_{name}"):
        settings.checked({f"railup_container_{name}": value}, "in the test")


def on_dma_buf(root):
    return AmdTree(root).config().symbols(bnxt_re="bnxt_re_reg_user_mr_dmabuf")


def node_of(found, name="a", **given):
    chosen = settings.effective({}, {f"railup_{key}": value for key, value in given.items()})
    return JobNode(name, name, "10.0.0.1", "eth0", found, chosen)


def test_the_container_and_its_logins_have_what_the_gpus_need(tmp_path):
    surveys.plan(host := on_dma_buf(tmp_path).host())
    step, needed = host.steps["container"], ["HSA_NO_SCRATCH_RECLAIM", "NCCL_DMABUF_ENABLE"]
    assert {f"--env={name}=1" for name in needed} <= set(step["flags"])
    assert step["labels"]["railup.variables"].split() == needed
    assert " HSA_NO_SCRATCH_RECLAIM=1 NCCL_DMABUF_ENABLE=1 PATH=" in step["command"][2]
    assert list(step["site"]["sources"].values()) == [CONFIG]


def launched_without_the_configuration(tree, **given):
    """What a rank of the benchmark has in a container that was started with dma-buf on; and what `run` would give."""
    [host] = surveys.provisioned(tree.host(**given))
    use.plan([host := surveyed(surveys.again(host, **given), tree.root)], Context())
    member = Member(host.name, host.steps, None)
    line = mpirun.LAUNCHER.commands(Job("rccl"), [node_of(member.hardware)], "mark")["a"]
    words = itertools.takewhile(lambda word: word.startswith("-u") or "=" in word, line[line.index("env") + 1 :])
    seen = subprocess.check_output(["env", *words], env={"NCCL_DMABUF_ENABLE": "1"}, text=True).split()
    [warning] = [finding for finding in host.findings if finding.id == "site-files-changed"]
    assert (host.status, member.hardware_on_host.env["NCCL_DMABUF_ENABLE"]) == ("ok", "1")
    return sorted(entry for entry in seen if "DMABUF" in entry), "NCCL_DMABUF_ENABLE" in warning.evidence


def test_dma_buf_stays_off_in_a_container_that_lacks_the_kernels_configuration(tmp_path):
    tree = on_dma_buf(tmp_path).put("proc", **{"config.gz": "x"})
    assert launched_without_the_configuration(tree) == ([], True)
    tree = on_dma_buf(tmp_path / "other")
    assert launched_without_the_configuration(tree, env={"NCCL_DMABUF_ENABLE": 1}) == (["NCCL_DMABUF_ENABLE=1"], False)
    tree.put("etc", **{"rccl.conf": "NCCL_DMABUF_ENABLE=1"})
    assert launched_without_the_configuration(tree) == (["NCCL_DMABUF_ENABLE=0"], True)


OLD_ROCM, NEW_ROCM = "rocm/pytorch:rocm7.2.2_ubuntu24.04", "rocm/pytorch:rocm7.14_ubuntu24.04"


@pytest.mark.parametrize(
    ("given", "image", "value"),
    [
        ({}, NEW_ROCM, "1"),
        ({"image_base": NEW_ROCM}, OLD_ROCM, None),
        ({"image_base": NEW_ROCM}, "registry.example/pushed:1", "1"),
        ({"env": {"NCCL_CUMEM_ENABLE": 0}}, NEW_ROCM, "0"),
        ({"env": {"NCCL_DMABUF_ENABLE": 0}}, NEW_ROCM, None),
    ],
)
def test_cumem_follows_the_image_that_runs(tmp_path, given, image, value):
    found = on_dma_buf(tmp_path).hardware(**given)
    named = exports.planned([node_of(found)], image=image, command="true")
    by_setting = exports.planned([node_of(found, slurm_image=image)], under_slurm=True)
    assert [work.variables.get("NCCL_CUMEM_ENABLE") for work in (named, by_setting)] == [value, value]


def test_a_container_from_before_the_capability_is_told_why_it_goes(tmp_path, monkeypatch):
    with monkeypatch.context() as earlier:
        access = Nvidia.access
        earlier.setattr(Nvidia, "access", lambda self, facts: replace(access(self, facts), capabilities=[]))
        [host] = surveys.provisioned(surveys.with_hardware(surveys.fresh(), tmp_path, gpus=["H100", 2], nics=[]))
    assert changes(host) == ["Replace railup-default, as it lacks SYS_NICE"]


@pytest.mark.parametrize("launcher", [mpirun.LAUNCHER, torchrun.LAUNCHER])
def test_a_null_unsets_what_the_container_has(tmp_path, launcher):
    node = node_of(on_dma_buf(tmp_path).hardware(env={"NCCL_DMABUF_ENABLE": None}))
    line = launcher.commands(Job("nccl"), [node], "mark")["a"]
    given = itertools.takewhile(lambda word: word.startswith("-u") or "=" in word, line[line.index("env") + 1 :])
    seen = subprocess.check_output(["env", *given], env={"NCCL_DMABUF_ENABLE": "1"}, text=True).split()
    assert ("HSA_NO_SCRATCH_RECLAIM=1" in seen, "NCCL_DMABUF_ENABLE=1" in seen) == (True, False)


def test_a_workload_gets_the_gpus_and_the_sites_variables_and_no_network(tmp_path):
    tree = AmdTree(tmp_path, "ionic")
    put(tmp_path, "/etc/rccl.conf", "NCCL_NET=IBext\nNCCL_ALGO=Tree\n")
    assert "RCCL_AINIC_ROCE" in (found := hardware_with(tree)).vendor_env
    assert prepare.variables(found) == {"HSA_NO_SCRATCH_RECLAIM": "1", "NCCL_NET": "Socket", "NCCL_ALGO": "Tree"}


def pod_of(nodes, **order):
    return yaml.safe_load(exports.manifests(nodes, **order)["pod.yaml"])["spec"]


def test_pods_mount_the_files_as_files_and_outlive_the_kernel(tmp_path):
    tree = on_dma_buf(tmp_path)
    cloud(tmp_path, "/etc/rccl.conf")
    pod = pod_of([node_of(hardware_with(tree), container_mounts=["/data:/d:ro"])])
    kinds = [tuple(volume["hostPath"].values()) for volume in pod["volumes"][1:]]
    assert kinds == [("/data", "Directory"), ("/etc/rccl.conf", "File"), (TOPOLOGY, "File"), ("/boot", "Directory")]
    [container] = pod["containers"]
    assert all(mount["readOnly"] for mount in container["volumeMounts"][1:])
    variables = {entry["name"]: entry["value"] for entry in container["env"]}
    assert (variables["NCCL_TOPO_FILE"], variables["NCCL_DMABUF_ENABLE"]) == (TOPOLOGY, "1")
    assert "SYS_NICE" in container["securityContext"]["capabilities"]["add"]


def test_pods_mount_nothing_that_a_host_lacks_or_the_user_covers(tmp_path):
    nodes = [node_of(told(tmp_path / "a", "NCCL_IB_SL=1")), node_of(Tree(tmp_path / "b").hardware(), "b")]
    assert [file.path for file in pods.site_files(exports.planned(nodes))[1]] == [CONF]
    assert len(pod_of(nodes)["volumes"]) == 1
    mounts = pod_of(nodes[:1], mounts=[Mount("/mine.conf", CONF)])["containers"][0]["volumeMounts"]
    assert [mount["name"] for mount in mounts if mount["mountPath"] == CONF] == ["mount-1"]


def test_the_cdi_spec_lends_the_files_and_the_variables(tmp_path):
    host = on_dma_buf(tmp_path).host()
    cloud(tmp_path, "/etc/rccl.conf")
    host.steps["cdi"] = {}
    cdi._plan_spec(surveyed(host, tmp_path), None, {"files": [], "drivers": None}, {})
    edits = json.loads(host.steps["cdi"]["spec"])["devices"][0]["containerEdits"]
    assert [mount["hostPath"] for mount in edits["mounts"]] == ["/etc/rccl.conf", TOPOLOGY, "/boot"]
    assert {"HSA_NO_SCRATCH_RECLAIM=1", "NCCL_DMABUF_ENABLE=1", f"NCCL_TOPO_FILE={TOPOLOGY}"} <= set(edits["env"])
