import json
from pathlib import Path

import pytest

from entities.access.server_token import server_token
from loresite.greeting import greeting


@pytest.fixture
def installed(db, settings, monkeypatch):
    settings.DATABASE_URL = ""
    monkeypatch.setattr("shutil.which", lambda name, path: r"C:\Lore\lore.exe")


def over_http(url):
    return {"type": "http", "url": url, "headers": {"Authorization": f"Bearer {server_token()}"}}


def servers(lines):
    return [json.loads(line)["mcpServers"]["lore"] for line in lines if "mcpServers" in line]


def test_it_gives_settings_that_reach_this_vault_and_store_over_stdio(
    installed, settings, monkeypatch, tmp_path
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LORE_HOME", "relative")
    vault = tmp_path.resolve() / "Mes Étés"
    assert servers(greeting("127.0.0.1", 9000, Path(vault.name), "mine")) == [
        over_http("http://127.0.0.1:9000/mcp"),
        {
            "command": r"C:\Lore\lore.exe",
            "args": ["mcp", "--watch", str(vault), "--world", "mine"],
            "env": {"LORE_HOME": str(settings.LORE_HOME)},
        },
    ]


def test_a_shared_store_is_offered_over_http_only(installed, settings, tmp_path):
    settings.DATABASE_URL = "postgresql://lore:word@db/lore"
    assert servers(greeting("::1", 9000, tmp_path)) == [over_http("http://[::1]:9000/mcp")]


def test_the_command_for_another_link_names_an_unusual_port(installed, settings):
    assert "`lore signin --url http://127.0.0.1:9000`" in "\n".join(greeting("0.0.0.0", 9000))
    assert "`lore signin`" in "\n".join(greeting("127.0.0.1", settings.LORE_HTTP_PORT))


def test_the_address_for_hosted_chats_is_given(installed, settings):
    settings.LORE_PUBLIC_URL = "https://lore.example"
    assert "https://lore.example/mcp" in "\n".join(greeting("127.0.0.1", 9000))
