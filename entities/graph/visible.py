"""The audience and revision filters, as SQL. Every read of the record tables goes through these."""

from collections.abc import Iterable

from entities import sql
from entities.audience import PUBLIC
from entities.graph.protocol import EntityRecord, FactRecord, Scope, Selection
from entities.links import keep_links_to, link_targets
from entities.log_entries import LOG_ENTRY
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


def shown_targets(scope: Scope, texts: Iterable[str]) -> set[str]:
    """The ids that these stored texts link to, less those that are blanked for players."""
    targets = {target for text in texts for target in link_targets(text)}
    if not (targets and scope.public_only):
        return targets
    where = visible(scope, "e").add("e.world_id = %s", scope.world_pk).among("e.slug", targets)
    return {slug for (slug,) in sql.select("SELECT e.slug FROM entity e", where)}


def without_secret_links(scope: Scope, selection: Selection, facts: list[FactRecord]) -> list[FactRecord]:
    """For players, log entries lose their links to secrets, and any column that held nothing else."""
    if not (scope.public_only and LOG_ENTRY in (selection.relations or ())):
        return facts
    shown = shown_targets(scope, (text for fact in facts for text in fact.qualifiers.values()))

    def blanked(fact: FactRecord) -> FactRecord:
        columns = ((key, keep_links_to(text, shown).strip()) for key, text in fact.qualifiers.items())
        return fact._replace(qualifiers={key: text for key, text in columns if text})

    return [blanked(fact) if "[[" in "".join(fact.qualifiers.values()) else fact for fact in facts]
