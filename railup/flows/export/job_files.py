"""`export`: survey the hosts, and write job files that carry their settings to Slurm or Kubernetes."""

import json
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from railup import secrecy, state
from railup.errors import RailupError
from railup.exports import folder, kubernetes, pods, sbatch, work
from railup.exports.work import ExportRequest, Image, Work
from railup.findings import Finding, errors_in
from railup.flows import survey
from railup.flows.result import Progress, Result
from railup.flows.run import slurm_nodes
from railup.flows.run.reach import reach
from railup.flows.run.selection import Flags, HostSelection, resolve
from railup.flows.run.slurm_login import open_login, remembered
from railup.launch.job import JobNode
from railup.model.results import JobExport
from railup.plan import container, fleet
from railup.plan.host import AnyHost
from railup.plan.members import identity
from railup.prove import expected
from railup.remote.slurm_login import LoginShell
from railup.slurm import allocation
from railup.slurm.client import Slurm
from railup.slurm.layout import Layout

SURVEY_JOB_SECONDS, SHORT_SECONDS = 600, 60
_IMAGE_OF = """docker image inspect --format '{{json .}}' "$(docker inspect --format '{{.Image}}' "$1")" """


@dataclass(frozen=True)
class _Surveyed:
    cluster: str
    nodes: list[JobNode]
    findings: list[Finding]
    members: int
    image: Image | None = None  # that of the cluster's containers, if the hosts are provisioned
    layout: Layout | None = None  # Slurm's, if the job is for its GPU nodes and it told


def export(
    flags: Flags, to: str, out: Path, order: ExportRequest, allocate: bool, progress: Progress
) -> Result[JobExport]:
    allocate = allocate or _knows_only_a_login(flags)
    found = _in_allocation(flags, progress) if allocate else _over_ssh(flags, progress, to != "kubernetes")
    if errors_in(found.findings):
        return Result(findings=found.findings)
    planned = work.plan(order, found.nodes, found.image, under_slurm=to != "kubernetes")
    if to == "kubernetes":
        files, advice = kubernetes.files(planned), _kubernetes_advice(planned) + _files_left_out(planned)
    else:
        files = sbatch.files(planned, to.removeprefix("slurm-"), found.layout)
        advice = _slurm_advice(planned, found.layout)
    data: JobExport = {
        "files": folder.write(out, files),
        "to": to,
        "cluster": found.cluster,
        "hosts": [node.name for node in found.nodes],
        "members": found.members,
        "took_part": len(found.nodes),
        "nodes": planned.node_count,
        "ranks_per_node": planned.ranks,
        "image": planned.image.name,
        "launcher": "torchrun" if planned.torchrun else "mpirun",
    }
    return Result(data, found.findings + _advice(planned) + advice)


def _knows_only_a_login(flags: Flags) -> bool:
    login = remembered(flags) if flags.hosts is None and not flags.inventory else None
    return login is not None and state.load_cluster(login.name.partition("/")[2]) is None


def _over_ssh(flags: Flags, progress: Progress, for_slurm: bool) -> _Surveyed:
    selection = resolve(flags, "survey")
    hosts = survey.read_hosts(selection, progress)
    described, findings = survey.examine(hosts)
    by_name = {host.name: host for host in hosts}
    nodes = [
        slurm_nodes.node_of(hardware, by_name[hardware.name].survey, by_name[hardware.name].settings)
        for hardware in described
    ]
    unread = [finding for host in hosts if not host.was_read for finding in host.findings]
    unread += identity.mismatches(hosts)
    member = next((host for host in hosts if host.was_read and host.survey["cluster"]["record"]), None)
    image = _image_of(selection, member) if member and not unread else None
    members = _count_members(member) or len(selection.cluster.hosts)
    said = [finding for finding in findings if finding not in unread]
    with_gpus = next((node for node in nodes if node.gpus), None)
    layout = _layout_from(selection, with_gpus) if for_slurm and with_gpus and not unread else None
    findings = selection.findings + unread + _judged(said, nodes)
    return _Surveyed(selection.cluster.name, nodes, findings, members, image, layout)


def _layout_from(selection: HostSelection, node: JobNode) -> Layout | None:
    """Slurm's nodes mostly have its commands too."""
    [reached] = reach(replace(selection, hosts=[node.name]))
    with (
        suppress(RailupError),
        closing(
            LoginShell(reached.target, node.settings["railup_slurm_setup"] or "", reached.connection.socket)
        ) as shell,
    ):
        return Slurm(node.name, shell).layout()
    return None


def _count_members(member: AnyHost | None) -> int:
    """By its record, since this controller may know only the hosts that were named."""
    with suppress(ValueError, KeyError, TypeError):
        return len(json.loads(member.survey["cluster"]["record"] or "")["members"]) if member else 0
    return 0


def _in_allocation(flags: Flags, progress: Progress) -> _Surveyed:
    """A few nodes stand for all, however many the job will ask for."""
    with open_login(flags) as login:
        wanted = slurm_nodes.request(login, "railup-survey", SURVEY_JOB_SECONDS)
        with allocation.allocate(login.slurm, wanted, progress.note) as job:
            nodes, findings = slurm_nodes.survey(job, login.settings)
        layout = login.slurm.layout() if any(node.gpus for node in nodes) else None
    described = [node.hardware for node in nodes]
    findings += [finding for hardware in described for finding in hardware.health] + fleet.compare(described)
    return _Surveyed(login.cluster, nodes, _judged(findings, nodes), len(nodes), layout=layout)


def _judged(findings: list[Finding], nodes: list[JobNode]) -> list[Finding]:
    """A host with a rail down would have that rail left out of its settings for good. Other faults are only told."""
    settings = {node.name: node.settings for node in nodes}
    stopping = [fault for node in nodes for fault in node.hardware.faults if fault.id != "rail-slow"]
    return [
        expected.waived(finding, settings[finding.host or ""])
        if finding in stopping
        else replace(finding, severity="warning" if finding.severity == "error" else finding.severity)
        for finding in findings
    ]


def _image_of(selection: HostSelection, member: AnyHost) -> Image | None:
    [reached] = reach(replace(selection, hosts=[member.name]))
    command = ["sh", "-c", _IMAGE_OF, "sh", container.name_of(selection.cluster.name)]
    if not reached.connection.open().is_root:
        return None
    outcome = reached.connection.run(command, SHORT_SECONDS)
    said = [line for line in outcome.output.splitlines() if line.startswith("{")]
    return work.image_of(json.loads(said[-1])) if outcome.status == 0 and said else None


def _advice(planned: Work) -> list[Finding]:
    found = []
    if planned.image.in_docker:
        evidence = (
            f"{planned.image.name} is in the hosts' Docker and in no registry, so a job needs to get it from there."
        )
        fix = "Run `push-image`, and export again with the pushed name as --image."
        found.append(Finding("image-local", "warning", None, evidence, fix))
    if any(name.endswith("GID_INDEX") for node in planned.nodes for name in node.hardware.env):
        evidence = "The files hold today's GID indexes, which move when a rail's link or address changes."
        found.append(Finding("gid-index-fixed", "info", None, evidence, "Export again after such a change."))
    given = [planned.variables, *planned.variables_by_host.values()]
    if names := sorted({name for own in given for name, value in own.items() if secrecy.shown(name, value) != value}):
        evidence = f"The files hold {', '.join(names)} as plain text."
        fix = "If one is a secret, keep the files private, or leave it out and give it through the scheduler."
        found.append(Finding("secret-exported", "warning", None, evidence, fix))
    return found


def _slurm_advice(planned: Work, layout: Layout | None) -> list[Finding]:
    host = planned.typical
    if len(planned.nodes) == 1 and not host.gpus and not host.rails:
        evidence = "The one host that was surveyed has no GPU and no rail, so the job asks for none."
        fix = "If it is a login host, give --allocate to survey the nodes behind it."
        return [Finding("login-host-surveyed", "warning", host.name, evidence, fix)]
    if sbatch.lacks_gpu_resource(planned, layout):
        evidence = "Slurm does not have these GPUs as a resource, so the job asks for whole nodes and for no GPU."
        fix = "Give --queue a partition whose nodes all have GPUs."
        return [Finding("slurm-no-gpu-resource", "info", None, evidence, fix)]
    if planned.gpus and not layout:
        is_part = planned.gpus < host.gpus
        evidence = "`scontrol` showed no nodes, so the job takes it that Slurm has the GPUs as a resource"
        evidence += ", and gets the site's default CPUs and memory." if is_part else "."
        fix = "Export with --allocate from a login host, or load Slurm's module in railup_slurm_setup."
        return [Finding("slurm-unread", "warning" if is_part else "info", None, evidence, fix)]
    return []


def _files_left_out(planned: Work) -> list[Finding]:
    paths = ", ".join(file.path for file in pods.site_files(planned)[1])
    evidence = f"Only some hosts have {paths}, so the pods run without."
    fix = "Give every host the file, or export for each kind of host with --hosts."
    return [Finding("site-file-missing", "warning", None, evidence, fix)] if paths else []


def _kubernetes_advice(planned: Work) -> list[Finding]:
    assumed = None if planned.settings["railup_kubernetes_rdma_resource"] else pods.rdma_resource(planned)
    doubt = planned.typical.nic.kubernetes_resource.doubt if planned.typical.nic else None
    if not assumed or not doubt:
        return []
    fix = "`kubectl describe node` shows yours. Set railup_kubernetes_rdma_resource to it."
    return [Finding("rdma-resource-assumed", "warning", None, f"The pods ask for {assumed}, but {doubt}.", fix)]
