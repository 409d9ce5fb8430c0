"""The roles and playbooks read only what the plan has, and hand each step what it takes."""

from types import NoneType

import pytest
from jinja2 import nodes
from support.yaml_types.expressions import Variables, either
from support.yaml_types.parameters import fits, parameters_of
from support.yaml_types.tasks import parsed, shipped, tasks_in

# The plan, or the condition on the task's include, sees to it that these are set.
NEVER_NULL = [parsed(f"{{{{ {path} }}}}") for path in ("railup_plan.image.name", "__railup_image.vet")]


def mistakes(tasks):
    variables, found = Variables(shipped()), []
    for task in tasks:
        scope = variables.scope_of(task)
        variables.type_of(parsed(task.keywords), scope)
        if task.action.startswith("railup.cluster."):
            variables.errors += misfits(task, variables, scope)
        found += [f"{task.file}: {task.keywords['name']}: {error}" for error in dict.fromkeys(variables.errors)]
        variables.errors.clear()
    return found


def misfits(task, variables, scope):
    wanted = parameters_of(task.action.rpartition(".")[2])
    found = [f"{name} is missing" for name in wanted.required - task.arguments.keys()]
    found += [f"{name} is no parameter" for name in task.arguments.keys() - wanted.types.keys()]
    not_null = NEVER_NULL + [value for condition in task.when for value in shown_not_null(condition)]
    for name in task.arguments.keys() & wanted.types.keys():
        value = parsed(task.arguments[name])
        kinds = [kind for kind in variables.type_of(value, scope) if kind is not NoneType or value not in not_null]
        if not fits(either(kinds), wanted.types[name]):
            found.append(f"{name} takes {wanted.types[name]}, and gets {either(kinds)}")
    return found


def shown_not_null(condition):
    match condition:
        case nodes.And(left=left, right=right):
            return shown_not_null(left) + shown_not_null(right)
        case nodes.Test(name="string" | "mapping", node=value) | nodes.Not(node=nodes.Test(name="none", node=value)):
            return [value.node if isinstance(value, nodes.Filter) and value.name == "default" else value]
    return [condition]


def test_the_shipped_roles_and_playbooks_fit_the_plan_and_the_steps():
    found = mistakes(shipped())
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    ("task", "said"),
    [
        ("when: railup_plan.docker.jobs is mapping", "DockerStep has no key 'jobs'"),
        ("when: railup_plan.docker.config.mode.bits", "has no key ['bits']"),
        ("when: railup_plan.keygen.keys", "write ['keys']"),
        ("when: railup_plan[anything]", "cannot be checked"),
        ("when: hostvars[other].railup_plan.adress", "HostPlan has no key 'adress'"),
        ("when: __railup_planned.hosts[inventory_hostname].logons", "HostPlan has no key 'logons'"),
        ("when: __railup_step.config is mapping", "InstallStep has no key 'config'"),
        ("when: __railup_draft.hosts", "ChecksDraft has no key 'hosts'"),
        ("when: __railup_round.off > 1", "Round has no key 'off'"),
        ("when: \"'tear_down' in railup_plan\"", "HostPlan has no key 'tear_down'"),
        ("when: \"'gpu_drivers' in railup_plan.roles\"", "'gpu_drivers' is none of"),
        ("when: railup_plan.status == 'okay'", "'okay' is none of"),
        ("when: railup_plan.batch.driver", "'driver' is none of"),
        ("when: railup_plan.changes | selectattr('role', 'eq', 'images')", "'images' is none of"),
        ("when: railup_plan.changes | map(attribute='why')", "Change has no key 'why'"),
        ("when: item.form\n  loop: '{{ railup_plan.image.uploads }}'", "Upload has no key 'form'"),
        ("a.b: {msg: '{% for one in railup_plan.findings %}{{ one.fixes }}{% endfor %}'}", "has no key 'fixes'"),
        ("railup.cluster.plan: {verb: tear_down}", "verb takes"),
        ("railup.cluster.files: {files: [{path: /a, contents: b}]}", "files takes"),
        ("railup.cluster.work_check: {}", "guards is missing"),
        ("railup.cluster.work_check: {guards: [], cover: []}", "cover is no parameter"),
        ("railup.cluster.work_check: {guards: '{{ railup_plan.reboot.covered }}'}", "guards takes"),
        ("railup.cluster.container: {name: '{{ railup_plan.teardown.container }}'}", "name takes"),
        ("railup.cluster.container: {flags: '{{ railup_plan.container.labels }}'}", "flags takes"),
        ("railup.cluster.packages: {job: '{{ railup_plan.reboot }}'}", "job takes"),
        ("railup.cluster.kernel_modules: {names: '{{ railup_plan.listen.ports }}'}", "names takes"),
    ],
)
def test_a_slip_in_a_task_is_found(task, said):
    assert any(said in mistake for mistake in mistakes(tasks_in("new.yml", f"- name: Slip\n  {task}")))
