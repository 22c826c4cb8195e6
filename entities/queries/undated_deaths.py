"""Deaths that a note states with no date, such as `status: dead`, and that no lifespan can hold."""

from collections.abc import Mapping
from typing import NamedTuple

from entities import sql
from entities.audience import PUBLIC
from entities.canon import Canon
from entities.graph.protocol import EntityRecord
from entities.graph.visible import visible
from entities.naming import fold
from entities.ontology import BEING_TYPES
from entities.queries.lifespans import Lifespan
from entities.sql import Where

_DEAD = ("dead", "deceased", "died", "killed", "slain")
# The values by which each property says so.
_SAYINGS = {
    **dict.fromkeys(("status", "condition", "state", "vitality", "vitalstatus", "lifestatus"), _DEAD),
    **dict.fromkeys(("dead", "deceased", "died"), ("true", "yes", *_DEAD)),
    "alive": ("false", "no"),
}


class UndatedDeath(NamedTuple):
    sentence: str
    source: str
    line: int
    is_secret: bool


def undated_deaths(
    canon: Canon, lifespans: Mapping[EntityRecord, Lifespan]
) -> dict[EntityRecord, UndatedDeath]:
    """Of the beings among these whose lifespans have no end."""
    beings = {
        entity.pk: entity
        for entity, lifespan in lifespans.items()
        if canon.ontology.is_a(entity.type, *BEING_TYPES) and not lifespan.death
    }
    if not beings:
        return {}
    where = Where("a.kind = 'property'").among("a.entity_id", list(beings)).among("a.folded_key", _SAYINGS)
    query = """SELECT a.visibility, (SELECT path FROM source WHERE id = a.source_id), a.line,
        a.entity_id, a.folded_key, a.key, a.value FROM attribute a"""
    rows = sql.select(query, visible(canon.scope, "a", where))
    rows.sort(key=lambda row: (row[0] != PUBLIC, *row[1:3]))
    found: dict[EntityRecord, UndatedDeath] = {}
    for visibility, path, line, pk, folded_key, key, value in rows:
        if fold(value) in _SAYINGS[folded_key]:
            sentence = f"{beings[pk].name} is marked DEAD, with no date ({key}: {value})"
            found.setdefault(beings[pk], UndatedDeath(sentence, path, line, visibility != PUBLIC))
    return found
