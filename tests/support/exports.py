"""Exports of constructed hosts, and text that is hard to carry."""

from railup.exports import kubernetes, sbatch, work
from support.collectives import hosts

HARD = (
    """"a" 'b' $HOME ${local_rank} $$ $$$ $(id) $(MASTER_ADDR) $$(HOME) $( `id` \\ \\n %j {{ 7 * 7 }} #x; é ✓ \t-e\n"""
    '''#SBATCH --nodes=9\n#PBS -l nodes=9\nEND_OF_COMMAND\n\n  y: 1e3 "'''
)
# It prints its own text, as `sh -c` got it, and the variable VALUE. The shell leaves before it reads the rest.
SELF_PRINTING = r"""hex() { od -An -vtx1 | tr -d ' \n'; }
echo "got $RANK of $WORLD_SIZE on $(uname -n) $(hex </proc/$$/cmdline) $(printf %s "$VALUE" | hex)"
exit
"""


def self_printed(output):
    """Each rank's number, the ranks' count, its host, its command and its VALUE."""
    rows = [line.split() for line in output.splitlines() if line.startswith("got ")]
    return sorted(
        (
            int(rank),
            int(ranks),
            host,
            bytes.fromhex(words).decode().split("\0")[2],
            bytes.fromhex(value).decode(),
        )
        for _, rank, _, ranks, _, host, words, value in rows
    )


def planned(surveyed=None, cluster_image=None, under_slurm=False, **order):
    return work.plan(work.ExportRequest(**order), surveyed or hosts(), cluster_image, under_slurm)


def manifests(surveyed=None, **order):
    return kubernetes.files(planned(surveyed, **order))


def script(runtime, surveyed=None, **order):
    [text] = sbatch.files(planned(surveyed, under_slurm=True, **order), runtime).values()
    return text
