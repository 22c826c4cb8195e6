"""A Neo4j that is wrongly named, down or frozen."""

import select
import socket
import threading
from urllib.parse import urlsplit

import pytest
from django.core.exceptions import ImproperlyConfigured

from entities.graph.neo4j import (
    GraphUnavailable,
    backend,
    check_connection,
    connection,
    graph_status,
    project,
)
from tests.support.statements import saying, walked, write

FACT = ("a", "RULES", "b")


class Relay:
    """Passes one connection on to the test's Neo4j, until it is frozen or closed."""

    def __init__(self, uri):
        parts = urlsplit(uri)
        self.frozen = False
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.uri = uri.replace(
            f"{parts.hostname}:{parts.port}", f"127.0.0.1:{self.listener.getsockname()[1]}"
        )
        threading.Thread(target=self._relay, args=[(parts.hostname, parts.port)], daemon=True).start()

    def _relay(self, server_address):
        with (
            self.listener,
            self.listener.accept()[0] as client,
            socket.create_connection(server_address) as server,
        ):
            while data := (ready := select.select([client, server], [], [])[0][0]).recv(65536):
                if not self.frozen:
                    (server if ready is client else client).sendall(data)


@pytest.mark.parametrize(
    ("uri", "address"),
    [
        ("bolt://neo4j:p%40ss@db:1", ("bolt://db:1", ("neo4j", "p@ss"), None)),
        ("bolt://db", ("bolt://db:7687", None, None)),
        ("neo4j+s://u:p@[::1]:9/lore", ("neo4j+s://[::1]:9", ("u", "p"), "lore")),
    ],
)
def test_uris(uri, address):
    assert connection.address_of(uri) == address


@pytest.mark.parametrize(
    "uri",
    [
        "",
        "db:7687",
        "http://u:hunter2@db",
        "bolt://u:hunter2@db:x",
        "bolt://u:1/hunter2@db",
        "bolt://u:hunter2@",
    ],
)
def test_a_wrong_uri_names_the_setting_and_not_the_password(settings, uri):
    settings.LORE_NEO4J_URI = uri
    with pytest.raises(ImproperlyConfigured, match="LORE_NEO4J_URI") as raised:
        check_connection()
    assert "hunter2" not in str(raised.value)


@pytest.mark.stack
@pytest.mark.parametrize("form", ["bolt://neo4j:hunter2@{host}", "bolt://{host}", "{uri}/absent"])
def test_a_wrong_password_or_database_is_not_an_outage(neo4j, db, settings, form):
    write(saying("s", FACT))
    uri = settings.LORE_NEO4J_URI
    settings.LORE_NEO4J_URI = form.format(uri=uri, host=uri.rpartition("@")[2])
    with pytest.raises(ImproperlyConfigured, match="LORE_NEO4J_URI"):
        check_connection()
    assert graph_status()["state"] == "misconfigured"
    assert walked("a") == [FACT]
    settings.LORE_NEO4J_URI = uri


@pytest.mark.stack
def test_sql_answers_while_neo4j_is_frozen_and_then_gone(neo4j, db, settings, monkeypatch, caplog):
    world, uri = write(saying("s", FACT)), settings.LORE_NEO4J_URI
    walked("a")
    relay = Relay(uri)
    settings.LORE_NEO4J_URI = relay.uri
    monkeypatch.setattr(connection, "READ_SECONDS", 2.0)
    with neo4j.expecting("neo4j"):
        assert walked("a") == [FACT]

    relay.frozen = True
    with neo4j.expecting("sql"):
        assert walked("a") == walked("a") == walked("a") == [FACT]
    assert caplog.text.count("Reading the graph from SQL") == 1
    assert graph_status()["state"] == "down"
    for attempt in (check_connection, lambda: project(world.pk)):
        with pytest.raises(GraphUnavailable, match="does not answer"):
            attempt()

    settings.LORE_NEO4J_URI = uri
    backend.Neo4jGraph.resting_until -= backend.BACK_OFF_SECONDS
    with neo4j.expecting("neo4j"):
        assert walked("a") == [FACT]
