"""What the notes say, where they say it, and who could know it."""

from mcp_api.tools.knowledge import characters, citations, passages

__all__ = ["characters", "citations", "passages"]
