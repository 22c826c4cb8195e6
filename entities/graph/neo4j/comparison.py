"""Compares every node with the record."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from entities.graph.neo4j import connection, nodes, rows, uids
from entities.graph.neo4j.annotations import wanted_annotations
from entities.graph.neo4j.turns import hold_lock, progress_of
from entities.models import World
from entities.record.unfiltered.projection import changed_pks
from entities.worlds import WorldState
from lore_base import sql

# A node's properties, with its labels and the uids that it is linked to under keys that no property has.
Description = dict[str, Any]
_LINKS = {
    "Entity": "{}",
    "Relation": "{`:subject`: [(n)<-[:SUBJECT_OF]-(e) | e.uid], `:object`: [(n)-[:HAS_OBJECT]->(e) | e.uid]}",
    "Annotation": "{`:links`: [(n)-[:INVOLVES|RAISED_BY]->(e) | e.uid]}",
}


def differences() -> Iterator[str]:
    """A sentence for each way in which the graph is not what projecting the store would make it."""
    held = {node.uid: node.world_id for node in nodes.projected_worlds()}
    for pk in World.objects.order_by("slug").values_list("pk", flat=True):
        uid = uids.world_uid(pk)
        held.pop(uid, None)
        with hold_lock(uid), sql.snapshot():
            for world_row in World.objects.filter(pk=pk):
                yield from (f"{world_row.slug}: {text}" for text in _in_world(WorldState.of(world_row), uid))
    yield from (f"{world_id}: the world is in the graph but not in the store" for world_id in held.values())


def _in_world(world: WorldState, uid: str) -> Iterator[str]:
    progress = progress_of(uid)
    if progress is None:
        yield "the world is not in the graph"
    elif progress.stamp != rows.graph_stamp(world.stamp):
        yield f"the graph has not reached revision {world.revision}"
    else:
        yield from _compare("Entity", uid, _entities(world, uid))
        yield from _compare("Relation", uid, _facts(world, uid))
        yield from _compare("Annotation", uid, _annotations(world))


def _entities(world: WorldState, uid: str) -> Iterator[list[Description]]:
    for pks in rows.batches(changed_pks("entity", world.pk)):
        yield [
            dict(zip(rows.ENTITY_PROPERTIES, row, strict=True))
            | {"uid": f"{uid}{row.pk}", "world_id": world.id}
            | {":labels": sorted(nodes.class_for(row.type).inherited_labels())}
            for row in rows.entity_rows(pks)
        ]


def _facts(world: WorldState, uid: str) -> Iterator[list[Description]]:
    for pks in rows.batches(changed_pks("fact", world.pk)):
        yield [
            dict(zip(rows.FACT_PROPERTIES, row[2:], strict=True))
            | {":subject": [f"{uid}{row.subject}"], ":object": [f"{uid}{row.object}"] if row.object else []}
            | {":labels": ["Relation"]}
            for row in rows.fact_rows(uid, pks)
        ]


def _annotations(world: WorldState) -> Iterator[list[Description]]:
    for batch in rows.batches(list(wanted_annotations(world).values())):
        yield [
            row.properties | {":labels": row.labels, ":links": sorted(row.entities + row.raised_by)}
            for row in batch
        ]


def _compare(label: str, world: str, expected: Iterable[list[Description]]) -> Iterator[str]:
    query = f"MATCH (n:{label}) WHERE n.uid STARTS WITH $world RETURN collect(n.uid)"
    unexplained = set(connection.run(query, world=world)[0][0])
    for batch in expected:
        held = _describe(label, [node["uid"] for node in batch])
        for node in batch:
            unexplained.discard(node["uid"])
            if not (found := held.get(node["uid"])):
                yield f"{_name(node)} is missing"
            elif wrong := sorted(key for key in node | found if node.get(key) != found.get(key)):
                yield f"{_name(node)} differs in {', '.join(key.lstrip(':') for key in wrong)}"
    for batch_of_uids in rows.batches(sorted(unexplained)):
        for node in _describe(label, list(batch_of_uids)).values():
            yield f"{_name(node)} is not in the store"


def _describe(label: str, wanted: list[str]) -> dict[str, Description]:
    query = (
        f"UNWIND $uids AS uid MATCH (n:{label} {{uid: uid}}) RETURN properties(n), labels(n), {_LINKS[label]}"
    )
    return {
        properties["uid"]: properties
        | {":labels": sorted(labels)}
        | {key: sorted(ends, key=str) for key, ends in links.items()}
        for properties, labels, links in connection.run(query, uids=wanted)
    }


def _name(node: Mapping[str, Any]) -> str:
    if "fact_id" in node:
        return "fact {fact_id} ({type}, {source}:{line})".format_map(defaultdict(str, node))
    return f"entity {node['entity_id']}" if "entity_id" in node else f"node {node['uid']}"
