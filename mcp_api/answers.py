"""Answering the SDK's requests from the store's threads, with failures in the protocol's terms."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import mcp_types as types
from django.db import Error as DatabaseError
from mcp.shared.exceptions import MCPError
from pydantic_core import to_json

from entities.access.roles import Caller
from lore_base.disk import DISK_FULL, is_disk_full
from lore_base.errors import LoreError, NotFound
from lore_base.store import explain_store_error, in_store_thread
from lore_tools.calls import run_tool, tool_called
from lore_tools.handlers import ExternalTool, call_external
from lore_tools.registry import FOR_VIEW, Tool, UnknownTool, core_tool

logger = logging.getLogger(__name__)


@contextmanager
def protocol_errors(data: Any = None, not_found: int = types.INVALID_PARAMS) -> Iterator[None]:
    try:
        yield
    except LoreError as error:
        code = not_found if isinstance(error, NotFound) else types.INVALID_PARAMS
        raise MCPError(code, str(error), data) from error
    except DatabaseError as error:
        logger.warning("a request could not use the store: %s", type(error).__name__)
        raise MCPError(types.INTERNAL_ERROR, explain_store_error(error)) from None
    except OSError as error:
        if is_disk_full(error):
            raise MCPError(types.INTERNAL_ERROR, DISK_FULL) from None
        raise


def tool_error(message: str) -> types.CallToolResult:
    """This reaches the model, which can act on it; the protocol's errors do not."""
    return types.CallToolResult(content=[types.TextContent(text=message)], is_error=True)


async def tool_result(caller: Caller, name: str, arguments: Mapping[str, Any]) -> types.CallToolResult:
    try:
        with protocol_errors():
            tool: Tool | ExternalTool | None = core_tool(name)
            if tool is None:
                tool = await in_store_thread(tool_called, caller, name, arguments)
            if isinstance(tool, ExternalTool):
                return await call_external(tool, arguments)
            writes = tool.writes or tool.sets_context
            result = await in_store_thread(run_tool, caller, tool, arguments, writes=writes)
    except MCPError as error:
        if isinstance(error.__cause__, UnknownTool):
            raise
        return tool_error(error.message)
    for_view = result.pop(FOR_VIEW, None)
    content = types.TextContent(text=to_json(result).decode())
    return types.CallToolResult(content=[content], structured_content=result, _meta=for_view)
