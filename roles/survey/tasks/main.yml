---
- name: Read the settings
  railup.cluster.resolve:
  register: __railup_resolved
  any_errors_fatal: true

- name: Connect and lock
  railup.cluster.lock:
  register: __railup_lock
  run_once: true

- name: Read the hosts that answered
  when: "'uid' in __railup_contact"
  vars:
    __railup_contact: "{{ __railup_lock.hosts[inventory_hostname] }}"
  block:
    - name: Reuse the lock's SSH connection
      ansible.builtin.set_fact:
        ansible_ssh_args: "{{ __railup_contact.ssh_args }} {{ __railup_resolved.ssh_args }}"
        ansible_ssh_common_args: "{{ __railup_resolved.ssh_common_args }}"
        ansible_python_interpreter: "{{ __railup_contact.python }}"
        __railup_become: "{{ __railup_contact.uid != 0 }}"
        __railup_keys: {}
        __railup_trusted: {}
        __railup_preflight: {}
        __railup_proof: {}
        __railup_prefetch: {}
        __railup_newcomers: {named: {}}
        ansible_ssh_timeout: 60 # also the time that sudo may take on a loaded host

    - name: Read the host
      ansible.builtin.include_tasks: first_read.yml
      when: "'surveyed' not in __railup_lock.done"
