"""Read a host, one subject a module. A probe changes nothing."""
