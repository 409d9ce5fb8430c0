"""Judge an image that the host now has, before it is built on or replaces a working container."""

from typing import Any

from railup import stacks
from railup.model.checks import ImageCheck
from railup.model.steps.image import Vetting
from railup.remote.ansible.plugin import Action
from railup.remote.ansible.request import PlaybookRequest
from railup.stacks.facts import Unsupported


class ActionModule(Action):
    def act(self, args: dict[str, Any], variables: Any, request: PlaybookRequest) -> dict[str, Any]:
        wanted: Vetting = args["wanted"]
        found: ImageCheck = args["found"]
        try:
            if vendor := wanted["gpu"] and stacks.gpus()[wanted["gpu"]].image:
                vendor.judge(wanted["driver"] or {}, wanted["image"], found["environment"])
            if wanted["whole"] and (found["refusal"] or found["answers"]["login"]["status"]):
                said = found["refusal"] or found["answers"]["login"]["output"]
                fix = "`verify-image` lists all that it lacks. As railup_image_base, it gets that added."
                raise Unsupported(f"{wanted['image']} cannot be the cluster's image. {said}", fix, "image-unusable")
        except Unsupported as refusal:
            return {"failed": True, "msg": str(refusal), "finding": refusal.finding.as_json()}
        return {}
