"""What `tools/list` says to one caller."""

from weakref import WeakKeyDictionary

import mcp_types as types

from entities.access import Caller
from mcp_api.catalogue import tools_for
from mcp_api.groups import HANDLERS, Groups
from mcp_api.handlers import external_tools_for, handlers_stamp
from mcp_api.registry import Tool
from mcp_api.schemas import input_schema, output_schema
from templates_engine.store import templates_stamp

_described: WeakKeyDictionary[Tool, types.Tool] = WeakKeyDictionary()


def listed_tools(caller: Caller, groups: Groups) -> list[types.Tool]:
    own = [describe_tool(tool) for tool in tools_for(caller) if groups.include(tool.group, tool.name)]
    external = external_tools_for(caller) if groups.include(HANDLERS) else []
    return [*own, *(types.Tool.model_validate(tool.wire) for tool in external)]


def listing_stamp() -> object:
    """Cheap to read, and different whenever anyone's list may be."""
    return templates_stamp(), handlers_stamp()


def describe_tool(tool: Tool) -> types.Tool:
    if (described := _described.get(tool)) is None:
        described = _described[tool] = types.Tool(
            name=tool.name,
            description=tool.description,
            input_schema=input_schema(tool),
            output_schema=output_schema(tool),
            annotations=types.ToolAnnotations(read_only_hint=not tool.writes),
        )
    return described
