---
- name: Set members aside, or release them
  hosts: all
  gather_facts: false
  become: "{{ __railup_become | default(true) }}"
  vars:
    ansible_pipelining: true
  tasks:
    - name: Update the members' record
      ansible.builtin.include_role:
        name: railup.cluster.standing
        rolespec_validate: false

    - name: Unlock the hosts
      railup.cluster.lock:
        release: true
      run_once: true
