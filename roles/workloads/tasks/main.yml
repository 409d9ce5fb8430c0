---
- name: End the workloads
  railup.cluster.container:
    name: "{{ item }}"
    state: absent
  loop: "{{ railup_plan.teardown.workloads }}"
