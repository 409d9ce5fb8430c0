"""Hold the roles and playbooks to the plan's types, as mypy holds the Python."""
