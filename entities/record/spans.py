"""Which entities may matter to a span of time, by the dates alone. Each set may hold more than do."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from typing import Any

from entities.access.viewer import Viewer
from entities.canon import Canon
from entities.graph.protocol import EntityRecord
from entities.ontology import EXISTS, MENTIONS
from entities.record.entities import select_entities
from entities.record.fact_keys import ALL_RANKS, of_ranks, of_relations, rank_of
from entities.record.log_entries import LOG_ENTRY
from entities.record.visibility import FACT_WITH_ENDS, countable_facts, visible_facts
from lore_base import sql
from lore_base.sql import Where

# A span's first and last tick, where it has them.
Ticks = tuple[int | None, int | None]

_IS_DATED = "(f.valid_from <> '' OR f.valid_until <> '')"
_IS_A_LIFE = f"f.rank = {rank_of(EXISTS)}"
# That a fact `f` lies before a tick, and after one: both its dates, since one may be a slip.
_BEFORE = "f.latest < {0} AND (f.valid_from = '' OR f.earliest < {0})"
_AFTER = "f.earliest > {0} AND (f.valid_until = '' OR f.latest > {0})"
# That its dates mean just what they say. A guess may give way, and a link may be hidden from players.
_IS_PLAIN = "(NOT f.inferred AND f.links IS NULL)"
_PLAIN_DATES = ", ".join(f"CASE WHEN {_IS_PLAIN} THEN f.valid_{end} ELSE '' END" for end in ("from", "until"))
_LAST_TICK = 2**63 - 1


def events_near(canon: Canon, span: Ticks) -> list[EntityRecord]:
    """The world's events, less those whose own dates all lie before the span, or all after it."""
    where = Where().add("e.world_id = %s", canon.world.pk)
    where.among("e.type", canon.ontology.with_subtypes(["Event"]))
    lives = canon.viewer.visible("f", Where("f.subject_id = e.id", _IS_A_LIFE))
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


def subjects_changing(canon: Canon, span: Ticks, is_inside: Callable[[str, bool], bool]) -> set[int]:
    """The pks of all in the world for whom a life or another tie may begin or end in the span.

    `is_inside` judges a date's words, given whether they are an end.
    """
    tables, where = _facts_near(canon, span)
    where.add(f"f.world_id = %s AND {_IS_DATED}", canon.world.pk)
    query = f"SELECT f.subject_id, f.object_id, f.relation, f.valid_from, f.valid_until FROM {tables}"
    found = _with_several_lives(canon)
    for subject, target, relation, start, end in sql.stream(query, where):
        if is_inside(start, False) or is_inside(end, True):
            found.add(subject)
            if target and canon.ontology.relation(relation).symmetric:
                found.add(target)
    return found


def with_dated_facts(viewer: Viewer, end: str, pks: Collection[int], relations: Collection[str]) -> list[int]:
    """Those of `pks` that are this end of a dated fact. Most often none is, and no more need be read."""
    where = of_relations(viewer.visible("f", Where(_IS_DATED)), relations).among(f"f.{end}", pks)
    return [pk for (pk,) in sql.select(f"SELECT DISTINCT f.{end} FROM fact f", where)] if pks else []


def links_near(
    viewer: Viewer, spans: Mapping[int, tuple[int, int]], without: Collection[str], most: int
) -> list[Any] | None:
    """The facts that tie each pk to another, less those wholly outside its span; None if over `most`.

    A row is the subject, the object, whether the subject is the one asked about, the relation, and the dates
    if they are plain.
    """
    rows: list[Any] = []
    if not spans:
        return rows
    tables, where = countable_facts(viewer)
    # Each of these has a rank of its own, by which the index passes over it.
    of_ranks(where, set(ALL_RANKS) - set(map(rank_of, without))).add("f.relation <> %s", LOG_ENTRY)
    where.add("f.object_id <> f.subject_id")
    where.add(
        f"NOT COALESCE({_IS_PLAIN} AND ({_BEFORE.format('w.low')} OR {_AFTER.format('w.high')}), FALSE)"
    )
    wanted = ", ".join(
        f"({pk:d}, {max(low, -_LAST_TICK):d}, {min(high, _LAST_TICK):d})" for pk, (low, high) in spans.items()
    )
    for end, is_subject in (("f.subject_id", 1), ("f.object_id", 0)):
        rows += sql.rows(
            f"""WITH w(pk, low, high) AS (VALUES {wanted})
            SELECT f.subject_id, f.object_id, {is_subject}, f.relation, {_PLAIN_DATES}
            FROM w CROSS JOIN {tables} WHERE {end} = w.pk AND {where} LIMIT {most + 1 - len(rows):d}""",
            where.params,
        )
        if len(rows) > most:
            return None
    return rows


def sole_lives(viewer: Viewer, pks: Collection[int]) -> list[Any]:
    """The pk, type and two plain dates of each of these whose life is stated once and no more."""
    where = viewer.visible("f", Where(_IS_A_LIFE, _IS_DATED, "NOT f.inferred", "e.id = f.subject_id"))
    rows = sql.select(
        f"SELECT e.id, e.type, {_PLAIN_DATES} FROM fact f CROSS JOIN entity e",
        where.among("f.subject_id", pks),
    )
    counts = Counter(row[0] for row in rows)
    return [row for row in rows if counts[row[0]] == 1]


def dated_links_to(viewer: Viewer, pk: int, undated: Collection[str]) -> list[Any]:
    """The facts that point at an entity and have a date, or one of the `undated` relations.

    A row is the subject's pk, id and name, then the fact's id and relation, and its dates if they are plain.
    """
    where = of_ranks(visible_facts(viewer), set(ALL_RANKS) - {rank_of(MENTIONS)})
    where.add("f.object_id = %s AND f.relation <> %s", pk, LOG_ENTRY)
    where.add(*sql.any_of([Where(_IS_DATED), Where().among("f.relation", undated)]))
    columns = f"s.id, s.slug, s.name, f.key, f.relation, {_PLAIN_DATES}"
    return sql.select(f"SELECT {columns} FROM {FACT_WITH_ENDS}", where)


def _with_several_lives(canon: Canon) -> set[int]:
    """Where sources disagree about a birth, it may lie at any time between their dates."""
    where = canon.viewer.visible("f", Where(_IS_A_LIFE)).add("f.world_id = %s", canon.world.pk)
    ending = f"GROUP BY {sql.unindexed('f.subject_id')} HAVING COUNT(*) > 1"
    return {pk for (pk,) in sql.select("SELECT MIN(f.subject_id) FROM fact f", where, ending)}


def _facts_near(canon: Canon, span: Ticks) -> tuple[str, Where]:
    tables, where = countable_facts(canon.viewer)
    where.add("f.relation <> %s", MENTIONS)
    for outside in _sides(span):
        where.add(f"NOT COALESCE({outside}, FALSE)", *outside.params)
    return tables, where


def _sides(span: Ticks) -> list[Where]:
    """That a fact `f` lies before the span, and after it."""
    pairs = zip((_BEFORE, _AFTER), span, strict=True)
    return [Where().add(condition.format("%s"), tick, tick) for condition, tick in pairs if tick is not None]
