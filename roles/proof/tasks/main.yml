---
- name: List the members that are still in the run
  railup.cluster.plan:
    verb: provision
  register: __railup_proving
  run_once: true

- name: Log in to every member's container
  railup.cluster.trust_check:
    container: "{{ railup_plan.container.name }}"
    members: "{{ __railup_proving.present }}"
  when: not ansible_check_mode
