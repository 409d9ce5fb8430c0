---
# The plan reports a failure in these tasks, together with every other host's faults.
- name: Open test ports
  railup.cluster.port_check:
    state: listening
    address: "{{ __railup_draft.hosts[inventory_hostname].listen.address }}"
    ports: "{{ __railup_draft.hosts[inventory_hostname].listen.ports }}"
  when: "'listen' in __railup_draft.hosts[inventory_hostname]"
  register: __railup_listened
  ignore_errors: true
  ignore_unreachable: true

- name: Choose the peers
  railup.cluster.plan:
    verb: provision
  register: __railup_draft
  run_once: true

- name: Try the other hosts' ports
  railup.cluster.port_check:
    state: tried
    peers: "{{ __railup_draft.hosts[inventory_hostname].attempts }}"
  when: "'listener' in __railup_listened"
  register: __railup_tried
  ignore_errors: true
  ignore_unreachable: true

# A listener that has only a high port is in nobody's way, and ends with the lock.
- name: Close test ports
  railup.cluster.port_check:
    state: stopped
    listener: "{{ __railup_listened.listener }}"
  when: "'listener' in __railup_listened and __railup_draft.hosts[inventory_hostname].listen.ports | length > 0"
  ignore_unreachable: true
