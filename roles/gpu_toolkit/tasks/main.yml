---
# If this run dies before Docker has been restarted, the next survey finds the mark.
- name: Mark Docker's restart as pending
  railup.cluster.files:
    files:
      - path: /run/railup-docker-pending
        content: restart
  changed_when: false
  when: railup_plan.gpu_toolkit.job is mapping

- name: Apply the recipe
  ansible.builtin.include_role:
    name: railup.cluster.install
    rolespec_validate: false
  vars:
    __railup_step: "{{ railup_plan.gpu_toolkit }}"
    __railup_subject: the container toolkit

# Docker looks for the toolkit only when it starts.
- name: Have Docker find the toolkit
  when: railup_plan.gpu_toolkit.job is mapping and not ansible_check_mode
  block:
    - name: Restart Docker
      ansible.builtin.service:
        name: docker
        state: restarted
        use: "{{ railup_plan.docker.service_manager }}"
      register: __railup_restarted
      # systemd refuses a fourth start within a minute.
      until: __railup_restarted is succeeded
      retries: 8
      delay: 10

    - name: Clear the mark
      ansible.builtin.file:
        path: /run/railup-docker-pending
        state: absent
      changed_when: false
