"""Gives Neo4j the reads at which it is quicker than SQL, while it can prove that it is up to date."""

import logging
import time
from collections.abc import Collection
from typing import Any

from django.core.exceptions import ImproperlyConfigured
from django.db import connection as store

from entities.access.viewer import Viewer
from entities.graph.neo4j import connection, uids
from entities.graph.neo4j.rows import graph_stamp
from entities.graph.protocol import MAX_WALK_DEPTH, MAX_WALK_NODES, Routes, Steps
from entities.ontology import EXISTS
from entities.record.sql_backend import SqlGraph
from entities.worlds import WorldState
from lore_base import sql

BACK_OFF_SECONDS = 5.0
# SQL meets this many entities in about the time that Neo4j takes to give any answer.
SHORT_WALK = 500

_IS_OPEN = f"""all(n IN nodes(route) WHERE {Viewer.cypher("n")}
    AND (n:Entity OR n.type IN $relations AND ($inferred OR NOT n.inferred)))"""
# How many routes there are, their length, and who lies on them.
_ROUTES = f"""MATCH (a:Entity {{uid: $world + toString($a)}}), (b:Entity {{uid: $world + toString($b)}})
    MATCH route = allShortestPaths((a)-[:SUBJECT_OF|HAS_OBJECT*]-(b)) WHERE {_IS_OPEN}
    WITH a, route LIMIT $most
    UNWIND nodes(route) AS n
    RETURN [count(CASE WHEN n = a THEN 1 END), coalesce(min(length(route)) / 2, 0), collect(DISTINCT n.pk)]"""

logger = logging.getLogger(__name__)


class Neo4jGraph(SqlGraph):
    """Neo4j only finds whom a walk reaches. SQL reads their facts, which are slow to decode from Bolt."""

    name = "neo4j"
    # For the whole process: after a failure, Neo4j is left alone until this time.
    resting_until = 0.0

    def __init__(self, world: WorldState) -> None:
        self._world = world
        self._behind = False

    def reach(self, viewer: Viewer, starts: Collection[int], steps: Steps, depth: int) -> list[int]:
        # A walk that can turn back meets each entity many times over in SQL. A lifespan leads nowhere.
        if {*steps.forward} - {EXISTS} == {*steps.backward}:
            near = self.meetings(viewer, starts, steps, depth, SHORT_WALK)
            if len(near) < SHORT_WALK:
                return list(dict.fromkeys(near))
            # At the limit, one more level shows whether anything was left out.
            query = _reach(depth - 1 if depth < MAX_WALK_DEPTH else MAX_WALK_DEPTH)
            given = {"relations": list(steps.backward), "inferred": steps.inferred}
            reached = self._ask(viewer, query, starts=list(starts), **given)
            # SQL also takes a walk that meets too many entities, so that it is cut at the same place.
            if reached is not None and len(reached) <= MAX_WALK_NODES:
                return reached
        return super().reach(viewer, starts, steps, depth)

    def routes(self, viewer: Viewer, a: int, b: int, relations: Collection[str]) -> Routes:
        if a != b and (
            found := self._ask(viewer, _ROUTES, a=a, b=b, relations=list(relations), inferred=True)
        ):
            count, length, pks = found
            if count <= MAX_WALK_NODES and length <= MAX_WALK_DEPTH:
                return Routes(set(pks), length)
        return super().routes(viewer, a, b, relations)

    def _ask(self, viewer: Viewer, query: str, **parameters: Any) -> list[Any] | None:
        """None if SQL must answer."""
        if not self._may_serve(viewer):
            return None
        try:
            found = connection.read(
                proven(query),
                world=uids.world_uid(viewer.world_pk),
                stamp=graph_stamp(self._world.stamp),
                most=MAX_WALK_NODES + 1,
                **viewer.cypher_parameters,
                **parameters,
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


def _reach(levels: int) -> str:
    """As only the distinct ends are kept, Neo4j goes breadth first, and does not try every route."""
    return f"""UNWIND $starts AS pk MATCH (start:Entity {{uid: $world + toString(pk)}})
        MATCH route = (start)-[:SUBJECT_OF|HAS_OBJECT*0..{2 * levels:d}]-(far)
        WHERE {_IS_OPEN}
        WITH DISTINCT far WHERE far:Entity
        WITH far LIMIT $most
        RETURN collect(far.pk)"""
