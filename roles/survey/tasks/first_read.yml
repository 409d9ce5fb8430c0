---
- name: Read every host
  ansible.builtin.import_tasks: read.yml

- name: List the new hosts that inherit settings which name files
  railup.cluster.newcomers:
  register: __railup_newcomers
  run_once: true

- name: Read those hosts again
  ansible.builtin.include_tasks: read.yml
  when: inventory_hostname in __railup_newcomers.named
