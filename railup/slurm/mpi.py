"""What ranks need in order to find each other under srun."""

from railup.launch import torchrun
from railup.model.settings import HostOrRunSettings

# The container's PMIx is seldom the host's version, and ranks in different containers cannot read each other's memory.
IN_CONTAINERS = {
    "PMIX_MCA_gds": "hash",
    "PMIX_MCA_psec": "^munge",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
    "OMPI_MCA_smsc": "^cma",
    "UCX_POSIX_USE_PROC_LINK": "n",
}


def plugin(settings: HostOrRunSettings) -> str:
    """A word for bash, as the value of srun's --mpi. Open MPI 5 has no PMI-2."""
    return settings["railup_slurm_mpi"] or '"$(srun --mpi=list 2>&1 | grep -q pmix && echo pmix || echo none)"'


def port(settings: HostOrRunSettings) -> str:
    """A word for bash. Jobs that share a node do not share a port."""
    return str(settings["railup_torchrun_port"] or f"$(({torchrun.FIRST_PORT} + SLURM_JOB_ID % {torchrun.PORTS}))")
