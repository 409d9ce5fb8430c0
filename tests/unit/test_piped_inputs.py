"""A host list or a settings file may be a pipe, which gives its text only once."""

import os
from contextlib import ExitStack

import pytest

from railup import state
from railup.flows.result import Progress
from railup.flows.run.naming import with_only_cluster
from railup.flows.run.selection import Flags, resolve
from railup.inputs.hosts import parse_hosts
from railup.state import KnownCluster, KnownHost


@pytest.fixture
def piped():
    with ExitStack() as stack:

        def make(text):
            reader, writer = os.pipe()
            stack.callback(os.close, reader)
            os.write(writer, text.encode())
            os.close(writer)
            return f"/dev/fd/{reader}"

        yield make


def test_a_piped_host_list_names_the_same_hosts_each_time(piped):
    first, second = f"@{piped('n1')}", f"@{piped('n2')}"
    assert [parse_hosts(hosts)[0].name for hosts in (first, second, first)] == ["n1", "n2", "n1"]


def test_looking_for_the_only_cluster_uses_up_neither_hosts_nor_settings(piped):
    state.save_cluster(KnownCluster("acme", "0123", 1, hosts={name: KnownHost("member", name) for name in ("a", "b")}))
    flags = Flags(hosts=f"@{piped('b')}", vars=piped("railup_min_busbw: 40\n"))
    selection = resolve(with_only_cluster(flags, "bench_allreduce", Progress()), "use")
    assert (selection.hosts, selection.settings["railup_min_busbw"]) == (["b"], 40)
