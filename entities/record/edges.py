"""Facts by the pks of their ends, for reading many at little cost. Their words are as stored."""

from collections.abc import Callable, Collection
from typing import Any

from entities.access.viewer import Viewer
from entities.ontology import EXISTS, MENTIONS
from entities.record.fact_keys import ALL_RANKS, of_ranks, of_relations, rank_of
from entities.record.visibility import STATED_TYPE, countable_facts
from lore_base import sql
from lore_base.sql import Where

Edge = tuple[int, int]
SUBJECT, OBJECT = "f.subject_id", "f.object_id"
_FIRST_BUDGET = 64
_TIE_RANKS = set(ALL_RANKS) - {rank_of(EXISTS), rank_of(MENTIONS)}
_ROW = f"""{SUBJECT}, f.relation, {OBJECT}, f.value, f.key, f.source_id, f.valid_from, f.valid_until,
    f.qualifiers, f.links, f.inferred"""
_CONNECTED = " OR ".join(
    f"EXISTS (SELECT 1 FROM fact f WHERE {near} = e.id AND {far} <> e.id AND f.removed_in IS NULL)"
    for near, far in ((SUBJECT, OBJECT), (OBJECT, SUBJECT))
)


class Edges:
    """The facts of some relations, as edges from subject to object."""

    def __init__(self, viewer: Viewer, relations: Collection[str]) -> None:
        self._viewer = viewer
        self._relations = relations

    def everywhere(self) -> list[Edge]:
        where = Where(f"{OBJECT} IS NOT NULL").add("f.world_id = %s", self._viewer.world_pk)
        return _select(self._viewer, f"{SUBJECT}, {OBJECT}", self._relations, where)

    def at(self, end: str, pks: Collection[int], budget: int | None = None) -> list[Edge] | None:
        """The edges with one of `pks` at that end; None if there are more than `budget`."""
        where = Where(f"{OBJECT} IS NOT NULL").among(end, pks)
        ending = "" if budget is None else f"LIMIT {budget + 1}"
        found = _select(self._viewer, f"{SUBJECT}, {OBJECT}", self._relations, where, ending)
        return None if budget is not None and len(found) > budget else found

    def between(self, subjects: Collection[int], objects: Collection[int]) -> list[Edge]:
        where = Where().among(SUBJECT, subjects).among(sql.unindexed(OBJECT), objects)
        return _select(self._viewer, f"{SUBJECT}, {OBJECT}", self._relations, where)

    def objects_among(self, pks: Collection[int]) -> set[int]:
        """Those of `pks` at which some edge ends."""
        tables, where = countable_facts(self._viewer)
        of_relations(where, self._relations)
        ends_there = f"EXISTS (SELECT 1 FROM {tables} WHERE {OBJECT} = e.id AND {where})"
        wanted = Where().among("e.id", pks).add(ends_there, *where.params)
        return {pk for (pk,) in sql.select("SELECT e.id FROM entity e", wanted)}

    def onward(self, end: str, starts: Collection[int], budget: int | None = None) -> list[Edge] | None:
        """The edges reached by entering each at that end; None if there are more than `budget`."""
        seen, frontier = set(starts), set(starts)
        edges: list[Edge] = []
        while frontier:
            found = self.at(end, frontier, None if budget is None else budget - len(edges))
            if found is None:
                return None
            edges += found
            frontier = {edge[end == SUBJECT] for edge in found} - seen
            seen |= frontier
        return edges

    def leading_to(self, pks: Collection[int], most: int) -> list[Edge] | None:
        """Every edge on a way to one of `pks`, in one query; None if there are more than `most`."""
        tables, where = countable_facts(self._viewer)
        step = f"CROSS JOIN {tables} WHERE {OBJECT} = r.id AND {of_relations(where, self._relations)}"
        start, limit = Where().among("id", pks), f"LIMIT {most + 1:d}"
        found = sql.rows(
            f"""WITH RECURSIVE r(id) AS (
                SELECT id FROM entity WHERE {start} UNION SELECT {SUBJECT} FROM r {step}
            ) SELECT {SUBJECT}, {OBJECT} FROM (SELECT id FROM r {limit}) r {step} {limit}""",
            [*start.params, *where.params * 2],
        )
        return None if len(found) + len(pks) > most else found

    def around(self, pks: Collection[int]) -> list[Edge]:
        """Edges that include every cycle through one of `pks`."""
        return cheaper(
            lambda most: self.onward(SUBJECT, pks, most), lambda most: self.onward(OBJECT, pks, most)
        )


def cheaper(*searches: Callable[[int], list[Edge] | None]) -> list[Edge]:
    """The result of whichever search ends first as their budget grows, so that a hub costs little."""
    budget = _FIRST_BUDGET
    while True:
        for search in searches:
            if (found := search(budget)) is not None:
                return found
        budget *= 4


def nodes(viewer: Viewer, pks: Collection[int]) -> list[Any]:
    """The pk, id, name and stated type of each entity, whether it is a stub, and whether a fact links it."""
    query = f"SELECT e.id, e.slug, e.name, {STATED_TYPE}, e.stub, {_CONNECTED} FROM entity e"
    return sql.select(query, viewer.visible("e").among("e.id", pks))


def rows_at(
    viewer: Viewer, end: str, pks: Collection[int], relations: Collection[str], *, inferred: bool = False
) -> list[Any]:
    """Rows of `_ROW` with one of `pks` at that end. Those that are `inferred` only if asked."""
    return _select(viewer, _ROW, relations, Where("TRUE" if inferred else "NOT f.inferred").among(end, pks))


def inferred_rows_at(viewer: Viewer, end: str, pks: Collection[int], relations: Collection[str]) -> list[Any]:
    return _select(viewer, _ROW, relations, Where("f.inferred").among(end, pks))


def rows_from(viewer: Viewer, pks: Collection[int], symmetric: Collection[str]) -> list[Any]:
    """The stated ties of these subjects. A symmetric tie belongs to the end with the lesser pk."""
    rows = _select(viewer, _ROW, None, Where("NOT f.inferred").among(SUBJECT, pks))
    rows = [row for row in rows if row[1] not in symmetric or row[0] <= (row[2] or row[0])]
    turned = Where("NOT f.inferred", f"{OBJECT} < {SUBJECT}").among(OBJECT, pks)
    return rows + _select(viewer, _ROW, symmetric, turned) if symmetric else rows


def rows_between(viewer: Viewer, pairs: Collection[Edge]) -> list[Any]:
    """The stated ties between these pairs, in either direction. Zero stands for a plain value."""
    rows = []
    if edges := {edge for a, b in pairs if a and b for edge in ((a, b), (b, a))}:
        tables, where = countable_facts(viewer)
        of_ranks(where, _TIE_RANKS).add(f"{SUBJECT} = w.a AND {OBJECT} = w.b AND NOT f.inferred")
        wanted = ", ".join(f"({a:d}, {b:d})" for a, b in edges)
        rows += sql.select(
            f"WITH w(a, b) AS (VALUES {wanted}) SELECT {_ROW} FROM w CROSS JOIN {tables}", where
        )
    if valued := {a or b for a, b in pairs if not (a and b)}:
        # `+ 0` keeps the planner from reading every fact that has no object.
        where = Where("NOT f.inferred", f"{OBJECT} + 0 IS NULL").among(SUBJECT, valued)
        rows += _select(viewer, _ROW, None, where)
    return rows


def targets_of(viewer: Viewer, pks: Collection[int], relations: Collection[str]) -> list[Any]:
    """The subject's pk, the value and any object's id of each stated fact."""
    columns = f"{SUBJECT}, f.value, (SELECT slug FROM entity WHERE id = {OBJECT})"
    return _select(viewer, columns, relations, Where("NOT f.inferred").among(SUBJECT, pks))


def _select(
    viewer: Viewer, columns: str, relations: Collection[str] | None, wanted: Where, ending: str = ""
) -> list[Any]:
    tables, where = countable_facts(viewer)
    where = of_ranks(where, _TIE_RANKS) if relations is None else of_relations(where, relations)
    return sql.select(f"SELECT {columns} FROM {tables}", where.add(str(wanted), *wanted.params), ending)
