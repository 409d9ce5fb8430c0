---
- name: Tear the cluster down
  hosts: all
  gather_facts: false
  become: "{{ __railup_become | default(true) }}"
  vars:
    ansible_pipelining: true
  tasks:
    - name: Remove containers and keys
      ansible.builtin.include_role:
        name: railup.cluster.teardown
        rolespec_validate: false

    - name: Forget the hosts that left
      ansible.builtin.import_tasks: tasks/finish.yml
