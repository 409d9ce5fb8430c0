---
- name: Survey the hosts
  ansible.builtin.include_role:
    name: railup.cluster.survey
    rolespec_validate: false

- name: Check that the hosts reach each other
  ansible.builtin.include_tasks: ports.yml
  when: ansible_play_hosts | length > 1

- name: Decide
  ansible.builtin.include_role:
    name: railup.cluster.survey
    tasks_from: decide
    rolespec_validate: false
  vars:
    __railup_verb: provision
