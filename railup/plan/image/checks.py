"""Judge what an image answered on a host. A check that cannot apply is skipped, and never counts as passed."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from railup import stacks
from railup.findings import Finding, errors_in
from railup.plan import hardware, proof
from railup.plan.host import Host
from railup.stacks.base import GpuStack, Rail
from railup.stacks.facts import Unsupported
from railup.stacks.image import GpuImage
from railup.stacks.traits import NetPlugin

ABSENT = 3
GENTLY = "program if busy"  # the host asks this instead if someone has its GPUs
REBUILD = "Make it the railup_image_base and run `build-image`, which adds that."
NO_RDMA, NO_GPU = "The host has no RDMA NIC.", "The host has no GPU."


@dataclass(frozen=True)
class ImageCheckResult:
    name: str
    ok: bool | None  # None if it was skipped
    detail: str
    fix: str | None = None


@dataclass(frozen=True)
class Answer:
    status: int
    output: str

    @property
    def last_lines(self) -> str:
        lines = [line.strip() for line in self.output.splitlines() if line.strip(" -#")]
        return " ".join(lines[-4:])[-400:] or f"It ended with status {self.status}."


class Skipped(Exception):
    pass


@dataclass(frozen=True)
class Case:
    host: Host
    image: str
    rails: list[Rail]
    rail_faults: list[Finding]

    def answer(self, name: str) -> Answer:
        return Answer(**self.host.probed["answers"][name])

    def rdma(self, name: str) -> Answer:
        if not self.host.nic:
            raise Skipped(NO_RDMA)
        return self.answer(name)

    @property
    def stack(self) -> GpuStack:
        if not self.host.gpu:
            raise Skipped(NO_GPU)
        return self.host.gpu


def calls(host: Host, rails: list[Rail]) -> dict[str, list[str]]:
    """The questions for verify.sh, by name."""
    asked = {name: [name] for name in ("libraries", "devices", "ofed", "mpi", "login")}
    asked |= {} if host.nic else {"providers": ["providers"]}
    if plugin := _plugin(host):
        asked[plugin.question] = [plugin.question, plugin.setup]
    for rail in [] if _lacks_writes(host) else rails:
        gid = [] if rail.gid_index is None else ["-x", str(rail.gid_index)]
        asked[_loopback_of(rail)] = ["loopback", "-d", rail.device, "-i", str(rail.port), *gid]
    if not host.gpu:
        return asked | {"program": ["program", "railup-allreduce", "2", "-b", "8", "-e", "8"]}
    return asked | {
        "gpus": ["gpus", host.gpu.list_gpus],
        "toolkit": ["toolkit"],
        "collective": ["collective", host.gpu.engine or host.gpu.name],
        "program": ["program", "all_reduce_perf", "1", "-b", "8", "-e", "8", "-g", "1"],
        GENTLY: ["program", "all_reduce_perf", "1", "--help"],
    }


def judge(host: Host, image: str, rails: list[Rail], rail_faults: list[Finding]) -> list[ImageCheckResult]:
    """Each failed check also becomes a fault of the host's."""
    case, checks = Case(host, image, rails, rail_faults), []
    for name, check in CHECKS.items():
        try:
            if name != "start" and host.probed.get("refusal"):
                raise Skipped("No container starts from the image.")
            checks.append(ImageCheckResult(name, True, check(case)))
        except Skipped as why:
            checks.append(ImageCheckResult(name, None, f"Skipped. {why}"))
        except Unsupported as failure:
            checks.append(ImageCheckResult(name, False, failure.finding.evidence, failure.finding.fix))
            host.findings.append(replace(failure.finding, host=host.name))
    return checks


def _start(case: Case) -> str:
    if refusal := case.host.probed.get("refusal"):
        known = filter(None, (image.explain_refusal(refusal) for image in stacks.gpu_images().values()))
        fix = "It needs /bin/sh, and the host's architecture."
        raise next(known, Unsupported(f"No container starts: {refusal}", fix, "image-unusable"))
    return "A container starts from it, with the host's devices."


def _libraries(case: Case) -> str:
    answer = case.answer("libraries")
    if not case.host.nic and (answer.status or case.answer("providers").status):
        # Images are often checked on a build host, and used elsewhere.
        lacks = f"The image has no {'libibverbs' if answer.status else 'provider for its libibverbs'}"
        case.host.warn("libibverbs-missing", f"{lacks}, so on a host with RDMA, NCCL would use TCP.", REBUILD)
        raise Skipped(f"{NO_RDMA} {lacks}.")
    if answer.status:
        raise Unsupported("The image has no libibverbs, so NCCL would use TCP.", REBUILD, "libibverbs-missing")
    return answer.output


def _provider(case: Case) -> str:
    answer = case.rdma("devices")
    if answer.status == ABSENT:
        raise Unsupported(answer.output, REBUILD, "libibverbs-missing")
    if not case.rails:
        raise Skipped("The host has no working rail to try it on.")
    for fault in proof.judge_rails(case.host.name, case.rails, answer.output):
        raise Unsupported(fault.evidence, fault.fix, fault.id, fault.devices)
    ports = case.host.survey["rdma"]["ports"]
    stated = {port["abi_version"] for port in ports if port["device"] in {rail.device for rail in case.rails}}
    abis = sorted(abi for abi in stated if abi is not None)
    return "A provider takes every rail" + "".join(f", at kernel ABI {abi}" for abi in abis) + "."


def _devices(case: Case) -> str:
    answer = case.rdma("devices")
    for fault in errors_in(case.rail_faults):
        raise Unsupported(fault.evidence, fault.fix, fault.id, fault.devices)
    _needs_provider(case)
    rates = _rates(answer.output)
    for rail in case.rails:
        seen = rates.get((rail.device, rail.port), 0)
        if rail.port_gbps and seen < 0.99 * rail.port_gbps:
            evidence = f"{rail.device} runs at {rail.port_gbps:g} Gb/s, and the image's libibverbs reads {seen:g}."
            fix = "Use a base with a later rdma-core, or the vendor's NIC stage."
            raise Unsupported(evidence, fix, "rail-slow", (rail.device,))
    return ", ".join(f"{rail.device} {rates.get((rail.device, rail.port), 0):g} Gb/s" for rail in case.rails)


def _rates(devinfo: str) -> dict[tuple[str, int], float]:
    return {
        (device.split()[0], int(number[1])): int(lanes[1]) * float(speed[1])
        for device in devinfo.split("hca_id:")[1:]
        for port in re.split(r"\sport:", device)[1:]
        if (number := re.match(r"\s*(\d+)", port))
        and (lanes := re.search(r"active_width:\s+(\d+)X", port))
        and (speed := re.search(r"active_speed:\s+(\d+(?:\.\d+)?)", port))
    }


def _loopback(case: Case) -> str:
    _needs_provider(case)
    if case.host.nic and _lacks_writes(case.host):
        name = case.host.nic.name.upper()
        raise Skipped(f"Not every {name} device or perftest has writes; `check-fabric` tests {name}.")
    figures = []
    for rail in case.rails:
        answer = case.answer(_loopback_of(rail))
        row = re.search(r"^\s*65536\s+\d+\s+[\d.]+\s+([\d.]+)", answer.output, re.M)
        if answer.status or not row:
            fix = REBUILD if answer.status == ABSENT else "Check the rail's GID, and that locked memory is unlimited."
            evidence = f"ib_write_bw failed on {rail.device}. {answer.last_lines}"
            raise Unsupported(evidence, fix, "loopback-failed", (rail.device,))
        figures.append(f"{rail.device} {row[1]} Gb/s")
    return f"ib_write_bw wrote to itself: {', '.join(figures)}. The run is too short to judge a rate by."


def _needs_provider(case: Case) -> None:
    if not case.rails or proof.judge_rails("", case.rails, case.rdma("devices").output):
        raise Skipped("The image sees no rail." if case.host.nic else NO_RDMA)


def _ofed(case: Case) -> str:
    answer = case.answer("ofed")
    with_ofed = [name for image in stacks.nic_images().values() for name in image.with_ofed]
    if answer.status == ABSENT and case.host.probed["labels"].get("railup-image.nic") not in with_ofed:
        raise Skipped("The image has no OFED, and needs none.")
    if answer.status:
        raise Unsupported(f"ofed_info fails. {answer.last_lines}", "Build the image again.", "ofed-broken")
    return f"{answer.output.rstrip(':')}; the host has {case.host.survey['rdma']['ofed'] or 'no OFED'}."


def _gpu_runtime(case: Case) -> str:
    stack, answer, expected = case.stack, case.answer("gpus"), hardware.expected_gpus(case.host)
    image = stack.image or GpuImage()
    how, runtime = (
        image.judge(image.driver_of(case.host.facts), case.image, case.host.probed["environment"]),
        image.runtime,
    )
    # A Python package may carry the runtime, together with NCCL or RCCL.
    if (
        runtime
        and not how
        and runtime.lower() not in case.answer("toolkit").output
        and case.answer("collective").status
    ):
        raise Unsupported(f"The image has no {runtime}.", "Use a base that has it.", "no-gpu-runtime")
    for fault in proof.judge_gpus(case.host.name, stack, expected, answer.status, answer.output):
        raise Unsupported(fault.evidence, fault.fix, fault.id, fault.devices)
    if not runtime:
        return f"The container has {expected} GPUs."
    return f"{how or f'The image has {runtime}'}, and the container has {expected} GPUs."


def _collective(case: Case) -> str:
    stack, answer = case.stack, case.answer("collective")
    if answer.status:
        raise Unsupported(f"The image has no {stack.library} for these GPUs.", REBUILD, "nccl-missing")
    path, _, version = answer.output.partition("\n")
    if image := stack.image:
        image.judge_library(image.driver_of(case.host.facts), version, case.host.probed["environment"])
    found = f"{version} ({path})" if version else path
    if not (wanted := _plugin(case.host)):
        return found
    plugin = case.answer(wanted.question)
    if plugin.status:
        raise Unsupported(f"The image has no {wanted.title} that NCCL would load.", REBUILD, "net-plugin-missing")
    return f"{found}, with the plugin {plugin.output}"


def _mpi(case: Case) -> str:
    answer = case.answer("mpi")
    version = re.search(r"\(Open MPI\) ([45]\.\S+)", answer.output)
    if not version:
        raise Unsupported(f"Open MPI 4 or 5 is not on the image's path. {answer.last_lines}", REBUILD, "mpi-missing")
    return f"Open MPI {version[1]}"


def _program(case: Case) -> str:
    whole = GENTLY not in case.host.probed["answers"]
    answer, (_, name, ranks, *_) = case.answer("program" if whole else GENTLY), calls(case.host, [])["program"]
    if answer.status == ABSENT:
        raise Unsupported(answer.output, REBUILD, "test-program-missing")
    if lost := re.findall(r"(\S+) => not found", answer.output):
        raise Unsupported(f"{name} lacks {', '.join(lost)}.", REBUILD, "test-program-broken")
    if "libmpi.so" not in answer.output:
        evidence = f"{name} does not link MPI, so each rank would run alone and pass."
        raise Unsupported(evidence, f"Build it with MPI=1. {REBUILD}", "ranks-ran-alone")
    seen = len(re.findall(r"^#\s+Rank\s+\d+", answer.output, re.M))
    if answer.status or (whole and seen != int(ranks)):
        fix = "Run it by hand under mpirun, and give the output to `explain`."
        raise Unsupported(f"{name} did not run under mpirun. {answer.last_lines}", fix, "test-program-broken")
    return f"{name} links MPI, and " + (
        f"ran with {ranks} of {ranks} ranks." if whole else "starts. The GPUs are busy."
    )


def _sshd(case: Case) -> str:
    answer = case.answer("login")
    if answer.status or "logged in" not in answer.output:
        raise Unsupported(f"sshd takes no login. {answer.last_lines}", REBUILD, "sshd-missing")
    if "ssh_host_" in answer.output:
        evidence = "The image holds sshd host keys, which everyone who can pull it has. railup does not use them."
        case.host.warn("host-key-in-image", evidence, "Remove them in the step that installs sshd.")
    return "sshd starts, and takes a login by key."


def _loopback_of(rail: Rail) -> str:
    return f"loopback {rail.device}:{rail.port}"


def _lacks_writes(host: Host) -> bool:
    return bool(host.nic and host.nic.verbs)


def _plugin(host: Host) -> NetPlugin | None:
    """The one without which the GPUs' library cannot use the rails."""
    plugin = host.nic.plugin if host.nic else None
    return plugin if plugin and host.gpu and host.gpu.engine == plugin.engine else None


CHECKS: dict[str, Callable[[Case], str]] = {
    "start": _start,
    "verbs-libraries": _libraries,
    "provider": _provider,
    "devices": _devices,
    "loopback": _loopback,
    "ofed": _ofed,
    "gpu-runtime": _gpu_runtime,
    "nccl": _collective,
    "mpi": _mpi,
    "test-program": _program,
    "sshd": _sshd,
}
