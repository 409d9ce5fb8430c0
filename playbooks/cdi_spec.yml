---
# For `export --to cdi`.
- name: Generate the CDI spec without installing it
  hosts: all
  gather_facts: false
  become: "{{ __railup_become | default(true) }}"
  vars:
    ansible_pipelining: true
  tasks:
    - name: Generate the spec
      ansible.builtin.include_role:
        name: railup.cluster.cdi
        tasks_from: spec
        rolespec_validate: false

    - name: Unlock the hosts
      railup.cluster.lock:
        release: true
      run_once: true
