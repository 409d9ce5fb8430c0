from pathlib import Path

import pytest
from support.shaping import shaped

from railup.inputs.hosts import parse_hosts


@pytest.mark.alone
def test_a_throttled_host_is_named_and_left_out_of_the_good_hosts(cluster, tmp_path):
    with shaped(cluster, n2=80):
        answer = cluster.railup("check-fabric", "--good-hosts", tmp_path / "good", status=1)
    assert (answer["verdict"], answer["suspects"]) == ("fail", [{"host": "n2", "rail": "eth0"}])
    assert (answer.errors, answer["transport"], answer["rounds"]) == ({("n2", "rail-slow")}, "socket", 3)
    figures = {name: rails["eth0"]["bandwidth"] for name, rails in answer.of_hosts("rails").items()}
    assert figures["n2"] < 0.011 < figures["n1"] == pytest.approx(figures["n3"], rel=0.2)
    assert [host.name for host in parse_hosts(f"@{tmp_path}/good")] == answer["good_hosts"] == ["n1", "n3"]
    assert Path(answer["log"]).with_name("good-hosts.txt").read_text() == (tmp_path / "good").read_text()
