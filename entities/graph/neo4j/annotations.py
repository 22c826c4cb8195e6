"""Nodes that higher apps add to a world.

An app takes part by having a module `graph_nodes` with two functions. `notes(world)` gives a `Note` for each
node. `version(world)` is quick, and gives other text whenever they have changed with no new revision.
"""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache
from hashlib import blake2s
from importlib import import_module
from types import ModuleType
from typing import Any, NamedTuple

from django.apps import apps
from django.utils.module_loading import module_has_submodule

from entities.graph.neo4j import connection, rows, uids
from entities.graph.neo4j.batches import delete
from entities.graph.neo4j.nodes import Annotation
from entities.graph.neo4j.turns import Turn
from entities.record.unfiltered.entities import entities_by_pk
from entities.worlds import WorldState


class Note(NamedTuple):
    """One node. `key` is unique among those of its class in its world."""

    node_class: type[Annotation]
    key: str
    properties: Mapping[str, Any]
    # The pks of the entities that it `INVOLVES`.
    entities: Collection[int] = ()
    # The class and key of another note that it is `RAISED_BY`.
    raised_by: tuple[type[Annotation], str] | None = None


class AnnotationRow(NamedTuple):
    labels: list[str]
    properties: dict[str, Any]
    entities: list[str]
    raised_by: list[str]


@cache
def _providers() -> list[ModuleType]:
    having = (app for app in apps.get_app_configs() if module_has_submodule(app.module, "graph_nodes"))
    return [import_module(f"{app.name}.graph_nodes") for app in having]


def wanted_annotations(world: WorldState) -> dict[str, AnnotationRow]:
    """By uid."""
    notes = [note for provider in _providers() for note in provider.notes(world)]
    return {row.properties["uid"]: row for row in _rows(world, notes)} if notes else {}


def _rows(world: WorldState, notes: list[Note]) -> Iterator[AnnotationRow]:
    prefix = uids.world_uid(world.pk)

    def uid(node_class: type[Annotation], key: str) -> str:
        return f"{prefix}{node_class.__label__}/{_digest([key])}"

    named = entities_by_pk({pk for note in notes for pk in note.entities})
    in_canon = {pk for pk, entity in named.items() if entity.in_canon}
    known = {(note.node_class, note.key) for note in notes}
    for note in notes:
        # A name that the class does not declare is refused, so none can come from an author.
        declared = _properties_of(note.node_class)  # type: ignore[arg-type]
        values = {name: declared[name].deflate(v) for name, v in note.properties.items() if v is not None}
        row = AnnotationRow(
            sorted(note.node_class.inherited_labels()),
            {**values, "uid": uid(note.node_class, note.key), "world_id": world.id},
            sorted(f"{prefix}{pk}" for pk in in_canon.intersection(note.entities)),
            [uid(*note.raised_by)] if note.raised_by and note.raised_by in known else [],
        )
        row.properties["digest"] = _digest([json.dumps(row, sort_keys=True)])
        yield row


@cache
def _properties_of(node_class: type[Annotation]) -> dict[str, Any]:
    return dict(node_class.defined_properties(aliases=False, rels=False))


def _digest(texts: Iterable[str]) -> str:
    return blake2s("\0".join(texts).encode(), digest_size=12).hexdigest()


def annotations_version(world: WorldState) -> str:
    return _digest(provider.version(world) for provider in _providers())


def copy_annotations(turn: Turn, world: WorldState) -> None:
    wanted = wanted_annotations(world)
    # Links are counted too, since one goes when the node at its other end is deleted.
    query = """MATCH (n:Annotation) WHERE n.uid STARTS WITH $world
        RETURN n.uid, [n.digest, COUNT { (n)-[:INVOLVES|RAISED_BY]->() }]"""
    held = dict(map(tuple, connection.run(query, world=turn.world)))
    delete(turn, "Annotation", list(held.keys() - wanted.keys()))
    differing = [
        row
        for uid, row in wanted.items()
        if held.get(uid) != [row.properties["digest"], len(row.entities) + len(row.raised_by)]
    ]
    for batch in rows.batches(differing):
        turn.write(_STORE, rows=list(map(list, batch)))


_STORE = """UNWIND $rows AS row
    MERGE (n:Annotation {uid: row[1].uid}) SET n = row[1], n:$(row[0])
    WITH n, row
    CALL (n) { MATCH (n)-[old:INVOLVES|RAISED_BY]->() DELETE old }
    CALL (n, row) { UNWIND row[2] AS uid MATCH (e:Entity {uid: uid}) CREATE (n)-[:INVOLVES]->(e) }
    FOREACH (uid IN row[3] | MERGE (other:Annotation {uid: uid}) CREATE (n)-[:RAISED_BY]->(other))
    RETURN count(*)"""
