"""`check-fabric`."""
