---
- name: "{{ __railup_check.title }}"
  railup.cluster.check:
    name: "{{ __railup_check.name }}"
  register: __railup_proof
