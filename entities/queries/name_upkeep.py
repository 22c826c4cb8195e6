"""Keeps each world's index of names in memory, and follows small changes without reading the world again."""

import threading
from collections import Counter, OrderedDict
from collections.abc import Collection
from typing import NamedTuple

from entities import sql
from entities.graph.protocol import EntityRecord, Scope
from entities.graph.visible import FACT_WITH_ENDS, entity_columns, entity_record, visible, visible_facts
from entities.models import Entity, LoreEvent
from entities.queries.name_index import NameIndex
from entities.sql import Where
from entities.worlds import World

_MOST_INDEXES = 8
_VERSIONS_KEPT = 3
_MOST_REVISIONS_FOLLOWED = 200


class _Kept(NamedTuple):
    world: World
    names: NameIndex


# Newest first. A reader's snapshot may be a moment older than the newest.
_kept: OrderedDict[Scope, list[_Kept]] = OrderedDict()
_keeping = threading.Lock()
# So that a crowd of callers builds a large index once, and not once each.
_building = threading.Lock()


def current_index(world: World, scope: Scope) -> NameIndex:
    if (index := _followed(world, scope)) is None:
        with _building:
            index = _followed(world, scope) or _keep(world, scope, read_index(_at(world, scope)), afresh=True)
    return index


def read_index(scope: Scope) -> NameIndex:
    return NameIndex(_names(scope, None), _fact_counts(scope, None))


def _followed(world: World, scope: Scope) -> NameIndex | None:
    kept = next((one for one in _kept.get(scope, ()) if one.world.revision <= world.revision), None)
    if kept is None:
        return None
    if kept.world == world:
        return kept.names
    if (touched := _touched_between(kept.world, world)) is None:
        return None
    names = _names(_at(world, scope), touched)
    if scope.public_only and _changed_audience(kept.names, names, touched, kept.world.revision):
        return None
    counts = _fact_counts(_at(world, scope), touched)
    return _keep(world, scope, kept.names.updated(touched, names, counts))


def _at(world: World, scope: Scope) -> Scope:
    """Inside a write, the tables hold rows that may yet be rolled back."""
    return scope._replace(as_of=world.revision)


def _keep(world: World, scope: Scope, index: NameIndex, *, afresh: bool = False) -> NameIndex:
    # An entity's row is changed in place, so one that a write under way has changed cannot be filtered out.
    if Entity.objects.filter(world=world.pk, changed_in__gt=world.revision).exists():
        return index
    with _keeping:
        kept = [_Kept(world, index), *([] if afresh else _kept.get(scope, ()))]
        _kept[scope] = sorted(kept, key=lambda one: -one.world.revision)[:_VERSIONS_KEPT]
        _kept.move_to_end(scope)
        if len(_kept) > _MOST_INDEXES:
            _kept.popitem(last=False)
    return index


def _touched_between(first: World, last: World) -> set[int] | None:
    """None unless the change log leads from one to the other, and names all that changed on the way."""
    if not 0 < last.revision - first.revision <= _MOST_REVISIONS_FOLLOWED:
        return None
    log = LoreEvent.objects.filter(world=first.pk, revision__range=(first.revision, last.revision))
    events = list(log.order_by("revision").values_list("stamp", "touched"))
    if not events or (events[0][0], events[-1][0]) != (first.stamp, last.stamp):
        return None
    # A large revision lists nothing.
    lists = [touched for _, touched in events[1:]]
    return set().union(*lists) if all(lists) else None


def _changed_audience(
    index: NameIndex, names: list[tuple[EntityRecord, str]], touched: set[int], since: int
) -> bool:
    """Whether an entity was hidden or revealed, and with it facts of others that the log does not name."""
    shown = {entity.pk for entity, _ in names}
    changed = [pk for pk in touched if (pk in shown) != index.holds(pk)]
    older = Where().add("added_in <= %s", since).among("id", changed)
    return bool(changed and sql.select("SELECT 1 FROM entity", older, "LIMIT 1"))


def _of(scope: Scope, alias: str, column: str, pks: Collection[int] | None, where: Where) -> Where:
    if pks is None:
        return where.add(f"{alias}.world_id = %s", scope.world_pk)
    return where.among(f"{alias}.{column}", pks)


def _names(scope: Scope, pks: Collection[int] | None) -> list[tuple[EntityRecord, str]]:
    where = _of(scope, "e", "id", pks, visible(scope, "e"))
    rows = sql.select(f"SELECT {entity_columns('e')} FROM entity e", where)
    entities = {row[0]: entity_record(row) for row in rows}
    where = _of(scope, "a", "entity_id", pks, visible(scope, "a", Where("a.kind = 'alias'")))
    aliases = sql.select("SELECT DISTINCT a.entity_id, a.value FROM attribute a", where)
    names = [(entity, entity.name) for entity in entities.values()]
    return names + [(entities[pk], alias) for pk, alias in aliases if pk in entities]


def _fact_counts(scope: Scope, pks: Collection[int] | None) -> Counter[int]:
    counts: Counter[int] = Counter()
    for end in ("subject_id", "object_id"):
        tables, where = (
            (FACT_WITH_ENDS, visible_facts(scope)) if scope.public_only else ("fact f", visible(scope, "f"))
        )
        _of(scope, "f", end, pks, where.add("f.object_id IS NOT NULL"))
        counts.update(dict(sql.select(f"SELECT f.{end}, COUNT(*) FROM {tables}", where, f"GROUP BY f.{end}")))
    return counts
