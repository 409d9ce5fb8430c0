"""`bench-allreduce`, and the runner that measures a job."""
