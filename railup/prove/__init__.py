"""Judge a measured collective by its table, its logs and the hosts' counters. Nothing here does I/O."""
