---
# invoke provision --inventory inventory/example.yml
# ansible-playbook -i inventory/example.yml playbooks/provision.yml
all:
  hosts:
    gpu01:
      ansible_host: gpu01.example.com
    gpu02:
      ansible_host: gpu02.example.com
  vars:
    ansible_user: ubuntu
    # Hosts behind a bastion. Your ~/.ssh/config works too.
    # ansible_ssh_common_args: -J ops@bastion.example.com

    # Every setting is optional; docs/settings.md lists them.
    # railup_cluster_network: 10.0.0.0/24
    # railup_docker_version: "28.3"
    # railup_docker_daemon:
    #   live-restore: true
