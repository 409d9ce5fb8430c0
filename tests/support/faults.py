"""Strike at a chosen moment of a run."""

import re
import time

# The steps of a fresh provision as the log names them, in their order.
STEPS = (
    "Survey",
    "Open test ports",
    "Try the sources",
    "Add the repository for Docker",
    "Install Docker",
    "Start Docker",
    "Merge daemon.json",
    "Prefetch the image in the background",
    "Pull the base image",
    "Start the build",
    "Build the image",
    "Make the container's keys",
    "Write the members' keys",
    "Start the container",
    "List the members",
    "Log in to the members' containers",
)


class Run:
    """A task that has been started, and whose log is followed."""

    def __init__(self, railup, task, *arguments):
        self._logs = railup.home / "runs"
        self._earlier = set(self._logs.glob("*/log.txt"))
        # Or else Ansible names a step only once it has ended.
        self.process = railup.start(task, "--json", *arguments, ANSIBLE_SHOW_PER_HOST_START="true")

    def wait_for(self, *steps):
        """Return the first of the steps to begin, or None if the run ends before."""
        pattern = re.compile(f"^(?:\\s*\\[started TASK: .* : |n\\d+: )({'|'.join(map(re.escape, steps))})", re.M)
        while self.process.poll() is None:
            for log in set(self._logs.glob("*/log.txt")) - self._earlier:
                if found := pattern.search(log.read_text()):
                    return found[1]
            time.sleep(0.05)
        return None


def assert_recovers(lab, *flags):
    """The same command again gives a cluster that passes."""
    answer = lab.railup("provision", *flags)
    assert answer.of_hosts("ready") == dict.fromkeys(lab.hosts, True)
    assert lab.railup("bench-allreduce", "--max-bytes", "1M")["verdict"] == "pass"
    return answer
