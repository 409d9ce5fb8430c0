---
- name: Check the hosts and plan the changes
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

# Under the linear strategy, each host would wait at every task for the others' downloads and builds.
- name: Start the image's pull and install drivers, each host at its own pace
  strategy: free # noqa: run-once[play]
  hosts: all
  gather_facts: false
  become: "{{ __railup_become | default(true) }}"
  vars:
    ansible_pipelining: true
  tasks:
    - name: Install Docker, prefetch the image, and install the first batch's drivers
      ansible.builtin.include_tasks: tasks/own_pace.yml
      when:
        - __railup_planned.go and not ansible_check_mode
        - "'prefetch' in railup_plan or (railup_plan.batch.drivers | default(0)) == 1"

- name: Provision the cluster
  hosts: all
  gather_facts: false
  become: "{{ __railup_become | default(true) }}"
  vars:
    ansible_pipelining: true
  tasks:
    - name: Leave out the hosts that preflight left out
      ansible.builtin.meta: end_host
      when: not __railup_planned.go or railup_plan.skipped

    - name: Install the later batches' drivers, and plan again with the devices that drivers bring
      ansible.builtin.include_role:
        name: railup.cluster.drivers
        rolespec_validate: false
      vars:
        __railup_batches_done: 1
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
