"""A life, or the history of a place or of the whole world, in order."""

import json
from collections.abc import Collection, Iterable, Iterator
from functools import cache, lru_cache, partial
from typing import NamedTuple

from entities.access.viewer import is_secret
from entities.canon import Canon
from entities.graph.protocol import EntityRecord, FactRecord, Selection
from entities.names.keys import fold
from entities.ontology import BEING_TYPES, EXISTS, MENTIONS
from entities.queries.events.search import Happening, Happenings, events_in
from entities.queries.events.spans import falls_in, position, ticks_in
from entities.queries.shortlists import Shortlist
from entities.queries.truth.chains import may_be_place
from entities.queries.truth.lifespans import Lifespan, Lifespans, ends_of, fetch_lifespans
from entities.queries.truth.ties import Claim, ties_among
from entities.record.spans import dated_since, loosely_dated, subjects_changing, subjects_near
from timeline import Calendar, Date, Extent, Verdict, Window
from timeline.dates import number_of

# The order within one date.
_KINDS = ("born", "returned", "founded", "ended", "event", "held", "began", "died", "ceased")
_LAST_KINDS = ("died", "ceased")
# An undated fact of these relations takes its date from the start of its object.
_BEGETTING = ("PARENT_OF", "CREATED")
# Where a moment comes by its date and kind; and then by a name, an id, a relation and a fact's id.
Place = tuple[int, float, int]
Order = tuple[Place, str, str, str, str]


class Moment(NamedTuple):
    kind: str
    date: Date
    # Whose birth, death or event it is; None where a fact begins or ends.
    entity: EntityRecord | None
    # The fact that begins or ends, or that ties the entity to the one asked about.
    claim: Claim | None = None
    dating: tuple[FactRecord, ...] = ()
    until: Date | None = None
    verdict: Verdict = Verdict.YES
    # The start of what it ends, which must be listed before it however coarse the dates.
    after: Date | None = None

    @property
    def sources(self) -> list[str]:
        return sorted({fact.source for fact in (*self.dating, *(self.claim.facts if self.claim else ()))})

    @property
    def is_secret(self) -> bool:
        hidden_date = bool(self.dating) and all(map(is_secret, self.dating))
        hidden_entity = self.entity is not None and is_secret(self.entity)
        return hidden_date or hidden_entity or bool(self.claim and self.claim.is_secret)


class Chronicle(NamedTuple):
    moments: list[Moment]
    # Events that belong in it, but have no date.
    undated: int
    cut: bool


def chronicle(canon: Canon, entity: EntityRecord | None, span: Window, most: int | None = None) -> Chronicle:
    """With `most`, only so many of the facts that point at the entity are read, the most telling first, and
    not all that lies inside it."""
    if entity is None:
        return _with_events(within(_of_world(canon, span), span), [events_in(canon, span)])
    outgoing = facts_of(canon, entity)
    others = ends_of(outgoing) | subjects_near(canon, entity, ticks_in(span)) if span.dated else None
    incoming = canon.facts(Selection(others, [entity.pk], without=[MENTIONS], limit=most))
    found = chronicle_from(canon, entity, [*outgoing, *incoming], span, whole=most is None)
    return found._replace(cut=found.cut or len(incoming) == most)


def latest_chronicle(canon: Canon, span: Window) -> Chronicle:
    """The world's, for a span near the end of its history. It may lack events that began before that."""
    first, _ = ticks_in(span)
    pks = None
    if first is not None and canon.reads_stored_ticks:
        loose = _loosely_dated(json.dumps(canon.world.calendar.config)).of(canon)
        pks = None if loose is None else loose | dated_since(canon.viewer, first)
    return _with_events(within(_of_world(canon, span, pks), span), [events_in(canon, span, among=pks)])


@lru_cache(maxsize=64)
def _loosely_dated(calendar: str) -> Shortlist:
    return Shortlist(partial(loosely_dated, Calendar.from_config(json.loads(calendar))))


def facts_of(canon: Canon, entity: EntityRecord) -> list[FactRecord]:
    return canon.facts(Selection(subjects=[entity.pk], without=[MENTIONS, EXISTS]))


def chronicle_from(
    canon: Canon, entity: EntityRecord, facts: list[FactRecord], span: Window, *, whole: bool = True
) -> Chronicle:
    """Its life and its events, with what these of its facts tell."""
    searches = [events_in(canon, span, participant=entity)]
    if may_be_place(entity, canon.ontology):
        searches.append(events_in(canon, span, place=entity, whole=whole))
    lifespans = fetch_lifespans(canon, [entity.pk])
    moments = [*_of_life(canon, entity, lifespans.of(entity)), *moments_told(canon, entity, facts)]
    return _with_events(within(moments, span), searches)


def within(moments: Iterable[Moment], span: Window) -> list[Moment]:
    return [m._replace(verdict=verdict) for m in moments if (verdict := _in(m, span)) is not Verdict.NO]


def _with_events(moments: list[Moment], searches: list[Happenings]) -> Chronicle:
    events = {(h.event.pk, h.when): h for search in searches for h in search.found}
    moments += filter(None, map(_event, events.values()))
    moments.sort(key=order_of)
    return Chronicle(moments, sum(s.undated for s in searches), any(s.cut for s in searches))


def _of_world(canon: Canon, span: Window, pks: Collection[int] | None = None) -> Iterator[Moment]:
    @cache
    def is_inside(text: str, end: bool) -> bool:
        date = canon.calendar.bound(text or None, end=end)
        if date is None:
            return False
        return not date.readable or falls_in(Extent.of(Window(date, date)), span) is not Verdict.NO

    subjects = subjects_changing(canon, ticks_in(span), is_inside, pks) if span.dated else None
    lasting = canon.facts(Selection(subjects, without=[MENTIONS], during=ticks_in(span)))
    facts = [fact for fact in lasting if fact.dated]
    lived = {fact.subject.pk: fact.subject for fact in facts if fact.relation == EXISTS}
    lifespans = fetch_lifespans(canon, set(lived))
    for entity in lived.values():
        if not canon.ontology.is_a(entity.type, "Event"):
            yield from _of_life(canon, entity, lifespans.of(entity))
    others = (fact for fact in facts if fact.relation != EXISTS)
    yield from _of_claims(claim for tie in ties_among(canon, others, lifespans) for claim in tie.claims)


def moments_told(canon: Canon, entity: EntityRecord, around: list[FactRecord]) -> Iterator[Moment]:
    """What these facts of an entity add to its story."""
    facts = [f for f in around if f.dated or f.relation == "SPOUSE_OF" or _brings_in(canon, f, entity)]
    lifespans = fetch_lifespans(canon, ends_of(facts))
    claims = [claim for tie in ties_among(canon, facts, lifespans) for claim in tie.claims]
    yield from _of_claims(claims)
    for claim in claims:
        if not claim.window.dated and (other := _brings_in(canon, claim.fact, entity)):
            life = _of_life(canon, other, lifespans.of(other))
            yield from (m._replace(claim=claim) for m in life if m.kind in ("born", "founded", "event"))
        elif claim.window.end is None:
            yield from _cut_short(canon, claim, entity, lifespans)


def _cut_short(canon: Canon, claim: Claim, entity: EntityRecord, lifespans: Lifespans) -> Iterator[Moment]:
    """The other party's death, where that is what ended a fact with no written end."""
    other = claim.fact.object if claim.fact.subject == entity else claim.fact.subject
    if other and other != entity and lifespans.of(other).lives:
        endings = [stretch.end.date for stretch in claim.extent.stretches]
        for moment in _of_life(canon, other, lifespans.of(other)):
            if moment.kind in _LAST_KINDS and moment.date in endings:
                yield moment._replace(claim=claim)


def _brings_in(canon: Canon, fact: FactRecord, entity: EntityRecord) -> EntityRecord | None:
    """The child, work or event whose beginning belongs to the entity's story because of this fact."""
    if fact.subject.pk != entity.pk:
        return (
            fact.subject
            if fact.relation == "PART_OF" and canon.ontology.is_a(fact.subject.type, "Event")
            else None
        )
    if fact.relation == "PARENT_OF" and (fact.inferred or fact.qualifiers.get("kind")):
        return None
    caused = fact.relation == "CAUSED" and not canon.ontology.is_a(entity.type, "Event")
    return fact.object if caused or fact.relation in _BEGETTING else None


def _of_life(canon: Canon, entity: EntityRecord, lifespan: Lifespan) -> Iterator[Moment]:
    first, last = (
        ("born", "died") if canon.ontology.is_a(entity.type, *BEING_TYPES) else ("founded", "ceased")
    )
    for index, life in enumerate(lifespan.lives):
        if canon.ontology.is_a(entity.type, "Event"):
            yield from filter(None, [_event(Happening(entity, life, Verdict.YES, [], lifespan.facts))])
            continue
        if life.start:
            kind = "returned" if index else first
            yield Moment(kind, life.start, entity, dating=facts_giving(life.start, lifespan))
        if life.end and not life.end.is_present:
            yield Moment(last, life.end, entity, dating=facts_giving(life.end, lifespan))


def facts_giving(date: Date | None, lifespan: Lifespan) -> tuple[FactRecord, ...]:
    """The facts that give this date, the public ones alone if any does: a secret death hides no birth."""
    said = (*lifespan.facts, *lifespan.superseded)
    giving = [fact for fact in said if date and date.text in (fact.valid_from, fact.valid_until)]
    return tuple([fact for fact in giving if not is_secret(fact)] or giving) or lifespan.facts


def _of_claims(claims: Iterable[Claim]) -> Iterator[Moment]:
    return (moment for claim in claims for moment in changes_in(claim.window, claim))


def changes_in(window: Window, claim: Claim | None = None) -> Iterator[Moment]:
    start, end = window.start, window.end
    if start and end and start.readable and start.canonical == end.canonical and not end.is_present:
        yield Moment("held", start, None, claim)
        return
    if start:
        yield Moment("began", start, None, claim)
    if end and not end.is_present:
        yield Moment("ended", end, None, claim, after=None if window.is_backward else start)


def _event(happening: Happening) -> Moment | None:
    event, when, verdict, links, dating = happening
    if not (date := when.start or when.end):
        return None
    until = when.end if when.end and when.end.canonical != date.canonical else None
    return Moment("event", date, event, links[0] if links else None, dating, until, verdict)


def _in(moment: Moment, span: Window) -> Verdict:
    if moment.date.is_undated:
        return Verdict.NO if span.dated else Verdict.YES if moment.date.is_past else Verdict.MAYBE
    if not moment.date.readable:
        return Verdict.MAYBE
    if not span.dated:
        return Verdict.YES
    return falls_in(Extent.of(Window(moment.date, moment.until or moment.date)), span)


def place_of(moment: Moment) -> Place:
    tick = position(moment.date, late=moment.kind in _LAST_KINDS)
    place = (tick, number_of(moment.date), _KINDS.index(moment.kind))
    if moment.after and moment.after.readable:
        place = max(place, (position(moment.after), number_of(moment.after), _KINDS.index("began") + 1))
    return place


def order_of(moment: Moment) -> Order:
    fact = moment.claim.fact if moment.claim else moment.dating[0]
    named = moment.entity or fact.subject
    return place_of(moment), fold(named.name), named.id, fact.relation, fact.id
