"""The notes that are sessions or chapters, as a viewer sees them."""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import lru_cache

from entities.access.redaction import dates_for, readable
from entities.access.viewer import Viewer
from entities.graph.protocol import Selection
from entities.models import Attribute
from entities.ontology import DEFAULT_TYPE, ENTITY_TYPES, EXISTS, Ontology
from entities.record.attributes import AttributeRecord, attributes_of
from entities.record.entities import select_entities
from entities.record.fact_links import Words
from entities.record.sql_backend import SqlGraph
from entities.record.visibility import FACT_WITH_ENDS, STATED_TYPE, of_entities, path_of, visible_facts
from entities.text import session_keys as keys
from entities.text.session_notes import Note, SessionNotes, sessions_among
from entities.worlds import WorldState
from lore_base import sql
from lore_base.sql import Where
from timeline import Calendar, Date
from timeline.dates import order_of_play
from timeline.session_names import SHORT_WORDS, UNNUMBERED
from timeline.story_dates import with_sessions

_THINGS = frozenset(ENTITY_TYPES) - {DEFAULT_TYPE, "Event"}
_MARK_KEYS = (*keys.NUMBER_KEYS, *keys.TYPE_KEYS)
# Cheap, and never too narrow.
_SIGN = re.compile(
    "|".join((*keys.MARK_WORDS, *map(str.casefold, UNNUMBERED)))
    + rf"|(?<![a-z])(?:{'|'.join(SHORT_WORDS)}|c\d\d?[ -]?[es])\.?[ _-]?\d"
)


def possible_sessions(viewer: Viewer, pks: Collection[int] | None) -> set[int]:
    """Those of these entities, or of all, that have any sign of being a session."""
    kinds = Where("a.kind IN ('name', 'tag')"), Where("a.kind = 'property'").among("a.folded_key", _MARK_KEYS)
    where = of_entities(viewer, "a.entity_id", pks, viewer.visible("a")).add(*sql.any_of(kinds))
    path = f"CASE WHEN a.kind = 'name' THEN {path_of(viewer, 'a')} ELSE '' END"
    found = sql.stream(f"SELECT a.entity_id, a.folded_key, a.folded, {path} FROM attribute a", where)
    return {
        pk
        for pk, key, text, path in found
        if key in keys.NUMBER_KEYS or _is_a_sign(text) or _is_a_sign(path.rpartition("/")[0].casefold())
    }


@lru_cache(maxsize=4096)
def _is_a_sign(folded: str) -> bool:
    return _SIGN.search(folded) is not None


@lru_cache(maxsize=256)
def calendar_seen(world: WorldState, player: Viewer) -> Calendar:
    """The players' calendar, with the sessions that this one knows."""
    # Inside a write, the tables hold rows that may yet be rolled back.
    viewer = player._replace(as_of=world.revision)
    sessions = sessions_seen(viewer, world.ontology, world.clock.candidates if world.clock else ())
    return with_sessions(world.players_calendar, (one.entry for one in sessions))


def session_in_use(viewer: Viewer, calendar: Calendar, text: str) -> Date | None:
    """One with no note, if a fact is dated by it or by a later one, which shows that it is no slip."""
    where = visible_facts(viewer).add("f.world_id = %s", viewer.world_pk)
    where.add("(f.valid_from <> '' AND f.earliest IS NULL OR f.valid_until <> '' AND f.latest IS NULL)")
    words = "f.valid_from, f.valid_until, CAST(f.links AS TEXT)"
    rows = sql.select(f"SELECT DISTINCT {words} FROM {FACT_WITH_ENDS}", where)
    shown = dates_for(viewer, [(Words.of_columns("", None, row[2]), row[:2]) for row in rows])
    asked = calendar.bound(text, end=False)
    dates = (calendar.bound(date or None, end=False) for pair in shown for date in pair)
    orders = {order_of_play(date, asked) for date in dates if date and not date.is_present}
    return asked if orders & {0, 1} else None


def sessions_seen(viewer: Viewer, ontology: Ontology, pks: Collection[int]) -> list[SessionNotes]:
    """The sessions among these entities, worked out from nothing but what the viewer knows of them."""
    if not pks or not (entities := select_entities(viewer, Where().among("e.id", pks))):
        return []
    pks = [entity.pk for entity in entities]
    types = dict(sql.select(f"SELECT e.id, {STATED_TYPE} FROM entity e", Where().among("e.id", pks)))
    said = [
        one
        for one in sorted(attributes_of(viewer, pks), key=lambda one: one.precedence)
        if one.kind in ("name", "tag") or (one.kind == "property" and one.folded_key in keys.SESSION_KEYS)
    ]
    by_entity: defaultdict[int, list[AttributeRecord]] = defaultdict(list)
    for one, text in zip(said, readable(viewer, [(one.value, one.entity_pk) for one in said]), strict=True):
        by_entity[one.entity_pk].append(one._replace(value=text.strip()))
    ends = {
        fact.subject.pk: fact.valid_until or fact.valid_from or ""
        for fact in SqlGraph().facts(viewer, Selection(pks, relations=[EXISTS]))[0]
        if not fact.inferred
    }
    return sessions_among(
        Note(
            entity,
            ontology.base_of(types[entity.pk]) not in _THINGS,
            any(one.priority != Attribute.Priority.EDIT for one in own),
            max((one.source.split("/")[:-1] for one in own if one.kind == "name"), key=len, default=[]),
            [one.value for one in own if one.kind == "tag"],
            {one.folded_key: one.value for one in reversed(own) if one.kind == "property" and one.value},
            ends.get(entity.pk, ""),
        )
        for entity in entities
        if (own := by_entity[entity.pk])
    )
