"""An entity's neighbours. The database counts and chooses, so a hub sends back only a few."""

from collections import defaultdict
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from entities.access.viewer import Viewer
from entities.graph.protocol import EntityRecord, Steps
from entities.ontology import MENTIONS
from entities.record.log_entries import LOG_ENTRY
from entities.record.visibility import FACT_WITH_ENDS, entity_columns, entity_record, visible_facts
from lore_base import sql
from lore_base.sql import Where

_WITH_ENTITY = "CROSS JOIN entity e WHERE e.id = far"


class Chosen(NamedTuple):
    entities: list[EntityRecord]
    # How many there were to choose from.
    total: int


NOBODY = Chosen([], 0)


def relations_at(viewer: Viewer, entity: EntityRecord) -> list[str]:
    """The kinds of tie that it has to other entities."""
    links, params = _links(viewer, [entity.pk], None)
    return sorted(name for (name,) in sql.rows(f"SELECT DISTINCT relation FROM ({links}) links", params))


def neighbours(
    viewer: Viewer, pks: Collection[int], hidden: Collection[str], *, limit: int, skip: int = 0
) -> Chosen:
    """Those tied to any of `pks`. Each kind of tie takes its turn, dated ones first, so none is drowned."""
    links, params = _links(viewer, pks, None, hidden)
    outside = Where().among("far", pks)
    found = sql.rows(
        f"""SELECT {entity_columns("e", viewer)}, total FROM (
            SELECT far, MIN(turn) AS turn, COUNT(*) OVER () AS total FROM (
                SELECT far, ROW_NUMBER() OVER (PARTITION BY near, relation ORDER BY MAX(dated) DESC, slug)
                    + CASE WHEN relation = '{MENTIONS}' THEN {int(limit)} ELSE 0 END AS turn
                FROM ({links}) links WHERE NOT ({outside}) GROUP BY near, relation, far, slug
            ) turns GROUP BY far
        ) chosen {_WITH_ENTITY} ORDER BY turn, e.slug LIMIT %s OFFSET %s""",
        [*params, *outside.params, limit, skip],
    )
    return Chosen([entity_record(row[:6]) for row in found], found[0][6]) if found else NOBODY


def neighbours_of_each(
    viewer: Viewer, pks: Collection[int], steps: Steps, *, limit: int, skip: int = 0
) -> dict[int, Chosen]:
    """Up to `limit` for each of `pks`, by its pk."""
    if not pks:
        return {}
    links, params = _links(viewer, pks, steps)
    found = sql.rows(
        f"""SELECT {entity_columns("e", viewer)}, near, total FROM (
            SELECT near, far, ROW_NUMBER() OVER (PARTITION BY near ORDER BY slug) AS turn,
                COUNT(*) OVER (PARTITION BY near) AS total
            FROM ({links}) links GROUP BY near, far, slug
        ) chosen {_WITH_ENTITY} AND turn > %s AND turn <= %s ORDER BY turn""",
        [*params, skip, skip + limit],
    )
    entities = defaultdict(list)
    for row in found:
        entities[row[6:]].append(entity_record(row[:6]))
    return {near: Chosen(chosen, total) for (near, total), chosen in entities.items()}


def links_of(viewer: Viewer, pks: Collection[int]) -> list[tuple[int, str, str, bool]]:
    """For each fact between one of `pks` and another: that pk, the other's id, the relation, and whether the
    fact points at the first."""
    links, params = _links(viewer, pks, None, [LOG_ENTRY])
    return sql.rows(f"SELECT near, slug, relation, way = '1' FROM ({links}) links", params)


@lru_cache(maxsize=64)
def best_connected(viewer: Viewer, stamp: str, relations: tuple[str, ...] = ()) -> EntityRecord | None:
    """The entity with the most kinds of tie, and then the most neighbours, at the world's `stamp`."""
    steps = Steps(relations, relations, inferred=False) if relations else None
    links, params = _links(viewer, None, steps)
    found = sql.rows(
        f"""SELECT {entity_columns("e", viewer)} FROM (
            SELECT far, COUNT(DISTINCT relation || way) AS kinds, COUNT(DISTINCT near) AS total
            FROM ({links}) links GROUP BY far
        ) counted {_WITH_ENTITY} ORDER BY kinds DESC, total DESC, e.slug LIMIT 1""",
        params,
    )
    return entity_record(found[0]) if found else None


def _links(
    viewer: Viewer, pks: Collection[int] | None, steps: Steps | None, hidden: Collection[str] = ()
) -> tuple[str, list[object]]:
    """SQL for each fact between two entities, seen from its `near` end. None leaves a part open."""
    parts, params = [], []
    for way, (near, far) in enumerate((("subject", "o"), ("object", "s"))):
        where = visible_facts(viewer).add("f.object_id <> f.subject_id")
        if pks is None:
            where.add("f.world_id = %s", viewer.world_pk)
        else:
            where.among(f"f.{near}_id", pks)
        if steps:
            if not (relations := steps.backward if way else steps.forward):
                continue
            where.among("f.relation", relations).add("TRUE" if steps.inferred else "NOT f.inferred")
        for relation in hidden:
            where.add("f.relation <> %s", relation)
        parts.append(
            f"""SELECT f.{near}_id AS near, {far}.id AS far, {far}.slug AS slug, f.relation AS relation,
                '{way}' AS way, CASE WHEN f.valid_from = '' AND f.valid_until = '' THEN 0 ELSE 1 END AS dated
            FROM {FACT_WITH_ENDS} WHERE {where}"""
        )
        params += where.params
    return " UNION ALL ".join(parts), params
