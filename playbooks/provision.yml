---
- name: Provision the cluster
  hosts: all
  gather_facts: false
  become: "{{ __railup_become | default(true) }}"
  vars:
    ansible_pipelining: true
  tasks:
    - name: Survey, plan and check every host
      ansible.builtin.import_role:
        name: railup.cluster.preflight
        rolespec_validate: false

    - name: Install drivers, and plan again with the devices that they bring
      ansible.builtin.include_role:
        name: railup.cluster.drivers
        rolespec_validate: false
      when: __railup_planned.driver_rounds | length > 0 and not ansible_check_mode

    # The list is the same for every host: Ansible does not keep the order of includes that differ by host.
    - name: Apply the plan
      ansible.builtin.include_tasks: tasks/{{ 'batch' if __railup_round.of > 1 else 'role' }}.yml
      loop: "{{ __railup_planned.rounds }}"
      loop_control:
        loop_var: __railup_round
      when: not ansible_check_mode

    - name: Show what would change
      ansible.builtin.debug:
        msg: "{{ item.what }}"
      loop: "{{ railup_plan.changes }}"
      loop_control:
        label: "{{ item.role }}"
      changed_when: true
      when: ansible_check_mode

    - name: Verify SSH between the containers, the GPUs and the rails
      ansible.builtin.include_role:
        name: railup.cluster.proof
        rolespec_validate: false
      when: not ansible_check_mode

    - name: Save the cluster on the controller
      ansible.builtin.import_tasks: tasks/finish.yml
