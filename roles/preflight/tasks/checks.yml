---
# railup/plan/checks.py says which checks there are.
- name: List the checks
  ansible.builtin.import_tasks: draft.yml

- name: Run the checks
  ansible.builtin.include_tasks: "{{ __railup_check.tasks }}.yml"
  loop: "{{ __railup_draft.schedule }}"
  loop_control:
    loop_var: __railup_check
    label: "{{ __railup_check.title }}"
