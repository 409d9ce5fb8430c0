---
- name: Install the CDI spec that gives any image the host's RDMA libraries
  hosts: all
  gather_facts: false
  become: "{{ __railup_become | default(true) }}"
  vars:
    ansible_pipelining: true
  tasks:
    - name: Generate and install the spec
      ansible.builtin.include_role:
        name: railup.cluster.cdi
        rolespec_validate: false

    - name: Unlock the hosts
      railup.cluster.lock:
        release: true
      run_once: true
