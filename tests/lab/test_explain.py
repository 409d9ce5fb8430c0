"""`explain` on what the real Open MPI, OpenSSH and Docker say when they fail."""

import pytest

from railup.explain import findings_for

AS_ROOT = "docker exec railup-default env -u OMPI_ALLOW_RUN_AS_ROOT mpirun -np 1"
MPIRUN = f"{AS_ROOT} --allow-run-as-root -H {{n2}}"
NO_KEYS = "-o UserKnownHostsFile=/dev/null -o GlobalKnownHostsFile=/dev/null"
FAILURES = {
    "mpi-run-as-root": f"{AS_ROOT} true",
    "mpi-not-enough-slots": f"{MPIRUN} -np 99 true",
    "ssh-refused": f"{MPIRUN} --mca plm_rsh_args '-p 2999' true",
    "ssh-host-key": f"{MPIRUN} --mca plm_rsh_args '{NO_KEYS}' true",
    "mpi-orted-not-found": f"{MPIRUN} --mca orte_launch_agent /absent/orted true",
    "program-not-found": f"{MPIRUN} absent_perf",
    "process-killed": f"{MPIRUN} sh -c 'kill -9 $$'",
    "container-toolkit-missing": "docker run --rm --network host --gpus all {image} true",
    "device-not-on-host": "docker run --rm --network host --device /dev/absent {image} true",
}


@pytest.mark.parametrize("cause", FAILURES)
def test_a_real_failure_is_explained(cluster, cause):
    image = cluster.sh("n1", "docker inspect --format '{{.Image}}' railup-default")
    done = cluster.ssh("n1", FAILURES[cause].format(n2=cluster.first_run.of_hosts("address")["n2"], image=image))
    assert done.returncode != 0
    assert [finding.id for finding in findings_for(done.stdout + done.stderr)] == [cause]
