"""Try the way from one host to another."""
