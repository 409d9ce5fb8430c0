---
- name: Run a role where the plan gives it work
  ansible.builtin.include_role:
    name: railup.cluster.{{ __railup_role }}
    rolespec_validate: false
  when: __railup_role in railup_plan.roles
