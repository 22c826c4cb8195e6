"""A server answers while its vault loads. The store's write lock holds a sync where it is."""

import re
import sqlite3
from contextlib import ExitStack, asynccontextmanager, closing, contextmanager
from pathlib import Path

import anyio
import pytest
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.stdio import stdio_client

from lore_base.locks import lock
from tests.support.processes import LORE, eventually
from tests.support.worlds import Vault, note

pytestmark = pytest.mark.slow
NOTES = {"Ada.md": note("She keeps bees.", type="person"), "Spy.md": note(type="person", secret="true")}


@pytest.fixture
def notes(tmp_path):
    return Vault(tmp_path / "fen").write(NOTES)


@contextmanager
def writers_held(lore):
    with closing(sqlite3.connect(Path(lore.env["LORE_HOME"], "lore.sqlite3"))) as store:
        store.execute("BEGIN IMMEDIATE")
        yield store.rollback


@asynccontextmanager
async def watching(lore, notes, *options, mode="legacy"):
    arguments = [*LORE[1:], "mcp", "--watch", str(notes.folder), *options]
    process = StdioServerParameters(command=LORE[0], args=arguments, env=lore.env)
    with anyio.fail_after(120), (lore.folder / "mcp.log").open("w") as log:
        async with Client(stdio_client(process, log), mode=mode) as client:
            yield client


async def told(client, awaited=""):
    """The answer about the world's entities, once it holds these words."""
    while awaited not in (text := (await client.call_tool("list_entities", {})).content[0].text):
        await anyio.sleep(0.1)
    return text


def test_a_first_ingest_holds_up_no_handshake_and_tools_say_how_far_it_is(lore, notes):
    async def use():
        with writers_held(lore) as release:
            async with watching(lore, notes, mode="auto") as client:
                assert "lookup" in [tool.name for tool in (await client.list_tools()).tools]
                assert re.search(r"being loaded \(reading: \d+%\)", await told(client, "%"))
                assert (await client.call_tool("list_worlds", {})).is_error
                with pytest.raises(MCPError, match="being loaded"):
                    await client.read_resource("lore://fen/ada")
                release()
                assert "Spy" in await told(client, "Ada")

    anyio.run(use)
    log = (lore.folder / "mcp.log").read_text()
    assert "read 2 files" in log and not re.search("INFO|WARNING|ERROR|Traceback", log)


def test_a_later_ingest_leaves_the_gm_the_last_revision(lore, notes):
    lore.run("ingest", notes.folder)
    notes.write({"Bo.md": note(type="person")})

    async def use():
        with writers_held(lore) as release:
            async with watching(lore, notes) as client:
                assert re.findall("Ada|Bo|Spy", await told(client)) == ["Ada", "Spy"]
                release()
                await told(client, "Bo")

    anyio.run(use)


def test_a_player_waits_for_what_was_made_secret_while_nothing_watched(lore, notes):
    notes.write({"Mole.md": note(type="person")})
    lore.run("ingest", notes.folder)
    lore.run("share", "--all")
    notes.write({"Bo.md": note(type="person"), "Mole.md": note(type="person", secret="true")})

    async def use():
        with writers_held(lore) as release:
            async with watching(lore, notes, "--character", "Ada") as client:
                assert "being loaded" in await told(client)
                release()
                assert not re.search("Spy|Mole", await told(client, "Bo"))

    anyio.run(use)


def test_a_first_ingest_that_fails_says_why_and_is_tried_again(lore, notes):
    notes.write(dict.fromkeys(NOTES))

    async def use():
        async with watching(lore, notes) as client:
            assert "holds no file that can be read" in await told(client, "could not be loaded")
            notes.write(NOTES)
            await told(client, "Ada")

    anyio.run(use)


def test_a_wrong_path_or_config_stops_the_start(lore, notes):
    notes.write({"lore.yaml": "nmae: x"})
    for path, words in ((notes.folder / "gone", "no folder or file"), (notes.folder, "lore.yaml:1")):
        done = lore.run("mcp", "--watch", path, "--world", "w", check=False)
        assert (done.returncode, words in done.stderr) == (1, True)


def test_the_handshake_does_not_wait_for_the_store_to_be_made(new_lore, notes, settings):
    settings.LORE_HOME = Path(new_lore.env["LORE_HOME"])
    settings.LORE_HOME.mkdir(mode=0o700)

    async def use():
        with ExitStack() as migrating:
            migrating.enter_context(lock("migrate"))
            async with watching(new_lore, notes) as client:
                assert client.server_info.name
                migrating.close()
                await told(client, "Ada")

    anyio.run(use)
    assert not re.search("INFO|WARNING|Applying", (new_lore.folder / "mcp.log").read_text())


def test_every_web_worker_holds_players_back_until_the_sync_ends(lore, notes):
    lore.run("ingest", notes.write({"Mole.md": note(type="person")}).folder)
    lore.run("share", "--all")
    token = lore.run("token", "create", "--role", "player").stdout.strip()
    # With an administrator, the greeting writes no sign-in link.
    lore.run("createsuperuser", "--noinput", "--username", "gm", "--email", "gm@example.com")
    notes.write({"Bo.md": note(type="person"), "Mole.md": note(type="person", secret="true")})
    player = {"Authorization": f"Bearer {token}"}
    with writers_held(lore) as release, lore.serving("--watch", notes.folder, "--workers", 2) as server:

        def entities(headers):
            return server.send("GET", "/api/v1/worlds/fen/entities", headers=headers)[::2]

        assert re.findall("Bo|Mole", entities({})[1])[0] == "Mole"
        assert entities(player)[0] == 409
        assert "being loaded" in str(server.rpc("tools/call", {"name": "list_entities"}, player))
        assert server.rpc("resources/list", {}, player)["result"]["resources"] == []
        release()
        eventually(lambda: entities(player)[0] == 200)
        assert set(re.findall("Bo|Mole", entities(player)[1])) == {"Bo"}


def test_a_players_chat_does_not_start_on_a_world_that_is_not_shared(lore, tmp_path):
    lore.run("ingest", Vault(tmp_path / "fen").write({"Ada.md": "A miller."}).folder)
    refused = lore.run("mcp", "--role", "player", check=False)
    assert (refused.returncode, "lore share --all --world fen" in refused.stderr) == (1, True)
