"""The notes that describe an entity. Their texts hold every secret, so these are only their names."""

from collections import Counter
from hashlib import blake2b
from typing import NamedTuple

from entities.access.audience import GM
from entities.access.viewer import Viewer
from entities.graph.protocol import EntityRecord
from entities.models import Attribute
from entities.ontology import MENTIONS
from entities.record.visibility import FACT_WITH_ENDS, visible_facts, with_entity
from lore_base import sql
from lore_base.sql import Where

# The key of the one source that says all of a world's edits.
EDITS_KEY = "edits"
# How the key of a page begins: a note with no file, which holds what is written of an entity that has none.
PAGE_KEY = "page-"
# A merge makes the other entity's name an alias, which is then all that ties its note to this one.
_NAMES_IT = f"""(a.kind = 'name' AND a.priority = {Attribute.Priority.OWN.value}
    OR a.kind = 'alias' AND a.priority = {Attribute.Priority.ADDITION.value}) AND a.line = 1"""


class NoteRecord(NamedTuple):
    source_pk: int
    # That of the name which it gives. A page gives none, and counts as secret.
    visibility: str


def page_key(entity_id: str) -> str:
    return PAGE_KEY + blake2b(entity_id.encode(), digest_size=12).hexdigest()


def notes_of(viewer: Viewer, entity: EntityRecord) -> list[NoteRecord]:
    """Its own, those that were merged into it, and then its pages. The viewer must see the entity."""
    where = Where(_NAMES_IT, "s.id = a.source_id").add("a.entity_id = %s", entity.pk)
    where.add("(LOWER(s.path) LIKE %s OR LOWER(s.path) LIKE %s)", "%.md", "%.markdown")
    query = f"SELECT s.id, {viewer.visibility('a')} FROM attribute a CROSS JOIN source s"
    found = sql.select(query, viewer.visible("a", where), "ORDER BY a.priority DESC, s.path, a.id")
    pages = Where("removed_in IS NULL").add("substr(key, 1, %s) = %s", len(PAGE_KEY), PAGE_KEY)
    pages.add(
        """id IN (SELECT id FROM source WHERE world_id = %s AND key = %s
        UNION SELECT source_id FROM passage WHERE entity_id = %s AND removed_in IS NULL)""",
        *(viewer.world_pk, page_key(entity.id), entity.pk),
    )
    found += [(pk, GM) for (pk,) in sql.select("SELECT id FROM source", pages, "ORDER BY id")]
    return list(map(NoteRecord._make, dict(found).items()))


def stated_by_line(viewer: Viewer, source_pk: int) -> Counter[int]:
    """How many values and facts each line of a source states to this viewer."""
    values = with_entity(
        viewer, "a", Where("a.kind IN ('alias', 'tag', 'property')").add("a.source_id = %s", source_pk)
    )
    facts = visible_facts(viewer).add("f.source_id = %s AND f.relation <> %s", source_pk, MENTIONS)
    return sql.tally(["a.line"], "attribute a CROSS JOIN entity e", values) + sql.tally(
        ["f.line"], FACT_WITH_ENDS, facts.add("NOT f.inferred")
    )
