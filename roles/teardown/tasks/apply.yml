---
- name: Plan the changes
  ansible.builtin.include_role:
    name: railup.cluster.survey
    tasks_from: decide
    rolespec_validate: false
  vars:
    __railup_verb: teardown

- name: Check for jobs that have started since the survey
  railup.cluster.work_check:
    guards: "{{ railup_plan.leaving.guards }}"
  register: __railup_looked
  when: "'teardown' in railup_plan and not __railup_is_check"

- name: List the hosts that are blocked
  ansible.builtin.set_fact:
    __railup_blocked: "{{ ansible_play_hosts_all | map('extract', hostvars) | selectattr('__railup_looked.blocked', 'defined')
      | map(attribute='inventory_hostname') | list }}"
  run_once: true

- name: Stop before any change
  ansible.builtin.meta: end_host
  when: __railup_blocked | length > 0

- name: Remove the keys of the hosts that leave
  ansible.builtin.include_role:
    name: railup.cluster.ssh_trust
    tasks_from: write
    rolespec_validate: false
  vars:
    __railup_files: "{{ railup_plan.ssh_trust.files }}"
    __railup_shared: "{{ __railup_planned.shared }}"
  when: "'ssh_trust' in railup_plan.roles"

- name: Leave the cluster
  when: "'teardown' in railup_plan"
  block:
    - name: End the workloads
      ansible.builtin.include_role:
        name: railup.cluster.workloads
        rolespec_validate: false

    - name: Remove the container
      railup.cluster.container:
        name: "{{ railup_plan.teardown.container }}"
        state: absent
        guards: "{{ railup_plan.leaving.guards }}"
      when: railup_plan.teardown.container is string

    - name: Remove the keys and the record
      ansible.builtin.file:
        path: "{{ railup_plan.teardown.folder }}"
        state: absent

    - name: Take the rails' set-up back, and confirm that over a new login
      railup.cluster.rails:
        change: "{{ railup_plan.teardown.rails }}"
      when: railup_plan.teardown.rails is defined

    - name: Remove the images, logs, caches and work folders
      railup.cluster.purge:
        cluster: "{{ railup_plan.leaving.cluster }}"
      register: __railup_purged
      when: railup_plan.teardown.purges

    - name: List what the purge removes, and what stays
      ansible.builtin.debug:
        var: __railup_purged.purge
      when: railup_plan.teardown.purges

- name: Survey the hosts again
  ansible.builtin.include_role:
    name: railup.cluster.survey
    tasks_from: read
    rolespec_validate: false
  when: not __railup_is_check

- name: Check what is left on the hosts
  railup.cluster.plan:
    verb: outcome
    stage: outcome
    report: true
  register: __railup_outcome
  run_once: true
  when: not __railup_is_check
