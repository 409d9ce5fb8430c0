"""What the verbs share: choosing the hosts, reaching them, planning, and running a playbook."""
