"""What stands on the lines of some sources, for one viewer."""

from collections.abc import Collection

from entities.access.viewer import Viewer
from entities.ontology import MENTIONS
from entities.record.visibility import FACT_WITH_ENDS, visible_facts, with_entity
from lore_base import sql
from lore_base.sql import Where

PASSAGE, VALUE, FACT = "passage", "value", "fact"


def stated_in(viewer: Viewer, paths: Collection[str]) -> list[tuple[str, str, int, int, str]]:
    """The kind, path, line, entity's pk and text of each passage, value and outright fact.

    One narrow query, since a player's read runs it for each note that it is the first to cite.
    """
    sources = Where("removed_in IS NULL").add("world_id = %s", viewer.world_pk).among("path", paths)
    passages = with_entity(viewer, "p", Where("p.source_id = n.id"))
    values = with_entity(viewer, "a", Where("a.source_id = n.id", "a.kind IN ('alias', 'tag', 'property')"))
    facts = visible_facts(viewer).add("f.source_id = n.id AND NOT f.inferred AND f.relation <> %s", MENTIONS)
    query = f"""WITH n AS (SELECT id, path FROM source WHERE {sources})
        SELECT '{PASSAGE}', n.path, p.line, e.id, p.text
        FROM n CROSS JOIN passage p CROSS JOIN entity e WHERE {passages}
        UNION ALL SELECT '{VALUE}', n.path, a.line, e.id, a.value
        FROM n CROSS JOIN attribute a CROSS JOIN entity e WHERE {values}
        UNION ALL SELECT '{FACT}', n.path, f.line, s.id, ''
        FROM n CROSS JOIN {FACT_WITH_ENDS} WHERE {facts}"""
    return sql.rows(query, [*sources.params, *passages.params, *values.params, *facts.params], keyed=True)
