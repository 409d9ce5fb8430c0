"""Each host's figure on each rail, and who is to blame."""

from rich.text import Text

from railup.cli.show.text import coloured, say, table
from railup.flows.result import Result
from railup.model.measurements import FabricFigure, FabricResult

MOST_ROWS = 64
STYLES = {"good": "", "suspect": "bold red", "unproven": "yellow"}


def verdict(result: Result[FabricResult]) -> None:
    data = result.data
    if not data["hosts"]:
        say("Nothing was run.")
        return
    if data["status"] != "done":
        say("The check was stopped, and gives no verdict.")
        return
    hosts, rails = data["hosts"], data["rails"]
    shown = {name: host for name, host in hosts.items() if len(hosts) <= MOST_ROWS or host["status"] != "good"}
    rows: list[list[str | Text]] = [
        [name, Text(host["status"], STYLES[host["status"]]), *(_cell(host["rails"][rail["name"]]) for rail in rails)]
        for name, host in shown.items()
    ]
    if len(shown) < len(hosts):
        rows.append([f"{len(hosts) - len(shown)} more", "good"])
    for key in ("typical", "expected"):
        if any(rail[key] for rail in rails):
            rows.append([key, "", *(f"{rail[key]:.3g}" if rail[key] else "-" for rail in rails)])
    table(["Host", "Status", *(f"{rail['name']} (GB/s)" for rail in rails)], rows)
    say("")
    named = [item["host"] + (f" ({item['rail']})" if item["rail"] else "") for item in data["suspects"]]
    say(f"Suspects: {', '.join(named) or 'none'}")
    if data["good_hosts_file"]:
        say(f"Good hosts: {len(data['good_hosts'])} of {len(hosts)}, for --hosts @{data['good_hosts_file']}")
    rounds = f"{data['rounds']} round{'s' * (data['rounds'] != 1)}"
    about = f"transport {data['transport']}, {rounds}, {data['took_part']} of {data['members']} members"
    say("Verdict: ", coloured(str(data["verdict"]).upper()), f" ({about})")


def _cell(cell: FabricFigure) -> Text:
    figure = cell["bandwidth"]
    return Text("-" if figure is None else f"{figure:.3g}" if figure else "failed", STYLES[cell["status"]])
