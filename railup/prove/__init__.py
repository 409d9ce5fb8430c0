"""Launch a collective, read what it printed, and judge it. Nothing here does I/O."""
