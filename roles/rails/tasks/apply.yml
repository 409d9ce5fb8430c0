---
- name: Keep opensm's package from starting it on every port
  railup.cluster.files:
    files: "{{ railup_plan.rails.files }}"
  when: railup_plan.rails.files | length > 0

- name: Install the missing packages
  ansible.builtin.include_role:
    name: railup.cluster.install
    tasks_from: packages
    rolespec_validate: false
  vars:
    __railup_step: "{{ railup_plan.rails }}"
    __railup_subject: the subnet manager
  when: railup_plan.rails.job is mapping

- name: Set the rails up, and confirm that over a new login
  railup.cluster.rails:
    change: "{{ railup_plan.rails.change }}"
  when: railup_plan.rails.change is mapping
