"""Read any NCCL, RCCL, MPI, torchrun or Docker log: its table, the way its data went, and what went wrong."""

from railup.explain.paths import TransportEvidence
from railup.explain.reader import LogReading, causes_in, findings_for, read_blocks, read_lines, read_text

__all__ = ["LogReading", "TransportEvidence", "causes_in", "findings_for", "read_blocks", "read_lines", "read_text"]
