"""What `tools/list` says to one caller."""

from typing import Any
from weakref import WeakKeyDictionary

import mcp_types as types

from entities.access.roles import Caller
from lore_tools.catalogue import tools_for
from lore_tools.groups import HANDLERS, Groups
from lore_tools.handlers import ExternalTool, external_tools_for, handlers_stamp
from lore_tools.portable import listed_name, portable_schema
from lore_tools.registry import TEMPLATES, Tool
from lore_tools.schemas import input_schema
from mcp_api.resources import VIEW_URI
from templates_engine.store import templates_stamp

# A tool as JSON. These are shared, so change none.
ListedTool = dict[str, Any]

# Any other write may replace or remove something. A template's writes only add.
_HARMLESS_WRITES = {"add_entity", "add_relation", "propose_facts", "run_consistency_check", "set_context"}

_entries: WeakKeyDictionary[Tool, ListedTool] = WeakKeyDictionary()


def listed_tools(caller: Caller, groups: Groups) -> list[ListedTool]:
    own = [_entry(tool) for tool in tools_for(caller) if groups.include(tool.group, tool.name)]
    external = external_tools_for(caller) if groups.include(HANDLERS) else []
    return [*own, *map(_external_entry, external)]


def listing_stamp() -> object:
    """Cheap to read, and different whenever anyone's list may be."""
    return templates_stamp(), handlers_stamp()


def describe_tool(tool: Tool) -> types.Tool:
    """With no output schema, which would take a quarter of the list. The tool reference has each result."""
    hints = types.ToolAnnotations(
        read_only_hint=not (tool.writes or tool.sets_context), open_world_hint=False
    )
    if not hints.read_only_hint:
        hints.destructive_hint = tool.name not in _HARMLESS_WRITES and tool.group != TEMPLATES
    return types.Tool(
        name=listed_name(tool.name),
        title=_title(tool.name),
        description=tool.description,
        input_schema=portable_schema(input_schema(tool)),
        annotations=hints,
        _meta={"ui": {"resourceUri": VIEW_URI}} if tool.group == "pictures" else None,
    )


def _title(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _external_entry(tool: ExternalTool) -> ListedTool:
    given = tool.wire.get("title") or tool.wire.get("annotations", {}).get("title")
    title = given or f"{_title(tool.own_name)} ({tool.handler.name})"
    return tool.wire | {"name": listed_name(tool.name), "title": title}


def _entry(tool: Tool) -> ListedTool:
    if (entry := _entries.get(tool)) is None:
        entry = _entries[tool] = describe_tool(tool).model_dump(mode="json", by_alias=True, exclude_none=True)
    return entry
