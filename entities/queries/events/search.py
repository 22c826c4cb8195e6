"""What happened in a span of time, in a place, or to someone."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from entities.canon import Canon
from entities.graph.protocol import EntityRecord, FactRecord, Selection
from entities.names.keys import fold
from entities.ontology import CONTAINMENT, PLACE_TYPES
from entities.queries.events.spans import falls_in, ticks_in, window_position
from entities.queries.places.containment import Contents, Enclosure, occupant_types
from entities.queries.truth.lifespans import Lifespans, ends_of, fetch_lifespans
from entities.queries.truth.ties import Claim, Tie, ties_among
from entities.record.spans import events_near
from timeline import Extent, Verdict, Window

# In links on one level of what lies inside it.
_LARGE_PLACE = 2500
# It costs less to ask where each of so many lies than to go through all that is in a large place.
_FEW_EVENTS = 2000


class Happening(NamedTuple):
    event: EntityRecord
    when: Window
    verdict: Verdict
    # What ties it to the place and the participant asked about.
    links: list[Claim]
    # What dates it.
    dating: tuple[FactRecord, ...]


class Happenings(NamedTuple):
    # In order. Those with no date come last, and only where no span was asked.
    found: list[Happening]
    undated: int
    cut: bool


class _Lead(NamedTuple):
    event: EntityRecord
    extent: Extent = Extent.ALWAYS
    ties: tuple[Tie, ...] = ()


def events_in(
    canon: Canon,
    span: Window,
    place: EntityRecord | None = None,
    participant: EntityRecord | None = None,
    *,
    whole: bool = True,
    among: Collection[int] | None = None,
) -> Happenings:
    """Unless `whole`, a large place may be searched only in its outer parts. `among` narrows the world."""
    cut = False
    if participant:
        leads, lifespans = _taken_part_in(canon, participant)
    elif place:
        events, cut = _maybe_inside(canon, place, span, whole)
        leads = list(map(_Lead, events))
    else:
        leads = list(map(_Lead, events_near(canon, ticks_in(span), among)))
        lifespans = fetch_lifespans(canon, [lead.event.pk for lead in leads])
    if place:
        enclosure = Enclosure(canon, place, [lead.event for lead in leads])
        leads = [_within(enclosure, lead) for lead in leads]
        lifespans, cut = enclosure.lifespans, cut or enclosure.cut

    found = [happening for lead in leads for happening in _happenings(lead, lifespans, span)]
    undated = sum(not happening.when.dated for happening in found)
    if span.dated:
        found = [happening for happening in found if happening.when.dated]
    found.sort(key=lambda h: (window_position(h.when), fold(h.event.name), h.event.id))
    return Happenings(found, undated, cut)


def _maybe_inside(
    canon: Canon, place: EntityRecord, span: Window, whole: bool
) -> tuple[list[EntityRecord], bool]:
    """The events that may have taken place there and then, and whether a limit left any out."""
    ontology = canon.ontology
    is_place = ontology.is_a(place.type, *PLACE_TYPES)
    occupants = occupant_types(ontology) if is_place else []
    contents = Contents(
        canon, place, (*CONTAINMENT, "OCCURRED_AT"), passing_over=occupants, crowd=_LARGE_PLACE
    )
    inside = next(contents.batches())
    if contents.is_crowded:
        if is_place and span.dated and len(then := events_near(canon, ticks_in(span))) <= _FEW_EVENTS:
            return then, False
        if whole:
            inside += contents.remaining()
    cut = contents.cut or (contents.is_crowded and not whole)
    return [entity for entity in inside if ontology.is_a(entity.type, "Event")], cut


def _taken_part_in(canon: Canon, participant: EntityRecord) -> tuple[list[_Lead], Lifespans]:
    facts = canon.facts(Selection(subjects=[participant.pk], relations=["PARTICIPATED_IN"]))
    lifespans = fetch_lifespans(canon, ends_of(facts))
    ties = ties_among(canon, facts, lifespans)
    return [_Lead(tie.fact.object, tie.extent, (tie,)) for tie in ties if tie.fact.object], lifespans


def _within(enclosure: Enclosure, lead: _Lead) -> _Lead:
    ties = [way.tie for way in enclosure.ways(lead.event) if way.extent.is_possible]
    return _Lead(lead.event, lead.extent & enclosure.extent(lead.event), (*lead.ties, *ties))


def _happenings(lead: _Lead, lifespans: Lifespans, span: Window) -> list[Happening]:
    """One for each time that the event took place. With no date of its own, it takes those of its links."""
    lifespan = lifespans.of(lead.event)
    links = [claim for tie in lead.ties for claim in tie.claims]
    times = lifespan.lives or [claim.window for claim in links if claim.window.dated][:1] or [Window()]
    found = []
    for when in times:
        if when.is_backward and when.start and when.end:
            # One of its dates is a slip, so all that can be said is that it may lie between them.
            near = falls_in(Extent.of(Window(when.end, when.start)), span)
            verdict = Verdict.MAYBE if near is Verdict.YES and lead.extent.is_possible else Verdict.NO
        else:
            verdict = _verdict(lead, when, span)
        if verdict is not Verdict.NO:
            found.append(Happening(lead.event, when, verdict, links, lifespan.facts))
    return found


def _verdict(lead: _Lead, when: Window, span: Window) -> Verdict:
    then = falls_in(Extent.of(when), span)
    if then is Verdict.NO or falls_in(lead.extent & Extent.of(when), span) is Verdict.NO:
        return Verdict.NO
    # Its links are sure if they held at a time when it may have taken place, as one would ask of them.
    is_sure = lead.extent.is_certain or falls_in(lead.extent, when) is Verdict.YES
    return then if is_sure else Verdict.MAYBE


def sites_of(canon: Canon, events: Collection[EntityRecord]) -> dict[int, list[Claim]]:
    """Where each event took place, by its pk."""
    facts = canon.facts(Selection(subjects=[event.pk for event in events], relations=["OCCURRED_AT"]))
    sites: defaultdict[int, list[Claim]] = defaultdict(list)
    for tie in ties_among(canon, facts, Lifespans(canon.calendar)):
        sites[tie.fact.subject.pk].append(tie.claims[0])
    return sites
