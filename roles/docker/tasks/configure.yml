---
- name: Make Docker's configuration folder
  ansible.builtin.file:
    path: /etc/docker
    state: directory
    mode: "0755"
  when: not railup_plan.docker.config.exists

# If this run dies before Docker has read the file, the next survey finds the mark.
- name: Mark the change as pending
  railup.cluster.files:
    files:
      - path: /run/railup-docker-pending
        content: "{{ railup_plan.docker.config.pending }}"
  changed_when: false

- name: Change daemon.json, or put it back
  block:
    - name: Merge daemon.json
      ansible.builtin.copy:
        dest: /etc/docker/daemon.json
        content: "{{ railup_plan.docker.config.content }}"
        mode: "{{ railup_plan.docker.config.mode }}"
        follow: true
        backup: true
        validate: "{{ 'dockerd --validate --config-file %s' if railup_plan.docker.config.validates else omit }}"
      register: __railup_daemon_json

    - name: Have Docker read daemon.json
      ansible.builtin.service:
        name: docker
        state: "{{ railup_plan.docker.config.state }}"
        use: "{{ railup_plan.docker.service_manager }}"

    - name: Check that Docker answers
      ansible.builtin.command: docker version
      changed_when: false

  rescue:
    - name: Put daemon.json back # noqa: no-handler
      ansible.builtin.copy:
        dest: /etc/docker/daemon.json
        content: "{{ railup_plan.docker.config.before }}"
        mode: "{{ railup_plan.docker.config.mode }}"
        follow: true
      when: __railup_daemon_json is changed

    - name: Start Docker as it was
      ansible.builtin.service:
        name: docker
        state: started
        use: "{{ railup_plan.docker.service_manager }}"
      register: __railup_restored
      # systemd refuses a fourth start within a minute.
      until: __railup_restored is succeeded
      retries: 8
      delay: 10

    - name: Report the refused settings
      ansible.builtin.fail:
        msg: >-
          Docker refused the new daemon.json, so the earlier settings stay.
          {{ ansible_failed_result.stderr | default('') }} {{ ansible_failed_result.msg | default('') }}

  always:
    - name: Clear the mark
      ansible.builtin.file:
        path: /run/railup-docker-pending
        state: absent
      changed_when: false
