"""Taking back a revision. The undo is a revision too, and can be taken back in turn."""

from collections.abc import Collection, Iterable
from typing import Any

from entities import sql
from entities.editing.editor import Editor, live_twin
from entities.editing.signals import undoing
from entities.errors import Conflict, NotFound
from entities.models import Clash, LoreEvent, Override
from entities.sql import Where
from entities.writing.dating import ticks_of
from entities.writing.rows import FACTS, TABLES, FactRow, Row, Table


def undone_revisions(world_pk: int, since: int = 0) -> dict[int, int]:
    """From `since` on, each revision that has been taken back and stays so, with the one that did it."""
    undone: dict[int, int] = {}
    undos = LoreEvent.objects.filter(world=world_pk, revision__gt=since, undoes__isnull=False)
    for number, target in undos.order_by("-revision").values_list("revision", "undoes"):
        if number not in undone and target is not None:
            undone[target] = number
    return undone


def refuse_if_depended_on(event: LoreEvent, later: Collection[int]) -> None:
    if later:
        events = LoreEvent.objects.filter(world=event.world_id, revision__in=sorted(later)[-20:])
        named = "; ".join(f"{e.revision} ({e.action} by {e.actor})" for e in events.order_by("-revision"))
        raise Conflict(
            f"Revision {event.revision} cannot be undone, because later changes depend on it: "
            f"revision {named}. Undo those first, in that order."
        )


def undo(editor: Editor, number: int) -> LoreEvent:
    world = editor.revision.world
    event = (
        LoreEvent.objects.filter(world=world.pk, revision=number).first()
        if 0 < number <= world.revision
        else None
    )
    if event is None:
        raise NotFound(f"revision: there is no revision {number}. The latest is {world.revision}.")
    if by := undone_revisions(world.pk, number).get(number):
        raise Conflict(f"Revision {number} is already undone, by revision {by}. Undo that to bring it back.")

    made = list(Override.objects.filter(pk__in=event.after.get("overrides", [])).order_by("pk"))
    lifted = list(Override.objects.filter(pk__in=event.before.get("overrides", [])).order_by("pk"))
    refuse_if_depended_on(event, _changed_since(event, made, lifted))
    for override in made:
        editor.lift(override)
    for table in TABLES:
        for row in _rows(event.after, table):
            editor.change(table, [], live_twin(table, row))
    for override in lifted:
        editor.reinstate(override)
    for table in TABLES:
        editor.add(
            table, [_dated(editor, row) if table is FACTS else row for row in _rows(event.before, table)]
        )
    Clash.objects.filter(pk=event.after.get("clash", 0)).update(status=Clash.Status.OPEN)
    editor.read_again([*made, *lifted])
    undoing.send(Editor, revision=editor.revision, event=event)

    refuse_if_depended_on(event, _left_hanging(editor, event))
    editor.revision.undoes = number
    editor.ledger.count("revisions_undone", 1)
    return event


def _rows(log: dict[str, Any], table: Table) -> list[Row]:
    return [tuple(row) for row in log.get(table.name, ())]


def _dated(editor: Editor, row: Row) -> Row:
    """The row under today's calendar."""
    fact = FactRow._make(row)
    return (*row[:-3], *ticks_of(editor.revision.world.calendar, fact.valid_from, fact.valid_until))


def _changed_since(event: LoreEvent, made: list[Override], lifted: list[Override]) -> set[int]:
    """The later revisions that changed what this one put in, or that stand where its undo would write."""
    later = {override.changed_in for override in made if not override.active}
    for table in TABLES:
        for row in _rows(event.after, table):
            if not live_twin(table, row):
                later.add(_removed_in(table, row))

    standing = Override.objects.filter(world=event.world_id, active=True, changed_in__gt=event.revision)
    standing = standing.exclude(pk__in=[override.pk for override in made])
    restored = _ends((table, row) for table in TABLES for row in _rows(event.before, table))
    restored |= {
        pk for override in (*made, *lifted) for pk in (override.entity_id, override.merged_into_id) if pk
    }
    merges = [override for override in made if override.kind == Override.Kind.MERGE]
    for other in standing.filter(entity__in=restored, added_in__gt=event.revision):
        gone = other.kind in (Override.Kind.DELETE, Override.Kind.MERGE)
        same_field = any(
            (o.entity_id, o.kind, o.slot) == (other.entity_id, Override.Kind.FIELD, other.slot)
            for o in lifted
        )
        on_merged = any(
            other.entity_id == m.merged_into_id and other.seen.keys() & m.seen.keys() for m in merges
        )
        if gone or same_field or on_merged:
            later.add(other.changed_in)
    return later


def _ends(rows: Iterable[tuple[Table, Row]]) -> set[int]:
    return {row[table.identity.index(column)] for table, row in rows for column in table.entity_columns} - {
        None
    }


def _removed_in(table: Table, row: Row) -> int:
    where = Where()
    for column, value in zip(table.identity, row, strict=False):
        where.add(f'"{column}" IS NULL') if value is None else where.add(f'"{column}" = %s', value)
    return int(sql.select(f"SELECT MAX(removed_in) FROM {table.name}", where)[0][0])


def _left_hanging(editor: Editor, event: LoreEvent) -> set[int]:
    """The later edits that are about an entity which this undo takes away."""
    unnamed = Where("NOT e.stub", "e.removed_in IS NULL").among("e.id", editor.ledger.touched)
    unnamed.add(
        "NOT EXISTS (SELECT 1 FROM attribute a WHERE a.entity_id = e.id "
        "AND a.kind = 'name' AND a.removed_in IS NULL)"
    )
    if not (gone := {pk for (pk,) in sql.select("SELECT e.id FROM entity e", unnamed)}):
        return set()
    overrides = Override.objects.filter(world=event.world_id, active=True, added_in__gt=event.revision)
    later = {
        number
        for number, entity, into in overrides.values_list("changed_in", "entity", "merged_into")
        if entity in gone or into in gone
    }
    for table in TABLES:
        for column in table.entity_columns:
            where = Where("removed_in IS NULL").among(column, gone)
            where.add("source_id + 0 = %s AND added_in > %s", editor.source_pk, event.revision)
            later.update(
                number for (number,) in sql.select(f"SELECT DISTINCT added_in FROM {table.name}", where)
            )
    return later - {editor.ledger.number}
