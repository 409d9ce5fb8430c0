"""The survey's task."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from railup.cli.task import task
from railup.flows.result import Progress, Result
from railup.inputs.sysroots import parse_sysroots
from railup.model.results import FleetSurvey

if TYPE_CHECKING:
    from railup.flows.run.selection import Flags


@task(
    show="survey.survey",
    help={
        "sysroot": "DIR[,DIR]: read copies of hosts' files, such as unpacked sos reports, in place of live hosts.",
        "print_env": "Print only the environment for your own jobs, as a script for the shell to source.",
    },
    on_failure={"hosts": {}},
)
def survey(
    flags: "Flags", progress: Progress, sysroot: Sequence[str] = (), print_env: bool = False
) -> Result[FleetSurvey]:
    """Show each host's GPUs and rails, the NCCL and MPI settings that follow, and what is wrong.

    It gives the reason for each choice, and names the host that differs from the others. The
    hosts need not be provisioned. It changes nothing, and does not wait for other runs.

        survey --hosts gpu[01-08]
        survey --print-env > nccl.sh
        survey --sysroot sosreport-gpu01

    Exit status: 0 done, 1 a host could not be read or has an error, 2 input refused.
    """
    from railup.flows.survey import survey as flow

    return flow(flags, parse_sysroots(list(sysroot)) if sysroot else {}, print_env, progress)
