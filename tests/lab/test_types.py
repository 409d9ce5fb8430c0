"""What real hosts answer, and what the tasks make of it, has the types of railup/model."""

import json

import pytest
from support import shapes, workloads
from support.connections import connected

from railup.model import checks, measurements, results
from railup.model import workloads as of_workloads
from railup.model.described import FindingJson
from railup.model.hardware import HardwareSurvey
from railup.model.record import ClusterRecord
from railup.model.survey import Survey, SurveyResult
from railup.plan.checks import HOST_CODE

AGENT = "railup.workloads.host.agent"
FOLDER, CONTAINER = "/var/lib/railup/clusters/default", "railup-default"


@pytest.fixture
def ask(cluster):
    """Calls host code on n1, and returns its answer if that has the given type."""
    with connected("n1", cluster.ssh_config) as connection:

        def asking(function, kind, **arguments):
            name = function if function.startswith(AGENT) else f"{HOST_CODE}.{function}"
            answer = connection.call(name, arguments)
            assert not answer.keys() & {"failed", "unreachable"}, answer
            return shapes.check(answer, kind)

        yield asking
    workloads.clear(cluster, *cluster.hosts)


def result(answer, kind):
    data = dict(answer.data)
    shapes.check(data.pop("findings"), list[FindingJson])
    return shapes.check(data, kind)


def test_a_member_that_runs_a_workload(cluster, ask):
    flags = ("--yes", "--hosts", "n1", "--app", "cluster", "--command", "sleep 1d")
    id = result(cluster.railup("workload-run", *flags), of_workloads.Started)["id"]

    survey = ask("probes.host:survey", SurveyResult[Survey], folder=FOLDER, named={})["survey"]
    assert [claim["id"] for claim in survey["docker"]["claims"]] == [id]
    assert any(container["jobs"] for container in survey["docker"]["containers"])
    assert any("pid" in listener for listener in survey["network"]["listeners"])
    shapes.check_vendors(survey)
    shapes.check(json.loads(survey["cluster"]["record"]), ClusterRecord)
    assert ask("probes.hardware:survey", HardwareSurvey, folder=FOLDER, named={})["cluster"]["record"]

    assert ask(f"{AGENT}:identity", of_workloads.ClusterIdentity, cluster="default")["record"]
    assert ask(f"{AGENT}:offer", of_workloads.HostOffer, cluster="default", count_gpus=True)["load"] == 1
    assert ask(f"{AGENT}:workloads", of_workloads.HostWorkloads, cluster="default")["records"]
    assert result(cluster.railup("workload-list"), of_workloads.WorkloadList)["workloads"]
    result(cluster.railup("workload-logs", "--id", id), of_workloads.WorkloadLogs)
    result(cluster.railup("workload-finish", "--id", id), of_workloads.WorkloadSummary)
    assert ask(f"{AGENT}:poll", of_workloads.Polled, id=id, offsets={"syslog": 0}, size=100)["record"]["ended"]


def test_the_checks(cluster, ask):
    own = cluster.first_run["hosts"]["n1"]
    address, image = own["address"], own["image"]

    nothing = {
        kind: [] for kind in ("repositories", "packages", "jobs", "pull", "registries", "image", "build_mirrors")
    }
    sources = nothing | {"files": [{"source": "/absent", "sha256": "0" * 64}], "engine": {}, "folders": ["/var"]}
    fetched = ask(
        "checks.source_check:try_all", checks.SourceCheck, manager="apt", sources=sources, proxy={}, logins={}
    )
    assert fetched["faults"]

    closed = [{"host": "n1", "address": "127.0.0.1", "port": 1, "expect": ""}]
    assert ask("checks.ports:try_peers", checks.PortsTried, peers=closed)["missed"]
    itself = [{"name": "n1", "address": address, "port": 2222}]
    assert ask("checks.logins:log_in", checks.TrustCheck, container=CONTAINER, members=itself)["reached"] == ["n1"]
    inside = {"container": CONTAINER, "address": address}
    assert ask("checks.logins:ask", checks.ContainerCheck, **inside, commands={"memlock": "ulimit -l"})["answers"]
    questions = {"flags": [], "script": "echo $1", "calls": {"echo": ["hello"]}}
    assert ask("steps.image_check:run", checks.ImageCheck, image=image, **questions, check=False)["answers"]
    assert "files" in ask("steps.rdma_userspace:run", checks.RdmaUserspace, check=False)
    assert ask("probes.gpu_users:look", checks.GpuWork)["processes"] == []


def test_the_tasks_results(cluster):
    result(cluster.first_run, results.ProvisionResult)
    result(cluster.railup("survey"), results.FleetSurvey)
    result(cluster.railup("teardown", "--hosts", "n3", "--check"), results.TeardownResult)
    assert result(cluster.railup("bench-allreduce", "--max-bytes", "1K"), measurements.BenchResult)["rows"]
