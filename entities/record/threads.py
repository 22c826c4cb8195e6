"""The passages and notes that may hold an open thread. Their words decide afterwards."""

from collections.abc import Collection
from typing import Any

from entities.access.viewer import Viewer
from entities.names.keys import field_key
from entities.record.attributes import AttributeRecord, attributes_of
from entities.record.passages import PassageRecord, passages_by_pk
from entities.record.visibility import of_entities
from entities.text.thread_words import DEBT_RELATIONS, HEADING_CUES, NOTE_CUES, TYPE_KEYS
from lore_base import sql
from lore_base.sql import Where

_DEBT_KEYS = list(map(field_key, DEBT_RELATIONS))


def possibly_holding_threads(viewer: Viewer, pks: Collection[int] | None) -> set[int]:
    """Those of these entities, or of all, in which one of the searches below may find anything."""
    return {pk for _, pk in _listing(viewer, pks)} | _labelled(viewer, pks) | _owing(viewer, pks)


def listing_passages(viewer: Viewer, pks: Collection[int] | None) -> list[PassageRecord]:
    """Those with a box, or under a heading such as `Loose ends`."""
    found = [pk for pk, _ in _listing(viewer, pks)]
    return passages_by_pk(viewer, found) if found else []


def thread_attributes(viewer: Viewer, pks: Collection[int] | None) -> list[AttributeRecord]:
    """All those of each entity whose folder, tag or type may make it a quest or the like."""
    found = _labelled(viewer, pks)
    return attributes_of(viewer, found) if found else []


def debt_attributes(viewer: Viewer, pks: Collection[int] | None) -> list[AttributeRecord]:
    """Their entities may be hidden from the viewer."""
    found = _owing(viewer, pks)
    return [row for row in attributes_of(viewer, found) if _is_a_debt(row)] if found else []


def _is_a_debt(row: AttributeRecord) -> bool:
    return row.kind == "property" and row.folded_key in _DEBT_KEYS


def _listing(viewer: Viewer, pks: Collection[int] | None) -> list[Any]:
    boxed = Where().add("p.text LIKE %s", "%[_] %")
    headed = Where("p.heading <> ''").add(*_holding("p.heading", HEADING_CUES))
    where = _live("p", viewer, pks).add(*sql.any_of([boxed, headed]))
    return sql.select("SELECT p.id, p.entity_id FROM passage p", where)


def _labelled(viewer: Viewer, pks: Collection[int] | None) -> set[int]:
    labelled = _live("a", viewer, pks).add("a.kind IN ('tag', 'type', 'property')")
    labelled.among("a.folded_key", ("", *TYPE_KEYS)).add(*_holding("a.value", NOTE_CUES))
    filed = _live("a", viewer, pks).add("a.kind = 'name' AND s.id = a.source_id")
    filed.add(*_holding("s.path", NOTE_CUES))
    found = sql.select("SELECT a.entity_id FROM attribute a", labelled)
    found += sql.select("SELECT a.entity_id FROM attribute a CROSS JOIN source s", filed)
    return {pk for (pk,) in found}


def _owing(viewer: Viewer, pks: Collection[int] | None) -> set[int]:
    where = _live("a", viewer, pks).add("a.kind = 'property'").among("a.folded_key", _DEBT_KEYS)
    return {pk for (pk,) in sql.select("SELECT a.entity_id FROM attribute a", where)}


def _live(alias: str, viewer: Viewer, pks: Collection[int] | None) -> Where:
    """Secret or not."""
    where = Viewer(viewer.world_pk, as_of=viewer.as_of).visible(alias)
    return of_entities(viewer, f"{alias}.entity_id", pks, where)


def _holding(column: str, cues: tuple[str, ...]) -> tuple[Any, ...]:
    return sql.any_of(Where().add(f"LOWER({column}) LIKE %s", f"%{cue}%") for cue in cues)
