---
- name: Survey the hosts
  ansible.builtin.include_role:
    name: railup.cluster.survey
    rolespec_validate: false

- name: Decide
  ansible.builtin.include_role:
    name: railup.cluster.survey
    tasks_from: decide
    rolespec_validate: false
  vars:
    __railup_verb: teardown

- name: Stop trusting the hosts that leave
  ansible.builtin.include_role:
    name: railup.cluster.ssh_trust
    tasks_from: write
    rolespec_validate: false
  vars:
    __railup_files: "{{ railup_plan.ssh_trust.files }}"
    __railup_shared: "{{ __railup_planned.shared }}"
  when: "'ssh_trust' in railup_plan.roles"

- name: Leave the cluster
  when: "'teardown' in railup_plan"
  block:
    - name: End the workloads
      ansible.builtin.include_role:
        name: railup.cluster.workloads
        rolespec_validate: false
      when: railup_plan.teardown.workloads | length > 0

    - name: Remove the container
      railup.cluster.container:
        name: "{{ railup_plan.teardown.container }}"
        state: absent
      when: railup_plan.teardown.container is string

    - name: Remove the keys and the record
      ansible.builtin.file:
        path: "{{ railup_plan.teardown.folder }}"
        state: absent
