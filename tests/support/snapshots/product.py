"""The snapshots' way into railup. When code moves or a signature changes, this file follows, and no snapshot does."""

import contextlib
import io
import json
import signal
from unittest import mock

import invoke

from railup import interrupts, settings
from railup.cli.program import namespace
from railup.flows.export import job_files as export_flow
from railup.flows.run import planning, slurm_nodes
from railup.hardware import host_hardware
from railup.launch import mpirun, torchrun
from railup.prove.fabric import perftest
from railup.prove.request import BenchRequest
from railup.remote.ansible import inventory
from railup.remote.ansible.request import PlaybookRequest
from railup.slurm.allocation import Allocation
from railup.slurm.container import SlurmContainer
from railup.slurm.launcher import Srun
from railup.workloads import catalogue
from railup.workloads.order import WorkloadOrder
from railup.workloads.queued.script import Submission
from railup.workloads.spread import Seat, Spread

MARK = "railup-mark"
VERBS = {
    "provision": "provision",
    "use": "use",
    "teardown": "teardown",
    "teardown's outcome": "outcome",
    "set-aside": "set_aside",
    "build-image": "image.build",
    "commit-image": "image.commit",
    "push-image": "image.push",
    "pull-image": "image.pull",
    "verify-image": "image.verify",
    "cdi": "image.cdi",
}


def _given(values):
    return settings.checked({f"railup_{name}": value for name, value in values.items()}, "in the test")


def plan(verb, hosts, stage="preflight", results=None, **given):
    """`results` has what the modules answered on every host, by the names that the playbooks register."""
    contacts = {host.name: {"version": [3, 12], "uid": 1000} for host in hosts}
    learnt = {
        host.name: {"given": host.given | _given(given), "surveyed": host.surveyed, **(results or {})} for host in hosts
    }
    return planning.decide(
        VERBS[verb], stage, contacts, learnt, PlaybookRequest(folder="unused", new_id="0123456789abcdef")
    ).as_json()


def task(name, **flags):
    """The exit status and the JSON. It runs in this process, which saves a second on each call."""
    handlers, printed, status = {stop: signal.getsignal(stop) for stop in interrupts.STOPS}, io.StringIO(), 0
    try:
        with contextlib.redirect_stdout(printed), mock.patch.object(inventory, "expect_resolving"):
            namespace[name](invoke.Context(), json=True, **flags)
    except invoke.Exit as ended:
        status = ended.code
    finally:
        for stop, handler in handlers.items():
            signal.signal(stop, handler)
    return {"exit_status": status, "json": json.loads(printed.getvalue())}


def nodes(hosts, **given):
    """The hosts as a launch sees them."""
    found = []
    for host in hosts:
        own = settings.effective(host.given, _given(given))
        address = host.survey["network"]["addresses"][0]["address"]
        hardware = host_hardware.build(host.name, host.survey, own, address)
        found.append(slurm_nodes.node_of(hardware, host.survey, own))
    return found


def export(nodes, **flags):
    """The task, with these hosts in place of those that it would reach."""
    surveyed = export_flow._Surveyed("default", nodes, [], len(nodes))
    with mock.patch.object(export_flow, "_over_ssh", return_value=surveyed):
        return task("export", hosts=[node.name for node in nodes], **flags)


def benchmark_lines(nodes, launcher):
    """What is shown to the user, and what is started."""
    job, first = BenchRequest(launcher=launcher).job_for(nodes), nodes[0]
    if launcher == "slurm":
        allocation = Allocation(None, "7", [node.name for node in nodes], 600)
        chosen = Srun(allocation, SlurmContainer("site/image:1", first.settings, nic=first.hardware.nic_stack))
    else:
        chosen = {"mpirun": mpirun.LAUNCHER, "torchrun": torchrun.LAUNCHER}[launcher]
    starts = chosen.starts(job, nodes, MARK)
    return {
        "shown": chosen.commands(job, nodes, MARK),
        "started": {name: {"command": start.command, "private": start.private} for name, start in starts.items()},
    }


def perftest_lines(nodes):
    server, client = nodes[:2]
    return [
        {
            "server": perftest.server(verb, server, server.rails[0], 3),
            "client": perftest.client(verb, client, client.rails[0], 3, server, "18515"),
        }
        for verb in perftest.verbs_for(server)
    ]


def job_containers(nodes, launcher):
    """What `run` sends to each host."""
    order = WorkloadOrder("run", "python train.py", env={"EPOCHS": "3"})
    seats = [Seat(node, node.gpus, 40000, "ops", f"ssh-ed25519 {node.name}") for node in nodes]
    launches = Spread(launcher).launches(seats, "job-00000001", order.env)
    return {name: launch.as_json(order, "job-00000001", "railup-work") for name, launch in launches.items()}


def queued_script(runtime):
    """What `workload-run --queue` submits."""
    order = WorkloadOrder("workload", "python train.py", gpus=2, seconds=3600, team="vision", queue="gpu")
    apps = catalogue.choose_for_each("pytorch", catalogue.load(None), ["nvidia", "amd"], None)
    own = settings.effective({}, _given({"slurm_runtime": runtime}))
    return Submission(order, "wl-00000001", "/home/ops/wl", "/work", apps, own).job()
