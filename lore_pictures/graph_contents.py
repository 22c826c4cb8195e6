"""The entities around one entity, the ties among them, and when each holds."""

from collections.abc import Collection
from typing import NamedTuple

from entities.canon import Canon
from entities.graph.protocol import EntityRecord, Selection, Steps
from entities.ontology import EXISTS, MENTIONS
from entities.queries.truth.chains import Chains
from entities.queries.truth.lifespans import Lifespans, fetch_lifespans
from entities.queries.truth.ties import Tie, ties_among
from entities.record.neighbours import neighbours
from timeline import Extent

MOST_NEIGHBOURS = 36
# Neighbours' neighbours fill the picture up to this many.
_COMFORTABLE = 24


class Strand(NamedTuple):
    tie: Tie
    subject: EntityRecord
    object: EntityRecord
    extent: Extent


class Web(NamedTuple):
    # The centre comes first.
    entities: list[EntityRecord]
    strands: list[Strand]
    lifespans: Lifespans
    # The centre's neighbours on later pages.
    more: int


def usually_hidden(relations: Collection[str]) -> set[str]:
    """Of a centre with these relations. Links in prose would bury the stated ties, if there are any."""
    return {MENTIONS} if set(relations) - {MENTIONS} else set()


def web_around(canon: Canon, centre: EntityRecord, hidden: Collection[str] = (), page: int = 1) -> Web:
    skip = (page - 1) * MOST_NEIGHBOURS
    near = neighbours(canon.viewer, [centre.pk], hidden, limit=MOST_NEIGHBOURS, skip=skip)
    entities = [centre, *near.entities]
    if near.entities and near.total < _COMFORTABLE:
        pks = [entity.pk for entity in entities]
        entities += neighbours(canon.viewer, pks, hidden, limit=_COMFORTABLE - near.total).entities
    pks = [entity.pk for entity in entities]
    lifespans = fetch_lifespans(canon, pks)
    ties = ties_among(canon, canon.facts(Selection(pks, pks, without=hidden)), lifespans)
    strands = [
        Strand(tie, tie.fact.subject, tie.fact.object, tie.extent)
        for tie in ties
        if tie.fact.object and tie.fact.object != tie.fact.subject
    ]
    more = max(0, near.total - skip - MOST_NEIGHBOURS)
    return Web(entities, _with_chains(canon, strands, lifespans), lifespans, more)


def _with_chains(canon: Canon, strands: list[Strand], lifespans: Lifespans) -> list[Strand]:
    """A tie also holds while it follows from others: who moves to a town of the realm is still in it."""
    rules = {
        index: chains
        for index, strand in enumerate(strands)
        if (
            chains := Chains(
                canon.ontology.relation(strand.tie.fact.relation), strand.subject, canon.ontology
            )
        ).onward
        and _may_gain_time(strand, lifespans)
    }
    if not rules:
        return strands
    forward = {name for chains in rules.values() for name in (*chains.first, *chains.onward)}
    backward = {name for chains in rules.values() if chains.symmetric for name in chains.onward}
    starts = {end.pk for index in rules for end in (strands[index].subject, strands[index].object)}
    walk = canon.graph.walk(canon.viewer, starts, Steps({*forward, EXISTS}, backward))
    ties = ties_among(canon, (f for f in walk.facts if f.object), Lifespans(canon.calendar, walk.facts))
    return [
        strand._replace(extent=rules[index].links(ties, strand.object).extent()) if index in rules else strand
        for index, strand in enumerate(strands)
    ]


def _may_gain_time(strand: Strand, lifespans: Lifespans) -> bool:
    """An undated tie between two who never end already holds whenever a chain could, and chains are dear."""
    lives = (life for end in (strand.subject, strand.object) for life in lifespans.of(end).lives)
    return strand.tie.fact.dated or any(life.end for life in lives)
