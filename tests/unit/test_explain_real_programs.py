"""`explain` on what the real Open MPI 4 and 5, UCX, Gloo and PyTorch print when they fail, and when they do not.

Each command has a network with only loopback, its own /dev/shm, and its own processes, which all end with it.
"""

import os
import subprocess
from pathlib import Path

import pytest
from support import conda, pytorch
from support.repositories import run

from railup.flows.explain import explain

pytestmark = pytest.mark.slow

SUPPORT = Path(__file__).parent.parent / "support"
ALONE = ("unshare", "--map-root-user", "--net", "--ipc", "--pid", "--fork", "--kill-child", "--mount-proc")
SET_UP = "ip link set lo up; mount -t tmpfs tmpfs /dev/shm"
OPEN_MPIS = {4: ("openmpi=4.1.6=h*",), 5: ("openmpi=5", "ucx")}

MPIRUN = "mpirun --allow-run-as-root"
TWO = f"{MPIRUN} --oversubscribe -np 2"
OVER_UCX = f"{TWO} --mca pml ucx --mca pml_ucx_tls any --mca pml_ucx_devices any"
SMALL_SHM = "mount -o remount,size=64k /dev/shm"
STORE = "MASTER_ADDR=127.0.0.1 MASTER_PORT=29500 WORLD_SIZE=2"
RANK = f"python {SUPPORT}/failing_rank.py"
TORCHRUN = f"torchrun --nproc-per-node 2 --master-addr 127.0.0.1 {SUPPORT}/failing_rank.py"

OPEN_MPI = [
    ("mpi-run-as-root", "mpirun -np 1 true"),
    ("mpi-bad-option", f"{TWO} --absent true"),
    ("hostfile-invalid", f"{TWO} --hostfile absent true"),
    ("hostfile-invalid", f"echo localhost slots=x y >hosts; {TWO} --hostfile hosts true"),
    ("mpi-not-enough-slots", f"{MPIRUN} -np 9999 true"),
    ("mpi-not-enough-slots", f"{MPIRUN} -np 4 --map-by ppr:1:node true"),
    ("mpi-mapping-failed", f"{MPIRUN} -np 2048 -H localhost:2048 --bind-to core true"),
    ("mpi-session-folder", f"TMPDIR=/proc/absent {TWO} ./rank"),
    ("mpi-component-missing", f"PMIX_MCA_psec=absent {TWO} ./rank"),
    ("program-not-found", f"{TWO} ./absent"),
    ("program-not-found", f"{TWO} absent"),
    ("program-not-found", f"{TWO} --mca plm_rsh_agent absent -H 127.0.0.2:2 true"),
    ("no-socket-interface", f"{TWO} --mca oob_tcp_if_include absent0 -H 127.0.0.2:2 true"),
    ("ssh-refused", f"{TWO} -H 127.0.0.2:2 --mca plm_rsh_args '-F /dev/null -p 2999' true"),
    ("host-name-unknown", f"{TWO} -H absent.invalid:2 --mca plm_rsh_args '-F /dev/null' true"),
    ("time-limit", f"{TWO} --timeout 1 sleep 600"),
    ("process-killed", f"{TWO} ./rank crash"),
    ("unexplained-failure", f"{TWO} ./rank leave"),
]
ONLY_4 = [
    ("mpi-no-pmi", "SLURM_JOBID=1 SLURM_JOB_ID=1 SLURM_STEP_ID=0 SLURM_NODELIST=a SLURM_NTASKS=2 ./rank"),
    ("program-not-found", f"{TWO} --wdir /absent true"),
]
# Open MPI 4 often loses the help texts of its ranks, and only 5 is built with UCX here.
ONLY_5 = [
    ("mpi-component-missing", f"timeout -s KILL 60 {TWO} --mca pml absent ./rank"),  # mpirun can hang after its text
    ("socket-connect-failed", f"{TWO} --mca pml ob1 --mca btl self ./rank"),
    ("unexplained-failure", f"{TWO} ./rank abort"),
    ("no-socket-interface", f"{TWO} --mca pml ob1 --mca btl tcp,self --mca btl_tcp_if_include absent0 ./rank"),
    ("shm-too-small", f"{SMALL_SHM}; {TWO} --mca pml ob1 ./rank"),
    ("no-rdma-device", f"UCX_TLS=tcp UCX_NET_DEVICES=mlx5_9:1 {OVER_UCX} ./rank"),
    ("no-rdma-device", f"UCX_TLS=rc {OVER_UCX} ./rank"),
    ("ucx-no-transport", f"UCX_TLS=self {OVER_UCX} ./rank"),
    ("ucx-bad-setting", f"UCX_RNDV_THRESH=much {OVER_UCX} ./rank"),
    ("socket-connect-failed", "ucx_perftest 127.0.0.1 -t tag_lat"),
]
SURVIVED = [
    (4, f"{TWO} ./rank"),
    (4, f"{SMALL_SHM}; {TWO} --mca pml ob1 ./rank"),
    (5, f"{TWO} ./rank"),
    (5, f"UCX_ABSENT=1 UCX_LOG_LEVEL=debug FI_LOG_LEVEL=debug {OVER_UCX} ./rank"),
    (5, f"FI_PROVIDER=tcp FI_LOG_LEVEL=info {TWO} --mca pml_base_verbose 100 --mca btl_base_verbose 100 ./rank"),
    (5, f"UCX_NET_DEVICES=mlx5_9:1 {OVER_UCX} ./rank"),
    (5, f"UCX_TLS=sm,self,cuda_copy {OVER_UCX} ./rank"),
]
PYTORCH = [
    ("launcher-missing", f"{RANK} none 2"),
    ("torch-backend-missing", f"{STORE} WORLD_SIZE=1 RANK=0 BACKEND=nccl {RANK} none 60"),
    ("rendezvous-failed", f"{STORE} RANK=0 {RANK} none 1"),
    ("rendezvous-failed", f"{STORE} RANK=1 {RANK} none 1"),
    ("host-name-unknown", f"{STORE} MASTER_ADDR=absent.invalid RANK=1 {RANK} none 1"),
    ("no-socket-interface", f"{STORE} WORLD_SIZE=1 RANK=0 GLOO_SOCKET_IFNAME=absent0 {RANK} none 60"),
    ("peer-failed", f"{STORE} RANK=1 {RANK} die 60 & {STORE} RANK=0 {RANK} die 60"),
    ("process-killed", f"{TORCHRUN} die 60"),
    ("collective-timeout", f"{TORCHRUN} hang 60"),
    ("collective-mismatch", f"{TORCHRUN} other-size 60"),
    ("collective-mismatch", f"{TORCHRUN} other-model 60"),
]


def read(prefix, command, folder):
    """The command's exit status, and the ids of the errors that `explain` finds in what it printed."""
    variables = {"PATH": f"{prefix}/bin:{os.defpath}:/usr/sbin:/sbin", "HOME": str(folder), "TMPDIR": str(folder)}
    done = subprocess.run(
        [*ALONE, "sh", "-ec", f"{SET_UP}; set +e; {command}"],
        cwd=folder,
        env=variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        timeout=300,
    )
    (log := folder / "job.log").write_bytes(done.stdout)
    print(done.stdout.decode(errors="replace")[-8000:])
    return done.returncode, [finding.id for finding in explain(str(log)).findings if finding.severity == "error"]


def with_open_mpi(version, command, folder):
    prefix = conda.environment(f"openmpi{version}", *OPEN_MPIS[version])
    flags = (f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib")
    run("cc", SUPPORT / "failing_rank.c", *flags, "-lmpi", "-o", folder / "rank")
    return read(prefix, command, folder)


def with_pytorch(command, folder):
    return read(conda.environment("pytorch", *pytorch.TORCH), command, folder)


@pytest.mark.parametrize(
    ("version", "cause", "command"),
    [*((4, *case) for case in OPEN_MPI + ONLY_4), *((5, *case) for case in OPEN_MPI + ONLY_5)],
)
def test_open_mpi_or_ucx_fails(version, cause, command, tmp_path):
    status, errors = with_open_mpi(version, command, tmp_path)
    assert (status != 0, errors) == (True, [cause])


@pytest.mark.parametrize(("version", "command"), SURVIVED)
def test_a_run_that_ends_well_has_no_error(version, command, tmp_path):
    assert with_open_mpi(version, command, tmp_path) == (0, [])


@pytest.mark.parametrize(("cause", "command"), PYTORCH)
def test_pytorch_or_gloo_fails(cause, command, tmp_path):
    status, errors = with_pytorch(command, tmp_path)
    assert (status != 0, errors) == (True, [cause])


def test_gloo_on_two_hosts_whose_names_lead_to_loopback(tmp_path):
    """The second host is a network of its own, at the other end of a cable. One rank fails, and the other waits."""
    second = "ip link set lo up; until ip address add 192.0.2.2/24 dev eth1 2>/dev/null; do sleep 0.1; done"
    command = f"""
        export {STORE} MASTER_ADDR=192.0.2.1 GLOO_SOCKET_IFNAME=lo
        unshare --net sh -c 'touch apart; {second}; ip link set eth1 up; RANK=1 {RANK} none 60; touch ended' &
        until [ -e apart ]; do sleep 0.1; done
        ip link add eth0 type veth peer name eth1 netns $!
        ip address add 192.0.2.1/24 dev eth0; ip link set eth0 up
        (RANK=0 {RANK} none 60; touch ended) &
        until [ -e ended ]; do sleep 0.1; done
    """
    assert with_pytorch(command, tmp_path)[1] == ["gloo-connect-failed"]


def test_a_healthy_torchrun_has_no_error(tmp_path):
    debug = "TORCH_CPP_LOG_LEVEL=INFO TORCH_DISTRIBUTED_DEBUG=DETAIL LOGLEVEL=DEBUG"
    assert with_pytorch(f"{debug} {TORCHRUN} none 60", tmp_path) == (0, [])
