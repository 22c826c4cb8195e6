"""Which entities may matter to a span of time, by the dates alone. Each set may hold more than do."""

from collections.abc import Callable, Collection
from functools import cache
from typing import Any

from entities.access.viewer import Viewer
from entities.canon import Canon
from entities.graph.protocol import EntityRecord
from entities.ontology import EXISTS, MENTIONS
from entities.record.entities import select_entities
from entities.record.fact_keys import ALL_RANKS, of_ranks, of_relations, rank_of
from entities.record.log_entries import LOG_ENTRY
from entities.record.present import date_tick
from entities.record.visibility import FACT_WITH_ENDS, countable_facts, of_entities, visible_facts
from lore_base import sql
from lore_base.sql import Where
from timeline import Calendar
from timeline.months import YEAR_TICKS

# A span's first and last tick, where it has them.
Ticks = tuple[int | None, int | None]

IS_DATED = "(f.valid_from <> '' OR f.valid_until <> '')"
IS_A_LIFE = f"f.rank = {rank_of(EXISTS)}"
# That its dates mean just what they say. A guess may give way, and a link may be hidden from players.
IS_PLAIN = "(NOT f.inferred AND f.links IS NULL)"
_PLAIN_DATES = ", ".join(f"CASE WHEN {IS_PLAIN} THEN f.valid_{end} ELSE '' END" for end in ("from", "until"))
LAST_TICK = 2**63 - 1
# A date that is no longer than this is found by its first tick.
_LOOSE = YEAR_TICKS


def events_near(canon: Canon, span: Ticks, pks: Collection[int] | None = None) -> list[EntityRecord]:
    """The events among these or all, less those whose own dates all lie before the span, or all after it."""
    where = of_entities(canon.viewer, "e.id", pks, Where())
    where.among("e.type", canon.ontology.with_subtypes(["Event"]))
    lives = canon.viewer.visible("f", Where("f.subject_id = e.id", IS_A_LIFE))
    for outside in _sides(span):
        all_outside = f"SELECT MIN(CASE WHEN {outside} THEN 1 ELSE 0 END) FROM fact f WHERE {lives}"
        where.add(f"COALESCE(({all_outside}), 0) = 0", *outside.params, *lives.params)
    return select_entities(canon.viewer._replace(as_of=None), where)


def subjects_near(canon: Canon, entity: EntityRecord, span: Ticks) -> set[int]:
    """The pks of those with a fact about this entity that does not lie wholly outside the span."""
    tables, where = _facts_near(canon, span)
    return {
        pk
        for (pk,) in sql.select(f"SELECT f.subject_id FROM {tables}", where.among("f.object_id", [entity.pk]))
    }


def subjects_changing(
    canon: Canon, span: Ticks, is_inside: Callable[[str, bool], bool], pks: Collection[int] | None = None
) -> set[int]:
    """Of these entities or of all, those for whom a life or another tie may begin or end in the span.

    `is_inside` judges a date's words, given whether they are an end.
    """
    tables, where = _facts_near(canon, span)
    of_entities(canon.viewer, "f.subject_id", pks, where.add(IS_DATED))
    query = f"SELECT f.subject_id, f.object_id, f.relation, f.valid_from, f.valid_until FROM {tables}"
    found = _with_several_lives(canon.viewer, pks)
    for subject, target, relation, start, end in sql.stream(query, where):
        if is_inside(start, False) or is_inside(end, True):
            found.add(subject)
            if target and canon.ontology.relation(relation).symmetric:
                found.add(target)
    return found


def dated_since(viewer: Viewer, tick: int) -> set[int]:
    """With `loosely_dated`, all for whom anything may begin or end at that tick or later."""
    where = viewer.visible("f").add("f.world_id = %s", viewer.world_pk)
    where.add("f.dated_at >= %s", max(tick - _LOOSE, -LAST_TICK))
    return {pk for (pk,) in sql.stream("SELECT f.subject_id FROM fact f", where)}


def loosely_dated(calendar: Calendar, viewer: Viewer, pks: Collection[int] | None) -> set[int]:
    """Those of these entities, or of all, with a date that may lie well after its fact's `dated_at`."""

    @cache
    def is_loose(text: str, end: bool) -> bool:
        date = calendar.bound(text or None, end=end)
        if date is None or date.is_undated or (end and date.is_present):
            return False
        return (tick := date_tick(date)) is None or date.high - tick > _LOOSE

    where = of_entities(viewer, "f.subject_id", pks, viewer.visible("f", Where(IS_DATED)))
    rows = sql.stream("SELECT f.subject_id, f.valid_from, f.valid_until FROM fact f", where)
    found = {pk for pk, start, end in rows if is_loose(start, False) or is_loose(end, True)}
    return found | _with_several_lives(viewer, pks)


def with_dated_facts(viewer: Viewer, end: str, pks: Collection[int], relations: Collection[str]) -> list[int]:
    """Those of `pks` that are this end of a dated fact. Most often none is, and no more need be read."""
    where = of_relations(viewer.visible("f", Where(IS_DATED)), relations).among(f"f.{end}", pks)
    return [pk for (pk,) in sql.select(f"SELECT DISTINCT f.{end} FROM fact f", where)] if pks else []


def dated_links_to(viewer: Viewer, pk: int, undated: Collection[str]) -> list[Any]:
    """The facts that point at an entity and have a date, or one of the `undated` relations.

    A row is the subject's pk, id and name, then the fact's id and relation, and its dates if they are plain.
    """
    where = of_ranks(visible_facts(viewer), set(ALL_RANKS) - {rank_of(MENTIONS)})
    where.add("f.object_id = %s AND f.relation <> %s", pk, LOG_ENTRY)
    where.add(*sql.any_of([Where(IS_DATED), Where().among("f.relation", undated)]))
    columns = f"s.id, s.slug, s.name, f.key, f.relation, {_PLAIN_DATES}"
    return sql.select(f"SELECT {columns} FROM {FACT_WITH_ENDS}", where)


def _with_several_lives(viewer: Viewer, pks: Collection[int] | None) -> set[int]:
    """Where sources disagree about a birth, it may lie at any time between their dates."""
    where = of_entities(viewer, "f.subject_id", pks, viewer.visible("f", Where(IS_A_LIFE)))
    ending = f"GROUP BY {sql.unindexed('f.subject_id')} HAVING COUNT(*) > 1"
    return {pk for (pk,) in sql.select("SELECT MIN(f.subject_id) FROM fact f", where, ending)}


def _facts_near(canon: Canon, span: Ticks) -> tuple[str, Where]:
    tables, where = countable_facts(canon.viewer)
    where.add("f.relation <> %s", MENTIONS)
    for outside in _sides(span):
        where.add(f"NOT COALESCE({outside}, FALSE)", *outside.params)
    return tables, where


def _sides(span: Ticks) -> list[Where]:
    """That a fact `f` lies before the span, and after it: both its dates, since one may be a slip."""
    conditions = (
        "f.latest < %s AND (f.valid_from = '' OR f.earliest < %s)",
        "f.earliest > %s AND (f.valid_until = '' OR f.latest > %s)",
    )
    pairs = zip(conditions, span, strict=True)
    return [Where().add(condition, tick, tick) for condition, tick in pairs if tick is not None]
