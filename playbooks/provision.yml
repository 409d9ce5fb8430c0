---
# The tasks are tagged `always`: --tags and --skip-tags choose the roles that the plan is made for.
- name: Check the hosts and plan the changes
  hosts: "{{ railup_hosts | default('all') }}"
  gather_facts: false
  become: "{{ __railup_become | default(true) }}"
  vars:
    ansible_pipelining: true
    __railup_is_provision: true
  tasks:
    - name: Offer the roles' names to --list-tags
      ansible.builtin.meta: noop
      tags: [preflight, drivers, nic_driver, gpu_driver, reboot, rails, gpu_services, docker, gpu_toolkit, image, ssh_trust, container, proof]

    - name: Survey the hosts
      ansible.builtin.import_role:
        name: railup.cluster.survey
        tasks_from: begin
        rolespec_validate: false
      tags: [always]

    - name: Plan and check every host
      ansible.builtin.import_role:
        name: railup.cluster.preflight
        tasks_from: plan
        rolespec_validate: false
      tags: [always]

# Under the linear strategy, each host would wait at every task for the others' downloads and builds.
- name: Start the image's pull and install drivers, each host at its own pace
  strategy: free # noqa: run-once[play]
  hosts: "{{ railup_hosts | default('all') }}"
  gather_facts: false
  become: "{{ __railup_become | default(true) }}"
  vars:
    ansible_pipelining: true
    ansible_ssh_args: "{{ __railup_link.ssh_args }}"
    ansible_ssh_timeout: "{{ __railup_link.timeout }}"
    ansible_python_interpreter: "{{ __railup_link.python }}"
  tasks:
    - name: Begin early
      tags: [always]
      block:
        - name: Install Docker, prefetch the image, and install the first batch's drivers
          ansible.builtin.include_tasks: tasks/own_pace.yml
          when:
            - __railup_resolved.roles | length > 0 and __railup_planned.go and not ansible_check_mode
            - "'prefetch' in railup_plan or (railup_plan.batch.drivers | default(0)) == 1"

- name: Provision the cluster
  hosts: "{{ railup_hosts | default('all') }}"
  gather_facts: false
  become: "{{ __railup_become | default(true) }}"
  vars:
    ansible_pipelining: true
    ansible_ssh_args: "{{ __railup_link.ssh_args }}"
    ansible_ssh_timeout: "{{ __railup_link.timeout }}"
    ansible_python_interpreter: "{{ __railup_link.python }}"
  tasks:
    - name: Apply and verify the plan
      ansible.builtin.import_tasks: tasks/converge.yml
      tags: [always]
