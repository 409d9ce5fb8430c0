"""GPUs that a run leaves untested, which keep it from a plain pass."""

from collections.abc import Callable

from railup.findings import Finding
from railup.launch.job import Place


def gpus(places: list[Place], tested_on: Callable[[Place], int]) -> list[Finding]:
    found = []
    for place in places:
        count, tested = place.node.gpus_on_bus or len(place.node.gpus), tested_on(place)
        if tested < count:
            cause, fix = _why(place, tested)
            evidence = f"The run {'tests' if tested else 'uses'} {tested or 'none'} of its {count} GPUs: {cause}."
            found.append(Finding("gpus-untested", "warning", place.name, evidence, fix))
    return found


def _why(place: Place, tested: int) -> tuple[str, str]:
    if place.settings.get("railup_gpu") == "none":
        return "railup_gpu is none", "Unset railup_gpu, and run `provision`."
    if not tested and place.gpus:
        return "it tests the network alone", "Run it again without --engine mpi, --engine gloo or --skip-gpus."
    if tested < place.gpus:
        return "it has fewer ranks than GPUs", "Run it again without --ranks-per-host."
    if tested < len(place.node.gpus):
        return f"railup_gpu_count is {place.gpus}", "Unset railup_gpu_count, or set it to the full number."
    return "railup has no engine here for their vendor", "Test them with their vendor's own tools."
