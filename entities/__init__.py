"""Worlds, entities, facts and sources: how they are written, and how they are asked about."""
