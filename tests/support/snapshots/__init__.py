"""What railup plans, launches and prints for constructed hosts, to be compared with the files in tests/snapshots."""
