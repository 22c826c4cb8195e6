import json
from base64 import urlsafe_b64encode

import pytest
from django.db import OperationalError

from lore_base import sql
from tests.support.api import Api, refusal


def cursor(*parts):
    return urlsafe_b64encode(json.dumps(parts).encode()).decode()


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("worlds/w/entities?limit=0", (400, "limit")),
        ("worlds/w/entities?limit=1001", (400, "limit")),
        ("worlds/w/entities?at_time=whenever", (400, "at_time")),
        ("worlds/w/entities?typ=Person", (400, "typ")),
        ("worlds/w/entities?type=Person&type=Faction", (400, "type")),
        ("worlds/w/entities?where=rank", (400, "where")),
        ("worlds/w/entities?tag=%00", (400, "tag")),
        ("worlds/w/entities?audience=all", (400, "audience")),
        ("worlds/w/entities?cursor=é", (400, "cursor")),
        (f"worlds/w/entities?cursor={cursor(1, 'a')}", (400, "cursor")),
        (f"worlds/w/entities?cursor={cursor(chr(0xD800), 'a')}", (400, "cursor")),
        (f"worlds/w/facts?cursor={cursor(10**30, 'a')}", (400, "cursor")),
        ("worlds/w/facts?relation=LIKES", (400, "relation")),
        ("worlds/w/facts?subject=Nobody", (404, "subject")),
        ("worlds/w/facts/0000", (404, "id")),
        ("worlds/w/entities/%00", (400, "id")),
        ("worlds/%20/entities", (404, None)),
        ("worlds/x/entities", (404, None)),
        ("worlds/w/jobs?audience=player", (403, None)),
        ("worlds/w/nothing", (404, None)),
        ("/api/v2/", (404, None)),
    ],
)
def test_a_bad_read_names_its_field(api, world, path, expected):
    assert refusal(api.send("GET", path)) == expected


@pytest.mark.parametrize(
    ("body", "field"),
    [
        (b"{", "body"),
        (b"[]", "body"),
        (b"\xff\xfe\xfd", "body"),
        (b"[" * 100_000, "body"),
        (b'{"query": NaN}', "body"),
        (b'{"query": "\\ud800"}', "body"),
        (b'{"query": %s}' % (b"9" * 5000), "body"),
        (b"", "query"),
        (b'{"query": "a", "limit": "many"}', "limit"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_body_names_its_field(api, world, body, field):
    assert refusal(api.send("POST", "tools/lookup", body)) == (400, field)


def test_method_type_and_size(api, world, settings):
    wrong_method = api.send("DELETE", "worlds")
    assert (wrong_method.status_code, wrong_method["Allow"]) == (405, "GET, POST, HEAD, OPTIONS")
    assert refusal(api.send("POST", "tools/lookup", b"query=a", kind="text/plain")) == (415, "Content-Type")
    assert api.send("POST", "tools/look_up", {}).status_code == 404
    settings.LORE_MAX_REQUEST_MB = 1
    too_large = api.send("POST", "tools/lookup", {"query": "a" * 2**20})
    assert too_large.status_code == 413
    assert "LORE_MAX_REQUEST_MB" in too_large.json()["detail"]


def test_a_browser_gets_json_too(api, world):
    reply = api.send("GET", "worlds/w/entities/nobody", headers={"Accept": "text/html"})
    assert (reply.status_code, reply["Content-Type"]) == (404, "application/json")


@pytest.mark.parametrize("path", ["worlds", "tools/list_worlds", "/ingest/structured", "nothing"])
def test_a_web_page_cannot_act_without_a_token(api, path):
    reply = api.send("POST", path, {"name": "x"}, headers={"Origin": "https://elsewhere.example"})
    assert (reply.status_code, reply["WWW-Authenticate"]) == (401, "Bearer")


def test_too_many_requests(api, world, settings):
    settings.LORE_MAX_REQUESTS_PER_SECOND = 0
    reply = Api.holding("reader").send("GET", "worlds")
    assert (reply.status_code, reply["Retry-After"]) == (429, "1")


def test_a_store_that_is_away_is_503(api, monkeypatch):
    def away(*arguments, **options):
        raise OperationalError("unable to open database file")

    monkeypatch.setattr(sql, "rows", away)
    reply = api.send("GET", "worlds")
    assert (reply.status_code, reply.json()["code"]) == (503, "store_unavailable")
