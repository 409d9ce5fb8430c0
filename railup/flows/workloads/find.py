"""Find a cluster's workloads: on its hosts, and in the home on its Slurm login host."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field, replace

from railup import settings, state
from railup.errors import InputError, RailupError
from railup.findings import Finding, error
from railup.flows.run.reach import reach
from railup.flows.run.selection import Flags, resolve
from railup.flows.run.slurm_login import open_login, remembered
from railup.flows.workloads.hosts import WorkloadHost, connected, each
from railup.flows.workloads.parts import DockerPart, WorkloadPart
from railup.flows.workloads.queue import SlurmPart, SlurmQueue
from railup.inputs.ranges import folded
from railup.inputs.text import nearest
from railup.plan.members import identity
from railup.remote.slurm_login import LoginShell
from railup.slurm.client import Slurm


@dataclass(frozen=True)
class FoundWorkloads:
    cluster: str
    workloads: dict[str, list[WorkloadPart]]  # by id; the parts by rank
    failures: list[Finding]  # of hosts, or of records
    unheard: set[str] = field(default_factory=set)  # the members that were not asked, or did not answer
    aside: set[str] = field(default_factory=set)  # the hosts that are set aside

    @property
    def findings(self) -> list[Finding]:
        """A host that is set aside may well be down."""
        return [replace(one, severity="warning") if one.host in self.aside else one for one in self.failures]

    def parts_of(self, id: str) -> list[WorkloadPart]:
        """Empty if it may be on a host that failed."""
        if id not in self.workloads and not self.failures:
            fix = f"{nearest(id, self.workloads)}`workload-list` shows them."
            raise InputError(f"The cluster {self.cluster} has no workload {id} on these hosts.", fix)
        return self.workloads.get(id, [])

    def failures_for(self, id: str) -> list[Finding]:
        """A host that has no part in it is of no concern."""
        parts = self.workloads.get(id)
        return [] if parts and len(parts) >= len(parts[0].record["members"]) else self.failures

    def missing_from(self, id: str) -> list[Finding]:
        """An error if it has parts on members that were not heard from."""
        records = [part.record for part in self.workloads[id]]
        absent = set(records[0]["members"]) - {record["members"][record["rank"]] for record in records}
        if not (missing := sorted(absent & self.unheard)):
            return []
        cause = f"{id} also has a part on {folded(missing)}, which was not reached. It may still run there."
        return [error("workload-part-missing", None, cause, "Run this again with all of its hosts, and no --exclude.")]


@dataclass(frozen=True)
class _Answer:
    parts: list[DockerPart]
    faults: list[Finding]
    member: str | None
    members: list[str]


@contextmanager
def workloads_of(flags: Flags, only: str | None = None) -> Iterator[FoundWorkloads]:
    """With `only`, Slurm is asked about no other workload."""
    login = remembered(flags)
    login = login if login and not flags.inventory and flags.hosts in (None, *login.hosts) else None
    cluster, hosts = login.name.rpartition("/")[2] if login else "", list[WorkloadHost]()
    aside: set[str] = set()
    with ExitStack() as stack:
        if not login or _names_members(flags, cluster):
            selection = resolve(flags, "watch")
            aside = set(selection.cluster.aside)
            cluster, hosts = (
                selection.cluster.name,
                stack.enter_context(connected(reach(selection), selection.cluster.name)),
            )
        answers, failures = each(hosts, _in_docker)
        # As in a wider inventory, or on a Slurm site, where none is provisioned.
        failures = [failure for failure in failures if failure.id != "not-provisioned"]
        parts: list[WorkloadPart] = [part for answer in answers for part in answer.parts]
        failures += [fault for answer in answers for fault in answer.faults]
        unheard = {member for answer in answers for member in answer.members}
        unheard -= {answer.member for answer in answers if answer.member}
        if not (login or parts or failures or any(answer.member for answer in answers)):
            _refuse_another_clusters(hosts, cluster)
        try:
            if not any(part.record["id"] == only for part in parts):
                queue = _last_queue(flags, stack) if login else _queue_among(hosts, stack)
                queued, faults = _in_slurm(queue, only) if queue else ([], [])
                parts, failures = [*parts, *queued], failures + faults
        except RailupError as failure:
            failures.append(failure.finding)
        workloads: dict[str, list[WorkloadPart]] = {}
        for part in sorted(parts, key=lambda part: (part.record["rank"], part.record["created"])):
            workloads.setdefault(part.record["id"], []).append(part)
        yield FoundWorkloads(cluster, workloads, list(dict.fromkeys(failures)), unheard, aside)


def _refuse_another_clusters(hosts: list[WorkloadHost], cluster: str) -> None:
    """An empty list would read as if the hosts ran nothing."""
    elsewhere = next((host for host in hosts if host.other_clusters), None)
    if elsewhere and not any(host.has_queued for host in hosts):
        belongs, fix = identity.belongs_to(elsewhere.other_clusters)
        raise InputError(f"It has no cluster named {cluster}. {belongs}", fix, elsewhere.name)


def _names_members(flags: Flags, cluster: str) -> bool:
    known = state.load_cluster(cluster)
    members = [name for name, host in (known.hosts if known else {}).items() if host.standing == "member"]
    return bool(members) and flags.hosts in (None, *members)


def _in_docker(host: WorkloadHost) -> _Answer:
    found = host.ask("workloads", cluster=host.cluster)
    faults = [error(id, host.name, cause, fix) for id, cause, fix in found["faults"]]
    return _Answer([DockerPart(host, record) for record in found["records"]], faults, found["member"], found["members"])


def _last_queue(flags: Flags, stack: ExitStack) -> SlurmQueue:
    login = stack.enter_context(open_login(flags))
    return SlurmQueue(login.slurm, login.target, login.cluster)


def _queue_among(hosts: list[WorkloadHost], stack: ExitStack) -> SlurmQueue | None:
    """One host will do, as a Slurm cluster shares its homes."""
    for host in (host for host in hosts if host.has_queued):
        target, setup = host.reached.target, settings.effective({}, host.reached.settings)["railup_slurm_setup"]
        return SlurmQueue(
            Slurm(host.name, stack.enter_context(closing(LoginShell(target, setup or "")))), target, host.cluster
        )
    return None


def _in_slurm(queue: SlurmQueue, only: str | None) -> tuple[list[SlurmPart], list[Finding]]:
    parts, faults = queue.workloads()
    _, failures = each([part for part in parts if only in (None, part.record["id"])], lambda part: part.poll({}))
    return parts, faults + failures + [part.fault for part in parts if part.fault]
