"""This machine as a host of workloads, and a way to stop one side of a race at each of its lines.

The store, its locks and the processes are real. The run's lock, the GPUs and Docker are constructed.
"""

import fcntl
import os
import subprocess
import sys
import threading
from concurrent.futures import Future
from pathlib import Path

from ansible_collections.railup.cluster.plugins.module_utils.consent import claims
from ansible_collections.railup.cluster.plugins.module_utils.errors import Refusal
from ansible_collections.railup.cluster.plugins.module_utils.machine import Machine
from ansible_collections.railup.cluster.plugins.module_utils.probes import gpu_users
from railup.workloads.host import account, admission, claim, container, engine, gpus, process, supervision

LOGIN = account.Account("someone", 1000, 100, [100], "/home/someone")
STEPPED = ("claims.py", "gpu_users.py", "claim.py", "admission.py", "store.py", "supervision.py")


class Host(Machine):
    def __init__(self, folder, patch):
        super().__init__()
        self.folder, self.programs, self.gpu_users, self.made = Path(folder), [], [], []
        self.is_member = True
        self.put("/sys/module/nvidia", "")
        for name, value in {"TOP": f"{folder}/workloads", "CLOSED": f"{folder}/closed", "MACHINE": self}.items():
            patch.setattr(claims, name, value)
        patch.setattr(process, "MACHINE", self)
        patch.setattr(admission, "LOCK_SECONDS", 0)
        patch.setattr(gpu_users, "SETTLE_SECONDS", 0)
        patch.setattr(gpus, "find", lambda *_: [gpus.HostGpu(n, f"GPU-{n}", f"/dev/nvidia{n}", []) for n in range(2)])
        patch.setattr(engine, "inspect", self._inspect)
        patch.setattr(engine, "remove", lambda _: None)
        patch.setattr(engine, "create", lambda *_: "id")
        patch.setattr(container, "config", lambda *_: {})
        patch.setattr(container, "add_files", lambda *_: None)
        patch.setattr(supervision, "spawn", lambda _: None)
        patch.setattr(os, "fsync", lambda _: None)

    def path(self, path):
        return f"{self.folder}{path}" if path.startswith(("/proc/net/", "/sys/")) else path

    def numbered(self, folder):
        return [program.pid for program in self.programs] if folder == "/proc" else super().numbered(folder)

    def run(self, *command):
        if command[0] == "nvidia-smi":
            return 0, "".join(f"{pid}\n" for pid in self.gpu_users), ""
        return super().run(*command)

    def put(self, path, text):
        Path(self.path(path)).parent.mkdir(parents=True, exist_ok=True)
        Path(self.path(path)).write_text(text)

    def lock(self, inode=500):
        self.put("/proc/net/unix", f"0000: 00000002 00000000 00010000 0001 01 {inode} @railup.lock\n")

    def unlock(self):
        self.put("/proc/net/unix", "0000: 00000002 00000000 00000000 0002 01 77 @railup.busy\n")

    def start(self, *command, stdout=subprocess.DEVNULL, **variables):
        """A program that has begun to run when this returns, and that ends with `clear`."""
        waits = ["sh", "-c", "(echo >&2); read -r _"]
        pipes = {"stdin": subprocess.PIPE, "stdout": stdout, "stderr": subprocess.PIPE}
        self.programs.append(subprocess.Popen([*command, *waits], env={"PATH": os.defpath} | variables, **pipes))
        self.programs[-1].stderr.readline()
        return self.programs[-1]

    def claim(self, gpus=1, kind="workload", id="wl-1", **consent):
        about = {"id": id, "kind": kind, "cluster": "c", "submitted_by": "ann", "image": "i", "jupyter": False}
        about |= {"team": None, "max_runtime": 60}
        self.made.append(claim.Claim(claim.ClaimRequest(about, None, gpus, False, **consent), LOGIN))
        return self.made[-1]

    def admits(self, **order):
        try:
            return bool(self.claim(**order))
        except Refusal as refusal:
            if refusal.args[0] != "cluster-locked":
                raise
            return False

    def clear(self):
        for made in self.made:
            made.give_up("The test is over.")
        for program in self.programs:
            with program:
                pass

    def _inspect(self, kind, name):
        config = {"Labels": {"railup.cluster": "c"}, "Env": []}
        return {"Image": "i", "Config": config, "HostConfig": {}} if name == "railup-c" and self.is_member else None


def interleave(first, second, line, patch):
    """Stop `first` before its nth line, and run `second` until it ends or waits for a lock that `first` holds.

    Returns what each gave, or None if `first` has not so many lines.
    """
    real_flock, gave_way, outcome, passed = fcntl.flock, threading.Event(), Future(), 0

    def flock(descriptor, how):
        try:
            real_flock(descriptor, how | fcntl.LOCK_NB)
        except BlockingIOError:
            if how & fcntl.LOCK_NB:
                raise
            gave_way.set()
            real_flock(descriptor, how)

    def run_second():
        try:
            outcome.set_result(second())
        except Exception as error:
            outcome.set_exception(error)
        gave_way.set()

    def trace(frame, event, _):
        nonlocal passed
        if event == "line" and (passed := passed + 1) == line:
            threading.Thread(target=run_second, daemon=True).start()
            gave_way.wait()
        return trace if os.path.basename(frame.f_code.co_filename) in STEPPED else None

    patch.setattr(fcntl, "flock", flock)
    earlier = sys.gettrace()
    sys.settrace(trace)
    try:
        given = first()
    finally:
        sys.settrace(earlier)
    return (given, outcome.result(60)) if passed >= line else None
