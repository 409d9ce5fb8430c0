---
- name: List the members that are still in the run
  railup.cluster.plan:
    verb: provision
    stage: converge
  register: __railup_proving
  run_once: true

- name: Log in to the members' containers
  railup.cluster.trust_check:
    container: "{{ railup_plan.container.name }}"
    members: "{{ __railup_proving.hosts[inventory_hostname].logins }}"
  when: not ansible_check_mode

- name: Look at the GPUs and the rails from inside the container
  railup.cluster.container_check:
    container: "{{ railup_plan.container.name }}"
    address: "{{ railup_plan.address }}"
    commands: "{{ railup_plan.proof.commands }}"
  register: __railup_probed
  when: railup_plan.proof.commands | length > 0 and not ansible_check_mode

- name: Check what the containers see
  ansible.builtin.include_role:
    name: railup.cluster.survey
    tasks_from: decide
    rolespec_validate: false
  vars:
    __railup_verb: provision
    __railup_stage: proof
  when: __railup_proving.has_hardware and not ansible_check_mode
