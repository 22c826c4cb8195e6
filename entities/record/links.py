"""Facts as bare links with the ticks outside which they cannot hold. A tick is None where it is in doubt."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any

from entities.access.viewer import Viewer
from entities.record.fact_keys import ALL_RANKS, of_ranks, rank_of
from entities.record.log_entries import LOG_ENTRY
from entities.record.spans import IS_A_LIFE, IS_DATED, IS_PLAIN, LAST_TICK
from entities.record.visibility import countable_facts
from lore_base import sql
from lore_base.sql import Where

_TICKS = "CASE WHEN {0} THEN f.earliest END, CASE WHEN {0} THEN f.latest END"
_ROW = f"f.subject_id, f.object_id, f.relation, {_TICKS.format(IS_PLAIN)}"
# A life that ends before it starts limits nothing, and one with a date that has no ticks may do so.
_IS_IN_ORDER = f"{IS_PLAIN} AND (f.valid_from = '' OR f.valid_until = '' OR f.earliest <= f.latest)"


def links_at(
    viewer: Viewer, end: str, spans: Mapping[int, tuple[int, int]], without: Collection[str], most: int
) -> list[Any]:
    """Up to `most` with one of these pks at that end, less those wholly outside its span.

    A row is the subject, the object, the relation and two ticks.
    """
    tables, where = _links(viewer, without)
    where.add(f"{end} = w.pk")
    where.add(f"NOT COALESCE({IS_PLAIN} AND (f.latest < w.low OR f.earliest > w.high), FALSE)")
    wanted = ", ".join(
        f"({pk:d}, {max(low, -LAST_TICK):d}, {min(high, LAST_TICK):d})" for pk, (low, high) in spans.items()
    )
    query = f"WITH w(pk, low, high) AS (VALUES {wanted}) SELECT {_ROW} FROM w CROSS JOIN {tables}"
    return sql.select(query, where, f"LIMIT {most:d}") if spans else []


def links_between(
    viewer: Viewer, subjects: Collection[int], objects: Collection[int], without: Collection[str]
) -> list[Any]:
    tables, where = _links(viewer, without)
    where.among("f.subject_id", subjects).among(sql.unindexed("f.object_id"), objects)
    return sql.select(f"SELECT {_ROW} FROM {tables}", where)


def sole_lives(viewer: Viewer, pks: Collection[int]) -> list[Any]:
    """The pk, type and two ticks of each of these whose life is stated once and no more."""
    where = viewer.visible("f", Where(IS_A_LIFE, IS_DATED, "NOT f.inferred", "e.id = f.subject_id"))
    query = f"SELECT e.id, e.type, {_TICKS.format(_IS_IN_ORDER)} FROM fact f CROSS JOIN entity e"
    rows = sql.select(query, where.among("f.subject_id", pks))
    counts = Counter(row[0] for row in rows)
    return [row for row in rows if counts[row[0]] == 1]


def _links(viewer: Viewer, without: Collection[str]) -> tuple[str, Where]:
    tables, where = countable_facts(viewer)
    # Each of these has a rank of its own, by which the index passes over it.
    of_ranks(where, set(ALL_RANKS) - set(map(rank_of, without)))
    return tables, where.add("f.relation <> %s AND f.object_id <> f.subject_id", LOG_ENTRY)
