"""The embedded lab: SSH hosts inside one unprivileged user namespace."""
