---
- name: Look for the image in the registry
  railup.cluster.image_transfer:
    verb: pull
    image: "{{ __railup_image.tag }}"
    remote: "{{ __railup_image.try_pull }}"
  register: __railup_cached
  failed_when: false
  when: __railup_image.try_pull is string

- name: Fetch the image or its base, unless the registry had the image
  when: (__railup_cached.id | default(none)) is none
  block:
    - name: Upload the files that the image needs
      ansible.builtin.import_tasks: upload.yml

    # Not left to the build: BuildKit does not see registry settings that Docker got by a reload.
    - name: Pull the {{ 'base image' if __railup_image.build else 'image' }}
      railup.cluster.image_transfer:
        verb: pull
        image: "{{ __railup_image.pull }}"
        is_prefetched: "{{ __railup_prefetch.image is defined }}"
      when: __railup_image.pull is string

    - name: Load the image
      railup.cluster.image_transfer:
        verb: load
        image: "{{ __railup_image.tag }}"
        archive: "{{ __railup_image.load }}"
        proxy: "{{ railup_plan.proxy }}"
      when: __railup_image.load is mapping
