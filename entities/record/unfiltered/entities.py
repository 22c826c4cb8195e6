"""Entities whether secret or not, and whether in canon or not."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from django.db.models import Count, F, Q
from django.db.models.lookups import LessThan

from entities.graph.protocol import EntityRecord
from entities.models import Entity
from entities.names.keys import fold
from entities.record.ledger import Ledger
from entities.record.visibility import entity_columns, entity_record
from lore_base import sql
from lore_base.sql import Where

# An entity's name, type and visibility, whether it is a stub, and whether it is in canon.
Derived = tuple[str, str, str, bool, bool]


class StoredEntity(NamedTuple):
    pk: int
    id: str
    name: str
    type: str
    visibility: str
    stub: bool
    in_canon: bool
    folded: str
    added_in: int

    @property
    def record(self) -> EntityRecord:
        return entity_record(self[:6])


def entities_by_pk(pks: Collection[int]) -> dict[int, StoredEntity]:
    return {entity.pk: entity for entity in _select(Where().among("e.id", pks))} if pks else {}


def entities_known_as(
    world_pk: int, ids: Collection[str] = (), folded: Collection[str] = ()
) -> list[StoredEntity]:
    """Those with one of these ids or folded names, oldest first."""
    ways = [
        Where().among(column, values) for column, values in (("e.slug", ids), ("e.folded", folded)) if values
    ]
    return sorted(_select(Where().add("e.world_id = %s", world_pk).add(*sql.any_of(ways)))) if ways else []


def types_among(pks: Collection[int], types: Collection[str]) -> dict[int, str]:
    return dict(sql.select("SELECT id, type FROM entity", Where().among("id", pks).among("type", types)))


def any_changed(world_pk: int, since: int, *, older: bool = False) -> bool:
    """Whether an entity's row changed after that revision. With `older`, one that was there by then."""
    where = Where().add("world_id = %s AND changed_in > %s", world_pk, since)
    return sql.has_more_than(0, "entity", where.add("added_in <= %s", since) if older else where)


def pks_of(world_pk: int, ids: Collection[str]) -> dict[str, int]:
    where = Where().add("world_id = %s", world_pk).among("slug", ids)
    return dict(sql.select("SELECT slug, id FROM entity", where))


def create_entities(ledger: Ledger, by_id: Mapping[str, Derived]) -> None:
    fixed = ledger.world_pk, ledger.number, ledger.number
    columns = ("world_id", "added_in", "changed_in", "slug", "name", "type", "visibility", "stub", "folded")
    sql.insert("entity", columns, [(*fixed, slug, *row[:4], fold(row[0])) for slug, row in by_id.items()])
    ledger.count("entities_added", len(by_id))


def rename_entity(pk: int, name: str) -> None:
    sql.execute("UPDATE entity SET name = %s, folded = %s WHERE id = %s", [name, fold(name), pk])


def update_entities(derived: Mapping[int, Derived], revision: int) -> None:
    sql.execute_many(
        """UPDATE entity SET name = %s, type = %s, visibility = %s, stub = %s, folded = %s, removed_in = %s,
        changed_in = %s WHERE id = %s""",
        [(*row[:4], fold(row[0]), None if row[4] else revision, revision, pk) for pk, row in derived.items()],
    )


def stored_entities(
    world_pk: int, *, type: str | None = None, changed_in: int | None = None
) -> list[StoredEntity]:
    return _select(
        Where().add("e.world_id = %s", world_pk).narrow("e.type", type).narrow("e.changed_in", changed_in)
    )


def ids_marked(world_pk: int, *visibilities: str, among: Collection[str] | None = None) -> set[str]:
    where = Where().add("world_id = %s", world_pk).among("visibility", visibilities).narrow("slug", among)
    return {slug for (slug,) in sql.select("SELECT slug FROM entity", where)}


def ids_by_name(world_pk: int, stubs_called: str | None = None) -> list[tuple[str, str]]:
    """Each folded name and id, in that order."""
    where = Where().add("world_id = %s", world_pk)
    if stubs_called is not None:
        where.add("folded = %s AND stub", stubs_called)
    return sql.select("SELECT folded, slug FROM entity", where, "ORDER BY folded, slug")


def entities_in_every_world() -> int:
    return Entity.objects.count()


def entities_changed(world_pk: int, number: int, touched: Collection[int], most: int) -> dict[str, Any]:
    """Of those that the latest revision added, changed and removed: how many by type, and a few names."""
    groups = {
        "added": Q(added_in=number, removed_in=None),
        "changed": Q(pk__in=touched, added_in__lt=number, removed_in=None),
        "removed": Q(removed_in=number, added_in__lt=number),
    }
    entities = {}
    for verb, condition in groups.items():
        found = Entity.objects.filter(condition, world=world_pk)
        if types := dict(found.values_list("type").annotate(Count("pk"))):
            # Names that start with a letter say most.
            found = found.order_by("stub", LessThan(F("folded"), "a"), "folded")
            entities[verb] = {"types": types, "names": list(found.values_list("name", flat=True)[:most])}
    return entities


def _select(where: Where) -> list[StoredEntity]:
    query = f"SELECT {entity_columns('e')}, e.removed_in IS NULL, e.folded, e.added_in FROM entity e"
    return list(map(StoredEntity._make, sql.select(query, where)))
