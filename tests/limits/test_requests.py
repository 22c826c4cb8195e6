"""The limits on a request, over /mcp, the REST API, the admin and stdio."""

import json
from contextlib import closing
from http.client import HTTPConnection

import anyio
import pytest
from mcp import Client, MCPError, StdioServerParameters

from tests.support.bombs import MB, alias_bomb, nested, zip_bomb
from tests.support.processes import eventually

pytestmark = pytest.mark.slow

UPLOAD = "/ingest/structured?world=w&name="
PLAIN_CALL = b'{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "list_worlds"}}'
REQUEST_LIMIT = "4 MB at most (LORE_MAX_REQUEST_MB)"


@pytest.fixture(scope="module")
def installation(capped):
    # A rate that the slowest machine can pass. Only tokens are held to it.
    lore = capped(megabytes=1000, seconds=60, LORE_MAX_REQUESTS_PER_SECOND="1", LORE_MAX_NOTE_MB="1")
    (lore.folder / "Ada.md").write_text("A smith.")
    lore.run("ingest", "Ada.md", "--world", "w")
    return lore


@pytest.fixture(scope="module")
def server(installation):
    with installation.serving() as running:
        yield running


def reply_to_endless(server, path, megabytes, **headers):
    """Sends this much of a body that never ends, so only a refusal that does not wait for the end arrives."""
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=120)) as connection:
        connection.putrequest("POST", path)
        for name, value in ({"content_type": "application/json", "content_length": 2**40} | headers).items():
            if value:
                connection.putheader(name.replace("_", "-"), value)
        connection.endheaders()
        piece = b"%x\r\n%s\r\n" % (MB, b" " * MB) if "transfer_encoding" in headers else b" " * MB
        for _ in range(megabytes):
            connection.send(piece)
        reply = connection.getresponse()
        return reply.status, reply.read().decode()


def test_a_request_may_be_4_mb_and_not_a_byte_more(server):
    ping = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"}).encode()
    lookup = b'{"query": "Ada"}'
    for path, body in (("/mcp", ping), ("/mcp", PLAIN_CALL), ("/api/v1/tools/lookup", lookup)):
        assert server.send("POST", path, body.ljust(4 * MB))[0] == 200
        for size in (4 * MB + 1, 30 * MB):
            status, _, text = server.send("POST", path, body.ljust(size))
            assert (status, REQUEST_LIMIT in text) == (413, True)


@pytest.mark.parametrize(
    ("path", "megabytes", "headers", "refusal"),
    [
        ("/mcp", 5, {}, REQUEST_LIMIT),
        ("/mcp", 5, {"content_length": None, "transfer_encoding": "chunked"}, REQUEST_LIMIT),
        (UPLOAD + "a.csv", 205, {"content_type": "text/csv"}, "200 MB at most (LORE_MAX_FILE_MB)"),
        (
            "/admin/import/",
            205,
            {"content_type": "multipart/form-data; boundary=b"},
            "200 MB (LORE_MAX_FILE_MB)",
        ),
    ],
)
def test_a_body_is_not_taken_in_beyond_its_limit(server, path, megabytes, headers, refusal):
    status, text = reply_to_endless(server, path, megabytes, **headers)
    assert (status, refusal in text) == (413, True), text


def test_a_form_of_the_admin_is_a_request_too(server):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    status, _, text = server.send("POST", "/admin/login/", b"a" * (4 * MB + 1), form)
    assert (status, "4 MB (LORE_MAX_REQUEST_MB)" in text) == (413, True)


@pytest.mark.parametrize(
    ("files", "size", "refusal"),
    [
        (1025, MB, "1,024 MB. Split it, or raise LORE_MAX_UNPACKED_MB"),
        (200_001, 1, "200,000 files. Split it, or raise LORE_MAX_UNPACKED_FILES"),
    ],
)
def test_an_uploaded_zip_bomb_is_refused(server, files, size, refusal):
    zipped = {"Content-Type": "application/zip"}
    status, _, text = server.send("POST", UPLOAD + "a.zip", zip_bomb(files, size), zipped)
    assert (status, refusal in text) == (413, True), text


def test_text_given_to_a_tool_is_held_to_the_limits_on_files(server):
    for tool, arguments, refusal in (
        (
            "add_lore_source",
            {"title": "Long", "text": "a" * (MB + 1)},
            "1 MB. Split it, or raise LORE_MAX_NOTE_MB",
        ),
        ("add_lore_source", {"title": "a.yaml", "text": "kind: timeline\n" + nested(65)}, "64 deep"),
        (
            "add_lore_source",
            {"title": "a.yaml", "text": "kind: timeline\n" + alias_bomb(30)},
            "100,000 values",
        ),
    ):
        assert refusal in server.call(tool, **arguments)["error"]


def test_json_that_is_all_brackets_is_refused(server):
    for path in ("/mcp", "/api/v1/tools/lookup"):
        assert server.send("POST", path, b"[" * 4 * MB)[0] == 400


def test_a_page_holds_1000_results_at_most(server):
    assert len(server.call("list_entities", limit=1000)["entities"]) == 1
    assert (
        "limit: Input should be less than or equal to 1000"
        in server.call("list_entities", limit=1001)["error"]
    )
    status, _, text = server.send("GET", "/api/v1/worlds/w/entities?limit=1001")
    assert (status, "less than or equal to 1000" in text) == (400, True)


def test_a_token_is_held_to_its_rate(installation, server):
    token = installation.run("token", "create", "--world", "w", "--role", "reader").stdout.strip()

    def refusal(path, body):
        status, headers, text = server.send("POST", path, body, {"Authorization": f"Bearer {token}"})
        return status == 429 and headers["Retry-After"] and text

    for request in (("/mcp", {}), ("/mcp", PLAIN_CALL), ("/api/v1/tools/list_entities", {})):
        assert "LORE_MAX_REQUESTS_PER_SECOND" in eventually(lambda request=request: refusal(*request))


def test_stdio_refuses_a_large_request_and_goes_on(installation):
    program, *arguments = installation.command
    process = StdioServerParameters(command=program, args=[*arguments, "mcp"], env=installation.env)

    async def ask():
        async with Client(process) as client:
            with pytest.raises(MCPError, match="LORE_MAX_REQUEST_MB"):
                await client.call_tool("add_lore_source", {"title": "a.csv", "text": "a" * 4 * MB})
            return await client.call_tool("list_entities", {})

    assert len(anyio.run(ask).structured_content["entities"]) == 1
