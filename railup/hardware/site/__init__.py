"""The site's own knowledge of NCCL and RCCL: the files that jobs must see, and the variables that those set."""
