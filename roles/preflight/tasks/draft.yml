---
- name: Draft the plan
  railup.cluster.plan:
    verb: "{{ __railup_verb }}"
    checks: preflight
  register: __railup_draft
  run_once: true
