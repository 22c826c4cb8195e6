"""Graph reads served from the record tables."""

from collections.abc import Collection

from entities.access.redaction import with_links_shown
from entities.access.viewer import Viewer
from entities.graph.protocol import (
    MAX_WALK_DEPTH,
    MAX_WALK_NODES,
    EntityRecord,
    FactRecord,
    Routes,
    Selection,
    Steps,
    Walk,
)
from entities.graph.routes import ALWAYS, Link, Span, shortest_routes
from entities.graph.walks import trace_walk
from entities.record.edges import OBJECT, SUBJECT, Edge, Edges
from entities.record.entities import select_entities
from entities.record.fact_keys import during, of_relations, rank_of
from entities.record.facts import fact_records, select_facts
from entities.record.visibility import FACT_WITH_ENDS, visible_facts
from lore_base import sql
from lore_base.sql import Where


class SqlGraph:
    name = "sql"

    def entities(
        self, viewer: Viewer, pks: Collection[int] | None = None, types: Collection[str] | None = None
    ) -> list[EntityRecord]:
        where = (
            _in_world(Where(), "e", viewer, is_narrow=pks is not None)
            .narrow("e.id", pks)
            .narrow("e.type", types)
        )
        found = select_entities(viewer._replace(as_of=None), where, keyed=pks is not None)
        return sorted(found, key=lambda entity: entity.id)

    def facts(self, viewer: Viewer, *selections: Selection) -> list[list[FactRecord]]:
        return [with_links_shown(viewer, self._select(viewer, one)) for one in selections]

    def walk(
        self, viewer: Viewer, starts: Collection[int], steps: Steps, depth: int = MAX_WALK_DEPTH
    ) -> Walk:
        if depth < 1 or not (steps.forward or steps.backward):
            return trace_walk([], starts, steps, depth, cut=False)
        reached = self.reach(viewer, starts, steps, depth)
        cut, reached = len(reached) > MAX_WALK_NODES, reached[:MAX_WALK_NODES]
        forward, backward = self.facts(
            viewer,
            Selection(subjects=reached, relations=steps.forward),
            Selection(objects=reached, relations=steps.backward),
        )
        facts = (fact for fact in (*forward, *backward) if steps.inferred or not fact.inferred)
        return trace_walk(facts, starts, steps, depth, cut)

    def reach(self, viewer: Viewer, starts: Collection[int], steps: Steps, depth: int) -> list[int]:
        """The entities whose steps the walk takes, nearest first."""
        ways = [
            of_relations(Where(f"f.{end}_id = r.id"), relations)
            for end, relations in (("subject", steps.forward), ("object", steps.backward))
            if relations
        ]
        step = visible_facts(viewer).add("o.id IS NOT NULL").add(*sql.any_of(ways))
        if not steps.inferred:
            step.add("NOT f.inferred")
        # Where depth is no limit it is not counted, so that each entity is visited once, even on a cycle.
        stride = 1 if depth < MAX_WALK_DEPTH else 0
        step.add("r.depth < %s", depth - 1)
        start = Where().among("id", starts)
        # An entity may be met again at each depth.
        most = (MAX_WALK_NODES + 1) * (depth if stride else 1)
        found = sql.rows(
            f"""WITH RECURSIVE r(id, depth) AS (
                SELECT id, 0 FROM entity WHERE {start}
                UNION
                SELECT CASE WHEN s.id = r.id THEN o.id ELSE s.id END, r.depth + {stride}
                FROM r CROSS JOIN {FACT_WITH_ENDS} WHERE {step}
            ) SELECT id FROM r LIMIT %s""",
            [*start.params, *step.params, most],
        )
        return list(dict.fromkeys(pk for (pk,) in found))

    def routes(self, viewer: Viewer, a: int, b: int, relations: Collection[str]) -> Routes:
        if len(self.entities(viewer, {a, b})) < len({a, b}):
            return Routes(set())
        return shortest_routes(a, b, _TimelessLinks(Edges(viewer, relations)))

    def _select(self, viewer: Viewer, selection: Selection) -> list[FactRecord]:
        if any(part is not None and not part for part in selection[:3]):
            return []
        is_narrow = selection.subjects is not None or selection.objects is not None
        # With both ends given, the one to start from depends on which is a hub.
        is_keyed = (selection.subjects is None) != (selection.objects is None)
        where = _in_world(visible_facts(viewer), "f", viewer, is_narrow=is_narrow)
        where.narrow("f.subject_id", selection.subjects).narrow("f.object_id", selection.objects)
        if selection.relations is not None:
            of_relations(where, selection.relations)
        for relation in selection.left_out:
            where.add("f.relation <> %s", relation)
        if selection.not_from:
            unwanted = Where().among("s.type", selection.not_from)
            where.add(f"NOT ({unwanted})", *unwanted.params)
        during(where, *selection.during or (None, None))
        if selection.limit is not None:
            # With the limit unknown, a kept plan reads in the index's order, and so stops early in a hub.
            query = f"{select_facts(viewer)} WHERE {where} ORDER BY f.rank, f.key LIMIT %s"
            return fact_records(sql.rows(query, [*where.params, selection.limit], keyed=is_keyed))
        # Sorted here, or the planner would choose its index for the order and not for the ends.
        facts = fact_records(sql.select(select_facts(viewer), where, keyed=is_keyed))
        return sorted(facts, key=lambda fact: (rank_of(fact.relation), fact.id))


class _TimelessLinks:
    """Facts count whenever they held."""

    def __init__(self, edges: Edges) -> None:
        self._edges = edges

    def around(self, spans: dict[int, Span], most: int) -> list[Link] | None:
        leaving, arriving = (self._edges.at(end, spans, most) for end in (SUBJECT, OBJECT))
        return None if leaving is None or arriving is None else _as_links(leaving, arriving)

    def between(self, starts: Collection[int], ends: Collection[int]) -> list[Link]:
        return _as_links(self._edges.between(starts, ends), self._edges.between(ends, starts))


def _as_links(leaving: list[Edge], arriving: list[Edge]) -> list[Link]:
    return [(*edge, *ALWAYS) for edge in leaving] + [(end, start, *ALWAYS) for start, end in arriving]


def _in_world(where: Where, alias: str, viewer: Viewer, *, is_narrow: bool) -> Where:
    condition = f"{alias}.world_id = %s"
    # Inside CASE, neither planner prefers an index on it to a better one, or expects it to keep few rows.
    return where.add(f"CASE WHEN {condition} THEN TRUE END" if is_narrow else condition, viewer.world_pk)
