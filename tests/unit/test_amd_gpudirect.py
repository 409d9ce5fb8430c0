"""How the rails reach an AMD GPU's memory, and what RCCL is told of it."""

import pytest
from support.amd_hosts import CONFIG, WITHOUT_DMA_BUF, AmdTree, warnings
from support.surveys import plan
from support.trees import Tree, alarms

from railup import settings, stacks
from railup.flows.workloads import prepare
from railup.stacks.facts import Facts

UBUNTUS_INTERFACE = {"ib_uverbs": "ib_register_peer_memory_client"}
DMA_BUF = {"NCCL_DMABUF_ENABLE": "1"}


def told(tree, **given):
    """RCCL's variables for GPUDirect, the host's files that a job gets, and the survey's alarms."""
    survey = tree.survey()
    node = tree.hardware(survey, **given)
    facts = Facts(survey, settings.effective({}, {f"railup_{name}": value for name, value in given.items()}))
    variables = {name: value for name, value in node.env.items() if "DMABUF" in name or "CUMEM" in name}
    return variables, stacks.gpus()["amd"].host_files(facts, node.nic), alarms(node)


def test_the_kernels_bnxt_re_takes_dma_buf_though_ubuntu_has_the_interface_for_peer_memory(tmp_path):
    tree = AmdTree(tmp_path).config().symbols(**UBUNTUS_INTERFACE, bnxt_re="bnxt_re_reg_user_mr_dmabuf")
    assert told(tree) == (DMA_BUF, [CONFIG], [])
    assert told(tree.put("sys/kernel/mm/memory_peers/amdkfd", version="1.0")) == (DMA_BUF, [CONFIG], [])


@pytest.mark.parametrize("folder", ["sys/kernel/mm", "sys/kernel", "sys"])
@pytest.mark.parametrize(("driver", "abi"), [("mlx5_core", 1), ("bnxt_en", 8), ("ionic", 1), ("mango", 1)])
def test_a_driver_with_peer_memory_needs_nothing(tmp_path, folder, driver, abi):
    tree = AmdTree(tmp_path, driver, abi=abi).config().put(f"{folder}/memory_peers/amdkfd", version="1.0")
    assert told(tree, traffic_class=104) == ({}, [], [])


@pytest.mark.parametrize(("amdgpu", "variables"), [("6.16.13", {}), ("", DMA_BUF)])
def test_only_amds_build_of_amdgpu_offers_peer_memory(tmp_path, amdgpu, variables):
    tree = AmdTree(tmp_path, "mlx5_core", modules={"amdgpu": amdgpu}).config()
    assert told(tree.symbols(**UBUNTUS_INTERFACE, mlx5_ib="mlx5_ib_reg_user_mr_dmabuf"))[0] == variables


@pytest.mark.parametrize(("modules", "variables"), [({}, DMA_BUF), ({"ib_peer_mem": ""}, {})])
def test_broadcoms_driver_takes_dma_buf_unless_its_peer_memory_is_loaded(tmp_path, modules, variables):
    tree = AmdTree(tmp_path, modules={"bnxt_re": "235.2.86.0"} | modules, abi=8).config()
    assert told(tree.symbols(**UBUNTUS_INTERFACE, bnxt_re="bnxt_re_reg_user_mr_dmabuf"))[0] == variables


@pytest.mark.parametrize(
    ("config", "symbol", "said"),
    [
        (WITHOUT_DMA_BUF, "bnxt_re_reg_user_mr_dmabuf", "CONFIG_DMABUF_MOVE_NOTIFY, which this kernel lacks"),
        (None, "bnxt_re_reg_user_mr_dmabuf", f"{CONFIG}, which is absent"),
        (WITHOUT_DMA_BUF.replace("# ", "").replace(" is not set", "=y"), "bnxt_re_reg_user_mr", "takes no dma-buf"),
    ],
)
def test_with_neither_way_the_survey_and_preflight_warn_in_amds_words(tmp_path, config, symbol, said):
    tree = AmdTree(tmp_path).symbols(**UBUNTUS_INTERFACE, bnxt_re=symbol)
    assert told(tree.config(config) if config else tree) == ({}, [], ["no-gpudirect"])
    host = tree.host()
    assert plan(host).go
    [finding] = host.findings
    assert (finding.id, said in finding.evidence, "Bad address" in finding.evidence) == ("no-gpudirect", True, True)
    assert "nvidia" not in finding.fix.lower()


@pytest.mark.parametrize(("given", "warned"), [({}, ["no-gpudirect"]), ({"nic_driver": "broadcom"}, [])])
def test_preflight_foresees_the_driver_that_a_fresh_host_will_get(tmp_path, given, warned):
    host = AmdTree(tmp_path).config(WITHOUT_DMA_BUF).host(broadcom_key_fingerprint="A" * 40, **given)
    host.survey["rdma"] |= {"ports": [], "nodes": []}
    assert plan(host).go
    assert warnings(host) == warned


def test_a_copy_of_a_host_without_the_kernels_files_is_not_judged(tmp_path):
    assert told(AmdTree(tmp_path)) == ({}, [], [])
    assert told(AmdTree(tmp_path / "other").symbols()) == ({}, [], [])


def test_a_packed_configuration_and_a_late_rocm_each_need_one_more_variable(tmp_path):
    tree = AmdTree(tmp_path).config()
    assert told(tree, image_base="rocm/dev-ubuntu-24.04:7.2.3-complete")[0] == DMA_BUF
    assert told(tree, image_base="rocm/dev-ubuntu-24.04:10.0.0-full")[0] == DMA_BUF | {"NCCL_CUMEM_ENABLE": "1"}
    assert told(tree.put("proc", **{"config.gz": "x"}))[0] == DMA_BUF | {"RCCL_FORCE_ENABLE_DMABUF": "1"}


def test_the_user_has_the_last_word_and_gets_the_configuration_with_it(tmp_path):
    tree = AmdTree(tmp_path, "mlx5_core").config().put("sys/kernel/mm/memory_peers/amdkfd", version="1.0")
    assert told(tree, env={"NCCL_DMABUF_ENABLE": 1})[:2] == (DMA_BUF, [CONFIG])
    packed = AmdTree(tmp_path / "other").config().put("proc", **{"config.gz": "x"})
    assert told(packed, env={"NCCL_DMABUF_ENABLE": 0})[:2] == ({"NCCL_DMABUF_ENABLE": "0"}, [])
    assert told(packed, env={"NCCL_DMABUF_ENABLE": None})[:2] == ({}, [])


@pytest.mark.parametrize(("gpu", "value"), [("MI210", None), ("MI300X", "1"), ("MI355X", "1")])
def test_scratch_reclaim_is_off_where_rccl_may_stop_for_it(tmp_path, gpu, value):
    assert AmdTree(tmp_path, gpu=gpu).hardware().env.get("HSA_NO_SCRATCH_RECLAIM") == value


def test_other_vendors_hosts_are_spared_the_kernels_symbols(tmp_path):
    assert Tree(tmp_path).survey()["vendors"]["amd"]["gpudirect"] is None


def test_the_container_whose_jobs_use_dma_buf_has_the_kernels_configuration(tmp_path):
    tree = AmdTree(tmp_path).config().symbols(**UBUNTUS_INTERFACE, bnxt_re="bnxt_re_reg_user_mr_dmabuf")
    assert told(tree)[0] == DMA_BUF
    assert plan(host := tree.host()).go
    assert any(flag.endswith(f":{CONFIG}:ro") for flag in host.steps["container"]["flags"])


@pytest.mark.parametrize(
    ("given", "variables"), [({}, {"HSA_NO_SCRATCH_RECLAIM": "1"}), ({"HSA_NO_SCRATCH_RECLAIM": None}, {})]
)
def test_a_workload_gets_what_rccl_needs_to_start_and_nothing_of_the_rails(tmp_path, given, variables):
    node = AmdTree(tmp_path, "ionic", "MI355X").config().hardware(env=given)
    assert prepare.variables(node) == variables
