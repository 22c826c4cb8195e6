"""A call that skips the SDK's transport gets the reply that the SDK would have sent."""

import json

import pytest
from asgiref.sync import sync_to_async
from django.test import Client
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS, MODERN_PROTOCOL_VERSIONS

from mcp_api import answers, views
from tests.support.worlds import Vault, note

MODERN = MODERN_PROTOCOL_VERSIONS[-1]
VERSIONS = [None, *HANDSHAKE_PROTOCOL_VERSIONS, *MODERN_PROTOCOL_VERSIONS]
KEY = "io.modelcontextprotocol/"
META = {f"{KEY}protocolVersion": MODERN, f"{KEY}clientCapabilities": {}}
ASKED = {"relation": "MEMBER_OF", "subject": "Åda", "object": "Guild", "at_time": "230"}


@pytest.fixture
def both_ways(db, tmp_path, settings, monkeypatch):
    """Sends a request twice, and gives the reply and whether it skipped the SDK."""
    settings.LORE_ANONYMOUS_ROLE = "owner"
    Vault(tmp_path / "fen", "fen").sync({"Åda.md": note(born=200, died=260, faction="Guild")})
    monkeypatch.setattr(answers, "in_store_thread", lambda run, *given, **_: sync_to_async(run)(*given))
    recognise = views.plain_call

    def send(version, *, params=None, envelope=None, headers=None, method="POST", media="application/json"):
        given = {"name": "was_true_at", "arguments": ASKED, **({"_meta": META} if version == MODERN else {})}
        given |= params or {}
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": given} | (envelope or {})
        sent = {"Host": "localhost", **({"MCP-Protocol-Version": version} if version else {})}
        sent |= {"Mcp-Method": "tools/call", "Mcp-Name": given["name"]} if version == MODERN else {}
        calls, replies = [], []
        for way in (lambda *request: calls.append(recognise(*request)) or calls[0], lambda *_: None):
            monkeypatch.setattr(views, "plain_call", way)
            got = Client().generic(method, "/mcp", json.dumps(message), media, headers=sent | (headers or {}))
            body = got.json() if got["Content-Type"] == "application/json" else got.content
            replies.append((got.status_code, got["Content-Type"], body))
        assert replies[0] == replies[1]
        return replies[0][2], calls[0] is not None

    return send


def test_every_revision_gets_the_same_answer_and_the_same_tool_error(both_ways):
    for version in VERSIONS:
        reply, was_plain = both_ways(version, envelope={"id": 'é"1'})
        answer = reply["result"]["structuredContent"]
        assert (was_plain, reply["id"], answer["was_true"], answer["valid_from"]) == (True, 'é"1', True, None)
        reply, was_plain = both_ways(version, params={"arguments": {"subject": 7}})
        assert (was_plain, reply["result"]["isError"]) == (True, True)
    assert both_ways(None, params={"_meta": {"progressToken": 4}})[1]


def test_a_picture_goes_to_the_view_and_not_to_the_model(both_ways):
    for version in VERSIONS:
        reply, was_plain = both_ways(version, params={"name": "show", "arguments": {"picture": "graph"}})
        markup = reply["result"].pop("_meta")["lore/show"]["html"]
        assert was_plain and markup not in json.dumps(reply)


def test_what_is_unusual_is_left_to_the_sdk(both_ways):
    unusual = [
        {"envelope": {"id": True}},
        {"envelope": {"id": None}},
        {"envelope": {"id": 1.5}},
        {"envelope": {"jsonrpc": "1.0"}},
        {"envelope": {"result": {}}},
        {"params": {"name": "no_such_tool"}},
        {"params": {"arguments": []}},
        {"params": {"arguments": None}},
        {"params": {"_meta": 3}},
        {"params": {"_meta": META | {"progressToken": []}}},
        {"params": {"task": {}}},
        {"headers": {"MCP-Protocol-Version": "1999-01-01"}},
        {"method": "PUT"},
        {"media": "text/plain"},
    ]
    for version in (None, MODERN):
        for change in unusual:
            assert not both_ways(version, **change)[1], change
    for headers in ({"Mcp-Name": "lookup"}, {"Mcp-Method": "ping"}, {"Mcp-Name": "was_true_at,was_true_at"}):
        reply, was_plain = both_ways(MODERN, headers=headers)
        assert ("error" in reply, was_plain) == (True, False)


def test_a_fault_of_ours_is_not_quoted(both_ways, monkeypatch):
    monkeypatch.setattr(answers, "run_tool", lambda *_: {}["a secret"])
    reply, was_plain = both_ways(MODERN)
    assert (was_plain, reply["error"]) == (True, {"code": -32603, "message": "Internal server error"})
