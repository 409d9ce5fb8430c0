---
- name: List the members that are still in the run
  railup.cluster.plan:
    verb: provision
    stage: converge
    checks: proof
  register: __railup_draft
  run_once: true
