"""Reads lore kept as YAML or JSON."""
