---
- name: Prefetch the image in the background
  railup.cluster.image_prefetch:
    state: started
    pull: "{{ __railup_prefetch.pull }}"
    build: "{{ __railup_prefetch.build }}"
    tag: "{{ __railup_prefetch.image.tag }}"
    files: "{{ __railup_prefetch.image.files }}"
    staged: "{{ __railup_prefetch.image.staged }}"
    proxy: "{{ railup_plan.proxy }}"
