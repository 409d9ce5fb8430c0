---
- name: Make the cluster's folders
  ansible.builtin.file:
    path: "{{ item }}"
    state: directory
    owner: root
    mode: "0700"
  loop: "{{ railup_plan.keygen.folders }}"

- name: Make the container's keys
  community.crypto.openssh_keypair:
    path: "{{ item }}"
    type: ed25519
    backend: opensshbin
    comment: railup
    regenerate: full_idempotence
    owner: root
    mode: "0600"
  loop: "{{ railup_plan.keygen.paths }}"
  when: not (ansible_check_mode and railup_plan.keygen.folders | length > 0)
  register: __railup_keys

- name: Plan the trust with the new keys
  railup.cluster.plan:
    verb: provision
    stage: converge
    report: true
  register: __railup_trusted
  run_once: true

- name: Write the trust
  ansible.builtin.import_tasks: write.yml
  vars:
    __railup_files: "{{ __railup_trusted.hosts[inventory_hostname].ssh_trust.files }}"
