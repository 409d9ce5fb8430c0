"""The variables of one host's ranks. They come from this launch's survey, since devices and GIDs differ and move."""

from collections.abc import Mapping

from railup import secrecy
from railup.hardware import overrides
from railup.hardware.environment import MPI_PREFIXES
from railup.hardware.site.variables import rails_in
from railup.launch import network_plugin
from railup.launch.job import Job, JobNode, over_rdma
from railup.stacks.base import ucx_environment

# Ranks spin while they wait. Where cores are few, that would starve the kernel's work on their own packets.
SHARE_CORES = {"OMPI_MCA_mpi_yield_when_idle": "1"}
# With NCCL, MPI only brings the ranks together, and the less that it touches the less can fail.
NO_OFFLOAD = {"OMPI_MCA_coll_hcoll_enable": "0", "OMPI_MCA_coll_ucc_enable": "0"}


def for_training(node: JobNode, nodes: list[JobNode], given: Mapping[str, str] | None = None) -> dict[str, str]:
    """`given` has the job's own variables."""
    on_gpus = any(other.gpus for other in nodes)
    mpi = _mpi_over_tcp(node, nodes) if on_gpus else _mpi(node, nodes)
    forced = network_plugin.forcing(node, given) if over_rdma(nodes) else {}
    return node.hardware.env_with(mpi | forced | {"GLOO_SOCKET_IFNAME": node.interface})


def for_benchmark(job: Job, node: JobNode, nodes: list[JobNode], mark: str) -> dict[str, str]:
    """The user's overrides have the last word, except on what the verdict rests on."""
    if not job.on_gpus:
        own = _mpi(node, nodes) | SHARE_CORES if job.engine == "mpi" else {"GLOO_SOCKET_IFNAME": node.interface}
        return {"RAILUP_RUN": mark} | overrides.apply(own, node.hardware.overrides)
    own = {} if job.torch else _mpi_over_tcp(node, nodes) | NO_OFFLOAD
    if over_rdma(nodes):
        own |= {"NCCL_MNNVL_ENABLE": "0"} | _forcing(node)
    own |= _despite_the_site(node, nodes)
    evidence = {
        "NCCL_ALGO": job.algorithm,
        "NCCL_DEBUG": "INFO",
        "NCCL_DEBUG_SUBSYS": "INIT,ENV",
        "NCCL_DEBUG_FILE": f"{debug_prefix(mark)}.%h.%p.log",
    }
    return {"RAILUP_RUN": mark} | overrides.apply(node.hardware.env_with(own), evidence)


def with_nulls(node: JobNode, variables: dict[str, str]) -> overrides.Overrides:
    """The container may have a variable that railup_env unsets. Those of MPI are mpirun's to give."""
    nulls = [name for name, value in node.hardware.overrides.items() if value is None]
    return {**dict.fromkeys(name for name in nulls if not name.startswith(MPI_PREFIXES)), **variables}


def split(node: JobNode, variables: Mapping[str, str | None]) -> tuple[overrides.Overrides, dict[str, str]]:
    """Those that may stand on a command line, and those whose values are railup_env's."""
    told = node.hardware.overrides
    private = {name: value for name, value in variables.items() if value is not None and told.get(name) == value}
    return {name: value for name, value in variables.items() if name not in private}, private


def shown(variables: Mapping[str, str]) -> dict[str, str]:
    return {name: secrecy.shown(name, value) for name, value in variables.items()}


def words(variables: Mapping[str, str | None]) -> list[str]:
    """For `env`."""
    unset = [f"-u{name}" for name, value in variables.items() if value is None]
    return unset + [f"{name}={value}" for name, value in variables.items() if value is not None]


def forces_rdma(node: JobNode) -> bool:
    """Whether NCCL must fail rather than fall back to TCP."""
    named = node.hardware.env_with(_forcing(node)).get("NCCL_NET")
    return (named or "socket").lower() != "socket"


def debug_prefix(mark: str) -> str:
    return f"/tmp/{mark}"


def _forcing(node: JobNode) -> dict[str, str]:
    return {"NCCL_NET": "IB"} if _may_force_verbs(node) else network_plugin.forcing(node)


def _may_force_verbs(node: JobNode) -> bool:
    has_plugin = node.hardware.env.get("NCCL_NET_PLUGIN", "none") != "none" or "NCCL_NET" in node.hardware.env
    return bool(node.nic and not node.nic.transport and not node.nic.has_own_net and not has_plugin)


def _despite_the_site(node: JobNode, nodes: list[JobNode]) -> dict[str, str]:
    """The site's values stand, but for those with which the ceiling, the counters or the logs would mislead."""
    hardware, own = node.hardware, {}
    if "NCCL_IB_HCA" in hardware.site_env and (rails := rails_in(hardware.env["NCCL_IB_HCA"], hardware.rails)):
        own["NCCL_IB_HCA"] = "=" + ",".join(f"{rail.device}:{rail.port}" for rail in rails)
    if "NCCL_SOCKET_IFNAME" in hardware.site_env and not over_rdma(nodes):
        own["NCCL_SOCKET_IFNAME"] = f"={node.interface}"
    if "NCCL_DEBUG_TIMESTAMP_LEVELS" in hardware.site_env:
        own["NCCL_DEBUG_TIMESTAMP_LEVELS"] = "WARN"
    return own


def _mpi(node: JobNode, nodes: list[JobNode]) -> dict[str, str]:
    if node.nic and over_rdma(nodes):
        given = None if node.nic.transport else node.hardware.traffic_class  # EFA has none
        traffic_class = {} if given is None else {"UCX_IB_TRAFFIC_CLASS": str(given)}
        return node.nic.mpi_environment(node.rails[0]) | traffic_class
    return _mpi_over_tcp(node, nodes)


def _mpi_over_tcp(node: JobNode, nodes: list[JobNode]) -> dict[str, str]:
    if any(other.shared_interface for other in nodes):
        # Open MPI's own TCP transport hangs on an interface that has two addresses.
        return ucx_environment(node.interface, "tcp")
    return {"OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "^openib,ofi,uct", "OMPI_MCA_btl_tcp_if_include": node.interface}
