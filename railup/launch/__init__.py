"""The commands that start a job's ranks, give them their variables, and end them."""
