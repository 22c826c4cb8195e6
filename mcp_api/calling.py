"""Running a tool for a caller, whichever way the call came in."""

from collections.abc import Mapping
from contextlib import nullcontext
from typing import Any

from entities import sql
from entities.access import Caller
from entities.canon import open_canon
from entities.errors import Forbidden
from entities.worlds import world_for
from mcp_api.registry import find_tool


def call_tool(caller: Caller, name: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The tool's result. A `LoreError` is a tool error, worded for an LLM to act on."""
    tool = find_tool(name)
    values = tool.parse(arguments)
    world_id = values.pop("world_id")
    caller = caller.seeing(caller.audience(values.pop("audience", None)))
    if not tool.is_open_to(caller):
        raise Forbidden(f"{name} is not open to a {caller.role}.")
    with nullcontext() if tool.writes else sql.snapshot():
        if "caller" in tool.parameters:
            values["caller"] = caller
        if "world" in tool.parameters:
            values["world"] = world_for(caller, world_id)
        if "canon" in tool.parameters:
            values["canon"] = open_canon(world_for(caller, world_id), caller.audience(), values.get("as_of"))
        return dict(tool.function(**values))
