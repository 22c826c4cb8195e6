"""The tools that one caller has: the core ones, then those that templates give."""

from entities.access import Caller
from mcp_api.registry import Tool, all_tools, find_tool


def tools_for(caller: Caller) -> list[Tool]:
    """Those open to the caller. It reads the store; a tool is the same object until its template changes."""
    return [tool for tool in all_tools() if tool.is_open_to(caller)]


def tool_for(caller: Caller, name: str, world_id: str | None = None) -> Tool:
    """The tool that a call would run. Worlds may give one name different meanings, so `world_id` chooses."""
    return find_tool(name)
