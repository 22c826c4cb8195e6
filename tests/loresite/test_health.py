import json

import pytest

from entities.jobs import submit
from loresite.health import health
from tests.support.processes import free_port
from tests.support.worlds import OWNER, note


def test_waiting_jobs_are_counted_and_no_world_is_named(vault):
    vault.world_id = "zerelda"
    vault.sync({"Ada.md": note(type="person")})
    submit("ingest", caller=OWNER, world_id="zerelda")
    report = health()
    assert (report["status"], report["graph"]["lag"], report["jobs"]["queued"]) == ("ok", 0, 1)
    assert "zerelda" not in json.dumps(report)


@pytest.mark.stack
def test_the_lag_is_in_revisions(neo4j, vault):
    vault.sync({"Ada.md": note(type="person")})
    with neo4j.paused():
        vault.sync({"Bo.md": note(type="person")}).sync({"Cy.md": note(type="person")})
    report = health()
    assert (report["status"], report["graph"]) == (
        "degraded",
        {"state": "behind", "lag": 2, "backend": "neo4j"},
    )


def test_a_server_starts_and_answers_with_redis_and_neo4j_down(lore):
    services = {
        "REDIS_URL": f"redis://:hunter2@127.0.0.1:{free_port()}/0",
        "LORE_GRAPH_BACKEND": "neo4j",
        "LORE_NEO4J_URI": f"bolt://neo4j:hunter2@127.0.0.1:{free_port()}",
    }
    with lore.serving("--demo", **services) as server:
        status, headers, text = server.send("GET", "/healthz", headers={"X-Forwarded-For": "elsewhere"})
        assert "error" not in server.call("entity_context", entity="Roland Raventhorne")
    assert (status, "no-store" in headers["Cache-Control"]) == (200, True)
    assert json.loads(text) == {
        "status": "degraded",
        "store": {"state": "ok", "backend": "sqlite"},
        "graph": {"state": "down", "lag": None, "backend": "neo4j"},
        "queue": {"state": "down", "backend": "redis"},
        "workers": {"state": "unknown"},
        "jobs": {"state": "ok", "queued": 0, "running": 0, "longest_wait_seconds": 0},
    }
    log = (lore.folder / "serve.log").read_text()
    assert "Redis does not answer" in log and "Neo4j at" in log and "hunter2" not in log


@pytest.mark.slow
@pytest.mark.parametrize(("role", "local"), [("", 200), ("none", 401)])
def test_web_workers_keep_the_rule_for_requests_without_a_token(lore, role, local):
    ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
    with lore.serving("--workers", 2, LORE_ANONYMOUS_ROLE=role) as server:
        assert {server.send("POST", "/mcp", ping)[0] for _ in range(20)} == {local}
        assert {server.send("POST", "/mcp", ping, {"Via": "a proxy"})[0] for _ in range(20)} == {401}
        assert json.loads(server.send("GET", "/healthz")[2])["status"] == "ok"
