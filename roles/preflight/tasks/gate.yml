---
- name: Begin batch {{ __railup_round.batch ~ ' of ' ~ __railup_round.of ~ ' for ' ~ __railup_round.role }}
  railup.cluster.begin_batch:
    role: "{{ __railup_round.role }}"
    may_begin: "{{ __railup_round.batch == 1 or __railup_left | length >= __railup_round.least_left }}"
  vars:
    __railup_left: "{{ ansible_play_hosts | intersect(__railup_planned.taking_part) }}"
  when: __railup_round.of > 1 and __railup_own_batch | int == __railup_round.batch
