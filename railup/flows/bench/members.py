"""The members of a cluster, surveyed and locked, with the connection to each."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from railup.findings import Finding, errors_in
from railup.flows.run.cluster_run import ClusterRun
from railup.hardware.host_hardware import HostHardware
from railup.model.plan import HostPlan
from railup.model.settings import Settings
from railup.remote.connection import Connection
from railup.settings import effective

Review = Callable[[list[Finding]], list[Finding]]


@dataclass(frozen=True)
class Member:
    name: str
    plan: HostPlan
    connection: Connection

    @cached_property
    def hardware(self) -> HostHardware:
        """For a launch in the cluster's container."""
        return HostHardware.from_json(self.plan["node"])

    @property
    def hardware_on_host(self) -> HostHardware:
        """For a container that mounts the host's own files."""
        return HostHardware.from_json(self.plan.get("node_on_host", self.plan["node"]))

    @cached_property
    def settings(self) -> Settings:
        return effective({}, self.plan["settings"])

    def in_container(self, *command: str) -> list[str]:
        return ["docker", "exec", "--interactive", self.plan["ready"]["container"], *command]


@contextmanager
def locked_members(
    cluster_run: ClusterRun, all_or_none: bool, review: Review = list, keep_going: bool = False
) -> Iterator[list[Member]]:
    """Yields no members if any is not ready; `cluster_run.findings` then says why.

    Without `all_or_none`, hosts that are simply not in the cluster are passed over, as those of a wider inventory are.
    `review` may drop or soften findings first. With `keep_going`, each host whose container runs is yielded anyway.
    """
    members: list[Member] = []
    try:
        selection = cluster_run.selection
        cluster_run.execute(
            "use", {h: m for h, m in selection.remembered.items() if h not in selection.named}, keep_lock=True
        )
        ready = [host for host in cluster_run.hosts if "ready" in cluster_run.planned(host)]
        if ready and not all_or_none:
            cluster_run.findings = [finding for finding in cluster_run.findings if finding.id != "not-provisioned"]
        cluster_run.findings = review(cluster_run.findings)
        if (keep_going and not cluster_run.interrupted) or not errors_in(cluster_run.findings):
            members = [Member(host, cluster_run.planned(host), cluster_run.reached[host].connection) for host in ready]
        yield members
    finally:
        cluster_run.unlock()


def overlooking(*ids: str) -> Review:
    """A review for a task that these findings do not concern, such as `gpus-busy` for one that picks free GPUs."""
    return lambda findings: [finding for finding in findings if finding.id not in ids]
