"""Entities, as a viewer sees them."""

from collections import Counter
from collections.abc import Collection, Iterable

from entities.access.audience import PUBLIC, UNPUBLISHED
from entities.access.viewer import Viewer
from entities.graph.protocol import EntityRecord
from entities.links import link_targets
from entities.record.visibility import STATED_TYPE, entity_columns, entity_record, of_entities
from lore_base import sql
from lore_base.sql import Where


def select_entities(
    viewer: Viewer, where: Where, ending: str = "", *, keyed: bool = False
) -> list[EntityRecord]:
    """For this package, whose `where` calls an entity `e`."""
    shown = viewer.visible("e").add(str(where), *where.params)
    query = f"SELECT {entity_columns('e', viewer)} FROM entity e"
    return list(map(entity_record, sql.select(query, shown, ending, keyed=keyed)))


def linked_entities(viewer: Viewer, texts: Iterable[str]) -> dict[str, EntityRecord]:
    """By id, the entities that these stored texts link to."""
    return entities_with_ids(viewer, {target for text in texts for target in link_targets(text)})


def entities_with_ids(viewer: Viewer, ids: Collection[str]) -> dict[str, EntityRecord]:
    where = Where().add("e.world_id = %s", viewer.world_pk).among("e.slug", ids)
    return {entity.id: entity for entity in select_entities(viewer, where)} if ids else {}


def entities_from_id(viewer: Viewer, first: str, most: int) -> list[EntityRecord]:
    """In the order of their ids."""
    where = Where().add("e.world_id = %s AND e.slug >= %s", viewer.world_pk, first)
    return select_entities(viewer, where, f"ORDER BY e.slug LIMIT {most:d}")


def link_ends(viewer: Viewer, ids: Collection[str]) -> dict[str, bool]:
    """Those that a player's text may name, each with whether a link to it can be followed.

    To know only its name, from one fact, is not to know what every sentence that links to it says.
    """
    shown = f"(e.visibility = '{PUBLIC}' OR {viewer.is_among('e.known_to', in_full=True)})"
    where = Where(f"(e.visibility = '{UNPUBLISHED}' OR {shown} AND e.removed_in IS NULL)")
    where.add("e.world_id = %s", viewer.world_pk).among("e.slug", ids)
    return dict(sql.select(f"SELECT e.slug, {shown} FROM entity e", where)) if ids else {}


def stated_type(viewer: Viewer, pk: int) -> str | None:
    """The default type, where its own was only inferred from prose."""
    found = sql.select(f"SELECT {STATED_TYPE} FROM entity e", viewer.visible("e").add("e.id = %s", pk))
    return found[0][0] if found else None


def count_types(viewer: Viewer, changed_since: int = 0) -> Counter[str]:
    where = viewer.visible("e").add("e.world_id = %s AND e.changed_in > %s", viewer.world_pk, changed_since)
    return sql.tally(["e.type"], "entity e", where)


def folded_names(
    viewer: Viewer,
    pks: Collection[int] | None = None,
    types: Collection[str] | None = None,
    among: Collection[str] | None = None,
) -> list[tuple[int, str]]:
    """The pk and the folded name of each."""
    where = of_entities(viewer, "e.id", pks, viewer.visible("e")).narrow("e.type", types)
    return sql.select("SELECT e.id, e.folded FROM entity e", where.narrow("e.folded", among))


def first_names(viewer: Viewer, most: int) -> list[str]:
    """Those with a note come before stubs."""
    ending = f"ORDER BY e.stub, e.folded LIMIT {most:d}"
    return [name for (name,) in sql.select("SELECT e.name FROM entity e", _in_world(viewer), ending)]


def has_more_entities(viewer: Viewer, than: int) -> bool:
    return sql.has_more_than(than, "entity e", _in_world(viewer))


def types_in_use(viewer: Viewer, most: int) -> list[str]:
    return sql.distinct("e.type", "entity e", _in_world(viewer), most)


def types_by_pk(viewer: Viewer) -> dict[int, str]:
    return dict(sql.select("SELECT e.id, e.type FROM entity e", _in_world(viewer)))


def _in_world(viewer: Viewer) -> Where:
    return viewer.visible("e").add("e.world_id = %s", viewer.world_pk)
