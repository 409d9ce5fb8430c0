"""What was exported, and how to start it."""

import shlex

from railup.cli.show.text import say
from railup.flows.result import Result
from railup.model.results import CdiExport, JobExport

STARTERS = {".sbatch": "sbatch", ".yaml": "kubectl apply -f"}


def files(result: Result[JobExport | CdiExport]) -> None:
    data = result.data
    if "nodes" not in data:
        for file in data["files"]:
            say(f"Wrote {file}")
        return
    nodes, ranks = data["nodes"], data["ranks_per_node"]
    size = f"{nodes} node{'s' * (nodes > 1)} with {ranks} rank{'s' * (ranks > 1)} each"
    say(f"Exported a job for {size}, in {data['image']}. Start it with{' one of' * (len(data['files']) > 1)}:")
    for file in data["files"]:
        say(f"  {STARTERS[file[file.rindex('.') :]]} {shlex.quote(file)}")
