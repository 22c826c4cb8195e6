"""One page of a chronicle. Of the thousands who may point at a hub, only those on the page are judged."""

from array import array
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cache, lru_cache

from entities.access.viewer import Viewer
from entities.canon import Canon
from entities.graph.protocol import EntityRecord, FactRecord, Selection
from entities.names.keys import fold
from entities.ontology import EXISTS, MENTIONS
from entities.queries.events.chronicle import (
    Chronicle,
    Moment,
    Order,
    Place,
    changes_in,
    chronicle,
    chronicle_from,
    facts_of,
    moments_told,
    order_of,
    place_of,
    within,
)
from entities.queries.events.spans import ticks_in
from entities.queries.truth.lifespans import ends_of
from entities.record.spans import dated_links_to, subjects_near
from entities.record.sql_backend import SqlGraph
from entities.worlds import WorldState
from lore_base.batches import batched
from timeline import Window

# With no date of their own, these take one from a life.
_DATED_BY_LIVES = ("SPOUSE_OF", "PART_OF")
_JUDGED_AT_ONCE = 1000


def chronicle_page(
    canon: Canon, entity: EntityRecord | None, span: Window, start: int, stop: int
) -> tuple[Chronicle, int]:
    """The moments from `start` up to `stop`, and how many there are in all."""
    if entity is None:
        whole = chronicle(canon, None, span)
        return whole._replace(moments=whole.moments[start:stop]), len(whole.moments)
    outgoing = facts_of(canon, entity)
    # What these say of the entity is weighed together with what it says of them.
    close = frozenset(ends_of(outgoing))
    own = chronicle_from(canon, entity, [*outgoing, *_pointing_at(canon, entity, close)], span)
    outline = _outline(canon.world, canon.viewer, entity, span, close)
    # However many of its own moments come before the page, no more of the others' do than this.
    skipped = min(max(0, start - len(own.moments)), len(outline))
    others = _slice(canon, entity, span, outline, skipped, stop)
    moments = sorted([*others, *own.moments], key=order_of)
    return own._replace(moments=moments[start - skipped : stop - skipped]), len(outline) + len(own.moments)


def _slice(
    canon: Canon, entity: EntityRecord, span: Window, outline: Sequence[int], start: int, stop: int
) -> Iterator[Moment]:
    wanted, passed = Counter(outline[start:stop]), Counter(outline[:start])
    seen: Counter[int] = Counter()
    for pk, moment in sorted(_told_by(canon, entity, span, wanted), key=lambda pair: order_of(pair[1])):
        seen[pk] += 1
        if 0 < seen[pk] - passed[pk] <= wanted[pk]:
            yield moment


@lru_cache(maxsize=32)
def _outline(
    world: WorldState, viewer: Viewer, entity: EntityRecord, span: Window, close: frozenset[int]
) -> Sequence[int]:
    """For each moment in order, the pk of the subject whose fact gives it. It is kept for later pages."""
    canon = Canon(world, viewer, SqlGraph())

    @cache
    def places(start: str, end: str) -> list[Place]:
        return list(map(place_of, within(changes_in(canon.calendar.window(start or None, end)), span)))

    near = subjects_near(canon, entity, ticks_in(span)) if span.dated else None
    rows = dated_links_to(viewer, entity.pk, _DATED_BY_LIVES)
    rows = [row for row in rows if row[0] not in close and (near is None or row[0] in near)]
    counts = Counter(row[0] for row in rows)
    entries: list[tuple[Order, int]] = []
    doubtful = set()
    for pk, slug, name, key, relation, start, end in rows:
        # Nothing else bears on a lone stated fact with an end, so its dates alone place it.
        if counts[pk] == 1 and end and canon.calendar.bound(end, end=True):
            folded = fold.__wrapped__(name)
            entries += (((place, folded, slug, relation, key), pk) for place in places(start, end))
        else:
            doubtful.add(pk)
    for pks in batched(sorted(doubtful), _JUDGED_AT_ONCE):
        entries += ((order_of(moment), pk) for pk, moment in _told_by(canon, entity, span, pks))
    return array("q", (pk for _, pk in sorted(entries)))


def _told_by(
    canon: Canon, entity: EntityRecord, span: Window, pks: Collection[int]
) -> list[tuple[int, Moment]]:
    moments = within(moments_told(canon, entity, _pointing_at(canon, entity, pks)), span)
    return [(moment.claim.fact.subject.pk, moment) for moment in moments if moment.claim]


def _pointing_at(canon: Canon, entity: EntityRecord, subjects: Collection[int]) -> list[FactRecord]:
    # Given the entity as their object, SQLite would go through all that point at it.
    facts = canon.facts(Selection(subjects, without=[EXISTS, MENTIONS]))
    return [fact for fact in facts if fact.object and fact.object.pk == entity.pk]
