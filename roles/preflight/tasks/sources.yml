---
- name: Draft the plan
  railup.cluster.plan:
    verb: "{{ __railup_verb }}"
  register: __railup_draft
  run_once: true

# The plan reports a failure here, together with every other host's faults.
- name: Try the sources that the host will need
  railup.cluster.source_check:
    manager: "{{ __railup_draft.hosts[inventory_hostname].sources.manager }}"
    sources: "{{ __railup_draft.hosts[inventory_hostname].sources.sources }}"
    proxy: "{{ __railup_draft.hosts[inventory_hostname].proxy }}"
  when: "'sources' in __railup_draft.hosts[inventory_hostname]"
  register: __railup_fetched
  ignore_errors: true
  ignore_unreachable: true
