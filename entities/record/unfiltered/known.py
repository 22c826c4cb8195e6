"""The rows that reveals may bear on, and the `known_to` column that says who knows each."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from entities.access.audience import PUBLIC
from entities.access.viewer import listed_knowers
from entities.models import Attribute, Source
from entities.ontology import MENTIONS
from entities.record.fact_links import SENTENCES_KEY, Words
from entities.record.ledger import Ledger
from entities.record.notes import EDITS_KEY
from entities.record.rows import FACTS, TABLES, Table
from entities.record.visibility import FACT_WITH_ENDS
from lore_base import sql
from lore_base.sql import Where

_LIVE = "removed_in IS NULL"


class GuardedFact(NamedTuple):
    pk: int
    source_pk: int
    subject: int
    object: int | None
    relation: str
    inferred: bool
    visibility: str
    unmarked: bool | None
    known_to: str | None
    dates: tuple[str, str]
    words: Words

    @property
    def sentences(self) -> list[str]:
        return self.words.links.get(SENTENCES_KEY, "").splitlines()

    @property
    def ends(self) -> list[int]:
        return [self.subject, self.object] if self.object else [self.subject]


def guarded_facts(entity_pks: Collection[int]) -> list[GuardedFact]:
    """Of the facts about these, the ones that are not open to every player, or that list knowers."""
    query = f"""SELECT f.id, f.source_id, s.id, o.id, f.relation, f.inferred, f.visibility, f.unmarked,
        f.known_to, f.valid_from, f.valid_until, f.value, CAST(f.qualifiers AS TEXT),
        CAST(f.links AS TEXT) FROM {FACT_WITH_ENDS}"""
    hidden = " OR ".join(f"{alias}.visibility <> '{PUBLIC}'" for alias in "fso")
    found = set()
    for end in FACTS.entity_columns if entity_pks else ():
        where = Where(f"f.{_LIVE}", "s.id = f.subject_id", f"(f.known_to IS NOT NULL OR {hidden})")
        found.update(sql.select(query, where.among(f"f.{end}", entity_pks)))
    return [GuardedFact._make((*row[:9], row[9:11], Words.of_columns(*row[11:]))) for row in found]


def own_sources(world_pk: int, entity_pks: Collection[int]) -> defaultdict[int, set[int]]:
    """By entity: its own note, or else the files that name it; and the edits."""
    query = "SELECT entity_id, priority, source_id FROM attribute"
    where = Where(_LIVE, "kind = 'name'").add("priority < %s", Attribute.Priority.EDIT.value)
    edits = Source.objects.filter(world=world_pk, key=EDITS_KEY).values_list("pk", flat=True)
    found: defaultdict[int, set[int]] = defaultdict(lambda: set(edits))
    top: dict[int, int] = {}
    for pk, priority, source in sql.select(query, where.among("entity_id", entity_pks), "ORDER BY 2 DESC"):
        if top.setdefault(pk, priority) == priority:
            found[pk].add(source)
    return found


def file_pks(world_pk: int, keys: Collection[str]) -> dict[str, int]:
    where = Where("kind <> 'edit'").add("world_id = %s", world_pk).among("key", keys)
    return dict(sql.select("SELECT key, id FROM source", where))


def stored_marks(table: Table[Any], entity_pks: Collection[int]) -> dict[int, tuple[int, str]]:
    """By pk, the entity and `known_to` of these entities' attributes or passages that have one."""
    where = Where(_LIVE, "known_to IS NOT NULL").among("entity_id", entity_pks)
    return {row[0]: row[1:] for row in sql.select(f"SELECT id, entity_id, known_to FROM {table.name}", where)}


def entity_marks(pks: Collection[int]) -> dict[int, str]:
    return dict(sql.select("SELECT id, known_to FROM entity", Where("known_to IS NOT NULL").among("id", pks)))


def knowers_of_any_part(entity_pks: Collection[int]) -> defaultdict[int, set[int]]:
    """By entity, those who know a row that states something of it."""
    found: defaultdict[int, set[int]] = defaultdict(set)
    for table in TABLES:
        for end in table.entity_columns:
            where = Where(_LIVE, "known_to IS NOT NULL").among(end, entity_pks)
            if table is FACTS:
                where.add(f"relation <> '{MENTIONS}' AND NOT inferred")
            for pk, known_to in sql.select(f"SELECT DISTINCT {end}, known_to FROM {table.name}", where):
                found[pk] |= listed_knowers(known_to)
    return found


def store_known(ledger: Ledger, table: str, marks: Mapping[int, str | None]) -> None:
    stamp = f", changed_in = {ledger.number:d}" if table in ("entity", FACTS.name) else ""
    query = f"UPDATE {table} SET known_to = %s{stamp} WHERE id = %s"
    sql.execute_many(query, [(known_to, pk) for pk, known_to in marks.items()])


def close_rows_of(ledger: Ledger, entity_pks: Collection[int]) -> None:
    """A public row that only its entity hides must not come out with that entity's name."""
    for table in TABLES if entity_pks else ():
        for end in table.entity_columns:
            where = Where(_LIVE, "known_to IS NULL", f"visibility = '{PUBLIC}'").among(end, entity_pks)
            pks = [pk for (pk,) in sql.select(f"SELECT id FROM {table.name}", where)]
            store_known(ledger, table.name, dict.fromkeys(pks, ""))


def note_changed(ledger: Ledger, entity_pks: Collection[int]) -> None:
    """Caches and the search index follow an entity's `changed_in`."""
    where = Where().among("id", entity_pks)
    sql.execute(f"UPDATE entity SET changed_in = {ledger.number:d} WHERE {where}", where.params)


def sources_of_prose(entity_pks: Collection[int]) -> set[int]:
    where = Where(_LIVE).among("entity_id", entity_pks)
    return {pk for (pk,) in sql.select("SELECT DISTINCT source_id FROM passage", where)}


def unsorted_notes(entity_pk: int) -> set[int]:
    """Its hidden notes that an older release stored, which did not tell the secrets in them from the rest."""
    where = Where(_LIVE, "kind = 'name'", "unmarked IS NULL", f"visibility <> '{PUBLIC}'")
    where.add("entity_id = %s AND priority < %s", entity_pk, Attribute.Priority.EDIT.value)
    return {pk for (pk,) in sql.select("SELECT source_id FROM attribute", where)}


def unmarked_in(world_pk: int, table: Table[Any]) -> dict[int | str, int]:
    """The source of each row that is hidden only with its whole note: by pk, or for a fact by its id."""
    query = f"SELECT {'key' if table is FACTS else 'id'}, source_id FROM {table.name}"
    return dict(sql.select(query, Where(_LIVE, "unmarked").add("world_id = %s", world_pk)))
