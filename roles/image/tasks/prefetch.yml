---
# Later plans replace railup_plan, and do not say what was begun.
- name: Record what is prefetched
  ansible.builtin.set_fact:
    __railup_prefetch:
      pull: "{{ railup_plan.prefetch.pull }}"
      build: "{{ railup_plan.prefetch.build }}"
      image: "{{ railup_plan.image }}"

- name: Upload the files that the build needs
  ansible.builtin.import_tasks: upload.yml
  when: railup_plan.prefetch.build

- name: Start the prefetch
  ansible.builtin.import_tasks: prefetch_start.yml
