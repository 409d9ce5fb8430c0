"""GPUs that a run leaves untested, which keep it from a plain pass."""

from collections.abc import Callable

from railup.findings import Finding
from railup.launch.job import JobNode


def gpus(nodes: list[JobNode], tested_on: Callable[[JobNode], int]) -> list[Finding]:
    found = []
    for node in nodes:
        count, tested = node.hardware.gpus_on_bus or len(node.hardware.gpus), tested_on(node)
        if tested < count:
            cause, fix = _why(node, tested)
            evidence = f"The run {'tests' if tested else 'uses'} {tested or 'none'} of its {count} GPUs: {cause}."
            found.append(Finding("gpus-untested", "warning", node.name, evidence, fix))
    return found


def _why(node: JobNode, tested: int) -> tuple[str, str]:
    if node.settings.get("railup_gpu") == "none":
        return "railup_gpu is none", "Unset railup_gpu, and run `provision`."
    if not tested and node.gpus:
        return "it tests the network alone", "Run it again without --engine mpi, --engine gloo or --skip-gpus."
    if tested < node.gpus:
        return "it has fewer ranks than GPUs", "Run it again without --ranks-per-host."
    if tested < len(node.hardware.gpus):
        return f"railup_gpu_count is {node.gpus}", "Unset railup_gpu_count, or set it to the full number."
    return "railup has no engine here for their vendor", "Test them with their vendor's own tools."
