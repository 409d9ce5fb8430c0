---
- name: Remove the prefetched base, as the installed drivers need another
  railup.cluster.image_prefetch:
    state: absent
    pull: "{{ __railup_prefetch.pull }}"
