---
- name: Say what would be built
  ansible.builtin.debug:
    msg: Build {{ railup_plan.image.tag }}
  changed_when: true
  when: railup_plan.image.build and ansible_check_mode

- name: Build where the host lacks the image
  when: railup_plan.image.build and not ansible_check_mode
  block:
    # Not left to the build: BuildKit does not see registry settings that Docker got by a reload.
    - name: Pull the base image
      community.docker.docker_image_pull:
        name: "{{ railup_plan.image.base }}"
        pull: not_present

    - name: Build the image
      railup.cluster.image_build:
        tag: "{{ railup_plan.image.tag }}"
        files: "{{ railup_plan.image.files }}"
        proxy: "{{ railup_plan.proxy }}"
