---
- name: Run the role under its own tag
  tags: [rails]
  block:
    - name: Begin the role rails
      ansible.builtin.include_role:
        name: railup.cluster.rollout
        rolespec_validate: false
      vars:
        __railup_role: rails
