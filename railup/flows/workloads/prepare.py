"""What a host must have before it takes a workload: the mounts' sources, the image, and the programs in it."""

from ansible_collections.railup.cluster.plugins.module_utils.probes.site import FILE_VARIABLES
from railup import stacks
from railup.errors import InputError, RailupError
from railup.findings import Finding
from railup.flows.result import Progress
from railup.flows.workloads.hosts import WorkloadHost
from railup.hardware import host_hardware
from railup.hardware.host_hardware import HostHardware
from railup.remote import probes
from railup.remote.agent import CallFailed
from railup.remote.session import Lost
from railup.workloads import launch
from railup.workloads.offers import CandidateHost
from railup.workloads.order import WorkloadOrder

PULL_SECONDS = 4 * 3600 + 60
START_SECONDS = 1500


def check_mounts(host: WorkloadHost, order: WorkloadOrder) -> WorkloadHost:
    if order.mounts and (absent := host.ask("missing", paths=[mount.source for mount in order.mounts])):
        cause = f"--mount names {', '.join(absent)}, which the host does not have."
        raise InputError(cause, "Put it there, or leave the host out with --exclude.", host.name)
    return host


def survey(host: WorkloadHost, offer: CandidateHost) -> HostHardware:
    """For the site's files, as they are now."""
    try:
        found = probes.read_host(host.connection, "", offer.settings)
    except (Lost, CallFailed) as failure:
        raise RailupError(
            "survey-failed", f"The host could not be read: {failure}", "Try `survey`.", host.name
        ) from None
    return host_hardware.build(host.name, found, offer.settings, offer.address)


def variables(found: HostHardware) -> dict[str, str]:
    """For a workload. It has no RDMA device, so NCCL would not start on a network that the site insists on."""
    of_gpus = stacks.gpus()[found.gpu_vendor].one_host_environment if found.gpu_vendor else {}
    wanted = {name: value for name, value in found.env.items() if name in (*of_gpus, *found.site_env, *FILE_VARIABLES)}
    return wanted | ({"NCCL_NET": "Socket"} if "NCCL_NET" in wanted else {})


def check_image(host: WorkloadHost, image: str, needs: list[str], progress: Progress) -> list[Finding]:
    """Raises if the image cannot do the work, and returns warnings if it would do it badly."""
    if not host.ask("has_image", image=image):
        progress.step(host.name, f"Pull {image}", "started")
        outcome = "failed"
        try:
            host.ask("pull", PULL_SECONDS, image=image)
            outcome = "changed"
        finally:
            progress.step(host.name, f"Pull {image}", outcome)
    lacking = host.ask("try_out", START_SECONDS, image=image, command=launch.trial(needs)).split() if needs else []
    if essential := [need for need in lacking if need != launch.VERBS]:
        raise launch.refusal(host.name, image, essential)
    cause = f"The image {image} has no {launch.VERBS}, so the job's data goes over TCP and not over the rails."
    fix = "Use the cluster's image, or one that has rdma-core. `verify-image --image` checks an image."
    return [Finding("libibverbs-missing", "warning", None, cause, fix)] if lacking else []
