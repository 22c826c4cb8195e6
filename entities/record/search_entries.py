"""The entries of the search index, as `x`, each with its passage, as `p`.

They are found by FTS5 or by PostgreSQL's full text index. Neither ranks: their statistics would count secrets
and other worlds. Each term is stored after its world's pk, so that a large world does not slow a small one.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from django.db import connection

from entities.access.viewer import Viewer
from entities.graph.protocol import EntityRecord
from entities.record.visibility import entity_columns, entity_record, path_of
from lore_base import sql
from lore_base.sql import Where

# The columns that a search may ask for.
CANDIDATE = "p.source_id, p.entity_id, p.line + x.lines_before, x.id, p.heading, x.digest, x.terms, x.links"
# Needs only `x`.
ENTITY_TYPE = "(SELECT type FROM entity WHERE id = (SELECT entity_id FROM passage WHERE id = x.passage_id))"
_WITH_PASSAGE = "search_entry x CROSS JOIN passage p"
_MANY = 1000

# An entry fits if it has all the terms of any one of them.
Choices = Sequence[Sequence[str]]


class EntryText(NamedTuple):
    pk: int
    source: str
    line: int
    text: str
    # The passage's, as stored.
    heading: str
    visibility: str
    entity: EntityRecord


def place_columns(viewer: Viewer) -> str:
    return f"{path_of(viewer, 'p')}, p.line, x.lines_before, x.id"


def mention_columns(viewer: Viewer) -> str:
    return f"{place_columns(viewer)}, p.entity_id, x.text"


def readable_entries(viewer: Viewer, type: str | None = None) -> Where:
    """For `search_entry x`: the entries of this world, as this viewer reads them."""
    return _readable(viewer, type).add("x.world_id = %s", viewer.world_pk)


def _readable(viewer: Viewer, type: str | None) -> Where:
    shown = "x.readers IN ('all', 'gm')"
    if viewer.is_player:
        listed = f"x.readers = 'player' OR {viewer.is_among('x.known_to')}"
        shown = f"(x.readers = 'all' OR ({listed}) AND NOT {viewer.is_among('x.unless')})"
    return Where(shown).narrow(ENTITY_TYPE, type or None)


def terms_by_reveals(viewer: Viewer) -> tuple[list[str], list[str]]:
    """The terms of each entry that a player reads because of reveals, and of each that those replace."""
    # The first condition is worded as its partial index is, or SQLite would not use that.
    where = Where("(x.known_to IS NOT NULL OR x.unless IS NOT NULL)").add("x.world_id = %s", viewer.world_pk)
    where.add(f"(x.readers = 'player') <> {_readable(viewer, None)}")
    found = sql.select("SELECT x.readers = 'player', x.terms FROM search_entry x", where)
    return [terms for lost, terms in found if not lost], [terms for lost, terms in found if lost]


def _place_order(viewer: Viewer) -> tuple[str, str]:
    """The order of sources, and of the entries within one. Neither secrets nor the database change them."""
    collation = ' COLLATE "C"' if connection.vendor == "postgresql" else ""
    return f"({path_of(viewer, 'p')}){collation}", f"p.line + x.lines_before, x.digest, x.terms{collation}"


def entries_of(
    viewer: Viewer, columns: str, entity_pks: Collection[int], type: str | None = None, first: int = 0
) -> list[Any]:
    """Those of these entities' own passages, or the `first` so many."""
    # Starting at the passages, and with no word of the world, whose index SQLite would scan.
    where = _readable(viewer, type).add("p.id = x.passage_id").among("p.entity_id", entity_pks)
    # Sources take turns. Their lines count what is hidden, so those of two must not be compared.
    by_source, within = _place_order(viewer)
    turn = f"ROW_NUMBER() OVER (PARTITION BY p.source_id ORDER BY {within})"
    ending = f"ORDER BY {turn}, {by_source} LIMIT {first:d}" if first else ""
    return sql.select(f"SELECT {columns} FROM passage p CROSS JOIN search_entry x", where, ending, keyed=True)


def candidates_among(viewer: Viewer, pks: Collection[int]) -> list[Any]:
    where = _readable(viewer, None).add("p.id = x.passage_id").among("x.id", pks)
    return sql.select(f"SELECT {CANDIDATE} FROM {_WITH_PASSAGE}", where, keyed=True)


def texts_among(viewer: Viewer, pks: Collection[int]) -> list[EntryText]:
    where = _readable(viewer, None).add("p.id = x.passage_id AND e.id = p.entity_id")
    found = sql.select(
        f"""SELECT x.id, {path_of(viewer, "p")}, p.line + x.lines_before, x.text, p.heading,
        {viewer.visibility("p")}, {entity_columns("e", viewer)} FROM {_WITH_PASSAGE} CROSS JOIN entity e""",
        where.among("x.id", pks),
        keyed=True,
    )
    return [EntryText._make((*row[:6], entity_record(row[6:]))) for row in found]


def matching(
    viewer: Viewer,
    columns: str,
    choices: Choices,
    limit: int | None = None,
    *,
    type: str | None = None,
    but_for: int | None = None,
    also: Iterable[Choices] = (),
) -> list[Any]:
    """The first that fit `choices` and each of `also`, `but_for` the own of one entity."""
    where = _readable(viewer, type).add("p.id = x.passage_id")
    if but_for:
        where.add("p.entity_id <> %s", but_for)
    by_place = ", ".join(_place_order(viewer))
    return _matching(viewer, columns, "search_fts", _WITH_PASSAGE, where, [choices, *also], limit, by_place)


def matching_fields(
    viewer: Viewer, choices: Choices, limit: int | None = None, type: str | None = None
) -> list[tuple[EntityRecord, str]]:
    """The first notes whose names and fields fit, each with all the terms of those."""
    where = _readable(viewer, None).add("e.id = x.entity_id").narrow("e.type", type or None)
    columns, tables = f"{entity_columns('e', viewer)}, x.terms", "search_field x CROSS JOIN entity e"
    found = _matching(
        viewer, columns, "search_field_fts", tables, viewer.visible("e", where), [choices], limit, "e.slug"
    )
    return [(entity_record(row[:-1]), row[-1]) for row in found]


def _matching(
    viewer: Viewer,
    columns: str,
    fts: str,
    tables: str,
    where: Where,
    groups: list[Choices],
    limit: int | None,
    players_order: str,
) -> list[Any]:
    """Oldest first, which needs no sorting. But a row is written anew when a secret is added to it, so its
    age must not decide what a `limit` leaves to a player."""
    postgres = connection.vendor == "postgresql"
    quote, both, either = ("'", " & ", " | ") if postgres else ('"', " AND ", " OR ")
    parts = [
        either.join(
            both.join(f"{quote}{viewer.world_pk}_{term}{quote}" for term in terms) for terms in choices
        )
        for choices in groups
    ]
    if not all(parts):
        return []
    by_age = "x.id" if postgres else "f.rowid"
    order = players_order if limit and viewer.is_player else by_age
    query, ending = both.join(f"({part})" for part in parts), f" LIMIT {limit}" if limit else ""
    rest, params = f"{where} ORDER BY {order}{ending}", [query, *where.params]
    if postgres:
        return _by_lexemes(columns, tables, rest, params)
    found = f"{fts} f CROSS JOIN {tables} WHERE {fts} MATCH %s AND x.id = f.rowid"
    return sql.rows(f"SELECT {columns} FROM {found} AND {rest}", params)


def _by_lexemes(columns: str, tables: str, rest: str, params: list[Any]) -> list[Any]:
    """Few matches are taken straight from the index. For rare words the planner may choose to read the whole
    table in order, so it is asked only once they have proved common."""
    fits, start = "x.lexemes @@ %s::tsquery", f"{columns} FROM {tables} WHERE"
    found = sql.rows(
        f"""WITH fitting AS MATERIALIZED (SELECT id FROM {tables.split()[0]} x WHERE {fits}),
        first AS MATERIALIZED (SELECT ARRAY(SELECT id FROM fitting LIMIT {_MANY}) AS pks)
        SELECT cardinality(pks), found.* FROM first LEFT JOIN LATERAL (
            SELECT TRUE, {start} cardinality(pks) < {_MANY} AND x.id = ANY(pks) AND {rest}
        ) found ON TRUE""",
        params,
        keyed=True,
    )
    if found[0][0] < _MANY:
        return [row[2:] for row in found if row[1]]
    return sql.rows(f"SELECT {start} {fits} AND {rest}", params)
