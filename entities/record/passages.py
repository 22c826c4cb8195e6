"""Prose as it is stored. `redactor_for` makes it fit to be shown."""

from collections.abc import Collection
from typing import NamedTuple

from entities.access.audience import Visibility
from entities.access.viewer import Viewer, is_secret
from entities.graph.protocol import EntityRecord
from entities.record.visibility import entity_columns, entity_record, of_entities, path_of, with_entity
from lore_base import sql
from lore_base.sql import Where


class PassageRecord(NamedTuple):
    pk: int
    # The one whose note it is.
    entity: EntityRecord
    source_pk: int
    source_key: str
    source: str
    line: int
    heading: str
    text: str
    visibility: Visibility

    @property
    def entity_pk(self) -> int:
        return self.entity.pk

    @property
    def is_secret(self) -> bool:
        return is_secret(self, self.entity)


def passages_of(viewer: Viewer, entity_pks: Collection[int] | None) -> list[PassageRecord]:
    """None is the whole world."""
    where = of_entities(viewer, "p.entity_id", entity_pks, Where())
    return _select(viewer, where) if entity_pks or entity_pks is None else []


def first_passages(viewer: Viewer, entity_pk: int, most: int) -> list[PassageRecord]:
    # A comment comes after the paragraph that it stands in.
    order = f"s.path, p.line, p.visibility DESC, p.id LIMIT {most:d}"
    return _select(viewer, Where().add("p.entity_id = %s", entity_pk), order)


def passages_by_pk(viewer: Viewer, pks: Collection[int]) -> list[PassageRecord]:
    return _select(viewer, Where().among("p.id", pks), "p.id", keyed=True)


def passages_in(viewer: Viewer, source_pks: Collection[int]) -> list[PassageRecord]:
    return _select(viewer, Where().among("p.source_id", source_pks), keyed=True)


def passages_of_source(viewer: Viewer, source_key: str) -> list[PassageRecord]:
    source = "p.source_id = (SELECT id FROM source WHERE world_id = %s AND key = %s)"
    return _select(viewer, Where().add(source, viewer.world_pk, source_key))


def told_texts(viewer: Viewer, entity_pks: Collection[int]) -> set[tuple[int, str]]:
    """The passages and values that were revealed word for word, each after its entity's pk."""
    where = Where("removed_in IS NULL", viewer.is_among("known_to", in_full=True)).among(
        "entity_id", entity_pks
    )
    query = f"""SELECT entity_id, text FROM passage WHERE {where}
        UNION ALL SELECT entity_id, value FROM attribute WHERE {where}"""
    return set(sql.rows(query, where.params * 2, keyed=True)) if entity_pks and viewer.knowers else set()


def _select(
    viewer: Viewer, where: Where, order: str = "p.line, p.id", *, keyed: bool = False
) -> list[PassageRecord]:
    query = f"""SELECT p.id, {entity_columns("e", viewer)}, s.id, s.key, {path_of(viewer, "p")}, p.line,
        p.heading, p.text, {viewer.visibility("p")} FROM passage p CROSS JOIN entity e CROSS JOIN source s"""
    where = with_entity(viewer, "p", where.add("s.id = p.source_id"))
    found = sql.select(query, where, f"ORDER BY {order}", keyed=keyed)
    return [PassageRecord(row[0], entity_record(row[1:7]), *row[7:]) for row in found]
