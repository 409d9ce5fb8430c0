---
# The plan reports a failure here, together with every other host's faults.
- name: Survey
  railup.cluster.survey:
    folder: "{{ __railup_resolved.folder }}"
    named: "{{ railup_plan.container.named | default(__railup_newcomers.named[inventory_hostname])
      | default(__railup_resolved.named) }}"
  register: __railup_surveyed
  ignore_errors: true
  ignore_unreachable: true
