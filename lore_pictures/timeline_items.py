"""What a timeline shows: the events, reigns and lives of a world, or of those tied to one entity."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from entities.access.viewer import is_secret
from entities.canon import Canon
from entities.graph.protocol import EntityRecord, FactRecord, Selection
from entities.ontology import BEING_TYPES, EXISTS, MENTIONS
from entities.queries.events.spans import falls_in
from entities.queries.truth.lifespans import Lifespans, ends_of, fetch_lifespans
from entities.queries.truth.ties import ties_among
from entities.record.fact_lists import dated_ends
from entities.record.neighbours import neighbours
from lore_pictures.captions import relation_words
from timeline import Extent, Verdict, Window

MOST_ENTITIES = 3000
MOST_REIGNS = 1000
OWN, EVENTS, REIGNS, TIES, LIVES, OTHERS = GROUPS = ("own", "events", "reigns", "ties", "lives", "others")


class TimelineItem(NamedTuple):
    group: str
    # Where it leads.
    entity: EntityRecord
    label: str
    window: Window
    is_secret: bool
    # Whether it was only inferred, from prose or from other facts.
    is_guess: bool


class Annals(NamedTuple):
    entries: list[TimelineItem]
    # How many entities and reigns were left unread.
    more: int


def annals_of_world(canon: Canon, span: Window) -> Annals:
    lived, lives = dated_ends(canon.viewer, EXISTS, span, MOST_ENTITIES)
    ruled, reigns = dated_ends(canon.viewer, "RULES", span, MOST_REIGNS)
    rulers, realms = {ruler for ruler, _ in ruled}, {realm for _, realm in ruled}
    facts = canon.facts(Selection(rulers, realms, ["RULES"]))
    pks = [pk for pk, _ in lived]
    lifespans = fetch_lifespans(canon, {*pks, *ends_of(facts)})
    entries = [
        *_lives(canon, canon.graph.entities(canon.viewer, pks), lifespans, None),
        *_ties(canon, facts, lifespans, None),
    ]
    return Annals(_within(entries, span), lives - len(lived) + reigns - len(ruled))


def annals_of_entity(canon: Canon, entity: EntityRecord, span: Window, page: int = 1) -> Annals:
    skip = (page - 1) * MOST_ENTITIES
    near = neighbours(canon.viewer, [entity.pk], [MENTIONS], limit=MOST_ENTITIES, skip=skip)
    pks = [other.pk for other in near.entities]
    outgoing, incoming = canon.graph.facts(
        canon.viewer,
        Selection([entity.pk], pks, without=[MENTIONS]),
        Selection(pks, [entity.pk], without=[MENTIONS]),
    )
    lifespans = fetch_lifespans(canon, [entity.pk, *pks])
    entries = [
        *_lives(canon, [entity, *near.entities], lifespans, entity),
        *_ties(canon, [*outgoing, *incoming], lifespans, entity),
    ]
    return Annals(_within(entries, span), max(0, near.total - skip - MOST_ENTITIES))


def _lives(
    canon: Canon, entities: Iterable[EntityRecord], lifespans: Lifespans, own: EntityRecord | None
) -> Iterator[TimelineItem]:
    for entity in entities:
        base = canon.ontology.base_of(entity.type)
        group = EVENTS if base == "Event" else LIVES if base in BEING_TYPES else OTHERS
        lifespan = lifespans.of(entity)
        marks = is_secret(entity, *lifespan.facts), any(fact.inferred for fact in lifespan.facts)
        for life in lifespan.lives:
            if group == EVENTS and not (life.start and life.end):
                date = life.start or life.end
                life = Window(date, date)
            yield TimelineItem(OWN if entity == own else group, entity, entity.name, life, *marks)


def _ties(
    canon: Canon, facts: list[FactRecord], lifespans: Lifespans, own: EntityRecord | None
) -> Iterator[TimelineItem]:
    """Each dated claim, for as long as it held: a reign with no written end stops at the ruler's death."""
    for tie in ties_among(canon, facts, lifespans):
        subject, relation, target = tie.fact.subject, tie.fact.relation, tie.fact.object
        if target is None:
            continue
        if own == target and canon.ontology.relation(relation).symmetric:
            subject, target = target, subject
        label = f"{'' if subject == own else subject.name} {relation_words(relation)} {target.name}".strip()
        for claim in (claim for claim in tie.claims if claim.window.dated):
            marks = claim.is_secret, all(fact.inferred for fact in claim.facts)
            for stretch in claim.extent.stretches:
                window = Window(stretch.start.date, stretch.end.date)
                group = REIGNS if relation == "RULES" else TIES
                yield TimelineItem(group, target if subject == own else subject, label, window, *marks)


def _within(entries: list[TimelineItem], span: Window) -> list[TimelineItem]:
    if not span.dated:
        return entries
    return [entry for entry in entries if falls_in(Extent.of(entry.window), span) is not Verdict.NO]
