"""Programs that run inside the lab's namespace, under the system's Python: standard library only."""
