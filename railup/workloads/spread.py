"""How a job's ranks are started across its containers. Each container has its own host's settings as variables."""

from collections.abc import Mapping
from dataclasses import dataclass

from railup.launch import environment, job_cleanup, mpirun, network_plugin, torchrun
from railup.launch.job import Place, over_rdma
from railup.workloads.launch import COMMAND, MPI, VERBS, Launch, Peer, mpi_files


@dataclass(frozen=True)
class Seat:
    """What a host has set aside for the job. The first host's port is the ranks' meeting point, the others' sshd's."""

    place: Place
    gpus: int
    port: int
    user: str
    public_key: str

    @property
    def peer(self) -> Peer:
        return Peer(self.place.hostname, self.place.address, self.port, self.user, self.public_key)


@dataclass(frozen=True)
class Spread:
    launcher: str
    ranks_per_host: int | None = None  # None is one for each GPU

    def needs(self, places: list[Place]) -> list[str]:
        """What the image should have."""
        programs = ["mpirun" if self.launcher == "mpirun" else "PyTorch"]
        return programs + ["sshd", "ssh"] * self.needs_keys(len(places)) + [VERBS] * over_rdma(places)

    def needs_keys(self, hosts: int) -> bool:
        return self.launcher == "mpirun" and hosts > 1

    def launches(self, seats: list[Seat], id: str, given: Mapping[str, str] | None = None) -> dict[str, Launch]:
        """`given` has the job's own variables."""
        first, places = seats[0], [seat.place for seat in seats]
        addresses = {place.hostname: place.address for place in places}
        launches = {}
        for rank, seat in enumerate(seats):
            env, files = environment.for_training(seat.place, places, given), {}
            if self.launcher == "torchrun":
                program = torchrun.command(
                    COMMAND, len(seats), rank, self._ranks(seat), first.place.address, first.port
                )
            else:
                program = [*MPI, "worker"] if rank else [*MPI, "head", *self._mpirun(seats, id)]
                files = mpi_files(seat.peer, [other.peer for other in seats], seat.place.interface)
                workers = " ".join(place.address for place in places[1:])
                env |= {"MASTER_ADDR": first.place.address, "MASTER_PORT": str(first.port), "RAILUP_WORKERS": workers}
            program = network_plugin.before(program, places, given)
            launches[seat.place.name] = Launch(
                program, seat.place.hostname, env, files, addresses, seat.place.node.site_files
            )
        return launches

    def _mpirun(self, seats: list[Seat], id: str) -> list[str]:
        ranks = {seat.place.name: self._ranks(seat) for seat in seats}
        program, places = [*MPI, "rank", *COMMAND], [seat.place for seat in seats]
        return mpirun.command(program, places, ranks, {name: {} for name in ranks}, job_cleanup.mark_of(id))

    def _ranks(self, seat: Seat) -> int:
        return self.ranks_per_host or seat.gpus or 1
