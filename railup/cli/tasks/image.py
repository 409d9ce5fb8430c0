"""The tasks about images."""

import os
import sys
import time
from dataclasses import replace
from typing import TYPE_CHECKING

from railup import paths
from railup.cli.task import task
from railup.errors import InputError
from railup.flows.result import Progress, Result
from railup.inputs.quantities import parse_choice
from railup.model.results import ImageResult, RenderResult, VerifyResult

if TYPE_CHECKING:
    from railup.flows.run.selection import Flags

CHECK = "Show what would be done, and do nothing. Invoke's --dry means the same."
PASSWORD = "RAILUP_REGISTRY_PASSWORD"
LOGIN = {
    "user": f"The user at the image's registry. The password comes from ${PASSWORD}, --password-file, or a prompt.",
    "password_file": "A file that holds the password or token; - reads standard input.",
}
NO_HOSTS: dict[str, object] = {"hosts": {}}


def _gpus() -> list[str]:
    from railup import stacks

    return [*stacks.gpu_images(), "none"]


def _nics() -> list[str]:
    from railup import stacks

    return ["inbox", *stacks.nic_images()]


@task(
    show="image.rendered",
    help={
        "out": "The folder to write, which need not exist yet.",
        "gpu": "The collective stage: {} (default: none, or railup_image_gpu).",
        "nic": "The NIC stage: {} (default: inbox).",
        "base": "The base image (default: railup_image_base, or one that suits --gpu).",
        "nic_only": "Write the NIC stage alone, named rdma, for a multi-stage Dockerfile of your own.",
        "vars": "A YAML file of railup_* settings.",
    },
    on_failure={"dockerfile": None, "needs": []},
    choices={"gpu": _gpus, "nic": _nics},
)
def render_image(
    progress: Progress,
    out: str | None = None,
    gpu: str | None = None,
    nic: str | None = None,
    base: str | None = None,
    nic_only: bool = False,
    vars: str | None = None,
) -> Result[RenderResult]:
    """Write a build context that plain `docker build` builds. It needs no hosts.

    The result lists the files that you must still put into it, such as a vendor's tarball.

        render-image --gpu cuda --nic inbox --out image
        render-image --gpu rocm --nic broadcom --nic-only --base my/trainer:1.0 --out image

    Exit status: 0 written, 2 input refused.
    """
    from railup import settings
    from railup.flows.images.render import render_image as flow
    from railup.inputs.vars_file import read_vars

    if not out:
        raise InputError("--out is missing.", "Name the folder to write.")
    given = settings.checked(read_vars(vars), f"in {vars}") if vars is not None else {}
    if gpu is not None:
        given["railup_image_gpu"] = parse_choice(gpu, "--gpu", _gpus())
    if nic is not None:
        given["railup_image_nic"] = parse_choice(nic, "--nic", _nics())
    given |= settings.as_given(_checked(base=("railup_image_base", base)))
    return flow(given, paths.typed(out), nic_only)


@task(
    show="image.hosts",
    help={
        "tag": "A further name for the image, like team/train:1.",
        "rebuild": "Build afresh, with no cached step, even where the host has the image.",
        "check": CHECK,
    },
    on_failure=NO_HOSTS,
)
def build_image(
    flags: "Flags", progress: Progress, tag: str | None = None, rebuild: bool = False, check: bool = False
) -> Result[ImageResult]:
    """Build the image that suits each host, and leave the running containers alone.

    A build goes on if the connection is lost or the task is interrupted; running the task again follows it.
    `provision` then moves the cluster to the new image.

        build-image
        build-image --vars image.yml --tag team/train:1

    Exit status: 0 done, 1 a host failed, 2 input refused.
    """
    chosen = _checked(tag=("railup_image_name", tag)) | ({"railup_image_rebuild": True} if rebuild else {})
    return _work("build", flags, chosen, progress, check)


@task(
    show="image.verified",
    help={"image": "The image (default: the cluster's). A host that lacks it pulls it."},
    on_failure=NO_HOSTS | {"verdict": "fail"},
)
def verify_image(flags: "Flags", progress: Progress, image: str | None = None) -> Result[VerifyResult]:
    """Find out whether an image works on each host, in a container that is removed afterwards.

    It checks the verbs libraries, the provider and the kernel's ABI, devices and link rates, a loopback
    ib_write_bw, ofed_info, CUDA or ROCm against the driver, NCCL, MPI, the test program, and sshd.

        verify-image --image team/train:1

    Exit status: 0 pass or warn, 1 fail, 2 input refused.
    """
    from railup.flows.images.on_hosts import verify_image as flow

    return flow(replace(flags, settings=_checked(image=("railup_image", image))), progress)


@task(
    show="image.hosts",
    help={
        "image": "The new image's name (default: railup/commit:DATE-TIME).",
        "container": "The container (default: the cluster's).",
        "check": CHECK,
    },
    on_failure=NO_HOSTS,
)
def commit_image(
    flags: "Flags", progress: Progress, image: str | None = None, container: str | None = None, check: bool = False
) -> Result[ImageResult]:
    """Make an image of a running container on each host, with no cluster key in it.

    The container goes on running. Copies of the cluster's keys, other SSH keys and shell histories are left out.

        commit-image --hosts gpu01 --image team/train:2

    Exit status: 0 done, 1 a host failed, 2 input refused.
    """
    name = time.strftime("railup/commit:%Y%m%d-%H%M%S", time.gmtime()) if image is None else image
    chosen = _checked(image=("railup_image_name", name), container=("railup_image_container", container))
    return _work("commit", flags, chosen, progress, check)


@task(
    show="image.hosts",
    help={
        "image": "The name in the registry, like registry.example.com/team/train:1.",
        "source": "The image to push (default: the one that has that name already, or else the cluster's).",
        "check": CHECK,
        **LOGIN,
    },
    on_failure=NO_HOSTS,
)
def push_image(
    flags: "Flags",
    progress: Progress,
    image: str | None = None,
    source: str | None = None,
    user: str | None = None,
    password_file: str | None = None,
    check: bool = False,
) -> Result[ImageResult]:
    """Push an image to a registry, from the first host that has it. No login is left on the host.

        push-image --image registry.example.com/team/train:1 --user ci

    Exit status: 0 done, 1 a host failed, 2 input refused.
    """
    chosen = _checked(image=("railup_image_name", _required(image)), source=("railup_image_source", source))
    return _work("push", flags, chosen | _login(str(image), user, password_file), progress, check)


@task(
    show="image.hosts",
    help={"image": "The image, like registry.example.com/team/train:1.", "check": CHECK, **LOGIN},
    on_failure=NO_HOSTS,
)
def pull_image(
    flags: "Flags",
    progress: Progress,
    image: str | None = None,
    user: str | None = None,
    password_file: str | None = None,
    check: bool = False,
) -> Result[ImageResult]:
    """Pull an image to each host. No login is left on the hosts.

        pull-image --image registry.example.com/team/train:1 --user ci

    Exit status: 0 done, 1 a host failed, 2 input refused.
    """
    chosen = _checked(image=("railup_image", _required(image)))
    return _work("pull", flags, chosen | _login(str(image), user, password_file), progress, check)


def _work(verb: str, flags: "Flags", chosen: dict[str, object], progress: Progress, check: bool) -> Result[ImageResult]:
    from railup.flows.images.on_hosts import work_on_images

    return work_on_images(verb, replace(flags, settings=chosen), progress, check)


def _required(image: str | None) -> str:
    if image is None:
        raise InputError("--image is missing.", "Give the image's name, with its registry.")
    return image


def _checked(**flags: tuple[str, str | None]) -> dict[str, object]:
    """The settings that the given flags stand for."""
    from railup.settings import rules

    chosen: dict[str, object] = {}
    for flag, (setting, value) in flags.items():
        test, wanted = rules.of(setting) or (bool, "not empty")
        if value is not None and not test(value.strip()):
            raise InputError(f"--{flag} is {value!r}.", f"Make it {wanted}.")
        chosen |= {} if value is None else {setting: value.strip()}
    return chosen


def _login(image: str, user: str | None, file: str | None) -> dict[str, object]:
    from getpass import getpass

    from railup.inputs.text import read_text
    from railup.plan.image import names

    if not user and file is not None:
        raise InputError("--password-file is given, and --user is not.", "Add --user, or drop --password-file.")
    if not user:
        return {}
    if file is not None:
        password = (sys.stdin.read() if file == "-" else read_text(file, "password file")).strip("\r\n")
    else:
        password = os.environ.get(PASSWORD) or (getpass(f"Password of {user}: ") if sys.stdin.isatty() else "")
    if not password:
        raise InputError("--user is given with no password.", f"Set {PASSWORD}, or give --password-file.")
    return {"railup_registry_logins": {names.split(image.strip())[0]: {"user": user, "password": password}}}
