"""Names, tags, summaries and properties as they are stored. `redactor_for` makes them fit to be shown."""

from collections.abc import Collection
from typing import NamedTuple

from entities.access.audience import Visibility
from entities.access.reveals import KNOWN_TO
from entities.access.viewer import Viewer
from entities.record.visibility import of_entities, path_of, with_entity
from entities.text.present_keys import PRESENT_KEYS
from lore_base import sql
from lore_base.sql import Where


class AttributeRecord(NamedTuple):
    pk: int
    entity_pk: int
    source_pk: int
    source: str
    line: int
    priority: int
    kind: str
    key: str
    folded_key: str
    listed: bool
    visibility: Visibility
    value: str

    @property
    def precedence(self) -> tuple[int, str, int, int]:
        """To sort by: the source with the last word first, and then as written."""
        return -self.priority, self.source, self.line, self.pk


def attributes_of(
    viewer: Viewer,
    entity_pks: Collection[int] | None,
    kind: str | None = None,
    folded_keys: Collection[str] | None = None,
) -> list[AttributeRecord]:
    """The entities must be ones that the viewer sees. None is all that they see."""
    where = of_entities(viewer, "a.entity_id", entity_pks, Where())
    where.narrow("a.kind", kind).narrow("a.folded_key", folded_keys).add(f"a.kind <> '{KNOWN_TO}'")
    if entity_pks is None:
        return _select(viewer, where)
    found = sql.select(_query(viewer), viewer.visible("a", where), keyed=True)
    return list(map(AttributeRecord._make, found))


def linking_properties(viewer: Viewer, folded_keys: Collection[str]) -> list[tuple[int, str]]:
    """The entity's pk and the value of each that holds a link, and so is not searched."""
    where = with_entity(viewer, "a", Where("a.kind = 'property'", "a.folded = ''"))
    where.add("a.world_id = %s", viewer.world_pk).among("a.folded_key", folded_keys)
    return sql.select("SELECT a.entity_id, a.value FROM attribute a CROSS JOIN entity e", where)


def property_keys(viewer: Viewer) -> dict[str, str]:
    """A spelling of each, by its folded key, the commonest first."""
    query = "SELECT a.folded_key, MAX(a.key) FROM attribute a CROSS JOIN entity e"
    ending = "GROUP BY a.folded_key ORDER BY COUNT(*) DESC, a.folded_key"
    return dict(sql.select(query, _properties(viewer), ending))


def has_property(viewer: Viewer, folded_key: str) -> bool:
    where = _properties(viewer).add("a.folded_key = %s", folded_key)
    return sql.has_more_than(0, "attribute a CROSS JOIN entity e", where)


def _properties(viewer: Viewer) -> Where:
    return with_entity(viewer, "a", Where("a.kind = 'property'").add("a.world_id = %s", viewer.world_pk))


def tags_in_use(viewer: Viewer, most: int) -> list[str]:
    where = with_entity(viewer, "a", Where("a.kind = 'tag'").add("a.world_id = %s", viewer.world_pk))
    return sql.distinct("a.folded", "attribute a CROSS JOIN entity e", where, most)


def stating_the_present(viewer: Viewer) -> list[AttributeRecord]:
    # Written out, so that the planner sees that the partial index fits.
    keys = ", ".join(f"'{key}'" for key in PRESENT_KEYS)
    return _select(viewer, Where(f"a.folded_key IN ({keys})").add("a.world_id = %s", viewer.world_pk))


def _select(viewer: Viewer, where: Where) -> list[AttributeRecord]:
    found = sql.select(f"{_query(viewer)} CROSS JOIN entity e", with_entity(viewer, "a", where))
    return list(map(AttributeRecord._make, found))


def _query(viewer: Viewer) -> str:
    return f"""SELECT a.id, a.entity_id, a.source_id, {path_of(viewer, "a")}, a.line, a.priority, a.kind,
        a.key, a.folded_key, a.listed, {viewer.visibility("a")}, a.value FROM attribute a"""
