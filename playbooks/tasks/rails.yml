---
- name: Set the rails up, one host first
  ansible.builtin.include_role:
    name: railup.cluster.rollout
    tasks_from: "{{ 'batch' if __railup_round.of > 1 else 'role' }}"
    rolespec_validate: false
  loop: "{{ __railup_planned.rounds | selectattr('role', 'eq', 'rails') | list }}"
  loop_control:
    loop_var: __railup_round

- name: Plan again, with the rails' addresses
  when: not __railup_is_check
  block:
    - name: Survey the hosts again
      ansible.builtin.include_role:
        name: railup.cluster.survey
        tasks_from: read
        rolespec_validate: false

    - name: Plan the changes
      ansible.builtin.include_role:
        name: railup.cluster.survey
        tasks_from: decide
        rolespec_validate: false
      vars:
        __railup_verb: provision
        __railup_stage: after rails
