---
- name: Survey the hosts
  ansible.builtin.import_role:
    name: railup.cluster.survey
    rolespec_validate: false

- name: Try the hosts' sources, and that they reach each other
  ansible.builtin.include_tasks: checks.yml
  when: "'tried' not in __railup_lock.done"

- name: Plan the changes
  ansible.builtin.include_role:
    name: railup.cluster.survey
    tasks_from: decide
    rolespec_validate: false
  vars:
    __railup_verb: provision
