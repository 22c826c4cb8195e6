"""Cited material for the calling model to write from."""
