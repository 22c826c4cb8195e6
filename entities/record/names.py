"""Entities by what they are called."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from entities.access.viewer import Viewer
from entities.graph.protocol import EntityRecord
from entities.models import Override
from entities.names.keys import fold
from entities.record.entities import select_entities
from entities.record.visibility import entity_columns, entity_record, of_entities, with_entity
from lore_base import sql
from lore_base.sql import Where

# The kinds of `Naming` that are no attribute's.
ID, PRESENT_NAME = "id", "present_name"


class Naming(NamedTuple):
    """One way in which an entity is called."""

    # The id, or the folded name.
    key: str
    # `ID`, `PRESENT_NAME`, or the kind of attribute: a name, an alias or a file's name.
    kind: str
    visibility: str
    entity: EntityRecord


def namings(viewer: Viewer, folded: Collection[str], ids: tuple[str, str] = ("", "")) -> list[Naming]:
    """All who go by one of these folded names, or whose id is either of `ids`."""
    shown, said, world = viewer.visible("e"), viewer.visible("a"), viewer.world_pk
    keys = Where().among("folded", folded)
    columns = entity_columns("e", viewer)
    own = f"{viewer.visibility('e')}, {columns} FROM entity e WHERE {shown} AND e.world_id = %s"
    rows = sql.rows(
        f"""SELECT e.slug, '{ID}', {own} AND e.slug IN (%s, %s)
        UNION ALL SELECT e.folded, '{PRESENT_NAME}', {own} AND e.{keys}
        UNION ALL SELECT a.folded, a.kind, {viewer.visibility("a")}, {columns}
        FROM attribute a CROSS JOIN entity e
        WHERE e.id = a.entity_id AND a.kind IN ('alias', 'name', 'file_name')
        AND {said} AND {shown} AND a.world_id = %s AND a.{keys}""",
        [
            *(*shown.params, world, *ids),
            *(*shown.params, world, *keys.params),
            *(*said.params, *shown.params, world, *keys.params),
        ],
        keyed=len(folded) == 1,
    )
    return [Naming(row[0], row[1], row[2], entity_record(row[3:])) for row in rows]


def heir_of(viewer: Viewer, old_id: str) -> list[EntityRecord]:
    """The entity that this one was merged into. Players do not learn what became of a secret."""
    merges = Override.objects.filter(world=viewer.world_pk, active=True, kind=Override.Kind.MERGE)
    if viewer.as_of is not None:
        merges = merges.filter(added_in__lte=viewer.as_of)
    merge = merges.filter(entity__world=viewer.world_pk, entity__slug__in=[old_id, fold(old_id)]).first()
    passed = set()
    while merge and merge.pk not in passed and not (viewer.is_player and merge.details["secret"]):
        if heirs := select_entities(viewer, Where().add("e.id = %s", merge.merged_into_id)):
            return heirs
        passed.add(merge.pk)
        merge = merges.filter(entity=merge.merged_into_id).first()
    return []


def names_of(viewer: Viewer, pks: Collection[int] | None) -> Iterator[tuple[EntityRecord, str]]:
    """Each of these entities, or each of all, with its name and again with each alias."""
    own = of_entities(viewer, "e.id", pks, viewer.visible("e"))
    aliases = of_entities(viewer, "a.entity_id", pks, with_entity(viewer, "a", Where("a.kind = 'alias'")))
    columns = entity_columns("e", viewer)
    for query, where in (
        (f"SELECT e.name, {columns} FROM entity e", own),
        (f"SELECT DISTINCT a.value, {columns} FROM attribute a CROSS JOIN entity e", aliases),
    ):
        found = sql.stream(query, where) if pks is None else sql.select(query, where, keyed=True)
        yield from ((entity_record(row[1:]), row[0]) for row in found)
