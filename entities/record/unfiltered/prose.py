"""Which notes' prose is to be read, and what its reading depends on, secret or not."""

from collections.abc import Collection
from typing import NamedTuple

from entities.access.audience import PUBLIC
from entities.models import Attribute
from entities.models.lore import UNFINISHED
from entities.ontology import MENTIONS
from entities.record.fact_keys import rank_of
from entities.record.ledger import Ledger
from entities.record.rows import FACTS
from entities.record.unfiltered.rows import read_from_prose
from lore_base import sql
from lore_base.sql import Where

_NOTES = "SELECT id, prose_size FROM source"
_HAS_PROSE = "prose_size > 0 AND removed_in IS NULL"


class Name(NamedTuple):
    text: str
    entity_id: str
    type: str
    is_public: bool


class StatedFact(NamedTuple):
    source_pk: int
    subject: str
    relation: str
    object: str | None
    valid_from: str
    valid_until: str
    visibility: str


def prose_sizes(source_pks: Collection[int]) -> dict[int, int]:
    """By pk, the length of the prose in those of these sources that have any."""
    return dict(sql.select(_NOTES, Where(_HAS_PROSE).among("id", source_pks))) if source_pks else {}


def sources_with_prose(world_pk: int) -> set[int]:
    return {pk for pk, _ in sql.select(_NOTES, Where(_HAS_PROSE).add("world_id = %s", world_pk))}


def unread_sources(world_pk: int) -> dict[int, int]:
    """As `prose_sizes`, oldest first."""
    return dict(sql.select(_NOTES, Where("unread").add("world_id = %s", world_pk), "ORDER BY id"))


def worlds_with_unread_prose() -> list[str]:
    query = "SELECT slug FROM setting WHERE id IN (SELECT world_id FROM source WHERE unread) AND slug <> %s"
    return sorted(world_id for (world_id,) in sql.rows(query, [UNFINISHED]))


def mark_unread(source_pks: Collection[int], unread: bool = True) -> None:
    if source_pks:
        where = Where("NOT unread" if unread else "unread").among("id", source_pks)
        sql.execute(f"UPDATE source SET unread = %s WHERE {where}", [unread, *where.params])


def names_with_notes(entity_pks: Collection[int]) -> list[Name]:
    """The name of each of these that is no stub, and then each alias."""
    described = ("e.removed_in IS NULL", "NOT e.stub")
    columns = f"e.slug, e.type, e.visibility = '{PUBLIC}'"
    names = sql.select(f"SELECT e.name, {columns} FROM entity e", Where(*described).among("e.id", entity_pks))
    aliases = Where("a.kind = 'alias'", "a.removed_in IS NULL", "e.id = a.entity_id", *described)
    names += sql.select(
        f"SELECT a.value, {columns} AND a.visibility = '{PUBLIC}' FROM attribute a CROSS JOIN entity e",
        aliases.among("a.entity_id", entity_pks),
        "ORDER BY a.value",
    )
    return list(map(Name._make, names))


def attributes_replaced(ledger: Ledger) -> list[tuple[int, str, str, str]]:
    """The entity's pk, kind, folded key and value of each attribute that came or went in this revision."""
    where = Where(f"(added_in = {ledger.number:d} OR removed_in = {ledger.number:d})", "kind <> 'summary'")
    query = "SELECT entity_id, kind, folded_key, value FROM attribute"
    return sql.select(query, where.among("entity_id", ledger.touched)) if ledger.touched else []


def sources_describing(entity_pks: Collection[int]) -> set[int]:
    where = Where("removed_in IS NULL").among("entity_id", entity_pks)
    return {pk for (pk,) in sql.select("SELECT DISTINCT source_id FROM passage", where)}


def priorities_of_types(source_pks: Collection[int]) -> set[tuple[int, bool]]:
    """Each of these sources that gives a type, with whether that is only inferred."""
    where = Where("kind = 'type'", "removed_in IS NULL").among("source_id", source_pks)
    query = f"SELECT source_id, priority = {Attribute.Priority.INFERRED.value} FROM attribute"
    return {(pk, bool(inferred)) for pk, inferred in sql.select(query, where)}


def stated_facts(source_pks: Collection[int]) -> list[StatedFact]:
    where = Where("f.removed_in IS NULL", f"f.rank <> {rank_of(MENTIONS)}", f"NOT {read_from_prose(FACTS)}")
    slug = "(SELECT slug FROM entity WHERE id = f.{}_id)".format
    query = f"""SELECT f.source_id, {slug("subject")}, f.relation, {slug("object")}, f.valid_from,
        f.valid_until, f.visibility FROM fact f"""
    return list(map(StatedFact._make, sql.select(query, where.among("f.source_id", source_pks))))
