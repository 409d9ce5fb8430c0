"""`workload-run --queue`: show the review, and hand the workload to Slurm from a login host."""

import secrets
from dataclasses import replace

from railup import stacks
from railup.errors import InputError, RailupError
from railup.findings import Finding
from railup.flows.result import Progress, Result
from railup.flows.run.reach import reach
from railup.flows.run.selection import Flags, resolve
from railup.flows.run.slurm_login import Login, open_login
from railup.flows.workloads import ending
from railup.flows.workloads.hosts import connected
from railup.flows.workloads.queue import SlurmPart, SlurmQueue
from railup.flows.workloads.start import review, started
from railup.inputs.text import nearest
from railup.model.workloads import InDocker, Started, WorkloadApp, WorkloadRecord
from railup.slurm import batch, jobs
from railup.workloads import catalogue
from railup.workloads.catalogue import App
from railup.workloads.order import WorkloadOrder, in_words, new_id
from railup.workloads.queued import facts
from railup.workloads.queued.script import Submission


def workload_submit(flags: Flags, order: WorkloadOrder, progress: Progress, yes: bool) -> Result[Started]:
    with open_login(flags) as login:
        order = _fitted(replace(order, team=order.team or login.settings["railup_slurm_account"]), login)
        home, user = login.slurm.output("sh", "-c", 'echo "$HOME"; id -un').splitlines()[-2:]
        id, work_top = new_id(order), login.settings["railup_work_folder"]
        apps, in_docker = _apps(order, login, flags)
        folder = f"{home}/{facts.TOP}/{login.cluster}/{id}"
        work_top = home + work_top[1:] if work_top.startswith("~") else work_top
        layout = login.slurm.layout() if order.gpus else None
        share = layout.share(order.gpus or 0, order.queue) if layout else batch.Share()
        submission = Submission(order, id, folder, work_top, apps, login.settings, in_docker, share)
        batch.sbatch(submission.job())  # what Slurm cannot take is refused before the question
        review(order, list(dict.fromkeys(apps.values())), f"{login.cluster}, through {login.name}", progress, yes)

        now = int(login.slurm.output("date", "+%s").split()[-1])
        record = _record(submission, login, user, now)
        token = secrets.token_hex(24) if order.command is None else None
        script = submission.submit(record, token)
        with ending.submitting(login.name, ending.Handle(id, login.cluster), progress):
            outcome = login.slurm.run(["bash", "-s"], stdin=script)
            if outcome.status is None or outcome.status < 0:
                raise RailupError("unreachable", "sbatch's answer never came.", "Check the connection.", login.name)
        if outcome.status != 0 or not (job := jobs.job_id(outcome.output)):
            raise jobs.refusal(outcome.output, login.name)
        part = SlurmPart(SlurmQueue(login.slurm, login.target, login.cluster), record | {"slurm_job": job})
        return started(part, _first_look(part))


def _fitted(order: WorkloadOrder, login: Login) -> WorkloadOrder:
    """Slurm may keep a job waiting for ever that its partition can never run."""
    listing = login.slurm.output("sinfo", "--noheader", "--all", "--exact", f"--format={jobs.SINFO_FIELDS}")
    names = dict.fromkeys(line.partition("|")[0].rstrip("*") for line in listing.splitlines() if "|" in line)
    for name in (order.queue or "").split(","):
        if name not in names:
            fix = f"{nearest(name, names)}Its partitions are {', '.join(names)}."
            raise InputError(f"--queue is {order.queue!r}, and Slurm has no partition {name!r}.", fix, login.name)
    queue = jobs.from_sinfo(listing, order.queue)
    if order.gpus and order.gpus > queue.gpus and not _may_hide_gpus(login, order.queue or ""):
        has = f"more than {queue.gpus}" if queue.gpus else "a GPU"
        fix = f"Give --gpus {queue.gpus}{' or fewer' * bool(queue.gpus)}, or another --queue."
        raise InputError(f"--gpus is {order.gpus}, and no node of {order.queue} has {has}.", fix, login.name)
    has_qos = any(option.startswith("--qos") for option in login.settings["railup_slurm_sbatch_args"])
    if queue.seconds and (order.seconds or 0) > queue.seconds and not has_qos:  # a QOS may lift the limit
        cause = f"--max-runtime is {in_words(order.seconds or 0)}, and {order.queue} allows {in_words(queue.seconds)}."
        raise InputError(cause, "Ask for less time, or for another --queue.", login.name)
    return replace(order, gpus=min(queue.gpus, 1) if order.gpus is None else order.gpus)


def _may_hide_gpus(login: Login, partition: str) -> bool:
    """Then it is for sbatch to say whether the job fits."""
    layout = login.slurm.layout()
    return bool(layout and layout.may_hide_gpus(partition))


def _apps(order: WorkloadOrder, login: Login, flags: Flags) -> tuple[dict[str, App], bool]:
    """What to run on each vendor's GPUs, and whether the image is to be had only from the node's Docker."""
    settings = login.settings
    chosen, usual = settings["railup_gpu"], stacks.usual_gpu().name
    vendors = [chosen] if chosen in stacks.gpus() else sorted(stacks.gpus(), key=lambda name: name != usual)
    if image := order.image or (None if order.app else settings["railup_slurm_image"]):
        return dict.fromkeys(vendors, App(image, None, image)), False
    name, own = order.app or catalogue.DEFAULT, settings["railup_slurm_image"] or settings["railup_image"]
    in_docker = name.strip().lower() == catalogue.CLUSTER and not own
    own = _image_of_members(flags) if in_docker else own
    return catalogue.choose_for_each(name, catalogue.load(settings["railup_apps"]), vendors, own), in_docker


def _image_of_members(flags: Flags) -> str | None:
    try:
        selection = resolve(flags, "use")
        with connected(reach(replace(selection, hosts=selection.hosts[:1])), selection.cluster.name) as [host]:
            return host.offer(count_gpus=False).image
    except RailupError:
        return None


def _record(submission: Submission, login: Login, user: str, now: int) -> WorkloadRecord:
    order = submission.order
    apps: dict[str, WorkloadApp] = {
        vendor: {"app": None if app.name == app.image else str(app), "image": app.image}
        for vendor, app in submission.apps.items()
    }
    is_settled = len(set(submission.apps.values())) == 1
    app = next(iter(apps.values())) if is_settled else WorkloadApp(app=order.app or catalogue.DEFAULT, image=None)
    return {
        **order.about(submission.id, login.cluster, [login.name], **app),
        **InDocker(),  # none of these keys
        "slurm_job": None,
        "node": None,
        "port": None,
        "started": None,
        "deadline": None,
        "ended": None,
        "exit_code": None,
        "reason": None,
        "apps": apps,
        "status": "pending",
        "created": facts.stamp(now),
        "user": user,
        "gpus": list(range(order.gpus or 0)),
        "work_folder": submission.work_folder,
        "format": facts.FORMAT,
    }


def _first_look(part: SlurmPart) -> list[Finding]:
    """It is in the queue whatever this shows, and the user must learn its id."""
    try:
        part.poll({})
    except RailupError as failure:
        return [replace(failure.finding, severity="warning")]
    reason = part.record["reason"]
    if part.record["status"] != "pending" or not jobs.HOPELESS.fullmatch(reason or ""):
        return []
    fix = "End it with `workload-finish`, and choose another --queue or --team, or ask for less."
    return [Finding("slurm-never-starts", "warning", part.host, f"Slurm will not start it as it is: {reason}.", fix)]
