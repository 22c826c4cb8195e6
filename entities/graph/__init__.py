"""Graph reads, behind one protocol."""
