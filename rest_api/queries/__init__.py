"""Reads that only the REST API makes."""
