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

    - name: Survey the hosts again
      ansible.builtin.include_role:
        name: railup.cluster.survey
        tasks_from: read
        rolespec_validate: false
      when: not ansible_check_mode

    - name: Check what is left on the hosts
      railup.cluster.plan:
        verb: outcome
        stage: outcome
        report: true
      register: __railup_outcome
      run_once: true
      when: not ansible_check_mode

    - name: Forget the hosts that left
      ansible.builtin.import_tasks: tasks/finish.yml
