"""With LORE_GRAPH_BACKEND=neo4j, keeps Neo4j up to date, and watches what it answers.

Most tests run in a transaction that is never committed, so no task would project what they write.
"""

from collections import Counter
from contextlib import contextmanager

import pytest
from django.db import connection as store

from entities.graph.backends import uses_neo4j
from tests.support.hooks import after


class GraphWatch:
    """Projects each revision at once, and counts the routes by who answered them."""

    def __init__(self):
        self.answered_by = Counter()
        self.projecting = True
        self.store_uids = set()

    @contextmanager
    def paused(self):
        self.projecting = False
        try:
            yield
        finally:
            self.projecting = True

    @contextmanager
    def expecting(self, backend):
        """Fail unless routes are sought in this block, and `backend` answers them all."""
        self.answered_by.clear()
        yield
        assert set(self.answered_by) == {backend}, self.answered_by

    def on_revision(self, revision):
        from entities.graph.neo4j import project, uids

        if uses_neo4j():
            self.store_uids.add(uids.store_uid())
            if self.projecting:
                project(revision.world.pk)


def is_writing():
    return any(not block._from_testcase for block in store.atomic_blocks)


def erase(store_uid):
    from entities.graph.neo4j import connection

    for label in ("World", "Annotation", "Relation", "Entity", "ProjectionLock"):
        query = f"""MATCH (n:{label}) WHERE n.uid STARTS WITH $store
            CALL (n) {{ DETACH DELETE n }} IN TRANSACTIONS OF 5000 ROWS"""
        connection.run(query, store=f"{store_uid}/")


@pytest.fixture(autouse=True)
def graph_watch():
    watch = GraphWatch()
    if not uses_neo4j():
        yield watch
        return

    from entities.graph.neo4j import backend, connection

    ask = backend.Neo4jGraph._ask

    def counted(graph, *route):
        answer = ask(graph, *route)
        watch.answered_by["sql" if answer is None else "neo4j"] += 1
        return answer

    # A patcher of its own, which a test's `monkeypatch.undo()` leaves alone.
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(backend.Neo4jGraph, "_ask", counted)
        patch.setattr(backend.Neo4jGraph, "resting_until", 0.0)
        patch.setattr(backend, "is_writing", is_writing)
        # A busy machine must not send reads to SQL unseen.
        patch.setattr(connection, "READ_SECONDS", 60.0)
        with after("revision_written", watch.on_revision):
            yield watch
    for store_uid in watch.store_uids:
        erase(store_uid)


@pytest.fixture
def neo4j(graph_watch):
    """For tests that mean nothing without it."""
    if not uses_neo4j():
        pytest.skip("needs Neo4j; run `scripts/test --stack`")
    return graph_watch
