"""The Ansible side: inventories, playbooks, and what railup's plugins share."""
