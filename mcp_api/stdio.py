"""MCP over standard input and output."""

import anyio
from mcp.server.stdio import stdio_server

from entities.access import Caller
from mcp_api.server import build_server


def serve_stdio(caller: Caller) -> None:
    server = build_server(lambda _: caller)

    async def run() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(run)
