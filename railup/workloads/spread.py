"""How a job's ranks are started across its containers. Each container has its own host's settings as variables."""

from collections.abc import Mapping
from dataclasses import dataclass

from railup.launch import environment, job_cleanup, mpirun, network_plugin, torchrun
from railup.launch.job import JobNode, over_rdma
from railup.workloads.launch import COMMAND, MPI, VERBS, Launch, Peer, mpi_files


@dataclass(frozen=True)
class Seat:
    """What a host has set aside for the job. The first host's port is the ranks' meeting point, the others' sshd's."""

    node: JobNode
    gpus: int
    port: int
    user: str
    public_key: str

    @property
    def peer(self) -> Peer:
        return Peer(self.node.hostname, self.node.address, self.port, self.user, self.public_key)


@dataclass(frozen=True)
class Spread:
    launcher: str
    ranks_per_host: int | None = None  # None is one for each GPU

    def needs(self, nodes: list[JobNode]) -> list[str]:
        """What the image should have."""
        programs = ["mpirun" if self.launcher == "mpirun" else "PyTorch"]
        return programs + ["sshd", "ssh"] * self.needs_keys(len(nodes)) + [VERBS] * over_rdma(nodes)

    def needs_keys(self, hosts: int) -> bool:
        return self.launcher == "mpirun" and hosts > 1

    def launches(self, seats: list[Seat], id: str, given: Mapping[str, str] | None = None) -> dict[str, Launch]:
        """`given` has the job's own variables."""
        first, nodes = seats[0], [seat.node for seat in seats]
        addresses = {node.hostname: node.address for node in nodes}
        launches = {}
        for rank, seat in enumerate(seats):
            env, files = environment.for_training(seat.node, nodes, given), {}
            if self.launcher == "torchrun":
                program = torchrun.command(COMMAND, len(seats), rank, self._ranks(seat), first.node.address, first.port)
            else:
                program = [*MPI, "worker"] if rank else [*MPI, "head", *self._mpirun(seats, id)]
                files = mpi_files(seat.peer, [other.peer for other in seats], seat.node.interface)
                workers = " ".join(node.address for node in nodes[1:])
                env |= {"MASTER_ADDR": first.node.address, "MASTER_PORT": str(first.port), "RAILUP_WORKERS": workers}
            program = network_plugin.before(program, nodes, given)
            launches[seat.node.name] = Launch(
                program, seat.node.hostname, env, files, addresses, seat.node.hardware.site_files
            )
        return launches

    def _mpirun(self, seats: list[Seat], id: str) -> list[str]:
        ranks = {seat.node.name: self._ranks(seat) for seat in seats}
        program, nodes = [*MPI, "rank", *COMMAND], [seat.node for seat in seats]
        return mpirun.command(program, nodes, ranks, {name: {} for name in ranks}, job_cleanup.mark_of(id))

    def _ranks(self, seat: Seat) -> int:
        return self.ranks_per_host or seat.gpus or 1
