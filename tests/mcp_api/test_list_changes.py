"""Clients are told when a template changes their tools, by whichever process."""

import os
import signal

import anyio
import httpx2
import mcp_types as types
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from tests.support.listening import SHIP, tool_names, tools_gained
from tests.support.processes import LORE
from tests.support.worlds import Vault

SHIP_TOOLS = {"list_ship", "get_ship", "add_ship"}


@pytest.fixture
def fen(lore, tmp_path):
    vault = Vault(tmp_path / "fen").write({"Ada.md": "A pilot."})
    lore.run("ingest", vault.folder)
    return vault


@pytest.mark.slow
def test_a_saved_template_reaches_a_listener_and_every_worker(lore, fen):
    folder = Vault(lore.folder / "templates")
    with lore.serving("--workers", 2) as server:
        assert tools_gained(f"{server.url}/mcp", lambda: folder.write({"ship.yaml": SHIP})) == SHIP_TOOLS
        assert server.call("add_ship", name="Heron", masts=2)["changed"]
        # Each call is a new connection, which either worker may take.
        assert all("Heron" in str(server.call("list_ship")) for _ in range(20))


@pytest.mark.slow
def test_nobody_hears_of_another_worlds_templates(lore, fen, tmp_path):
    moor = Vault(tmp_path / "moor").write({"Bo.md": "A shepherd."})
    lore.run("ingest", moor.folder)
    token = lore.run("token", "create", "--world", "moor", "--role", "reader").stdout.strip()

    def ingest(vault, files):
        return lambda: lore.run("ingest", vault.write(files).folder)

    async def listen(url):
        http = httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=60, trust_env=False)
        outsider = Client(streamable_http_client(url, http_client=http))
        async with http, outsider, outsider.listen(tools_list_changed=True) as changes:
            assert await anyio.to_thread.run_sync(tools_gained, url, ingest(fen, {"ship.yaml": SHIP}))
            with anyio.move_on_after(1) as silence:
                await anext(changes)
            await anyio.to_thread.run_sync(ingest(moor, {"flock.yaml": SHIP.replace("Ship", "Flock")}))
            with anyio.fail_after(60):
                await anext(changes)
            names = await tool_names(outsider)
        return silence.cancelled_caught, "list_flock" in names, "list_ship" in names

    with lore.serving() as server:
        assert anyio.run(listen, f"{server.url}/mcp") == (True, True, False)


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
def test_an_open_subscription_ends_cleanly_and_lets_the_server_exit(lore):
    async def listen(server):
        async with Client(f"{server.url}/mcp") as client, client.listen(tools_list_changed=True) as changes:
            server.process.send_signal(signal.SIGINT)
            with anyio.fail_after(60):
                return [change async for change in changes]

    with lore.serving() as server:
        assert anyio.run(listen, server) == []
        server.process.wait(60)
    assert "Traceback" not in (lore.folder / "serve.log").read_text()


@pytest.mark.slow
def test_a_client_with_a_handshake_is_told_over_stdio(lore, fen):
    async def listen():
        told = anyio.Event()

        async def hear(message):
            if isinstance(message, types.ToolListChangedNotification):
                told.set()

        process = StdioServerParameters(command=LORE[0], args=[*LORE[1:], "mcp"], env=lore.env)
        async with Client(process, mode="legacy", message_handler=hear) as client:
            assert client.server_capabilities.tools.list_changed
            before = await tool_names(client)
            await anyio.to_thread.run_sync(lore.run, "ingest", fen.write({"ship.yaml": SHIP}).folder)
            with anyio.fail_after(60):
                await told.wait()
            return await tool_names(client) - before

    assert anyio.run(listen) == SHIP_TOOLS
