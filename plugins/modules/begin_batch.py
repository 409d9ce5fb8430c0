"""The documentation of `plugins/action/begin_batch.py`, whose arguments are checked against it."""

DOCUMENTATION = """
module: begin_batch
short_description: Hold a host back if too many others have failed before its batch
description:
  - It touches no host.
  - The roles call it, and its arguments may change between releases.
author: railup
options:
  role:
    description: The role whose batch it is.
    type: str
  may_begin:
    description: Whether enough hosts are left.
    type: bool
    required: true
"""
