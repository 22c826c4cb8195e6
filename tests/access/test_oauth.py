"""A hosted chat's grant, from discovery to its end."""

import re
from datetime import timedelta
from unittest.mock import Mock

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import OperationalError
from django.test import Client
from django.utils import timezone
from oauth2_provider.models import AccessToken, Application, RefreshToken

from entities.access.members import add_member, remove_member
from entities.access.oauth.grants import tidy_grants
from entities.access.oauth.validator import Validator
from entities.access.tokens import caller_with, create_token, list_tokens, revoke_token
from entities.models import Token
from tests.support.oauth import (
    CALLBACK,
    PUBLIC,
    THROUGH_PROXY,
    Chat,
    answer_in,
    browser_of,
    go_public,
    stranger,
)
from tests.support.routes import Holder
from tests.support.worlds import OWNER, Vault, note


@pytest.fixture(autouse=True)
def public(settings):
    go_public(settings)


@pytest.fixture
def fen(db, tmp_path):
    """Each role has a member of its name. The player plays Ada and Bo."""
    notes = {f"{name}.md": note(type="Person") for name in ("Ada", "Bo", "Cy")}
    Vault(tmp_path / "fen", "fen").sync(notes | {"Spy.md": note(secret="true")})
    Vault(tmp_path / "moor", "moor").sync({"Di.md": "A shepherd."})
    for role in ("owner", "editor", "reader"):
        add_member(OWNER, "fen", role, role)
    add_member(OWNER, "fen", "player", "player", ["Ada", "Bo"])
    User.objects.create(username="admin", is_superuser=True)


def caller(chat):
    return caller_with(chat.tokens["access_token"], via="mcp")


def test_a_401_leads_to_the_servers_metadata(db):
    refusal = Holder(**THROUGH_PROXY).rpc("tools/list")
    [address] = re.fullmatch('Bearer resource_metadata="(.*)"', refusal["WWW-Authenticate"]).groups()
    resource = stranger().get(address).json()
    assert refusal.status_code == 401
    assert (resource["resource"], resource["authorization_servers"]) == (f"{PUBLIC}/mcp", [PUBLIC])
    server = stranger().get("/.well-known/oauth-authorization-server").json()
    assert (
        server.items()
        >= {
            "issuer": PUBLIC,
            "token_endpoint": f"{PUBLIC}/oauth/token",
            "response_types_supported": ["code"],
            "code_challenge_methods_supported": ["S256"],
            "token_endpoint_auth_methods_supported": ["none"],
            "client_id_metadata_document_supported": True,
        }.items()
    )


@pytest.mark.parametrize("url", ["", PUBLIC])
@pytest.mark.parametrize("host", ["127.0.0.1:8765", "host.docker.internal:8765"])
def test_a_local_client_finds_no_sign_in_that_could_make_it_drop_its_token(fen, settings, url, host):
    go_public(settings, url)
    settings.ALLOWED_HOSTS += ["host.docker.internal"]
    local = Holder(create_token(OWNER, "fen", "reader").secret, Host=host)
    for name in ("oauth-authorization-server", "oauth-protected-resource", "oauth-protected-resource/mcp"):
        assert local.send("GET", f"/.well-known/{name}").status_code == 404
    assert local.rpc("tools/list").status_code == 200
    assert Holder("wrong", Host=host).rpc("tools/list")["WWW-Authenticate"] == "Bearer"


def test_a_bearer_token_works_at_the_public_address(fen):
    holder = Holder(create_token(OWNER, "fen", "reader").secret, **THROUGH_PROXY, Origin=PUBLIC)
    assert holder.rpc("tools/list").status_code == holder.send("GET", "/api/v1/worlds").status_code == 200


@pytest.mark.parametrize("role", ["", "demo", "owner"])
def test_with_a_public_address_loopback_is_not_trusted(db, settings, role):
    settings.LORE_BOUND_HOST, settings.LORE_ANONYMOUS_ROLE = "127.0.0.1", role
    assert Holder().rpc("tools/list").status_code == Holder().send("GET", "/api/v1/worlds").status_code == 401


def test_a_grant_is_a_listed_token_of_one_world_and_role(fen):
    chat = Chat()
    answer = answer_in(browser_of("editor").post(chat.consent_page(), {"role": "editor", "proposes": "on"}))
    assert (answer["state"], answer["iss"]) == ("s t&te", PUBLIC)
    assert chat.exchange(answer["code"]).status_code == 200
    [token] = list_tokens(OWNER)
    assert (token.name, token.member.name) == ("Chat (editor)", "editor")
    assert (caller(chat).world_id, caller(chat).role, caller(chat).proposes) == ("fen", "editor", True)
    assert [world["world_id"] for world in chat.call("list_worlds")["worlds"]] == ["fen"]


def test_each_grant_keeps_its_own_context_through_a_refresh(fen):
    one = Chat().connect("editor")
    other = Chat(one.client_id).connect("editor")
    one.call("set_context", audience="player")
    assert one.refresh().status_code == 200
    assert not one.call("entity_context", entity="Spy") and other.call("entity_context", entity="Spy")


def test_no_token_is_stored_as_text(fen):
    chat = Chat().connect("editor")
    stored = repr([list(model.objects.values()) for model in (Token, AccessToken, RefreshToken)])
    assert chat.tokens["access_token"] not in stored and chat.tokens["refresh_token"] not in stored


@pytest.mark.parametrize(
    ("user", "offered"),
    [
        ("admin", "player reader editor owner"),
        ("editor", "player reader editor"),
        ("reader", "player reader"),
        ("player", "player"),
    ],
)
def test_nobody_grants_more_than_they_have(fen, user, offered):
    browser, page = browser_of(user), Chat().consent_page()
    assert re.findall('<option value="(.*?)"', browser.get(page).text) == offered.split()
    for role in ("player", "reader", "editor", "owner"):
        chosen = {"role": role, "_world": "fen", "characters": ["ada"] if user == "player" else ""}
        assert browser.post(page, chosen).status_code == (302 if role in offered else 200)
    assert browser.post(page, chosen | {"_world": "moor"}).status_code == (302 if user == "admin" else 404)


def test_a_player_chooses_among_their_own_characters(fen):
    assert caller(Chat().connect("player", role="player", characters=["bo"])).characters == ("bo",)
    whole = Chat().connect("player", role="player", characters=["ada", "bo"])
    browser, page = browser_of("player"), whole.consent_page()
    for other in ("cy", "spy", "nobody"):
        refused = browser.post(page, {"role": "player", "characters": [other]})
        assert f"{other} is not one of the available choices" in refused.text
    add_member(OWNER, "fen", "player", "player", ["Cy"])
    assert caller(whole).characters == ("cy",)
    assert not whole.call("entity_context", entity="Spy")


def test_a_gm_may_connect_a_chat_as_any_character(fen):
    assert caller(Chat().connect("reader", role="player", characters="Cy")).characters == ("cy",)


def test_the_page_shows_the_clients_words_as_text_and_where_access_goes(fen):
    chat = Chat()
    Application.objects.update(name="<b>Claude</b>")
    page = browser_of("reader").get(chat.consent_page())
    assert "&lt;b&gt;Claude" in page.text and "<b>Claude" not in page.text
    assert (
        "<strong>chat.example</strong>" in page.text and "frame-ancestors" in page["Content-Security-Policy"]
    )


def test_consent_needs_a_signed_in_user_and_their_own_form(fen):
    page = Chat().consent_page()
    assert stranger().post(page, {"role": "reader"})["Location"].startswith("/admin/login/")
    browser = Client(headers=THROUGH_PROXY, enforce_csrf_checks=True)
    browser.force_login(User.objects.get(username="owner"))
    assert browser.post(page, {"role": "reader"}).status_code == 403
    assert not Token.objects.exists()


def test_cancelling_tells_the_client_and_grants_nothing(fen):
    answer = answer_in(browser_of("owner").post(Chat().consent_page(), {"role": "owner", "refuse": ""}))
    assert answer == {"error": "access_denied", "state": "s t&te", "iss": PUBLIC}
    assert not Token.objects.exists()


@pytest.mark.parametrize(
    "fault",
    [
        {"code_challenge": None},
        {"code_challenge": "é" * 43},
        {"code_challenge_method": None},
        {"code_challenge_method": "plain"},
        {"response_type": "token"},
        {"response_type": "code token"},
        {"redirect_uri": f"{CALLBACK}/other"},
        {"redirect_uri": "https://["},
        {"client_id": "unknown"},
        {"state": "\0"},
        {"resource": "https://other.example/mcp"},
        {"resource": f"{PUBLIC}/api/v1"},
    ],
    ids=str,
)
def test_an_unsound_request_gets_no_code_and_no_redirect(fen, fault):
    assert browser_of("owner").post(Chat().consent_page(**fault), {"role": "reader"}).status_code == 400
    assert not Token.objects.exists()


@pytest.mark.parametrize("resource", [None, PUBLIC, f"{PUBLIC}/mcp/", f"{PUBLIC}:443/mcp?groups=core"])
def test_clients_may_spell_the_resource_and_scope_in_their_own_ways(fen, resource):
    chat, named = Chat(), {"resource": resource} if resource else {}
    code = chat.code("reader", asking={"resource": resource, "scope": "offline_access mcp"})
    assert chat.exchange(code, **named).json()["scope"] == "lore"
    assert chat.refresh(**named, scope="offline_access mcp").status_code == 200 and chat.is_let_in()


def test_a_code_works_once_for_the_client_that_has_its_verifier(fen):
    chat = Chat()
    code = chat.code("reader")
    assert Chat().exchange(code).json()["error"] == "invalid_grant"
    assert chat.exchange(code, code_verifier="w" * 50).json()["error"] == "invalid_grant"
    assert chat.exchange(code, resource="https://other.example/mcp").json()["error"] == "invalid_target"
    assert chat.exchange(code).status_code == 200
    assert chat.exchange(code).json()["error"] == "invalid_grant"


@pytest.mark.parametrize("kind", ["password", "client_credentials", "openid", ""])
def test_no_other_kind_of_grant_is_served(db, kind):
    assert Chat().ask(grant_type=kind).json()["error"] == "unsupported_grant_type"


def test_a_grant_holds_only_for_its_resource(fen, settings):
    chat = Chat().connect("owner", role="owner")
    assert chat.holder.send("GET", "/api/v1/worlds").status_code == 401
    assert chat.refresh(resource="https://other.example/mcp").json()["error"] == "invalid_target"
    assert chat.is_let_in()
    go_public(settings, f"{PUBLIC}:8443")
    assert chat.has_ended()


def test_an_access_token_lapses_and_a_refresh_replaces_it(fen):
    chat = Chat().connect("reader")
    first = chat.holder
    Token.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert 'error="invalid_token"' in first.rpc("tools/list")["WWW-Authenticate"]
    assert chat.refresh().status_code == 200 and chat.is_let_in()
    assert first.rpc("tools/list").status_code == 401


def test_a_reused_refresh_token_ends_its_grant_and_no_other(fen):
    chat = Chat().connect("reader")
    other, spent = Chat(chat.client_id).connect("reader"), chat.tokens["refresh_token"]
    chat.refresh()
    assert chat.refresh(refresh_token=spent).json()["error"] == "invalid_grant"
    assert chat.has_ended() and other.is_let_in()


def test_of_two_refreshes_at_once_only_the_first_is_answered(fen, monkeypatch):
    chat, save = Chat().connect("reader"), Validator.save_bearer_token

    def overtaken(*given):
        monkeypatch.setattr(Validator, "save_bearer_token", save)
        assert chat.refresh().status_code == 200
        save(*given)

    monkeypatch.setattr(Validator, "save_bearer_token", overtaken)
    assert chat.refresh().json()["error"] == "invalid_grant"
    assert chat.is_let_in()


def test_a_busy_store_spends_no_refresh_token(fen, monkeypatch):
    chat = Chat().connect("reader")
    with monkeypatch.context() as busy:
        busy.setattr(Token, "save", Mock(side_effect=OperationalError("database is locked")))
        refusal = chat.refresh()
    assert (refusal.status_code, refusal.json()["error"]) == (503, "temporarily_unavailable")
    assert chat.refresh().status_code == 200 and chat.is_let_in()


@pytest.mark.parametrize("kind", ["access_token", "refresh_token"])
def test_a_client_can_give_up_its_own_grant(fen, kind):
    chat = Chat().connect("reader")
    assert Chat().ask("/oauth/revoke", token=chat.tokens[kind]).status_code == 200 and chat.is_let_in()
    assert chat.ask("/oauth/revoke", token=chat.tokens[kind]).status_code == 200
    assert chat.has_ended() and Token.objects.get().revoked_at


def test_an_owner_or_its_own_user_can_end_a_grant(fen):
    one, other = Chat().connect("reader"), Chat().connect("editor")
    revoke_token(OWNER, "Chat (editor)")
    grant = {"grant": Token.objects.get(name="Chat (reader)").pk}
    browser_of("player").post("/admin/chats/", grant)
    assert "Chat (reader)" not in browser_of("player").get("/admin/chats/").text
    assert one.is_let_in() and other.has_ended()
    assert "Chat (reader)" in browser_of("reader").get("/admin/chats/").text
    browser_of("reader").post("/admin/chats/", grant)
    assert one.has_ended()


def test_a_grant_sinks_with_the_members_role_and_ends_with_the_membership(fen):
    chat, late = Chat().connect("editor", role="editor"), Chat()
    code = late.code("editor")
    add_member(OWNER, "fen", "editor", "player")
    assert chat.refresh().status_code == 200 and caller(chat).role == "player"
    remove_member(OWNER, "fen", "editor")
    add_member(OWNER, "fen", "editor", "editor")
    assert chat.has_ended() and late.exchange(code).json()["error"] == "invalid_grant"


def test_tidying_keeps_only_what_is_in_use(fen):
    used, idle, uncollected, unused = Chat().connect("owner"), Chat().connect("editor"), Chat(), Chat()
    uncollected.code("reader")
    long_ago = timezone.now() - timedelta(days=91)
    Application.objects.update(created=long_ago)
    Token.objects.update(created_at=long_ago)
    Token.objects.filter(name="Chat (editor)").update(expires_at=long_ago)
    AccessToken.objects.filter(application__client_id=idle.client_id).update(expires=long_ago)
    new = Chat()
    tidy_grants()
    assert [token.name for token in Token.objects.filter(revoked_at=None)] == ["Chat (owner)"]
    kept = set(Application.objects.values_list("client_id", flat=True))
    assert {used.client_id, new.client_id} <= kept and not {idle.client_id, unused.client_id} & kept
    assert used.refresh().status_code == 200


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_a_restore_keeps_only_the_grants_that_have_not_moved_on_and_a_reset_none(fen, tmp_path):
    still, refreshed, revoked = (Chat().connect(user) for user in ("owner", "editor", "reader"))
    call_command("backup", tmp_path / "backup.zip")
    spent = refreshed.tokens
    refreshed.refresh()
    revoke_token(OWNER, "Chat (reader)")
    call_command("restore", tmp_path / "backup.zip", yes=True)
    refreshed.tokens = spent
    assert refreshed.has_ended() and revoked.has_ended()
    assert still.is_let_in() and still.refresh().status_code == 200

    call_command("reset", yes=True)
    assert not still.is_let_in() and still.refresh().json()["error"] == "invalid_client"
    assert not (Application.objects.exists() or RefreshToken.objects.exists())


@pytest.mark.slow
def test_a_command_loads_the_toolkit_only_if_it_needs_its_tables(new_lore):
    (new_lore.folder / "fen").mkdir()
    (new_lore.folder / "fen" / "Ada.md").write_text("She keeps bees.")
    assert "oauthlib" not in new_lore.run("ingest", "fen", PYTHONPROFILEIMPORTTIME="1").stderr

    shell = ("shell", "--no-imports", "-c")
    clients = "from oauth2_provider.models import Application; clients = Application.objects"
    new_lore.run(*shell, f"{clients}; clients.create(client_secret='', hash_client_secret=False)")
    new_lore.run("reset", "--yes")
    assert new_lore.run(*shell, f"{clients}; print(clients.count())").stdout == "0\n"
