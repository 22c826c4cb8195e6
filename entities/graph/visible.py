"""The audience and revision filters, as SQL. Every read of the record tables goes through these."""

from entities.audience import PUBLIC
from entities.graph.protocol import EntityRecord, Scope
from entities.sql import Where

# CROSS JOIN keeps SQLite from starting at the entities; PostgreSQL plans it as an inner join.
FACT_WITH_ENDS = "fact f CROSS JOIN entity s LEFT JOIN entity o ON o.id = f.object_id"


def entity_columns(alias: str) -> str:
    return ", ".join(f"{alias}.{column}" for column in ("id", "slug", "name", "type", "visibility", "stub"))


def entity_record(row: tuple[int, str, str, str, str, int]) -> EntityRecord:
    return EntityRecord(*row[:5], bool(row[5]))


def visible(scope: Scope, alias: str, where: Where | None = None) -> Where:
    """Keep the rows of `alias` that are in canon for this scope."""
    where = where or Where()
    if scope.as_of is None:
        where.add(f"{alias}.removed_in IS NULL")
    else:
        where.add(f"{alias}.added_in <= %s", scope.as_of)
        where.add(f"({alias}.removed_in IS NULL OR {alias}.removed_in > %s)", scope.as_of)
    if scope.public_only:
        where.add(f"{alias}.visibility = '{PUBLIC}'")
    return where


def visible_facts(scope: Scope) -> Where:
    """For `FACT_WITH_ENDS`: a fact is secret if it is marked so, or if either end is."""
    where = visible(scope, "f", Where("s.id = f.subject_id"))
    if scope.public_only:
        where.add(f"s.visibility = '{PUBLIC}' AND (o.id IS NULL OR o.visibility = '{PUBLIC}')")
    return where
