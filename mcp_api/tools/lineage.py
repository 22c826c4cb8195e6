"""Descent, succession and place."""
