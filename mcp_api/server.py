"""The one SDK server behind both stdio and `/mcp`."""

import json
import logging
from collections.abc import Callable, Mapping
from importlib.metadata import version
from typing import Any

import mcp_types as types
from django.db import Error as DatabaseError
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server

from entities.access import Caller
from entities.errors import LoreError, NotFound
from entities.store import explain_store_error, in_store_thread
from mcp_api.calling import call_tool
from mcp_api.registry import Tool, all_tools, find_tool
from mcp_api.schemas import input_schema, output_schema

logger = logging.getLogger(__name__)

Context = ServerRequestContext[Any, Any]

INSTRUCTIONS = (
    "This server holds the canon of fictional worlds. Ask it before you state a fact, and do not invent what "
    "it does not say. describe_world shows how dates and relations are written. The verdict `unknown` means "
    "that nothing is recorded, not that something is false. Keep whatever is marked `secret` from players, "
    "or pass audience: player to see only what they may."
)


def describe_tool(tool: Tool) -> types.Tool:
    return types.Tool(
        name=tool.name,
        description=tool.description,
        input_schema=input_schema(tool),
        output_schema=output_schema(tool),
        annotations=types.ToolAnnotations(read_only_hint=not tool.writes),
    )


def build_server(caller_of: Callable[[Context], Caller]) -> Server[Any]:
    async def list_tools(context: Context, params: Any) -> types.ListToolsResult:
        caller = caller_of(context)
        return types.ListToolsResult(
            tools=[describe_tool(tool) for tool in all_tools() if tool.is_open_to(caller)]
        )

    async def run_tool(context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            result = await in_store_thread(call_tool, caller_of(context), params.name, params.arguments or {})
        except LoreError as error:
            return _failure(str(error))
        except DatabaseError as error:
            logger.warning("a tool could not use the store: %s", type(error).__name__)
            return _failure(explain_store_error(error))
        text = json.dumps(result, ensure_ascii=False, separators=(",", ":"))
        return types.CallToolResult(content=[types.TextContent(text=text)], structured_content=result)

    return Server(
        "lore-engine",
        version=version("lore-engine"),
        instructions=INSTRUCTIONS,
        get_tool_input_schema=_schema_by_name,
        on_list_tools=list_tools,
        on_call_tool=run_tool,
    )


def _failure(message: str) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=message)], is_error=True)


def _schema_by_name(name: str) -> Mapping[str, Any] | None:
    try:
        return input_schema(find_tool(name))
    except NotFound:
        return None
