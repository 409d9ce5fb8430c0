"""Each verb's planner. It is imported only when it is needed, since Ansible's workers would each load them all."""

from collections.abc import Callable

from typing_extensions import assert_never

from railup.model.plan import PlanVerb
from railup.plan.host import Host
from railup.plan.outline import Context, Plan
from railup.plan.provision import plan as plan_provision  # the usual one, which the workers then inherit

Planner = Callable[[list[Host], Context], Plan]


def planner_of(verb: PlanVerb) -> Planner:
    match verb:
        case "provision":
            return plan_provision
        case "teardown":
            from railup.plan.teardown import plan
        case "outcome":
            from railup.plan.outcome import plan
        case "set_aside":
            from railup.plan.set_aside import plan
        case "use":
            from railup.plan.use import plan
        case "image.build":
            from railup.plan.image.build import plan
        case "image.cdi":
            from railup.plan.image.cdi import plan
        case "image.commit":
            from railup.plan.image.commit import plan
        case "image.pull":
            from railup.plan.image.pull import plan
        case "image.push":
            from railup.plan.image.push import plan
        case "image.verify":
            from railup.plan.image.verify import plan
        case _:
            assert_never(verb)
    return plan
