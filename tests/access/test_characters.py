"""A player sees what their own characters know, by every way in, and the GM can look as any of them."""

import json
import re
from io import BytesIO, StringIO
from zipfile import ZipFile

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.test import Client

from entities.access.members import add_member, find_member
from entities.access.roles import STDIO_KEY, Caller
from entities.access.tokens import caller_with, change_characters, create_token
from entities.worlds import find_world
from lore_base.errors import Forbidden, Invalid
from lore_tools import context
from lore_tools.calls import call_tool
from tests.support.routes import Holder
from tests.support.worlds import OWNER, Vault, note

ILA = note("A ferry pilot who reads the river by its smell, and owes nobody anything.", type="Person")
FILES = {
    "Ila.md": ILA,
    "Brun.md": note("A smith.", type="Person", aliases="[Hammer]"),
    "Cove.md": note("Boats hide here.", type="Location", secret="true", known_to="[Ila]"),
    "Mine.md": note("Silver is dug here.", type="Location", secret="true", known_to="[Brun]"),
    "Tomb.md": note("Nobody has found it.", type="Location", secret="true"),
}
SECRETS = {"Cove", "Mine", "Tomb"}


@pytest.fixture
def table(vault):
    return vault.sync(FILES)


def known(caller, **arguments):
    listed = call_tool(caller, "list_entities", {"world_id": "w", **arguments})["entities"]
    return SECRETS & {one["name"] for one in listed}


def shown(text):
    return {name for name in SECRETS if name in text}


def holder(secret):
    return caller_with(secret, via="mcp")


def token(*characters, **options):
    return create_token(OWNER, "w", "player", characters=characters, **options).secret


def lore(*arguments):
    call_command(*arguments, stdout=(out := StringIO()))
    return out.getvalue().strip()


def browser_of(name, role, characters=None):
    client = Client(headers={"Host": "localhost"})
    client.force_login(add_member(OWNER, "w", name, role, characters).user)
    return client


@pytest.mark.every_store
def test_a_token_knows_what_its_characters_do(table):
    assert known(holder(token())) == set()
    assert known(holder(token("Ila"))) == {"Cove"}
    assert known(holder(token("ila", "Hammer"))) == {"Cove", "Mine"}
    with pytest.raises(Invalid, match="Only a player has characters"):
        create_token(OWNER, "w", "reader", characters=["Ila"])


@pytest.mark.every_store
def test_a_members_token_follows_them_and_never_knows_more(table):
    add_member(OWNER, "w", "pat", "player", ["Ila", "Brun"])
    whole, part = token(member="pat"), token("Brun", member="pat")
    assert (known(holder(whole)), known(holder(part))) == ({"Cove", "Mine"}, {"Mine"})
    add_member(OWNER, "w", "pat", "player", ["Ila"])
    assert (known(holder(whole)), known(holder(part))) == ({"Cove"}, set())
    with pytest.raises(Invalid, match="pat does not play Brun"):
        token("Brun", member="pat")
    assert add_member(OWNER, "w", "pat", "player").characters == ["ila"]
    assert add_member(OWNER, "w", "pat", "reader").characters == []


def test_a_player_cannot_widen_their_view_or_probe_for_names(table):
    player, refusals = holder(token("Ila")), set()
    for tool in ("list_entities", "set_context"):
        for name in ("Brun", "Tomb", "Nobody"):
            with pytest.raises(Forbidden) as refused:
                call_tool(player, tool, {"character": name})
            refusals.add(str(refused.value))
    assert len(refusals) == 1
    assert known(player, character="Ila") == known(player, audience="gm") == {"Cove"}
    assert Holder(token("Ila")).send("GET", "/api/v1/worlds/w/entities?character=Brun").status_code == 403


def test_a_context_does_not_keep_a_character_that_was_taken_away(table):
    made = create_token(OWNER, "w", "player", characters=["Ila", "Brun"])
    call_tool(holder(made.secret), "set_context", {"character": "Ila"})
    assert known(holder(made.secret)) == {"Cove"}
    change_characters(OWNER, "w", made.token.id, ["Brun"])
    assert "Cove" not in known(holder(made.secret))


def test_the_gm_looks_as_a_character_by_argument_or_context(table, tmp_path, monkeypatch):
    monkeypatch.setattr(context, "_of_this_process", {})
    Vault(tmp_path / "other", "other").sync(FILES)
    gm = Caller("local", "mcp", key=STDIO_KEY)
    assert known(gm, character="Brun") == {"Mine"}
    with pytest.raises(Forbidden):
        call_tool(gm, "state_at", {"world_id": "w", "entity": "Ila", "character": "Ila", "as_of": 1})

    now = call_tool(gm, "set_context", {"world_id": "w", "character": "ila"})
    assert (now["audience"], now["character"]) == ("player", "Ila")
    assert (known(gm), known(gm, character="Brun"), known(gm, audience="gm")) == ({"Cove"}, {"Mine"}, SECRETS)
    assert known(gm, world_id="other") == set()
    call_tool(gm, "set_context", {"clear": ["character"]})
    assert known(gm) == SECRETS

    call_tool(gm, "set_context", {"character": "Ila"})
    assert call_tool(gm, "set_context", {"world_id": "other"})["audience"] == "player"
    assert known(gm, world_id="other") == set()


def test_a_character_follows_a_rename_and_a_merge(table):
    secret = token("Ila")
    table.call("update_entity", entity="Ila", name="Ilana")
    table.sync({"Ila.md": None, "Party/Ilana.md": ILA, "Cove.md": FILES["Cove.md"].replace("Ila", "Ilana")})
    assert known(holder(secret)) == {"Cove"}
    table.call("merge_entities", entity="Ilana", into="Brun")
    assert "Mine" in known(holder(secret))


@pytest.mark.parametrize("by", ["file", "edit"])
def test_a_deleted_character_never_passes_to_a_namesake(table, by):
    secret = token("Ila")
    if by == "file":
        table.sync({"Ila.md": None})
    else:
        table.call("delete_entity", entity="Ila")
    namesake = note("The queen's poisoner, lately back from exile.", type="Person")
    table.sync({"Court/Ila.md": namesake, "Tomb.md": note(secret="true", known_to="['[[Court/Ila]]']")})
    assert "Tomb" in known(OWNER, character="Ila")
    assert "Tomb" not in known(holder(secret))


def test_rest_gives_and_changes_characters_and_no_etag_is_shared(table):
    owner = Holder(create_token(OWNER, "w", "owner").secret)
    made = owner.send("POST", "/api/v1/worlds/w/tokens", {"role": "player", "characters": ["Ila"]}).json()
    assert made["characters"] == ["ila"]
    url = "/api/v1/worlds/w/entities"
    first = Holder(made["token"]).send("GET", url)
    assert shown(first.text) == shown(owner.send("GET", f"{url}?character=Ila").text) == {"Cove"}
    owner.send("PATCH", f"/api/v1/worlds/w/tokens/{made['id']}", {"characters": ["Brun"]})
    assert shown(Holder(made["token"], **{"If-None-Match": first["ETag"]}).send("GET", url).text) == {"Mine"}

    owner.send("POST", "/api/v1/worlds/w/members", {"name": "pat", "role": "player", "characters": ["Ila"]})
    changed = owner.send("PATCH", "/api/v1/worlds/w/members/pat", {"characters": ["Brun"]}).json()
    assert changed == {"name": "pat", "role": "player", "characters": ["brun"]}


def test_commands_take_characters(table, tmp_path, monkeypatch):
    assert known(holder(lore("token", "create", "--character", "Ila", "--character", "Brun"))) == {
        "Cove",
        "Mine",
    }
    assert json.loads(lore("token", "list", "--json"))[0]["characters"] == ["Brun", "Ila"]
    assert lore("member", "add", "pat", "--character", "Ila").endswith("and plays Ila.")
    assert "plays" not in lore("member", "add", "pat", "--role", "player", "--no-character")
    assert shown(lore("call", "list_entities", "--character", "Brun")) == {"Mine"}
    with pytest.raises(CommandError, match="Near names: Brun"):
        lore("token", "create", "--character", "Brunn")

    lore("export", tmp_path / "out", "--character", "Ila")
    assert shown(" ".join(f"{file.name} {file.read_text()}" for file in tmp_path.glob("out/**/*.md"))) == {
        "Cove"
    }

    served = []
    monkeypatch.setattr(
        "loresite.management.commands.mcp.serve_stdio", lambda start, _: served.append(start()[0])
    )
    lore("mcp", "--character", "Ila")
    assert served[0].is_player and known(served[0]) == {"Cove"}


@pytest.mark.slow
def test_a_restore_keeps_characters_but_gives_back_none_that_was_taken(transactional_db, tmp_path):
    Vault(tmp_path / "vault").sync(FILES)
    made = create_token(OWNER, "w", "player", characters=["Ila", "Brun"])
    add_member(OWNER, "w", "pat", "player", ["Ila", "Brun"])
    lore("backup", tmp_path / "backup.zip")
    change_characters(OWNER, "w", made.token.id, ["Brun"])
    add_member(OWNER, "w", "pat", "player", ["Ila"])
    lore("restore", tmp_path / "backup.zip", "--yes")
    assert known(holder(made.secret)) == {"Mine"}
    assert find_member(find_world("w"), "pat").characters == ["ila"]


def test_the_admin_gives_characters_by_invitation_and_changes_them(table):
    owner, pat = browser_of("gm", "owner"), Client(headers={"Host": "localhost"})
    asked = {"note": "Pat", "role": "player", "characters": "Ila, Bruno"}
    refused = owner.post("/admin/members/", asked).text
    assert "Near names: Brun" in refused and 'value="Ila, Bruno"' in refused
    invited = owner.post("/admin/members/", asked | {"characters": "Ila"}).text
    pat.force_login(User.objects.create(username="pat"))
    pat.post(re.search(r"/admin/welcome/\w+/", invited)[0])
    assert shown(pat.get("/admin/entities/entity/").text) == {"Cove"}

    pat.post("/admin/view-as-player/", {"as_player": "yes", "character": "Brun"})
    assert shown(pat.get("/admin/entities/entity/").text) == {"Cove"}
    owner.post("/admin/members/change/", {"name": "pat", "role": "player", "characters": "Brun"})
    assert shown(pat.get("/admin/entities/entity/").text) == {"Mine"}

    made = create_token(OWNER, "w", "player")
    owner.post(f"/admin/tokens/{made.token.id}/characters/", {"characters": "Ila, Brun"})
    assert known(holder(made.secret)) == {"Cove", "Mine"}
    assert 'value="Brun, Ila"' in owner.get("/admin/tokens/").text


def test_the_gm_views_the_admin_and_exports_as_a_character(table):
    gm = browser_of("gm", "reader")
    archive = ZipFile(BytesIO(gm.post("/admin/export/", {"character": "brun"}).content))
    assert shown(" ".join(archive.namelist())) == {"Mine"}

    gm.post("/admin/view-as-player/", {"as_player": "yes", "character": "ila"})
    listed = gm.get("/admin/entities/entity/").text
    assert shown(listed) == {"Cove"} and "Ila’s view" in listed
    gm.post("/admin/view-as-player/", {"as_player": "no"})
    assert shown(gm.get("/admin/entities/entity/").text) == SECRETS
