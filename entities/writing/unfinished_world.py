"""A large new world on SQLite, where one transaction would hold up the writers of every other world.

It is written a little at a time under an id that nothing lists or finds, and gets its own id once it is
whole. One is made at a time, so any that is there while `long_work` is free was left by a dead process.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import Error as DatabaseError
from django.db import connection, models, transaction

from entities.graph.backends import uses_neo4j
from entities.hooks import hooks
from entities.jobs.wakeups import PROJECT, wake
from entities.models import World
from entities.models.lore import UNFINISHED
from entities.models.world_rows import path_to_world
from entities.writing.revision import new_world_settings
from lore_base import sql
from lore_base.batches import batched
from lore_base.short_writes import ROWS_A_WRITE, long_work, short_writes
from lore_base.sql import Where


class Overtaken(Exception):
    """What a sync was built on has changed meanwhile, so it must start again."""


def would_hold_up_others(world_id: str) -> bool:
    """Whether this world is new, and would take a lock that the writers of others need."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        return False
    return World.objects.exists() and not World.objects.filter(slug=world_id).exists()


@contextmanager
def unfinished_world(world_id: str, *, is_undone: bool = False) -> Iterator[World]:
    """The row to give to `revise`. The world comes to be when the block ends, or not at all."""
    with long_work():
        _sweep()
        try:
            shared = hooks().shared_settings()
            with short_writes():
                world_row = World.objects.create(slug=UNFINISHED, **new_world_settings(world_id))
                world_row.slug = world_id
                yield world_row
            if not is_undone:
                _finish(world_row, shared)
        finally:
            # On a full disk, say, the first error is the one to tell, and the schedule sweeps later.
            with suppress(DatabaseError):
                _sweep()


def _finish(world_row: World, shared: object) -> None:
    with transaction.atomic():
        if World.objects.filter(slug=world_row.slug).exists() or hooks().shared_settings() != shared:
            raise Overtaken
        world_row.save(update_fields=["slug"])
        if uses_neo4j():
            wake(PROJECT, world_row.pk)


def sweep_unfinished_world() -> None:
    if not connection.in_atomic_block and _unfinished():
        with long_work(wait=False) as taken:
            if taken:
                _sweep()


def _unfinished() -> list[int]:
    return [pk for (pk,) in sql.rows("SELECT id FROM setting WHERE slug = %s", [UNFINISHED])]


def _sweep() -> None:
    for world_pk in _unfinished():
        with short_writes():
            for table in _with_dependents(World, set()):
                name, key = table._meta.db_table, table._meta.pk.column
                if key is None:
                    sql.delete(name, Where().add("world_id = %s", world_pk))
                    continue
                rows = table._base_manager.filter(**{f"{path_to_world(table)}pk": world_pk})
                for batch in batched(list(rows.values_list("pk", flat=True)), ROWS_A_WRITE):
                    sql.delete(name, Where().among(key, batch))


def _with_dependents(
    table: type[models.Model], seen: set[type[models.Model]]
) -> Iterator[type[models.Model]]:
    """Each comes before those that it refers to. Only tokens refer in a circle, and it has none yet."""
    seen.add(table)
    for link in table._meta.get_fields(include_hidden=True):
        if isinstance(link, models.ManyToOneRel) and link.related_model not in seen:
            yield from _with_dependents(link.related_model, seen)
    yield table
