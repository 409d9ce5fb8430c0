"""Looking for workloads on hosts that are not the named cluster's."""

from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from railup.errors import InputError
from railup.flows.run.selection import Flags
from railup.flows.workloads import find


def host(name, others=(), member=None):
    found = {"records": [], "faults": [], "member": member, "members": [member] if member else []}
    traits = {"name": name, "cluster": "default", "other_clusters": list(others), "has_queued": False}
    return SimpleNamespace(ask=lambda *_, **__: found, **traits)


def listed(monkeypatch, *hosts):
    monkeypatch.setattr(find, "reach", lambda _: [])
    monkeypatch.setattr(find, "connected", lambda *_, **__: nullcontext(list(hosts)))
    with find.workloads_of(Flags(hosts=",".join(one.name for one in hosts))) as found:
        return found.workloads


def test_a_host_of_another_cluster_is_not_said_to_have_no_workloads(monkeypatch):
    with pytest.raises(InputError, match=r"belongs to acme.*--cluster acme") as refused:
        listed(monkeypatch, host("n1"), host("n2", ["acme"]))
    assert refused.value.finding.host == "n2"


def test_it_is_passed_over_beside_a_member(monkeypatch):
    assert listed(monkeypatch, host("n1", member="n1"), host("n2", ["acme"])) == {}
