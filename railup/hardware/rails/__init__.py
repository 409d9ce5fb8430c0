"""A host's RDMA ports: which of them are rails, whether they work, and what is missing."""
