"""Fuzzing for Lore Engine's own parsers: `python -m fuzz TARGET --seconds N`."""
