---
# How each image playbook begins: survey, try the sources, plan, and build or fetch the image.
- name: Survey the hosts
  ansible.builtin.include_role:
    name: railup.cluster.survey
    rolespec_validate: false

- name: Plan and check every host
  ansible.builtin.include_role:
    name: railup.cluster.preflight
    tasks_from: checks
    rolespec_validate: false

- name: Plan the changes
  ansible.builtin.include_role:
    name: railup.cluster.survey
    tasks_from: decide
    rolespec_validate: false

- name: Prefetch the image, so that no host's build waits for another's pull
  ansible.builtin.include_role:
    name: railup.cluster.image
    tasks_from: prefetch
    rolespec_validate: false
  when: "'prefetch' in railup_plan and not ansible_check_mode"

- name: Build or fetch the image
  ansible.builtin.include_role:
    name: railup.cluster.image
    rolespec_validate: false
  when: "'image' in railup_plan.roles"
