"""The tool `show`: its words, its link, and what it hands to a chat's view."""

import json
import re
import zlib
from base64 import b64decode
from itertools import product
from urllib.parse import urlsplit

import anyio
import pytest
from django.db import transaction
from mcp import Client, StdioServerParameters

from entities.access.loading import Load, holding_back
from entities.access.roles import Caller, Role
from lore_base.errors import Conflict, Invalid, LoreError, NotFound
from lore_pictures.chat.pictures import PICTURES
from lore_tools.calls import call_tool, run_tool
from lore_tools.registry import find_tool
from mcp_api.resources import read_resource
from tests.admin_ui.conftest import signed_in  # noqa: F401
from tests.support.images import opened
from tests.support.pictured import FEN, MARKUP
from tests.support.processes import LORE
from tests.support.worlds import OWNER, Vault, note

PLAYER = Caller("pat", "mcp", Role.PLAYER, "w", key="token:1")
CHAT = Caller("gm", "mcp", key="token:2")


@pytest.fixture
def fen(vault):
    return vault.sync(FEN)


def show(picture, caller=OWNER, **arguments):
    """The result as MCP gets it, with the view's part beside the rest and its markup unpacked."""
    result = run_tool(caller, find_tool("show"), {"world_id": "w", "picture": picture, **arguments})
    view = result.pop("_meta")["lore/show"]
    return result | view | {"html": zlib.decompress(b64decode(view["html"])).decode()}


def images_in(result):
    return re.findall(r'lore://[^"]+', result["html"])


def test_each_picture_is_told_in_words(fen):
    assert show("family_tree", PLAYER, entity="Ada", at_time="225")["lines"][:2] == [
        "Ada (200-280)",
        "Children of Ada: Bo (b. 230, not alive then)",
    ]
    assert "Ada rules Fen: 220-270" in show("timeline")["lines"]
    assert "Mole: from 232 (secret)" in show("timeline")["lines"]
    assert not [line for line in show("timeline", end="210")["lines"] if "rules" in line]
    assert "Ada rules Fen (220-270)" in show("graph", entity="Fen", at_time="245")["lines"]
    assert "Ada rules Fen (220-270)" not in show("graph", entity="Fen", at_time="275")["lines"]
    assert show("map", at_time="245")["lines"][:2] == [
        "Fen is ruled by: Ada",
        "Weir. Here: Bo; Mole (secret)",
    ]


@pytest.mark.parametrize("picture", PICTURES)
def test_a_player_gets_nothing_secret(fen, picture):
    asked = {"entity": "Fen" if picture == "map" else "Ada"}
    assert "Mole" in show(picture, **asked)["html"]
    for result in (show(picture, PLAYER, **asked), show(picture, audience="player", **asked)):
        assert "Bo" in result["html"] and result["viewer"] == {"audience": "player"}
        assert not re.search("mole|lair|tunnels", json.dumps(result), re.IGNORECASE)


def test_a_player_cannot_tell_the_world_from_one_that_never_had_the_secrets(db, tmp_path):
    def seen(picture, entity, at_time, page):
        try:
            return show(picture, PLAYER, entity=entity, at_time=at_time, page=page)
        except LoreError as error:
            return str(error)

    def all_seen(folder, files):
        with transaction.atomic():
            Vault(tmp_path / folder / "fen").sync(files)
            asked = product(PICTURES, (None, "Fen", "Weir", "Bo", "Mole", "Lair"), (None, "245"), (1, 2))
            results = {one: seen(*one) for one in asked}
            transaction.set_rollback(True)
        return results

    shared = {name: text for name, text in FEN.items() if not re.match("(?i)mole|lair|tunnels", name)}
    shared["Fen.md"] = re.sub(r".*\[\[Lair\]\]\n|## GM Notes(?s:.*)", "", FEN["Fen.md"])
    assert all_seen("whole", FEN) == all_seen("shared", shared)


def test_a_player_gets_no_image_until_the_vault_is_loaded(fen):
    (uri,) = images_in(show("map", PLAYER))
    with holding_back(Load("w", is_first=False, failure="Fen.md cannot be read.")), pytest.raises(Conflict):
        read_resource(PLAYER, uri)


def test_images_are_resources_that_only_their_viewers_can_read(fen):
    portrait, hidden_portrait = images_in(show("family_tree", entity="Ada"))
    (shared,), (hidden,) = (images_in(show("map", entity="Fen", page=page)) for page in (1, 2))
    sizes = [
        opened(b64decode(read_resource(PLAYER, uri).contents[0].blob)).size for uri in (portrait, shared)
    ]
    assert sizes == [(120, 160), (1600, 800)]
    for uri in (hidden_portrait, hidden):
        assert read_resource(OWNER, uri).contents[0].blob
        with pytest.raises(NotFound):
            read_resource(PLAYER, uri)
    assert (show("map")["next_page"], "next_page" in show("map", PLAYER)) == (2, False)
    assert show("map", PLAYER, page=2)["note"] == "The last map of Fen is on page 1."


def test_the_active_context_gives_the_date_and_the_viewer(fen):
    call_tool(CHAT, "set_context", {"world_id": "w", "at_time": "235", "character": "Bo"})
    result = show("map", CHAT)
    assert (result["at_time"], result["viewer"]) == ("235", {"character": "bo"})
    assert "Weir" in result["lines"] and "Mole" not in result["html"]
    # The GM's own picture keeps its image meanwhile.
    (hidden,) = images_in(show("map", CHAT, audience="gm", page=2))
    assert read_resource(CHAT, hidden).contents[0].blob


@pytest.mark.parametrize("picture", PICTURES)
def test_the_link_opens_the_same_picture_in_the_admin(fen, signed_in, settings, picture):  # noqa: F811
    settings.LORE_PUBLIC_URL = "https://lore.example"
    result = show(picture, CHAT, entity="Fen" if picture == "map" else "Ada", at_time="245")
    url = urlsplit(result["url"])
    assert url[:2] == ("https", "lore.example") and result["url_note"].startswith("It asks you to sign in")
    settings.LORE_PUBLIC_URL = ""
    assert result["title"] in signed_in("reader").get(f"{url.path}?{url.query}").text


def test_with_no_public_address_the_link_is_the_servers_own_and_says_so(fen, settings):
    settings.LORE_BOUND_URL = "http://127.0.0.1:9000"
    result = show("graph", CHAT)
    assert result["url"].startswith("http://127.0.0.1:9000/admin/graph/?")
    assert "LORE_PUBLIC_URL" in result["url_note"]


@pytest.mark.parametrize("picture", PICTURES)
def test_markup_in_a_name_stays_text(fen, picture):
    result = show(picture, entity="Fen" if picture == "map" else "Bo")
    assert MARKUP in " ".join(result["lines"])
    assert "onerror" in result["html"] and "<img" not in result["html"]


@pytest.mark.parametrize("picture", PICTURES)
def test_an_empty_picture_says_why(vault, picture):
    vault.sync({"Ada.md": note()})
    for result in (show(picture), show(picture, entity="Ada")):
        assert result["note"] and not (result["lines"] or result["html"])


def test_what_cannot_be_drawn_names_the_way_out(fen):
    assert show("map", entity="Weir")["note"] == "Weir has no map. Among those that have: Fen."
    with pytest.raises(Invalid, match="start: only a timeline"):
        show("graph", start="200")


def test_a_large_picture_costs_the_model_little(vault):
    vault.sync({f"Heir {n}.md": note(born=n, parents='"[[Ada]]"') for n in range(1, 61)})
    result = vault.call("show", picture="timeline")
    assert (len(result["lines"]), result["more_lines"], "_meta" in result) == (40, 20, False)


@pytest.mark.slow
def test_over_stdio_the_view_is_found_by_its_tool_and_the_link_says_how_to_open_it(lore, tmp_path):
    lore.run("ingest", Vault(tmp_path / "fen").write(FEN).folder)

    async def ask():
        async with Client(
            StdioServerParameters(command=LORE[0], args=[*LORE[1:], "mcp"], env=lore.env)
        ) as chat:
            tool = next(tool for tool in (await chat.list_tools()).tools if tool.name == "show")
            view = await chat.read_resource(tool.meta["ui"]["resourceUri"])
            return view.contents[0], await chat.call_tool("show", {"picture": "map"})

    view, result = anyio.run(ask)
    assert (view.mime_type, view.text[:15]) == ("text/html;profile=mcp-app", "<!DOCTYPE html>")
    assert result.meta["lore/show"]["html"] not in result.content[0].text
    assert "`lore serve`" in result.structured_content["url_note"]
