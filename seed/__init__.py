"""Worlds in and out: one reader per format, sync, export and the demo worlds."""
