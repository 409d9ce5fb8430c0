---
- name: Check the base image
  ansible.builtin.include_tasks: vet.yml
  when: __railup_image.vet is mapping

- name: Start the build
  railup.cluster.image_build:
    state: started
    tag: "{{ __railup_image.tag }}"
    files: "{{ __railup_image.files }}"
    staged: "{{ __railup_image.staged }}"
    rebuild: "{{ __railup_image.rebuild }}"
    proxy: "{{ railup_plan.proxy }}"

- name: Build the image
  railup.cluster.image_build:
    state: followed
    tag: "{{ __railup_image.tag }}"
  vars:
    ansible_ssh_retries: 7 # about two minutes; after that the build goes on alone, and the next run finds it
  register: __railup_built
  until: not __railup_built.building | default(false)
  retries: 3000
  delay: 0
