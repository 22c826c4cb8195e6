"""The record's rows, in the form that their nodes take."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from hashlib import blake2s
from importlib.metadata import version
from typing import NamedTuple, TypeVar

from entities.graph.neo4j import uids
from entities.record.unfiltered import projection
from entities.record.unfiltered.entities import entities_by_pk
from entities.record.unfiltered.known import entity_marks
from lore_base.store_upgrade import migration_names

BATCH = 2_000
Item = TypeVar("Item")


class EntityNode(NamedTuple):
    # In the order of an `EntityRecord`.
    pk: int
    entity_id: str
    name: str
    type: str
    visibility: str
    stub: bool
    known_to: str | None


ENTITY_PROPERTIES = EntityNode._fields


class FactNode(NamedTuple):
    subject: int
    object: int | None
    # The rest are the node's properties.
    uid: str
    fact_id: str
    type: str
    value: str | None
    valid_from: str | None
    valid_until: str | None
    earliest: int | None
    latest: int | None
    qualifiers: str | None
    links: str | None
    confidence: float
    visibility: str
    known_to: str | None
    source: str
    line: int
    inferred: bool


FACT_PROPERTIES = FactNode._fields[2:]


@cache
def _shape() -> str:
    parts = (version("lore-engine"), ENTITY_PROPERTIES, FactNode._fields, sorted(migration_names()))
    return blake2s(repr(parts).encode(), digest_size=8).hexdigest()


def graph_stamp(stamp: str) -> str:
    """A world's stamp as the graph keeps it. Nodes made by another release, with other properties or
    before a migration have another, so they are never read, and the next projection starts afresh."""
    return f"{stamp}/{_shape()}"


def batches(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    return (items[start : start + BATCH] for start in range(0, len(items), BATCH))


def outdated_facts(world_pk: int, since: int, begun: int) -> list[str]:
    """The uids of the facts touched after revision `since` that a graph begun up to `begun` may hold."""
    world = uids.world_uid(world_pk)
    return [uids.fact_uid(world, *row) for row in projection.outdated_facts(world_pk, since, begun)]


def entity_rows(pks: Collection[int]) -> list[EntityNode]:
    marks = entity_marks(pks)
    return [EntityNode(*entity.record, marks.get(pk)) for pk, entity in entities_by_pk(pks).items()]


def fact_rows(world: str, pks: Collection[int]) -> list[FactNode]:
    return [
        FactNode._make((subject, target, uids.fact_uid(world, rank, key, pk), key, *rest, bool(inferred)))
        for subject, target, rank, pk, key, *rest, inferred in projection.fact_columns(pks)
    ]
