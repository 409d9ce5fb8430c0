"""What the checks of `railup.plan.checks` call on a host. A check leaves the host as it found it."""
