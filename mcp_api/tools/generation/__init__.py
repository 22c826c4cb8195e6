"""Cited material for the calling model to write from."""

from mcp_api.tools.generation import briefs

__all__ = ["briefs"]
