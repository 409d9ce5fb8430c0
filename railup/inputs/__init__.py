"""What people type: files, host lists, sizes and durations."""
