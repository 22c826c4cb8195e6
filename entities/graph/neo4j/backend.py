"""Gives Neo4j the one search at which it beats SQL, while it can prove that it is up to date."""

import logging
import time
from collections.abc import Collection
from typing import Any

from django.core.exceptions import ImproperlyConfigured
from django.db import connection as store

from entities.access.viewer import Viewer
from entities.graph.neo4j import connection, uids
from entities.graph.neo4j.rows import graph_stamp
from entities.graph.protocol import MAX_WALK_DEPTH, MAX_WALK_NODES, Routes
from entities.record.sql_backend import SqlGraph
from entities.worlds import WorldState
from lore_base import sql

BACK_OFF_SECONDS = 5.0

# How many routes there are, their length, and who lies on them.
_ROUTES = f"""MATCH (a:Entity {{uid: $world + toString($a)}}), (b:Entity {{uid: $world + toString($b)}})
    MATCH route = allShortestPaths((a)-[:SUBJECT_OF|HAS_OBJECT*]-(b))
    WHERE all(n IN nodes(route) WHERE {Viewer.cypher("n")} AND (n:Entity OR n.type IN $relations))
    WITH a, route LIMIT $most
    UNWIND nodes(route) AS n
    RETURN [count(CASE WHEN n = a THEN 1 END), coalesce(min(length(route)) / 2, 0), collect(DISTINCT n.pk)]"""

logger = logging.getLogger(__name__)


class Neo4jGraph(SqlGraph):
    """Neo4j only finds who lies on a route. SQL reads their facts, which are slow to decode from Bolt."""

    name = "neo4j"
    # For the whole process: after a failure, Neo4j is left alone until this time.
    resting_until = 0.0

    def __init__(self, world: WorldState) -> None:
        self._world = world
        self._behind = False

    def routes(self, viewer: Viewer, a: int, b: int, relations: Collection[str]) -> Routes:
        if a != b and (found := self._ask(viewer, a, b, relations)):
            count, length, pks = found
            if count <= MAX_WALK_NODES and length <= MAX_WALK_DEPTH:
                return Routes(set(pks), length)
        return super().routes(viewer, a, b, relations)

    def _ask(self, viewer: Viewer, a: int, b: int, relations: Collection[str]) -> list[Any] | None:
        """None if SQL must answer."""
        if not self._may_serve(viewer):
            return None
        try:
            found = connection.read(
                proven(_ROUTES),
                world=uids.world_uid(viewer.world_pk),
                stamp=graph_stamp(self._world.stamp),
                a=a,
                b=b,
                relations=list(relations),
                most=MAX_WALK_NODES + 1,
                **viewer.cypher_parameters,
            )
        except (connection.GraphUnavailable, ImproperlyConfigured) as error:
            Neo4jGraph.resting_until = time.monotonic() + BACK_OFF_SECONDS
            logger.warning("Reading the graph from SQL for %g seconds: %s", BACK_OFF_SECONDS, error)
            return None
        if not found:
            self._behind = True
            uids.forget_store_uid()
            return None
        return list(found[0][0])

    def _may_serve(self, viewer: Viewer) -> bool:
        if self._behind or viewer.as_of is not None or is_writing() or time.monotonic() < self.resting_until:
            return False
        # A caller who has written since loading the world must see that write.
        query = "SELECT 1 FROM setting WHERE id = %s AND stamp = %s"
        return bool(sql.rows(query, [viewer.world_pk, self._world.stamp], keyed=True))


def is_writing() -> bool:
    """Whether the caller may have changed rows that no stamp covers yet."""
    return store.in_atomic_block


def proven(query: str) -> str:
    """The query's one value, or no row unless the graph is at `$stamp` from first to last.

    Neo4j lets a query see what is committed while it runs, hence the second look.
    """
    return f"""MATCH (before:World {{uid: $world}}) WHERE before.stamp = $stamp
        WITH before.run AS run
        CALL (run) {{ {query} AS found }}
        CALL (run) {{
            MATCH (after:World {{uid: $world}}) WHERE after.stamp = $stamp RETURN after.run = run AS steady
        }}
        WITH * WHERE steady
        RETURN found"""
