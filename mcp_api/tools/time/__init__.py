"""What was true when."""

# isort: off
from mcp_api.tools.time import truth, state, presence, history, dates

__all__ = ["dates", "history", "presence", "state", "truth"]
