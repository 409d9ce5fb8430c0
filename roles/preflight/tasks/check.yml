---
# The plan reports a failure here, together with every other host's faults.
- name: "{{ __railup_check.title }}"
  railup.cluster.check:
    name: "{{ __railup_check.name }}"
  register: __railup_preflight
  ignore_errors: true
  ignore_unreachable: true
