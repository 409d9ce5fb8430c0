"""The documentation of `plugins/action/plan.py`, whose arguments are checked against it."""

DOCUMENTATION = """
module: plan
short_description: Make the plan from what the play has learnt about its hosts
description:
  - It touches no host.
  - The roles call it, and its arguments may change between releases.
author: railup
options:
  verb:
    description: What to plan, like V(provision) or V(teardown).
    type: str
    required: true
  stage:
    description: How far the run has come.
    type: str
    choices: [preflight, after drivers, after rails, converge, proof, outcome]
  batch:
    description: The number of the drivers' batch that has had its turn.
    type: int
  report:
    description: Hand the plan to the railup task that started the playbook.
    type: bool
  checks:
    description: Return what this role needs to run its checks, in place of the plan.
    type: str
    choices: [preflight, proof]
"""
