"""Whether a host can take the cluster at all."""

from railup.model.survey import Listener
from railup.plan import container
from railup.plan.host import Host


def check_port(host: Host) -> None:
    port, own = host.settings["railup_ssh_port"], container.own(host)
    # When dockerd dies its containers live on, and it cannot say which is which.
    is_orphaned = not host.survey["docker"]["running"] and host.survey["cluster"]["record"] is not None
    for listener in listeners_on_port(host):
        if is_orphaned and (listener.get("program"), listener["address"]) == ("sshd", host.address):
            continue
        if not own or not own["namespace"] or listener.get("namespace") != own["namespace"]:
            holder = f"{listener['program']} (process {listener['pid']})" if "pid" in listener else "another program"
            for other in host.survey["docker"]["containers"]:
                if other["namespace"] and other["namespace"] == listener.get("namespace"):
                    holder = f"the container {other['name']}"
            fix = "Free the port, or set railup_ssh_port to another."
            host.fault("port-in-use", f"Port {port} is taken by {holder}.", fix)
            return


def listeners_on_port(host: Host) -> list[Listener]:
    clashing = ("0.0.0.0", "::", host.address)
    return [
        listener
        for listener in host.survey["network"]["listeners"]
        if listener["port"] == host.settings["railup_ssh_port"] and listener["address"] in clashing
    ]
