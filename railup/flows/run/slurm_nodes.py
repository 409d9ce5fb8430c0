"""Ask a Slurm login host for nodes, and survey them from inside the job, as an ordinary user."""

import json
from dataclasses import replace
from typing import Any

from ansible_collections.railup.cluster.plugins.module_utils.probes import gpu_users
from railup.errors import InputError, RailupError
from railup.findings import Finding
from railup.flows.bench import busy_gpus
from railup.flows.run.slurm_login import Login
from railup.hardware import host_hardware
from railup.launch import job_cleanup
from railup.launch.job import JobNode
from railup.model.hardware import HardwareSurvey
from railup.model.settings import Settings
from railup.plan.host import Host
from railup.plan.members import addresses
from railup.remote import host_code, parallel, probes
from railup.settings import as_given
from railup.slurm.allocation import AT_ONCE, Allocation, whole_nodes
from railup.slurm.batch import Batch

SURVEY_SECONDS = 300
BUSY_FIX = "Tell the site's operators, choose other nodes with --nodelist, or give --allow-busy."
_PYTHON = 'exec "$(command -v python3 || echo /usr/libexec/platform-python)" -'


def request(login: Login, name: str, seconds: float) -> Batch:
    """Where --hosts names several hosts, those of them that are Slurm's nodes are the ones to allocate."""
    settings = login.settings.copy()
    if len(login.named) > 1 and not settings["railup_slurm_nodelist"]:
        known = login.slurm.output("sinfo", "--noheader", "--Node", "--format=%N").split()
        if strangers := [host for host in login.named[1:] if host not in known]:
            raise InputError(
                f"Slurm has no node named {', '.join(strangers)}.",
                "Give --hosts the login host alone, and choose nodes with --nodes or --nodelist.",
            )
        nodes = [host for host in login.named if host in known and host not in login.excluded]
        if not nodes:
            raise InputError("--exclude leaves no host.", "Leave out fewer.")
        settings["railup_slurm_nodelist"] = ",".join(nodes)
    wanted = whole_nodes(login.slurm, settings, name, seconds)
    left_out = [f"--exclude={','.join(login.excluded)}"] if login.excluded else []
    return replace(wanted, options=(*wanted.options, *left_out))


def survey(allocation: Allocation, settings: Settings) -> tuple[list[JobNode], list[Finding]]:
    """The nodes, and what stands in the way of a job on them."""
    program = probes.script(settings)
    surveys: list[HardwareSurvey] = parallel.each(
        allocation.nodes, lambda name: _read(allocation, name, program), AT_ONCE
    )
    hosts = [
        Host(name, as_given(settings), {}, {"survey": found})
        for name, found in zip(allocation.nodes, surveys, strict=True)
    ]
    addresses.choose(hosts, {})
    nodes = [
        node_of(host_hardware.build(host.name, host.survey, settings, host.address), host.survey, settings)
        for host in hosts
    ]
    findings = [finding for host in hosts for finding in host.findings]
    return nodes, findings + [
        finding for node in nodes for finding in node.hardware.faults + node.hardware.site_findings
    ]


def node_of(found: host_hardware.HostHardware, survey: HardwareSurvey, settings: Settings) -> JobNode:
    """A scheduler's containers bear their host's name."""
    hostname = survey["system"]["hostname"].partition(".")[0]
    sharing = [offer for offer in survey["network"]["addresses"] if offer["interface"] == found.interface]
    return JobNode(found.name, hostname, found.address or "", found.interface or "", found, settings, len(sharing) > 1)


def look(allocation: Allocation, settings: Settings, run_id: str) -> busy_gpus.Look:
    """Slurm keeps other jobs off the nodes, but not whoever logs in to one."""
    program = host_code.script(host_code.name_of(gpu_users.look_in_job), {"mark": job_cleanup.mark_of(run_id)})

    def see(name: str) -> busy_gpus.Seen:
        return busy_gpus.Seen(workloads=[], processes=_read(allocation, name, program)["processes"])

    return busy_gpus.look_nowhere if settings["railup_allow_busy"] else busy_gpus.look_with(see, BUSY_FIX)


def _read(allocation: Allocation, name: str, program: str) -> Any:
    """The JSON that the program prints."""
    outcome = allocation.run(["srun", *allocation.step_on(name), "sh", "-c", _PYTHON], SURVEY_SECONDS, stdin=program)
    for line in outcome.output.splitlines():
        if outcome.status == 0 and line.startswith('{"'):
            return json.loads(line)
    cause = f"The node could not be surveyed: {' '.join(outcome.output.split())[-400:] or 'it gave no answer.'}"
    raise RailupError("survey-failed", cause, "It needs Python 3.6 or later, and `srun` must reach it.", name)
