"""Finding the tools that a world's templates give."""

from typing import Any, NotRequired

from typing_extensions import TypedDict

from entities.access import Caller
from entities.canon import Canon
from mcp_api.arguments import Cursor, Limit, Text
from mcp_api.paging import Page
from mcp_api.registry import tool
from mcp_api.results import PagedResult
from mcp_api.schemas import input_schema
from templates_engine.store import find_template


class TemplateToolOut(TypedDict):
    name: str
    type: str
    description: str
    writes: bool
    arguments: NotRequired[dict[str, Any]]


class TemplateToolsResult(PagedResult):
    tools: list[TemplateToolOut]


@tool
def list_template_tools(
    canon: Canon, caller: Caller, type_filter: Text | None = None, limit: Limit = 50, cursor: Cursor = None
) -> TemplateToolsResult:
    """The tools for this world's own types, such as missions. With type_filter, also their arguments."""
    # Imported late: the generated tools are built on the core ones.
    from mcp_api.generated.toolsets import tools_in

    wanted = find_template(canon.world, type_filter).type if type_filter else None
    every = tools_in(canon.world, for_players=canon.scope.public_only).values()
    fitting = (one for one in every if one.is_open_to(caller) and wanted in (None, one.type))
    found, next_cursor = Page.of(limit, cursor).take(fitting)
    tools = []
    for one in found:
        out = TemplateToolOut(name=one.name, type=one.type, description=one.description, writes=one.writes)
        if wanted:
            out["arguments"] = input_schema(one)
        tools.append(out)
    return {"world_id": canon.world.id, "tools": tools, "next_cursor": next_cursor}
