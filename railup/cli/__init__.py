"""The tasks: parse, call a flow, print."""
