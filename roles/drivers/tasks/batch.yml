---
- name: Stop if too many hosts have failed
  ansible.builtin.include_role:
    name: railup.cluster.preflight
    tasks_from: gate
    rolespec_validate: false
  vars:
    __railup_own_batch: "{{ __railup_driver_batch }}"
  when: __railup_round.of > 1

# The NIC's driver comes first: nvidia-peermem finds its symbols only when it is built.
- name: Install the NIC driver
  ansible.builtin.include_role:
    name: railup.cluster.nic_driver
    rolespec_validate: false
  when: __railup_driver_batch | int == __railup_round.batch and 'nic_driver' in railup_plan.roles

- name: Install the GPU driver
  ansible.builtin.include_role:
    name: railup.cluster.gpu_driver
    rolespec_validate: false
  when: __railup_driver_batch | int == __railup_round.batch and 'gpu_driver' in railup_plan.roles

- name: Reboot
  ansible.builtin.include_role:
    name: railup.cluster.reboot
    rolespec_validate: false
  when: __railup_driver_batch | int == __railup_round.batch and 'reboot' in railup_plan.roles

- name: Plan again
  when: not ansible_check_mode
  block:
    - name: Survey the hosts again
      ansible.builtin.include_role:
        name: railup.cluster.survey
        tasks_from: read
        rolespec_validate: false

    - name: Plan the changes
      ansible.builtin.include_role:
        name: railup.cluster.survey
        tasks_from: decide
        rolespec_validate: false
      vars:
        __railup_verb: provision
        __railup_stage: after drivers
