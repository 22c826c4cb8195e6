"""`/mcp` and stdio on real processes, through plain HTTP and the SDK's own client."""

import json
import os
import subprocess
import sys
from pathlib import Path

import anyio
import jsonschema
import pytest
from mcp import Client, MCPError, StdioServerParameters

from lore_tools.registry import find_tool
from lore_tools.schemas import result_schema
from tests.support.processes import LORE, Installation, eventually
from tests.support.worlds import Vault, note

ROLAND = {"relation": "MEMBER_OF", "subject": "Roland Raventhorne", "object": "House Raventhorne"}
YEAR = "3rd_age.year_345"
HELLO = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {}}
# This one skips the SDK's transport.
PLAIN = HELLO | {"method": "tools/call", "params": {"name": "list_worlds"}}


@pytest.fixture(scope="module")
def installation(tmp_path_factory):
    return Installation(tmp_path_factory.mktemp("lore")).migrated()


@pytest.fixture(scope="module")
def server(installation):
    with installation.serving("--demo") as running:
        yield running


@pytest.mark.parametrize(
    ("relation", "subject", "target", "source"),
    [
        ("MEMBER_OF", "Roland Raventhorne", "House Raventhorne", "Roland Raventhorne.md"),
        ("SIBLING_OF", "Roland Raventhorne", "Aldric Raventhorne", "Roland Raventhorne.md"),
        ("PART_OF", "Voldramir", "Underdark", "Voldramir.md"),
        ("MEMBER_OF", "Elysia Petalbrooke", "Petalbrooke Enclave", "Elysia Petalbrooke.md"),
    ],
)
def test_the_demo_answers_with_no_handshake(server, relation, subject, target, source):
    asked = {"relation": relation, "subject": subject, "object": target, "at_time": YEAR}
    answer = server.call("was_true_at", **asked)
    expected = {**asked, "was_true": True, "valid_from": None, "valid_until": None, "confidence": 1.0}
    assert {key: answer[key] for key in expected} == expected
    assert [path.rpartition("/")[2] for path in answer["sources"]] == [source]
    jsonschema.validate(answer, result_schema(find_tool("was_true_at")))


@pytest.mark.parametrize("accept", ["application/json", "*/*", "application/json, text/event-stream"])
def test_an_empty_initialize_is_answered_in_json(server, accept):
    status, _, text = server.send("POST", "/mcp", HELLO, {"Accept": accept})
    assert (status, json.loads(text)["result"]["serverInfo"]["name"]) == (200, "lore-engine")


def test_a_client_that_accepts_only_events_gets_one_frame(server):
    _, headers, text = server.send("POST", "/mcp", HELLO, {"Accept": "text/event-stream"})
    head, _, data = text.partition("data: ")
    assert (headers["Content-Type"], head, text[-2:]) == ("text/event-stream", "event: message\n", "\n\n")
    assert json.loads(data)["id"] == 1


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"\xff\xfe",
        b"[]",
        b'"initialize"',
        b'["initialize",' + b"[" * 100_000,
        b'{"jsonrpc":"2.0","id":1}',
        b'{"jsonrpc":"2.0","id":{},"method":"initialize"}',
        b'{"jsonrpc":"2.0","id":1,"method":"no/such"}',
        b'{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":7}}',
        b'{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"lookup","arguments":[]}}',
        b'{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"lookup","arguments":{"query":"\\ud800"}}}',
    ],
    ids=range(12),
)
def test_malformed_json_rpc_gets_the_protocols_error(server, body):
    status, _, text = server.send("POST", "/mcp", body)
    assert status < 500
    assert json.loads(text)["error"]["code"] in (-32700, -32600, -32601, -32602)


def test_an_oversized_request_is_refused_with_its_setting(server):
    status, _, text = server.send("POST", "/mcp", b" " * (4 * 2**20 + 1))
    assert (status, "LORE_MAX_REQUEST_MB" in text) == (413, True)


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "lore.example"},
        {"Host": "127.0.0.1.example"},
        {"X-Forwarded-For": "127.0.0.1"},
        {"Forwarded": "for=127.0.0.1"},
        {"Authorization": "Bearer made-up"},
    ],
    ids=str,
)
def test_a_request_that_may_not_be_local_needs_a_token(server, headers):
    assert [server.send("POST", "/mcp", message, headers)[0] for message in (HELLO, PLAIN)] == [401, 401]


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://lore.example"},
        {"Origin": "https://lore.example", "Authorization": "Bearer made-up"},
        {"Origin": "http://lore.example", "Host": "lore.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
    ids=str,
)
def test_a_page_of_another_origin_is_forbidden(server, headers):
    for message in (HELLO, PLAIN):
        status, _, text = server.send("POST", "/mcp", message, headers)
        assert (status, "LORE_CORS_ORIGINS" in text) == (403, True)
        assert server.send("POST", "/mcp", message, {"Origin": server.url})[0] == 200


@pytest.mark.parametrize(("mode", "no_resource"), [("auto", -32602), ("legacy", -32002)])
def test_what_is_unknown_gets_the_code_of_the_clients_revision(server, mode, no_resource):
    async def ask():
        async with Client(f"{server.url}/mcp", mode=mode) as client:
            with pytest.raises(MCPError, match="Did you mean lookup") as tool:
                await client.call_tool("lokup", {})
            with pytest.raises(MCPError) as resource:
                await client.read_resource("lore://default/nobody")
            assert (await client.call_tool("lookup", {"query": "a", "world_id": "none"})).is_error
        return tool.value.code, resource.value.code, resource.value.data

    assert anyio.run(ask) == (-32602, no_resource, {"uri": "lore://default/nobody"})


async def use_the_tools(client):
    async with client:
        tools = {tool.name for tool in (await client.list_tools()).tools}
        answer = await client.call_tool("was_true_at", {**ROLAND, "at_time": YEAR})
        failure = await client.call_tool("entity_context", {"entity": "Rolan Raventhorn"})
        secret = await client.call_tool("entity_context", {"entity": "Forged Leave", "audience": "gm"})
    assert {"lookup", "was_true_at", "state_at", "list_worlds"} <= tools
    assert answer.structured_content["was_true"]
    assert json.loads(answer.content[0].text) == answer.structured_content
    assert failure.is_error
    assert "Roland Raventhorne" in failure.content[0].text
    return not secret.is_error


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_sdk_client_over_http(server, mode):
    assert anyio.run(use_the_tools, Client(f"{server.url}/mcp", mode=mode))


def test_the_sdk_client_over_stdio_cannot_widen_a_players_view(server, installation):
    arguments = [*LORE[1:], "mcp", "--role", "player"]
    process = StdioServerParameters(command=LORE[0], args=arguments, env=installation.env)
    assert not anyio.run(use_the_tools, Client(process))


def test_stdio_keeps_its_wire_from_prints_and_children():
    script = """
import anyio, subprocess, sys
from mcp_api.standard_streams import Input, Output

async def main():
    given, out = Input(), Output()
    print("stray", flush=True)
    subprocess.run([sys.executable, "-c", "import sys; print('child', len(sys.stdin.read()))"])
    async for line in given:
        await out.write(line)
        await out.flush()

anyio.run(main)
"""
    # Longer than a pipe holds, and not all of it UTF-8.
    sent = "é".encode() * 200_000 + b"\n\n\xff\nno end"
    done = subprocess.run(
        [sys.executable, "-c", script], input=sent, capture_output=True, cwd=Path(LORE[1]).parent, check=True
    )
    assert done.stdout == sent.replace(b"\xff", "\ufffd".encode())
    assert done.stderr.split() == [b"stray", b"child", b"0"]


@pytest.mark.slow
@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="Windows has another error for a broken pipe")
def test_stdio_ends_quietly_when_its_client_stops_reading(server, installation):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*LORE, "mcp"], env=installation.env, bufsize=0, **pipes) as process:
        try:
            process.stdout.close()
            process.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
            # With its input still open.
            assert process.wait(60) == 0
        finally:
            process.kill()
        assert b"Traceback" not in process.stderr.read()


def test_a_watched_vault_is_followed_and_outlives_a_bad_config(lore, tmp_path):
    vault = Vault(tmp_path / "notes").write({"People/Ada.md": note(born=200)})
    with lore.serving("--watch", vault.folder) as server:

        def exists():
            return server.call("state_at", entity="Ada", at_time="250").get("exists")

        assert eventually(exists) == "yes"
        vault.write({"lore.yaml": "nmae: x"})
        eventually(lambda: "lore.yaml:1" in (lore.folder / "serve.log").read_text())
        vault.write({"lore.yaml": None, "People/Ada.md": note(born=200, died=210)})
        eventually(lambda: exists() == "no")
