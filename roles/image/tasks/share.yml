---
- name: Push the image
  railup.cluster.image_transfer:
    verb: push
    image: "{{ __railup_image.tag }}"
    remote: "{{ __railup_image.send.remote }}"
  register: __railup_pushed
  when: (__railup_image.send.remote | default(none)) is string

- name: Serve the image to the other hosts
  railup.cluster.image_share:
    state: offered
    image: "{{ __railup_image.tag }}"
    address: "{{ __railup_image.send.address }}"
  register: __railup_offered
  when: __railup_image.send is mapping and __railup_image.send.remote is none

- name: Pull the shared image
  railup.cluster.image_transfer:
    verb: pull
    image: "{{ __railup_image.tag }}"
    remote: "{{ __railup_image.receive.remote }}"
    expect: "{{ hostvars[__railup_image.receive.from].__railup_pushed.content | default('none, as it was not pushed') }}"
  when: (__railup_image.receive.remote | default(none)) is string

- name: Download the image from the other host
  railup.cluster.image_share:
    state: taken
    image: "{{ __railup_image.tag }}"
    offer: "{{ hostvars[__railup_image.receive.from].__railup_offered.offer | default({}) }}"
  when: __railup_image.receive is mapping and __railup_image.receive.remote is none
