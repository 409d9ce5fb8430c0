"""`render-image`: write a recipe's build context, for no host in particular."""

import shutil
from pathlib import Path

from railup import settings
from railup.errors import InputError
from railup.findings import Finding
from railup.flows.result import Result
from railup.inputs.checksums import checksum_here, in_full
from railup.model.results import RenderResult
from railup.model.settings import GivenSettings
from railup.plan.image import choice, context
from railup.stacks.facts import Unsupported
from railup.stacks.image import ImageFacts
from railup.stacks.stage import File

MARK = "COPY railup-build /usr/local/sbin/"


def render_image(given: GivenSettings, out: Path, nic_only: bool) -> Result[RenderResult]:
    try:
        recipe = choice.choose(choice.Subject(ImageFacts(settings=settings.effective({}, given))))
        texts = context.render(recipe, nic_only)
    except Unsupported as refusal:
        raise InputError(refusal.finding.evidence, refusal.finding.fix) from None
    local = [file for file in (recipe.nic.files if nic_only else recipe.files) if not file.address]
    at_hand = [file for file in local if file.is_settled and not str(file.source).startswith("host:")]
    for file in at_hand:
        _check(file)
    _refuse_to_overwrite(out)

    (out / "files" if local else out).mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        (out / name).write_text(text)
        (out / name).chmod(0o755 if text.startswith("#!") else 0o644)
    for file in at_hand:
        source, target = Path(in_full(str(file.source))), out / "files" / file.name
        if not (target.exists() and target.samefile(source)):
            shutil.copyfile(source, target)

    needed = [file for file in local if file not in at_hand]
    findings = [
        Finding(
            "file-needed",
            "info",
            None,
            f"Put {out}/files/{file.pattern} in place: {file.about}.",
            choice.lack(file).finding.fix,
        )
        for file in needed
    ]
    stages = [recipe.nic] if nic_only else recipe.stages
    findings += [Finding(id, "warning", None, evidence, fix) for part in stages for id, evidence, fix in part.advice]
    written = [*(out / name for name in texts), *(out / "files" / file.name for file in at_hand)]
    data: RenderResult = {
        "dockerfile": str(out / "Dockerfile"),
        "base": recipe.base,
        "files": list(map(str, written)),
        "needs": [f"files/{file.pattern}" for file in needed],
    }
    return Result(data, findings)


def _check(file: File) -> None:
    if (found := checksum_here(in_full(str(file.source)))) != file.sha256:
        state = f"has the checksum {found}" if found else "was not found"
        raise InputError(f"{file.source} {state}.", f"Correct the entry {file.key} of railup_image_files.")


def _refuse_to_overwrite(out: Path) -> None:
    dockerfile = out / "Dockerfile"
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is not a folder.", "Give --out a folder, which need not exist yet.")
    if dockerfile.exists() and MARK not in dockerfile.read_text(errors="replace"):
        raise InputError(f"{dockerfile} exists, and railup did not write it.", "Give --out another folder.")
