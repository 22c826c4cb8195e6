"""Every kind of user against every address of the admin."""

import re

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.urls import URLResolver, reverse

from admin_ui.site import site
from entities.access.roles import Role
from entities.worlds import find_world
from tests.support.worlds import Vault, note

# Opening a page to strangers or players is a decision, so each such page is named here.
FOR_ANYONE = {"login", "welcome"}
FOR_PLAYERS = {
    *("index", "view_as_player", "password_change", "logout", "ask", "ask_tool"),
    *("app_list", "search", "connect", "chats"),
    *("entities_entity_changelist", "entity", "entity_facts"),
    *("suggest_entities", "suggest_relations", "read_date"),
    *("graph", "timeline", "family_tree", "map", "image"),
    *("campaign", "sessions", "threads"),
}
FOR_OWNERS = {
    *("members", "change_member", "withdraw_invitation"),
    *("tokens", "token_characters", "revoke_token", "sharing"),
}
FOR_ADMINISTRATORS = {
    "load_demo",
    "handlers",
    "add_handler",
    "edit_handler",
    "test_handler",
    "remove_handler",
}


def views(patterns=None):
    for entry in site.urls[0] if patterns is None else patterns:
        if isinstance(entry, URLResolver):
            yield from views(entry.url_patterns)
        else:
            yield entry


def addresses(entity="ann"):
    """Each page's name, an address for it, and who it says that it lets in."""
    for entry in views():
        if entry.name and entry.name != "logout":
            kinds = re.findall(r"<(\w+:)?\w+>", str(entry.pattern))
            arguments = [1 if kind == "int:" else entity for kind in kinds]
            yield entry.name, reverse(f"admin:{entry.name}", args=arguments), entry.callback.access


def named(wanted):
    return {entry.name for entry in views() if entry.name and wanted(entry.callback.access)}


@pytest.fixture
def worlds(vault, tmp_path):
    vault.sync(
        {
            "Ann.md": note("Ann keeps bees. %%She serves Zyxxar.%%", type="Person", member_of="'[[Zyxxar]]'"),
            "Zyxxar.md": note("A cult.", type="Faction", visibility="gm"),
        }
    )
    Vault(tmp_path / "other", "elsewhere").sync({"Ann.md": note("Quorble.", type="Person")})


def test_every_address_is_gated_as_the_tables_say():
    assert all(hasattr(entry.callback, "access") for entry in views())
    assert named(lambda access: access.role is None) == FOR_ANYONE
    assert named(lambda access: access.role is Role.PLAYER) == FOR_PLAYERS
    assert named(lambda access: access.role is Role.OWNER) >= FOR_OWNERS
    assert named(lambda access: access.superuser) >= FOR_ADMINISTRATORS


def test_strangers_are_sent_to_sign_in(db):
    client = Client(headers={"Host": "localhost"})
    for name, url, _ in addresses():
        if name not in FOR_ANYONE:
            assert client.get(url).url.startswith("/admin/login/"), name
            assert client.post(url).url.startswith("/admin/login/"), name


@pytest.mark.slow
@pytest.mark.every_store
@pytest.mark.parametrize("who", ["owner", "editor", "reader", "player", "owner as player"])
def test_a_role_gets_its_own_pages_and_no_others(worlds, signed_in, who):
    client, role = signed_in(who.split()[0], "w"), Role(who.split()[-1])
    User.objects.update(is_staff=True)
    client.post("/admin/view-as-player/", {"as_player": "yes" if " " in who else "no"})
    revision, ranks = find_world("w").revision, list(Role)
    for name, url, access in addresses():
        if name in FOR_ANYONE or name == "view_as_player":
            continue
        is_let_in = not access.superuser and ranks.index(role) <= ranks.index(access.role)
        reply = client.get(url, {"q": "Zyx", "term": "Zyx", "entity": "ann"})
        assert "Quorble" not in reply.text and "elsewhere" not in reply.text, name
        assert role is not Role.PLAYER or "zyxxar" not in reply.text.lower(), name
        assert (reply.status_code != 403) == is_let_in, name
        if not (is_let_in and role.writes):
            assert client.post(url).status_code == 403 or is_let_in, name
    assert find_world("w").revision == revision


def test_no_page_opens_in_a_world_that_is_not_ones_own(worlds, signed_in):
    client, as_script = signed_in("owner", "w"), {"Accept": "application/json"}
    for name, url, _ in addresses():
        if name not in FOR_ANYONE:
            assert client.get(url, {"world": "elsewhere"}, headers=as_script).status_code == 404, name
            assert client.post(url, {"_world": "elsewhere"}, headers=as_script).status_code == 404, name
