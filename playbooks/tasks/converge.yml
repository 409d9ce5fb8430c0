---
- name: Stop if the tags leave nothing to do
  ansible.builtin.meta: end_host
  when: __railup_resolved.is_idle is defined

- name: Keep the lock until this play ends
  railup.cluster.lock:
    last_play: true
  run_once: true

- name: Leave out the hosts that preflight left out
  ansible.builtin.meta: end_host
  when: not __railup_planned.go or railup_plan.skipped

# In check mode the roles run only to show their files.
- name: Apply the roles
  when: __railup_resolved.roles | length > 0 and (ansible_diff_mode or not ansible_check_mode)
  block:
    - name: Install the later batches' drivers, and plan again with the devices that drivers bring
      ansible.builtin.include_role:
        name: railup.cluster.drivers
        tasks_from: apply
        rolespec_validate: false
      vars:
        __railup_batches_done: "{{ 0 if ansible_check_mode else 1 }}"
      when: __railup_planned.driver_rounds | length > 0

    - name: Set the rails up, and plan again with their addresses
      ansible.builtin.include_tasks: rails.yml
      when: __railup_planned.rounds | selectattr('role', 'eq', 'rails') | list | length > 0

    # The list is the same for every host: Ansible does not keep the order of includes that differ by host.
    - name: Apply the plan
      ansible.builtin.include_role:
        name: railup.cluster.rollout
        tasks_from: "{{ 'batch' if __railup_round.of > 1 else 'role' }}"
        rolespec_validate: false
      loop: "{{ __railup_planned.rounds | rejectattr('role', 'eq', 'rails') | list }}"
      loop_control:
        loop_var: __railup_round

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
    tasks_from: apply
    rolespec_validate: false
  when: ('proof' in __railup_resolved.roles or 'rails' in __railup_resolved.roles) and not ansible_check_mode

- name: Record the run, and how to reach the cluster
  railup.cluster.remember:
  run_once: true
