"""A CDI spec that lends the host's RDMA user space and devices to an unmodified image.

libibverbs and its providers go in together, so they fit each other and the kernel. Apptainer runs no hooks, so
nothing may need `ldconfig`: each file is mounted where the loader, or libibverbs, looks by itself.
"""

import json
import posixpath
import re
from typing import TypedDict

from ansible_collections.railup.cluster.plugins.module_utils.probes.site import FILE_VARIABLES
from railup.findings import Finding
from railup.hardware import host_hardware
from railup.hardware.site.files import lasting
from railup.model.checks import ImageCheck, RdmaFile, RdmaUserspace
from railup.plan.host import Host
from railup.plan.image import names
from railup.plan.image.context import text_of
from railup.plan.outline import Context, Plan, is_contended, read_cluster
from railup.stacks.facts import numbers_in

KIND, DEVICE, PATH = "railup/rdma", "all", "/etc/cdi/railup-rdma.json"
VERSION = "0.3.0"  # the lowest, as a runtime refuses a version that it does not know
CDI_OPT_IN = ([25], [28, 3])
OWN_STAGE = "Build the image with its own NIC stage, or lend from a host of the image's own age."


class CdiMount(TypedDict):
    hostPath: str
    containerPath: str
    options: list[str]


def plan(hosts: list[Host], context: Context) -> Plan:
    cluster = read_cluster(hosts, context)
    for host in [host for host in hosts if host.healthy]:
        image = _image(host)
        host.steps["cdi"] = {"path": PATH, "device": f"{KIND}={DEVICE}", "image": image, "script": text_of("verify.sh")}
        if context.stage == "proof":
            _plan_spec(host, image, host.probed["host"], host.probed["image"])
    all_well = all(host.status == "ok" for host in hosts) and not is_contended(hosts)
    return Plan(hosts, cluster, go=all_well or context.stage == "proof")


def _image(host: Host) -> str | None:
    image: str | None = host.settings["railup_cdi_image"]
    if image and not names.id_on(host, image):
        host.fault("image-missing", f"It does not have {image}, to check the spec against.", "Run `pull-image`.")
    return image


def _plan_spec(host: Host, image: str | None, lent: RdmaUserspace, found: ImageCheck) -> None:
    files, nodes = lent["files"], host.survey["rdma"]["nodes"]
    if nodes and not files:
        fix = "Install the NIC's user space on the host: rdma-core and its providers, or the vendor's."
        host.fault("libibverbs-missing", "The host has RDMA devices, and no libibverbs to lend.", fix)
    elif not nodes:
        host.warn("no-rdma-device", "The host has no RDMA device, so its spec grants none.", "Run `provision` first.")
    loader = found.get("answers", {}).get("loader")
    said = loader["output"] if loader else ""
    if files and image:
        _judge_image(host, image, files, said or str(found.get("refusal")))
    elif files:
        evidence = f"No image was checked. One must have glibc {_newest(files, 'GLIBC')} or later."
        host.findings.append(Finding("cdi-unchecked", "info", host.name, evidence, "Give --image."))
    _check_engine(host)
    own = host_hardware.build(host.name, host.survey, host.settings)
    variables = [f"{name}={own.env[name]}" for name in (*own.vendor_env, *FILE_VARIABLES) if name in own.env]
    of_site = {file.path: file.path for file in lasting(own.site_files, [])}
    edits = {
        "env": ["IBV_SHOW_WARNINGS=1", *variables],  # a provider that does not load is silent otherwise
        "deviceNodes": [{"path": f"/dev/infiniband/{name}"} for name in nodes if re.match("uverbs|rdma_cm", name)],
        "mounts": _mounts(files, lent["drivers"], said) + _read_only(of_site),
    }
    device = {"name": DEVICE, "containerEdits": {key: value for key, value in edits.items() if value}}
    host.steps["cdi"]["spec"] = json.dumps({"cdiVersion": VERSION, "kind": KIND, "devices": [device]}, indent=2) + "\n"


def _mounts(files: list[RdmaFile], drivers: str | None, said: str) -> list[CdiMount]:
    if not files:
        return []
    of_host = posixpath.dirname(files[0]["path"])
    of_image = re.search(r"^libc (\S+)/", said, re.M)
    folders = {
        "library": of_image[1] if of_image else of_host,
        "provider": f"{of_host}/libibverbs",
        "program": "/usr/bin",
    }
    places = {f"{folders[file['kind']]}/{posixpath.basename(file['path'])}": file["path"] for file in reversed(files)}
    # The folder that is built into libibverbs is under /usr, which in an old image /lib does not lead to.
    places = {re.sub("^/lib", "/usr/lib", inside): outside for inside, outside in sorted(places.items())}
    return _read_only(places | ({drivers: drivers} if drivers else {}))


def _read_only(places: dict[str, str]) -> list[CdiMount]:
    return [
        {"hostPath": outside, "containerPath": inside, "options": ["ro", "bind"]} for inside, outside in places.items()
    ]


def _judge_image(host: Host, image: str, files: list[RdmaFile], said: str) -> None:
    needed, glibc = _newest(files, "GLIBC"), re.search(r"^glibc ([\d.]+)", said, re.M)
    if not glibc or numbers_in(glibc[1]) < numbers_in(needed):
        has = f"glibc {glibc[1]}" if glibc else f"no glibc that answers ({said[-200:]})"
        host.warn("cdi-glibc-too-old", f"The host's libraries need glibc {needed}, and {image} has {has}.", OWN_STAGE)
    own = re.search(r"^verbs (\S+)(.*)", said, re.M)
    libc = re.search(r"^libc (\S+)/", said, re.M)
    if not own or not libc:
        return
    if lacking := sorted(set(re.findall(r"IBVERBS_[\d.]+", own[2])) - set(files[0]["versions"])):
        evidence = f"{image} has a later libibverbs than the host's, which lacks its {', '.join(lacking)}."
        host.warn("cdi-libibverbs-mismatch", evidence, OWN_STAGE)
    if posixpath.dirname(own[1]).removeprefix("/usr") != libc[1].removeprefix("/usr"):
        evidence = f"{image} loads its own {own[1]} before the host's, which may not take the host's providers."
        host.warn("cdi-libibverbs-mismatch", evidence, OWN_STAGE)


def _newest(files: list[RdmaFile], family: str) -> str:
    named = (name.removeprefix(f"{family}_") for file in files for name in file["versions"] if name.startswith(family))
    return max(named, key=numbers_in, default="2")


def _check_engine(host: Host) -> None:
    engine = host.survey["docker"]
    version, is_on = numbers_in(engine["version"] or ""), re.search(r'"cdi"\s*:\s*true', engine["config"] or "")
    if version and version < CDI_OPT_IN[1] and not is_on:
        fix = "Set railup_docker_daemon to {features: {cdi: true}}" if version >= CDI_OPT_IN[0] else "Upgrade it"
        evidence = f"Docker {engine['version']} does not read CDI specs as it is. Apptainer 1.5 and Podman do."
        host.findings.append(Finding("cdi-off", "info", host.name, evidence, f"{fix}, and run `provision`."))
