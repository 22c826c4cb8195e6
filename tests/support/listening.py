"""A real client that listens for changes to its tools."""

import anyio
from mcp import Client

SHIP = "type: Ship\nextends: Item\nfields:\n  masts: {type: integer}\n"


def tools_gained(url, change):
    """Makes the change, waits to be told of it, and gives the names that the list has gained."""

    async def listen():
        async with Client(url) as client, client.listen(tools_list_changed=True) as changes:
            before = await tool_names(client)
            await anyio.to_thread.run_sync(change)
            with anyio.fail_after(60):
                await anext(changes)
            return await tool_names(client) - before

    return anyio.run(listen)


async def tool_names(client):
    return {tool.name for tool in (await client.list_tools()).tools}
