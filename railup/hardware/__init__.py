"""What a survey means: a host's GPUs, rails and health, and the NCCL settings that follow. It touches no host."""
