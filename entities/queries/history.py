"""The change log: who changed what, when, and by which way. Not for players."""

from collections.abc import Collection
from dataclasses import dataclass, field

from django.db.models import QuerySet

from entities import sql
from entities.graph.protocol import EntityRecord
from entities.links import replace_links
from entities.models import LoreEvent, Retcon
from entities.sql import Where

_SHOWN = 8
_FACTS = """SELECT f.added_in, f.removed_in, s.name, f.relation, COALESCE(o.name, f.value),
    f.valid_from, f.valid_until
    FROM fact f JOIN entity s ON s.id = f.subject_id LEFT JOIN entity o ON o.id = f.object_id"""
_ATTRIBUTES = """SELECT a.added_in, a.removed_in, e.name, a.kind, a.key, a.value
    FROM attribute a JOIN entity e ON e.id = a.entity_id"""
# Beyond this many rows a revision is only counted, unless one entity is asked about.
_MOST_DESCRIBED = 200


@dataclass(slots=True)
class Difference:
    """A few of the things that one revision took out of canon and put in."""

    before: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)
    reason: str = ""


def changes_of(world_pk: int, entity: EntityRecord | None = None, since: int = 0) -> QuerySet[LoreEvent]:
    """The revisions after `since`, newest first."""
    events = LoreEvent.objects.filter(world=world_pk, revision__gt=since).order_by("-revision")
    if entity is None:
        return events
    ends = ("attribute", "entity_id"), ("passage", "entity_id"), ("fact", "subject_id"), ("fact", "object_id")
    query = " UNION ".join(
        f"SELECT added_in, removed_in FROM {table} WHERE {column} = %s" for table, column in ends
    )
    numbers = {number for row in sql.rows(query, [entity.pk] * len(ends)) for number in row if number}
    return events.filter(revision__in=numbers)


def differences(events: Collection[LoreEvent], entity: EntityRecord | None = None) -> dict[int, Difference]:
    """By revision. With `entity`, only what concerns it."""
    found = {event.revision: Difference() for event in events}
    if not events:
        return found
    world_pk = next(iter(events)).world_id
    for number, reason in Retcon.objects.filter(world=world_pk, revision__in=found).values_list(
        "revision", "reason"
    ):
        found[number].reason = reason
    small = [e for e in events if entity or sum(e.counts.values()) <= _MOST_DESCRIBED]
    pks = [entity.pk] if entity else list({pk for event in small for pk in event.touched})
    numbers = {event.revision for event in small}
    if not (pks and numbers):
        return found

    def when(alias: str) -> tuple[object, ...]:
        return sql.any_of(
            Where().among(f"{alias}.{column}", numbers) for column in ("added_in", "removed_in")
        )

    ends = ("f.subject_id", "f.object_id") if entity else ("f.subject_id",)
    facts = Where().add(*sql.any_of(Where().among(end, pks) for end in ends)).add(*when("f"))
    lines = [
        (added, removed, " ".join(filter(None, [*parts, f"({start}..{end})" if start or end else ""])))
        for added, removed, *parts, start, end in sql.select(_FACTS, facts, "ORDER BY f.rank, f.key")
    ]
    attributes = Where().among("a.entity_id", pks).add(*when("a"))
    for added, removed, name, kind, key, value in sql.select(_ATTRIBUTES, attributes, "ORDER BY a.id"):
        lines.append(
            (added, removed, f"{name} {key or kind}: {replace_links(value, lambda _, label: label)[:120]}")
        )
    for added, removed, words in lines:
        if added != removed:
            for number, side in ((added, "after"), (removed, "before")):
                if number in numbers and len(shown := getattr(found[number], side)) < _SHOWN:
                    shown.append(words)
    return found
