---
- name: Add Docker's repository
  railup.cluster.apt_source:
    name: docker
    uri: "{{ railup_plan.docker.repository.uri }}"
    suite: "{{ railup_plan.docker.repository.suite }}"
    components: [stable]
    key_url: "{{ railup_plan.docker.repository.key_url }}"
    fingerprints: ["{{ railup_plan.docker.repository.fingerprint }}"]
  when: railup_plan.docker.repository is mapping
  register: __railup_repository

# In check mode apt cannot find packages in a repository that was not really added.
- name: Set up the engine
  when: not (ansible_check_mode and __railup_repository is changed)
  block:
    - name: Install Docker's packages
      ansible.builtin.apt:
        name: "{{ railup_plan.docker.packages }}"
        update_cache: "{{ railup_plan.docker.repository is not mapping }}"
        install_recommends: false
        allow_downgrade: "{{ railup_plan.docker.pinned }}"
        fail_on_autoremove: true
        lock_timeout: 600
      environment:
        NEEDRESTART_SUSPEND: "1" # else Ubuntu restarts other people's services
      when: railup_plan.docker.packages | length > 0

    - name: Start Docker, now and at boot
      ansible.builtin.service:
        name: docker
        state: started
        enabled: true
        use: "{{ railup_plan.docker.service_manager }}"

    - name: Configure Docker
      ansible.builtin.include_tasks: configure.yml
      when: railup_plan.docker.config is mapping
