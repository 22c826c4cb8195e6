"""Worlds in and out: import by upload, and export as a zip."""
