"""The NCCL and MPI settings that follow from a host's hardware. None of them serves only a benchmark."""

from dataclasses import dataclass

from railup.findings import Finding
from railup.hardware import overrides
from railup.hardware.site import files, variables
from railup.stacks.base import Gpu, GpuStack, NicStack, Rail, Reasoned
from railup.stacks.facts import HardwareFacts

MPI_PREFIXES = ("OMPI_", "PMIX_", "PRTE_", "UCX_", "FI_")


@dataclass(frozen=True)
class WithSite:
    env: Reasoned  # all that a job gets
    variables: dict[str, str]  # those that have the site's value, each with its file
    files: list[files.SiteFile]
    findings: list[Finding]


def for_nccl(
    facts: HardwareFacts, interface: str | None, gpu: GpuStack | None, nic: NicStack | None, rails: list[Rail]
) -> Reasoned:
    found: Reasoned = {}
    if interface:
        found["NCCL_SOCKET_IFNAME"] = (f"={interface}", "the hosts reach each other over this interface")
    if facts.settings["railup_nic"] == "none" and facts.survey["rdma"]["ports"]:
        found["NCCL_IB_DISABLE"] = ("1", "railup_nic is none")
    if not nic or not rails:
        return found
    found |= nic.environment(variables.as_settled(facts, gpu), rails)
    if nic.transport:  # a transport of its own is a plugin's, which finds its devices
        return found
    names = ",".join(f"{rail.device}:{rail.port}" for rail in rails)
    found["NCCL_IB_HCA"] = (f"={names}", "the rails and no other port; without the = each name would be a prefix")
    if (members := max(rail.bond_members for rail in rails)) > 1:
        found["NCCL_IB_QPS_PER_CONNECTION"] = (
            str(2 * members),
            "the rails are bonds, and a queue pair uses one member",
        )
    if (traffic_class := facts.settings["railup_traffic_class"]) is not None:
        found["NCCL_IB_TC"] = (str(traffic_class), "railup_traffic_class")
    return found | _gid_settings(facts, [rail for rail in rails if rail.gid_index is not None])


def for_gpus(facts: HardwareFacts, stack: GpuStack | None, gpus: list[Gpu], nic: NicStack | None) -> Reasoned:
    return stack.environment(files.as_told(facts, stack), gpus, nic) if stack else {}


def of_vendors(
    facts: HardwareFacts, gpu: GpuStack | None, gpus: list[Gpu], nic: NicStack | None, rails: list[Rail]
) -> list[str]:
    """The names of the variables that the GPUs' and the NICs' stacks ask for."""
    of_nic = nic.environment(variables.as_settled(facts, gpu), rails) if nic and rails else {}
    return sorted(of_nic | for_gpus(facts, gpu, gpus, nic))


def with_site(
    host: str, facts: HardwareFacts, gpu: GpuStack | None, nic: NicStack | None, rails: list[Rail], found: Reasoned
) -> WithSite:
    """railup's own variables under the site's, and both under the user's."""
    settled = variables.settle(facts, gpu, rails, found)
    env = with_overrides(facts, settled.env)
    notes = [*settled.notes, *files.check(facts, gpu, rails, {name: value for name, (value, _) in env.items()})]
    notes += variables.check_plugin(settled, nic) if gpu and nic and rails else []
    findings = [note.on(host) for note in notes]
    return WithSite(env, settled.of_site, files.of(facts, gpu, nic), findings)


def traffic_class(facts: HardwareFacts, site: WithSite) -> int | None:
    """NCCL's, so that perftest and MPI travel in the same one."""
    if text := site.env.get("NCCL_IB_TC", ("", ""))[0]:
        return variables.number_in(text)
    given: int | None = None if "NCCL_IB_TC" in overrides.given(facts) else facts.settings["railup_traffic_class"]
    return given


def with_overrides(facts: HardwareFacts, found: Reasoned) -> Reasoned:
    given = overrides.given(facts)
    kept = {name: entry for name, entry in found.items() if name not in given}
    return kept | {name: (value, "railup_env") for name, value in given.items() if value is not None}


def for_mpi(facts: HardwareFacts, interface: str | None, nic: NicStack | None, rails: list[Rail]) -> dict[str, str]:
    """Open MPI's own messages go over the first rail, or over TCP where there is none."""
    found = nic.mpi_environment(rails[0]) if nic and rails else {"OMPI_MCA_pml": "ob1"}
    found |= {"OMPI_MCA_btl_tcp_if_include": interface} if interface else {}
    given = {name: value for name, value in overrides.given(facts).items() if name.startswith(MPI_PREFIXES)}
    return overrides.apply(found, given)


def _gid_settings(facts: HardwareFacts, rails: list[Rail]) -> Reasoned:
    """One index serves all of a process's NICs. From 2.21 NCCL can be left to choose for each."""
    found: Reasoned = {}
    if len({rail.gid_index for rail in rails}) == 1:
        found["NCCL_IB_GID_INDEX"] = (str(rails[0].gid_index), "each rail has its routable RoCE v2 GID there just now")
    if rails and all(":" in (rail.address or "") for rail in rails):
        found["NCCL_IB_ADDR_FAMILY"] = ("AF_INET6", "the rails' addresses are IPv6")
    if rails and facts.settings["railup_rail_network"]:
        found["NCCL_IB_ADDR_RANGE"] = (facts.settings["railup_rail_network"], "railup_rail_network")
    return found
