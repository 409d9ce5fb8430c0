"""The documentation of `plugins/action/rails.py`, whose arguments are checked against it."""

DOCUMENTATION = """
module: rails
short_description: Change the rails' addresses, routes and tunings, with a way back
description:
  - The host takes the change back by itself unless a new login confirms it. Only then are the boot files written.
  - The roles call it, and its arguments may change between releases.
author: railup
options:
  change:
    description: The set-up that is wanted, the one that it replaces, the timer's seconds, and the consent.
    type: dict
    required: true
"""
