"""Start workloads in a lab, look at them from the hosts' side, and give a host stand-in GPUs."""

import json
import socket
from contextlib import contextmanager
from datetime import datetime

from support.controller import wait_until

STORE = "/var/lib/railup/workloads"
# What a shell, Ansible, systemd, Open MPI, torchrun or Slurm might take for its own.
AWKWARD = """ a  "b" 'c' $HOME `id` {{ 7*7 }} ${local_rank} %j \\n : --mca é\n#SBATCH --x\n"""
NVIDIA_SMI = """\
#!/bin/sh
case $1 in
    -L) for n in 0 1 2 3; do echo "GPU $n: Stand-in (UUID: GPU-$n$n)"; done ;;
    --query-compute-apps=pid,gpu_uuid) cat /run/gpu-users 2>/dev/null || true ;;
esac
"""


def start(lab, host, command, *flags):
    return lab.railup("workload-run", "--yes", "--hosts", host, "--command", command, *flags)["id"]


def stored(lab, host, id, name):
    """Read on the host itself, so that no controller has a hand in what is seen."""
    return lab.sh(host, f"cat {STORE}/{id}/{name} 2>/dev/null || true")


def record(lab, host, id):
    return json.loads(stored(lab, host, id, "record.json"))


def wait_for_end(lab, host, id, seconds=60):
    wait_until(lambda: record(lab, host, id)["ended"], seconds)
    return record(lab, host, id)


def seconds_over(record):
    """From its deadline to its end, by the host's own account."""
    ended, deadline = (datetime.strptime(record[key], "%Y-%m-%dT%H:%M:%SZ") for key in ("ended", "deadline"))
    return (ended - deadline).total_seconds()


def is_listening(port):
    with socket.socket() as trial:
        return trial.connect_ex(("127.0.0.1", port)) == 0


def containers(lab, *hosts):
    return [name for host in hosts for name in lab.sh(host, "docker ps -aq --filter label=railup.workload").split()]


def clear(lab, *hosts):
    for host in hosts:
        lab.sh(host, "docker ps -aq --filter label=railup.workload | xargs -r docker rm -f")
        wait_until(lambda host=host: lab.ssh(host, "pgrep -f 'guar[d].sh'").returncode)
        lab.sh(host, f"rm -rf {STORE} /home/ops/railup-work")


@contextmanager
def four_gpus(lab, host):
    """A stand-in nvidia-smi and device nodes, which the cluster's container has. /run/gpu-users lists their users."""
    nodes = "/dev/nvidiactl /dev/nvidia-uvm /dev/nvidia0 /dev/nvidia1 /dev/nvidia2 /dev/nvidia3"
    lab.sh(
        host,
        f"""cat >/usr/local/bin/nvidia-smi <<'END'\n{NVIDIA_SMI}END
        chmod +x /usr/local/bin/nvidia-smi
        for node in {nodes}; do touch $node; mount --bind /dev/null $node; devices="$devices --device $node"; done
        docker rename railup-default aside
        image=$(docker inspect --format '{{{{.Config.Image}}}}' aside)
        docker run -d --name railup-default --label railup.cluster=default --network host $devices $image sleep 1d""",
    )
    try:
        yield
    finally:
        lab.sh(host, "docker rm -f railup-default; docker rename aside railup-default")
        lab.sh(host, f"umount {nodes}; rm -f {nodes} /usr/local/bin/nvidia-smi /run/gpu-users")
