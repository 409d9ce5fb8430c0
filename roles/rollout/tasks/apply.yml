---
- name: Apply the plan
  ansible.builtin.include_tasks: "{{ 'batch' if __railup_round.of > 1 else 'role' }}.yml"
  loop: "{{ (__railup_planned.driver_rounds + __railup_planned.rounds) | selectattr('role', 'in', __railup_entered.rounds)
    if __railup_entered.rounds else [] }}"
  loop_control:
    loop_var: __railup_round
    label: "{{ __railup_round.role }}, batch {{ __railup_round.batch }} of {{ __railup_round.of }}"
  when:
    - not railup_plan.skipped
    - __railup_round.role == __railup_entered.role or __railup_round.role not in __railup_resolved.scope

- name: Run the role on every host
  ansible.builtin.include_role:
    name: railup.cluster.{{ __railup_role }}
    tasks_from: apply
    rolespec_validate: false
  when:
    - __railup_entered.rounds | length == 0 and __railup_entered.role not in ['survey', 'preflight']
    - not (__railup_has_plan and railup_plan.skipped)

- name: Prove the rails, unless the role proof is yet to
  ansible.builtin.include_role:
    name: railup.cluster.proof
    tasks_from: apply
    rolespec_validate: false
  when: __railup_entered.role == 'rails' and 'proof' not in __railup_resolved.scope and not railup_plan.skipped
