"""Decisions: a survey and settings go in, a plan with its reasons comes out. Nothing here touches a host."""
