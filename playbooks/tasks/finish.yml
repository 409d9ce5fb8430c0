---
- name: Save how to reach the cluster
  railup.cluster.remember:
  run_once: true
  when: not ansible_check_mode

- name: Unlock the hosts
  railup.cluster.lock:
    release: true
  run_once: true
