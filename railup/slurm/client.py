"""Slurm's commands on a login host."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from railup import interrupts
from railup.errors import RailupError
from railup.findings import Finding
from railup.login_faults import ssh
from railup.remote.outcome import Outcome
from railup.remote.session import Lost
from railup.remote.slurm_login import LoginShell
from railup.slurm import batch, jobs, layout
from railup.slurm.jobs import JobState
from railup.slurm.layout import Layout

SHORT_SECONDS = 120
# Cancels the job when standard input closes, which it does however the controller dies.
_SUBMIT_TETHERED = """
trap '' HUP PIPE
said=$(printf %s "$1" | (shift; "$@" --parsable) 2>&1) || { echo "$said"; exit 1; }
echo "$said"
cat >/dev/null
scancel $(echo "$said" | grep -Ex '[0-9]+(;.*)?' | cut -d';' -f1)
"""


class Slurm:
    def __init__(self, name: str, shell: LoginShell) -> None:
        self.name, self._shell = name, shell
        self.left: list[Finding] = []  # the jobs that `holding` could not cancel

    def run(
        self,
        command: list[str],
        seconds: float = SHORT_SECONDS,
        on_line: Callable[[str], None] | None = None,
        stdin: str | None = None,
        variables: Mapping[str, str] | None = None,
    ) -> Outcome:
        """Any command, as the user. Both of its streams are the output."""
        with self._connected():
            return self._shell.run(command, seconds, on_line, stdin, variables)

    def output(self, *command: str) -> str:
        outcome = self.run(list(command), stdin="")
        if outcome.status != 0:
            cause = f"{command[0]} failed: {outcome.output.strip()[-400:] or 'it gave no answer.'}"
            raise RailupError("slurm-failed", cause, "Check that `sinfo` works there.", self.name)
        return outcome.output

    def check(self) -> None:
        outcome = self.run(["sh", "-c", "command -v sbatch"], stdin="")
        if outcome.status != 0:
            cause = f"It has no sbatch on the login's PATH. {outcome.output.strip()[-300:]}".strip()
            fix = "Name a Slurm login host with --hosts. railup_slurm_setup can load a module first."
            raise RailupError("slurm-missing", cause, fix, self.name)

    def layout(self) -> Layout | None:
        """None if Slurm does not tell."""
        outcome = self.run(["sh", "-c", layout.QUESTIONS], stdin="")
        return layout.from_scontrol(outcome.output) if outcome.status == 0 else None

    def try_out(self, script: str) -> str:
        """When and where Slurm would start the job, in its words. Nothing is submitted."""
        outcome = self.run([*batch.sbatch(script), "--test-only"], stdin=script)
        if outcome.status != 0:
            raise jobs.refusal(outcome.output, self.name)
        return outcome.output.strip().removeprefix("sbatch: ")

    @contextmanager
    def holding(self, script: str) -> Iterator[str]:
        """Submit a job that lasts only as long as this block, and yield its id."""
        command = ["sh", "-c", _SUBMIT_TETHERED, "sh", script, *batch.sbatch(script)]
        with self._connected(), self._shell.start(command) as submission:
            said, id = "", None
            for line in submission.lines():
                said += line + "\n"
                if id := jobs.job_id(line):
                    break
            if not id:
                submission.wait()
                raise jobs.refusal(said, self.name)
            try:
                yield id
            finally:
                self._release(id)

    def state(self, id: str) -> JobState | None:
        """None once Slurm has forgotten the job, which without accounting is some minutes after its end."""
        said = self.run(["scontrol", "show", "job", id], stdin="").output
        if state := jobs.from_scontrol(said):
            return state
        if "Invalid job id" not in said:
            cause = f"Slurm does not say how job {id} stands: {said.strip()[-400:]}"
            raise RailupError("slurm-failed", cause, "Check that `squeue` works there.", self.name)
        listing = ["sacct", "--noheader", "--parsable2", "--allocations", f"--format={jobs.SACCT_FIELDS}", "-j", id]
        return jobs.from_sacct(self.run(listing, stdin="").output)

    def cancel(self, id: str) -> None:
        """A job that has ended is left as it is."""
        self.output("scancel", "--quiet", id)

    def _release(self, id: str) -> None:
        try:
            with interrupts.deaf():
                self.cancel(id)
        except RailupError as failure:
            evidence = f"Slurm's job {id} may still hold its nodes. {failure.finding.evidence}"
            fix = f"`scancel {id}` there ends it. Otherwise its time limit does."
            self.left.append(Finding("job-goes-on", "warning", self.name, evidence, fix))

    @contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            yield
        except Lost as lost:
            raise RailupError(*ssh.fault_in(str(lost)), self.name) from None
