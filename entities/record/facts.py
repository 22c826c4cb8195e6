"""Facts by id, and in number. Those by end and relation come from a graph backend."""

import json
from collections import Counter
from collections.abc import Collection
from typing import Any, NamedTuple

from entities.access.audience import REVEALED_PATH
from entities.access.viewer import Viewer
from entities.graph.protocol import EntityRecord, FactRecord
from entities.record.fact_keys import ALL_RANKS
from entities.record.fact_links import Words
from entities.record.visibility import (
    FACT_WITH_ENDS,
    countable_facts,
    entity_columns,
    entity_record,
    of_entities,
    path_of,
    visible_facts,
)
from lore_base import sql
from lore_base.sql import Where

_NO_QUALIFIERS: dict[str, str] = {}


class FactVersion(NamedTuple):
    """A fact as it is stored, with no link resolved, and the revisions in which it entered and left canon."""

    fact: FactRecord
    added_in: int
    removed_in: int | None


def select_facts(viewer: Viewer, *more: str) -> str:
    """For this package: the start of a query whose rows `fact_records` takes."""
    return f"""SELECT {entity_columns("s", viewer)}, {entity_columns("o", viewer)}, f.key, f.relation,
        f.value, f.valid_from, f.valid_until, f.qualifiers, f.confidence, f.inferred,
        {viewer.visibility("f", of_fact=True)}, {path_of(viewer, "f")},
        {", ".join(("f.line", "f.links", *more))} FROM {FACT_WITH_ENDS}"""


def fact_records(found: list[Any]) -> list[FactRecord]:
    ends: dict[int, EntityRecord] = {}
    facts = []
    for row in found:
        subject = ends.get(row[0]) or ends.setdefault(row[0], entity_record(row[:6]))
        target = None
        if row[6] is not None:
            target = ends.get(row[6]) or ends.setdefault(row[6], entity_record(row[6:12]))
        key, relation, value, start, end, qualifiers, confidence, inferred, seen, path, line, links = row[12:]
        qualifiers = _NO_QUALIFIERS if qualifiers == "{}" else json.loads(qualifiers)
        said = key, subject, relation, target, value, start or None, end or None, qualifiers
        stored = links and Words(value, qualifiers, json.loads(links))
        line = 0 if path == REVEALED_PATH else line
        facts.append(FactRecord._make((*said, confidence, bool(inferred), seen, path, line, stored)))
    return facts


def select_versions(viewer: Viewer, where: Where, order: str) -> list[FactVersion]:
    """For this package. The GM is given those that have left canon too."""
    shown = visible_facts(viewer) if viewer.is_player else Where("s.id = f.subject_id")
    query = select_facts(viewer, "f.added_in", "f.removed_in")
    found = sql.select(query, shown.add(str(where), *where.params), f"ORDER BY {order}")
    facts = fact_records([row[:-2] for row in found])
    return [FactVersion(fact, *row[-2:]) for fact, row in zip(facts, found, strict=True)]


def with_keys(world_pk: int, keys: Collection[str]) -> Where:
    # The index has the rank before the key.
    return Where().add("f.world_id = %s", world_pk).among("f.rank", ALL_RANKS).among("f.key", keys)


def fact_versions(viewer: Viewer, keys: Collection[str]) -> list[FactVersion]:
    """The facts with these ids, oldest first. The GM is given those that have left canon too."""
    return select_versions(viewer, with_keys(viewer.world_pk, keys), "f.added_in") if keys else []


def count_relations(viewer: Viewer, changed_since: int = 0) -> Counter[str]:
    tables, where = countable_facts(viewer)
    where.add("f.world_id = %s AND f.changed_in > %s", viewer.world_pk, changed_since)
    return sql.tally(["f.relation"], tables, where)


def count_ties(viewer: Viewer, pks: Collection[int] | None) -> Counter[int]:
    """By pk, how many facts tie each of these entities, or each of all, to another."""

    def count(*ends: str) -> Counter[int]:
        tables, where = countable_facts(viewer)
        return sql.tally(
            ends, tables, of_entities(viewer, ends[0], pks, where.add("f.object_id IS NOT NULL"))
        )

    ends = "f.subject_id", "f.object_id"
    return count(*ends) if pks is None else count(ends[0]) + count(ends[1])
