---
- name: Inspect the image
  railup.cluster.image_check:
    image: "{{ __railup_image.vet.image }}"
    flags: [--network=none]
    script: "{{ __railup_image.vet.script | string }}"
    calls: "{{ {'login': ['login']} if __railup_image.vet.whole else {} }}"
  register: __railup_image_read

- name: Check that the image suits the host
  railup.cluster.image_vet:
    wanted: "{{ __railup_image.vet }}"
    found: "{{ __railup_image_read }}"
