---
- name: Wait for the image's pull and build
  railup.cluster.image_prefetch:
    state: finished
  vars:
    ansible_ssh_retries: 7 # about two minutes
