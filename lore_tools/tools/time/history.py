"""A life or a history in order."""

from typing import NotRequired

from entities.canon import Canon
from entities.names.lookup import resolve_entity
from entities.phrases import aside, fact_phrase, parts_of
from entities.queries.events.chronicle import Moment
from entities.queries.events.chronicle_pages import chronicle_page
from entities.queries.events.spans import read_span
from lore_tools.arguments import Cursor, Limit, Name, When
from lore_tools.pages import Page, cursor_at
from lore_tools.registry import tool
from lore_tools.results import EntityOut, PagedResult, entity_out, with_optional
from lore_tools.walks import Doubt, Stopped, doubt, stopped


class MomentOut(Doubt):
    date: str | None
    until: NotRequired[str | None]
    kind: str
    entity: NotRequired[EntityOut]
    fact: NotRequired[str]
    fact_id: str
    sources: list[str]
    inferred: NotRequired[bool]
    secret: NotRequired[bool]


class TimelineResult(PagedResult, Stopped):
    entity: EntityOut | None
    start: str | None
    end: str | None
    total: int
    entries: list[MomentOut]


@tool
def timeline(
    canon: Canon,
    entity: Name | None = None,
    start: When | None = None,
    end: When | None = None,
    limit: Limit = 25,
    cursor: Cursor = None,
) -> TimelineResult:
    """A life or history in order: births, deaths, events, and facts that began or ended. With no entity, the
    world's."""
    found = resolve_entity(canon, entity) if entity else None
    span, page = read_span(canon, start, end), Page.of(limit, cursor)
    (shown, undated, cut), total = chronicle_page(canon, found, span, page.start, page.stop)
    return {
        "world_id": canon.world.id,
        "entity": entity_out(found) if found else None,
        "start": canon.show(span.start),
        "end": canon.show(span.end),
        "total": total,
        "entries": [_moment_out(canon, moment) for moment in shown],
        "next_cursor": cursor_at(page.stop) if total > page.stop else None,
        **stopped(
            None if total else "Nothing dated is recorded; entity_context also gives undated facts.",
            f"Events left out for want of a date: {undated}; events_during lists them." if undated else None,
            cut=cut,
        ),
    }


def _moment_out(canon: Canon, moment: Moment) -> MomentOut:
    fact = moment.claim.fact if moment.claim else moment.dating[0]
    out: MomentOut = {
        "date": canon.show(moment.date),
        "kind": moment.kind,
        **doubt(moment.verdict),
        "fact_id": fact.id,
        "sources": moment.sources,
    }
    details = aside(", ".join(moment.claim.qualifiers.values())) if moment.claim else ""
    return with_optional(
        out,
        until=canon.show(moment.until),
        entity=moment.entity and entity_out(moment.entity),
        fact=moment.claim and fact_phrase(*parts_of(fact)) + details,
        inferred=bool(fact.inferred),
        secret=moment.is_secret,
    )
