"""What must cast no doubt on a pass."""

import pytest
from support.records import bench, fleet, store

from railup import state
from railup.errors import InputError
from railup.flows.report import report
from railup.flows.run.selection import Flags
from railup.state import KnownCluster, KnownHost, starts


def told(tmp_path):
    result = report(Flags(), [], "prometheus", tmp_path / "out")
    return result.data["verdict"], {(finding.id, finding.host) for finding in result.findings}


def test_input_that_is_refused_in_mid_run_is_not_taken_for_a_killed_run(tmp_path):
    with starts.begin("bench-allreduce", "default") as run:
        run.save(bench(fleet(3), 360) | {"cluster": "default"})
    with pytest.raises(InputError), starts.begin("check-fabric", "default"):
        raise InputError("The hosts differ on railup_pass_percent.", "Give them one value.")
    assert told(tmp_path) == ("pass", set())


@pytest.mark.parametrize(
    ("count", "expected"), [(3, ("pass", set())), (4, ("warn", {("members-untested", "gpu04.example.com")}))]
)
def test_slurm_knows_a_member_by_its_short_name(tmp_path, count, expected):
    hosts = {f"{node.name}.example.com": KnownHost("member", node.name) for node in fleet(count)}
    state.save_cluster(KnownCluster("default", "one", 1, hosts=hosts))
    result = bench(fleet(3), 360) | {"launcher": "slurm", "cluster_id": "slurm:default:login"}
    store("bench-allreduce", result, "02T09:00")
    assert told(tmp_path) == expected
