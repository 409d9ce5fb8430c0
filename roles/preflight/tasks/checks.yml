---
- name: Try the hosts' sources
  ansible.builtin.import_tasks: sources.yml
  vars:
    __railup_verb: provision

- name: Check that the hosts reach each other
  ansible.builtin.include_tasks: ports.yml
  when: ansible_play_hosts | length > 1
