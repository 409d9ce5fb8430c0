"""One function for each snapshot file. It takes the constructed hosts and an empty folder, and yields named cases."""

import itertools
import json
import re
from dataclasses import replace
from html.parser import HTMLParser

from support import cards, collectives, logs, records
from support.controller import ROOT
from support.snapshots import product
from support.snapshots.hosts import KINDS, SYSTEMS, tree
from support.surveys import with_bare_links

GPU_STAGES = ("none", "cuda", "rocm")
NIC_STAGES = ("inbox", "mlnx-ofed", "doca", "broadcom", "ainic", "mango", "efa")
WITH_GPUS = ("nvidia-mellanox", "nvidia-efa", "amd-broadcom", "amd-ainic", "amd-mango")
DEVINFO = "".join(f"hca_id:\trdma{n}\n\t\tport:\t1\n\t\t\tstate:\t\t\tPORT_ACTIVE (4)\n" for n in range(2))
ANSWERS = {
    "gpus": "GPU 0: NVIDIA H100\nGPU 1: NVIDIA H100",
    "rails": DEVINFO,
    "memlock": "unlimited",
    "libraries": "libibverbs.so.1.14.39.0",
    "devices": DEVINFO,
    "loopback rdma0:1": " 65536      100            380.12             379.80 \t\t   0.724407",
    "loopback rdma1:1": "Couldn't allocate MR",
    "ofed": "MLNX_OFED_LINUX-5.8-2.0.3.0:",
    "toolkit": "/usr/local/cuda/",
    "collective": "/usr/lib/libnccl.so.2.18.5\nNCCL version 2.18.5+cuda12.2",
    "mpi": "mpirun (Open MPI) 4.1.4",
    "program": "libmpi.so.40 => /usr/lib/libmpi.so.40\n#  Rank  0 Group  0 Pid 7 on h1 device  0",
    "login": "logged in",
}
VERBS_LIBRARY = {"path": "/usr/lib64/libibverbs.so.1", "kind": "library", "versions": ["GLIBC_2.34", "IBVERBS_1.14"]}


def _probed(**changes):
    answers = {name: {"status": 0, "output": said} for name, said in (ANSWERS | changes).items()}
    return {"probed": {"answers": answers, "refusal": None, "labels": {}, "environment": {"CUDA_VERSION": "12.8.1"}}}


def _files(folder):
    return {str(file.relative_to(folder)): file.read_text() for file in folder.rglob("*") if file.is_file()}


def _without_recipe(plan):
    """The image's tag is a digest of these files, and the snapshot of images has such files whole."""
    for host in plan["hosts"].values():
        if (host.get("image") or {}).get("files"):
            host["image"]["files"] = sorted(host["image"]["files"])
    return plan


def provision(hosts, folder):
    for name, system in itertools.product(KINDS, SYSTEMS):
        yield f"{name} {system} fresh", _without_recipe(product.plan("provision", [hosts.fresh(name, system)]))
        yield f"{name} {system} converged", _without_recipe(product.plan("provision", hosts.converged(name, system)))


def verbs(hosts, folder):
    def plan(verb, *arguments, on=None, **given):
        return _without_recipe(
            product.plan(verb, on or hosts.converged("nvidia-mellanox", count=2), *arguments, **given)
        )

    def joining():
        return [*hosts.converged("nvidia-mellanox", count=2), hosts.with_drivers("nvidia-mellanox", number=3)]

    keys = {"keys": {"made": {"id_ed25519": "ssh-ed25519 Client", "ssh_host_ed25519_key": "ssh-ed25519 Host"}}}
    lent = {"probed": {"host": {"files": [VERBS_LIBRARY], "drivers": "/etc/libibverbs.d"}, "image": {}}}
    yield "provision, a host joins", plan("provision", on=joining())
    yield "provision, after drivers", plan("provision", "after drivers", on=[hosts.with_drivers("nvidia-mellanox")])
    for manager, running in (("networkd", []), ("NetworkManager", ["NetworkManager"]), ("netplan", ["netplan"])):
        bare = with_bare_links(hosts.with_drivers("nvidia-mellanox"))
        bare.survey["rails"]["managers"]["running"] += running
        routed = ["10.101.1.1/31 via 10.101.1.0", "10.101.2.1/31 via 10.101.2.0"]
        made = plan("provision", on=[bare], rail_addresses=routed, rail_mtu=4200, rail_qos=cards.QOS)
        yield f"provision, rails under {manager}", made
    yield "provision, new keys", plan("provision", "converge", keys, on=[hosts.with_drivers("plain")])
    yield "provision, proof", plan("provision", "proof", _probed())
    yield "provision, failed proof", plan("provision", "proof", _probed(rails=DEVINFO.replace("rdma1", "x"), gpus=""))
    yield "provision, new mounts", plan("provision", container_mounts=["/data:/data:ro"], env={"NCCL_DEBUG": "WARN"})
    yield "provision, ready-made image", plan("provision", image="site/train:1")
    yield "provision, rotating keys", plan("provision", rotate_keys=["h2"])
    for name in KINDS:
        yield f"use {name}", plan("use", on=hosts.converged(name))
    yield "use, with a stranger", plan("use", on=joining())
    yield "teardown", plan("teardown")
    yield "teardown of one", plan("teardown", remove=["h2"])
    yield "teardown's outcome", plan("teardown's outcome", "outcome", on=joining())
    yield "set-aside", plan("set-aside", set_aside={"h2": "It flaps."})
    on = hosts.converged("plain", count=2)
    for host in on:
        record = json.loads(host.survey["cluster"]["record"])
        host.survey["cluster"]["record"] = json.dumps(record | {"aside": {"h2": "It flaps."}})
    yield "release", plan("set-aside", on=on, release=["h2"])
    yield "build-image", plan("build-image", image_name="team/train:1", image_rebuild=True)
    yield "commit-image", plan("commit-image", image_name="team/train:1")
    yield "push-image", plan("push-image", image_name="registry.example/train:1")
    yield "pull-image", plan("pull-image", image="registry.example/train:1")
    yield "verify-image", plan("verify-image")
    yield "verify-image, proof", plan("verify-image", "proof", _probed())
    yield "cdi", plan("cdi", "proof", lent, on=hosts.converged("amd-broadcom"))


def digests(hosts, folder):
    """If one of these moves, the next `provision` builds the image again or replaces a running container."""

    def digests_of(host, **given):
        (planned,) = product.plan("provision", [host], **given)["hosts"].values()
        refusals = [finding["id"] for finding in planned["findings"] if finding["severity"] == "error"]
        return refusals or {
            "image": planned["image"]["tag"],
            "container": planned["container"]["labels"]["railup.spec"],
        }

    for name, system in itertools.product(KINDS, SYSTEMS):
        yield f"{name} {system}", digests_of(hosts.with_drivers(name, system))
    versions = {"mlnx-ofed": "24.10-3.2.5.0", "ainic": "1.117.5-a-56"}
    files = {"broadcom": "libbnxt_re-233.0.152.2.tar.gz", "mango": "mango.deb", "mlnx-ofed": "ofed.tgz"}
    for gpu, nic in itertools.product(GPU_STAGES, NIC_STAGES):
        given = {"image_gpu": gpu, "image_nic": nic} | ({"image_nic_version": versions[nic]} if nic in versions else {})
        if nic in files:
            given["image_files"] = {"nic": {"source": f"host:/opt/{files[nic]}", "sha256": "ab" * 32}}
        host = hosts.with_drivers({"none": "plain", "cuda": "nvidia-mellanox", "rocm": "amd-mellanox"}[gpu])
        yield f"stages {gpu} {nic}", digests_of(host, **given)


def images(hosts, folder):
    for gpu, nic in itertools.product(GPU_STAGES, NIC_STAGES):
        answer = product.task("render-image", gpu=gpu, nic=nic, out=str(out := folder / f"{gpu}-{nic}"))
        yield f"{gpu} {nic}", answer | {"Dockerfile": _files(out).get("Dockerfile")}
    answer = product.task(
        "render-image", gpu="rocm", nic="broadcom", nic_only=True, base="a/b:1", out=str(folder / "n")
    )
    yield "the NIC stage alone", answer | {"Dockerfile": _files(folder / "n")["Dockerfile"]}


def launches(hosts, folder):
    for name in ("plain", "softroce", *WITH_GPUS):
        nodes = product.nodes(hosts.converged(name, count=2), env={"NCCL_BUFFSIZE": "8388608"})
        for launcher in ("mpirun", "torchrun", "slurm"):
            yield f"benchmark {name} {launcher}", product.benchmark_lines(nodes, launcher)
        if name != "plain":
            yield f"perftest {name}", product.perftest_lines(nodes)
        for launcher in ("mpirun", "torchrun"):
            yield f"run {name} {launcher}", product.job_containers(nodes, launcher)
    for runtime in ("apptainer", "pyxis"):
        yield f"queued {runtime}", product.queued_script(runtime)


def exports(hosts, folder):
    own = {"command": "python train.py", "launcher": "torchrun", "image": "site/train:1", "mount": ["/data:/data:ro"]}
    jobs = [(name, "benchmark", {}) for name in ("plain", "nvidia-efa", "amd-broadcom", "amd-ainic")]
    for (name, job, flags), to in itertools.product(
        [*jobs, ("nvidia-mellanox", "command", own)], ("slurm-apptainer", "slurm-pyxis", "kubernetes")
    ):
        nodes, out = product.nodes(hosts.converged(name, count=2)), folder / f"{name}-{to}"
        yield f"{name} {job} {to}", product.export(nodes, to=to, out=str(out), **flags) | {"files": _files(out)}


def surveys(hosts, folder):
    for name in KINDS:
        yield name, product.task("survey", sysroot=[str(tree(folder, name).root)])
    good, bad = (tree(folder / state, "nvidia-mellanox") for state in ("good", "bad"))
    bad.put("sys/class/infiniband/rdma1/ports/1", state="1: DOWN").link(bad.card("rdma0"), current=(16, 8))
    bad.link(bad.gpu(0), current=(32, 4)).acs(bad.gpu(1).parent, 0x1D)
    roots = [str(each.root.rename(folder / name)) for name, each in {"h1": good, "h2": bad}.items()]
    yield "one host has faults", product.task("survey", sysroot=roots, print_env=True)


def explanations(hosts, folder):
    lost = logs.warn("NET/IB : Got completion from peer 10.0.0.2<4711> with error 12, opcode 0, len 0, vendor err 129")
    texts = {
        "healthy": logs.run(),
        "over TCP": logs.run(logs.over_tcp()),
        "no GPUDirect": logs.run(logs.start(way="")),
        "a peer is lost": [*logs.start(), lost],
        "PyTorch": (ROOT / "tests/support/torch_nccl_h200.log").read_text().splitlines(),
    }
    for name, lines in texts.items():
        (folder / "log").write_text("\n".join(lines) + "\n")
        yield name, product.task("explain", log=str(folder / "log"))


def verdicts(hosts, folder):
    def bench(nodes, *figures, **options):
        return collectives.bench(nodes, *figures, min_bytes=2 << 30, **options).data

    pair, no_gpudirect = collectives.hosts(gpus=2, rails=2), collectives.edit("/GDRDMA", "")
    idle_rail = collectives.recount(lambda key, count: 0 if "b_1" in key else count)
    yield "benchmark passes", bench(pair, 95)
    yield "benchmark is slow", bench(pair, 30)
    yield "benchmark has an idle rail", bench(pair, 95, spoil=idle_rail)
    yield "benchmark lacks GPUDirect", bench(pair, 95, spoil=no_gpudirect)
    yield "benchmark on EFA", bench(collectives.hosts(gpus=2, rails=2, nic="efa", rate=100), 22)
    yield "benchmark on AMD", bench(collectives.hosts(model="MI300X", gpus=2, rails=2, nic="broadcom"), 95)
    yield "benchmark over TCP", bench(collectives.hosts(gpus=0, rails=0), 1, max_bytes=4 << 30)
    four = [replace(node, hardware=replace(node.hardware, rails=node.rails[:2])) for node in records.fleet(4)]
    yield "fabric passes", records.fabric(four, gpus=True)
    yield "fabric has a slow rail", records.fabric(four, {("gpu02", "mlx5_1"): 0.44})
    yield "fabric has a dead rail", records.fabric(four, {("gpu03", "mlx5_0"): 0})


class _PageText(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.pieces = []
        self.feed(source)

    def handle_data(self, data):
        if self.lasttag != "style" and data.strip():
            self.pieces.append(" ".join(data.split()))


def reports(hosts, folder):
    records.a_rail_goes_bad()
    for format in ("html", "junit", "prometheus"):
        answer, text = product.task("report", format=format, out=str(folder / format)), (folder / format).read_text()
        yield format, answer | {"text": _PageText(text).pieces if format == "html" else text}


SNAPSHOTS = {
    make.__name__: make
    for make in (digests, provision, verbs, images, launches, exports, surveys, explanations, verdicts, reports)
}


def steady(text, folder):
    """Without what differs from one run or machine to the next."""
    text = text.replace(str(folder), "FOLDER")
    return re.sub(r"\d{8}T\d{6}Z-([a-z-]+)-(?!0000)[\da-f]{4}", r"RUN-\1", text)
