"""The official SDKs' clients sign in through a real browser, behind nginx with TLS."""

import json
import os
import sqlite3
import ssl
import subprocess
import sys
import threading
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import httpx2
import pytest
from playwright.sync_api import expect

from tests.support.browser import PASSWORD, add_users, follow, screenshots
from tests.support.nginx import certificate_for_localhost, nginx_before
from tests.support.node import needs_micromamba, node, node_modules
from tests.support.processes import Installation, free_port

CLIENTS = Path(__file__).with_name("sdk_clients")
TYPESCRIPT_SDK = "@modelcontextprotocol/client@2.6.0"
HEADERS = "proxy_set_header Host $http_host; proxy_set_header X-Forwarded-Proto $scheme;"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("public"), free_port()
    url, certificate = f"https://localhost:{port}", certificate_for_localhost(folder)
    lore = Installation(folder, LORE_PUBLIC_URL=url).migrated()
    for world in ("fen", "moor"):
        (folder / world).mkdir()
        (folder / world / "Ada.md").write_text("She keeps bees.")
        lore.run("ingest", folder / world)
    add_users(lore)
    trust = ssl.create_default_context(cafile=certificate)
    with (
        lore.serving() as server,
        nginx_before(server, folder, HEADERS, port=port, certificate=certificate),
        httpx2.Client(base_url=url, verify=trust, trust_env=False, timeout=60) as http,
    ):
        yield SimpleNamespace(url=url, certificate=certificate, lore=lore, http=http)
    assert "Traceback" not in (folder / "serve.log").read_text()


class CalledBack(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b"Connected.")


@pytest.fixture(scope="module")
def callback():
    with ThreadingHTTPServer(("127.0.0.1", 0), CalledBack) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/callback"
        server.shutdown()


@contextmanager
def running(sdk, site, callback):
    """Gives a function that sends the client a line, if any, and returns what it says next."""
    command, env = [sys.executable, CLIENTS / "client.py"], dict(os.environ)
    if sdk == "typescript":
        command = [node(), CLIENTS / "client.cjs"]
        env |= {"NODE_PATH": str(node_modules(TYPESCRIPT_SDK)), "NODE_EXTRA_CA_CERTS": str(site.certificate)}
    command += [f"{site.url}/mcp", callback, site.certificate]
    with subprocess.Popen(
        command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as client:

        def reply_to(line=None):
            if line is not None:
                print(line, file=client.stdin, flush=True)
            return json.loads(client.stdout.readline())

        try:
            yield reply_to
        finally:
            client.kill()


def let_access_tokens_lapse(site):
    with (
        closing(sqlite3.connect(Path(site.lore.env["LORE_HOME"], "lore.sqlite3"), timeout=60)) as store,
        store,
    ):
        store.execute("UPDATE token SET expires_at = '2001-01-01 00:00:00'")


def status_of(site, tokens, path="/mcp"):
    ping = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    signed = {"Authorization": f"Bearer {tokens['access_token']}"}
    return site.http.post(path, json=ping, headers=signed).status_code


def refusal_of_refresh(site, tokens, **more):
    form = {name: tokens[name] for name in ("client_id", "refresh_token")}
    return site.http.post("/oauth/token", data={"grant_type": "refresh_token", **form, **more}).json()[
        "error"
    ]


@pytest.mark.parametrize("sdk", ["python", pytest.param("typescript", marks=needs_micromamba)])
def test_from_a_bare_address_to_a_tool_call(site, callback, browser, sdk):
    page = browser.open(site, ignore_https_errors=True)
    with running(sdk, site, callback) as reply_to:
        page.goto(reply_to())
        page.fill("[name=username]", "editor")
        page.fill("[name=password]", PASSWORD)
        follow(page.get_by_role("button", name="Sign in"))
        expect(page.get_by_text("Connect Test chat?")).to_be_visible()
        follow(page.get_by_role("link", name="moor"))
        page.get_by_label("Role").select_option("editor")
        page.get_by_label("Proposals only").check()
        screenshots(page, "connect")
        page.get_by_role("button", name="Allow").click()
        page.wait_for_url(f"{callback}?*")
        first = reply_to(page.url)
        let_access_tokens_lapse(site)
        second = reply_to("again")

    assert all(cookie["secure"] for cookie in page.context.cookies())
    assert [world["world_id"] for world in first["result"]["worlds"]] == ["moor"]
    assert second["result"] == first["result"] and second["refresh_token"] != first["refresh_token"]
    assert (status_of(site, first), status_of(site, second)) == (401, 200)
    assert status_of(site, second, "/api/v1/tools/list_worlds") == 401
    assert refusal_of_refresh(site, second, resource="https://other.example/mcp") == "invalid_target"

    # Each client's grant ends in another way.
    if sdk == "python":
        assert refusal_of_refresh(site, first) == "invalid_grant"
    else:
        page.goto("/admin/chats/")
        screenshots(page, "chats")
        follow(page.get_by_role("button", name="Disconnect"))
    assert (status_of(site, second), refusal_of_refresh(site, second)) == (401, "invalid_grant")
