"""MCP over standard input and output."""

from typing import Any

import anyio
import mcp_types as types
from mcp.server.lowlevel import NotificationOptions
from mcp.server.stdio import stdio_server

from entities.access import Caller
from mcp_api.groups import EVERY_GROUP, Groups
from mcp_api.list_changes import telling
from mcp_api.server import Context, build_server


def serve_stdio(caller: Caller, groups: Groups = EVERY_GROUP) -> None:
    server = build_server(lambda _: caller, lambda _: groups)

    async def push_changes(context: Context, params: Any) -> None:
        """Clients that begin with a handshake do not subscribe: they are told until they leave."""
        async with telling(caller, groups, context.session.send_tool_list_changed):
            await anyio.sleep_forever()

    server.add_notification_handler("notifications/initialized", types.NotificationParams, push_changes)
    options = server.create_initialization_options(NotificationOptions(tools_changed=True))

    async def run() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, options)

    anyio.run(run)
