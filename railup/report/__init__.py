"""Stored runs as a page for people, and as JUnit XML and Prometheus text for machines."""
