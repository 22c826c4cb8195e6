"""The shortest chain of facts that held together between two entities, sought from both ends."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from entities.canon import Canon
from entities.graph.protocol import MAX_WALK_DEPTH, MAX_WALK_NODES, EntityRecord, FactRecord, Selection
from entities.graph.routes import ALWAYS, shortest_routes
from entities.ontology import EXISTS, MENTIONS
from entities.queries.truth.lifespans import Lifespans, ends_of
from entities.queries.truth.outer_bounds import OuterBounds
from entities.queries.truth.ties import Claim, ties_among
from entities.queries.truth.verdicts import BEST_FIRST
from timeline import Date, Extent, Verdict

# A side with more facts than this to read waits, in case the other side reaches it first.
_CROWD = 500


class Connection(NamedTuple):
    # From one end to the other; both are empty if nothing joins them.
    entities: list[EntityRecord]
    claims: list[Claim]
    extent: Extent
    verdict: Verdict
    cut: bool

    @property
    def by_mention(self) -> bool:
        return any(claim.fact.relation == MENTIONS for claim in self.claims)


@dataclass(frozen=True, slots=True)
class _Trail:
    entity: EntityRecord
    # When all its links held.
    extent: Extent = Extent.ALWAYS
    length: int = 0
    claim: Claim | None = None
    before: "_Trail | None" = None

    def backward(self) -> list["_Trail"]:
        trails = [self]
        while earlier := trails[-1].before:
            trails.append(earlier)
        return trails


class _Side:
    def __init__(self, start: EntityRecord) -> None:
        self.frontier = [_Trail(start)]
        self.reached: defaultdict[int, list[_Trail]] = defaultdict(list, {start.pk: list(self.frontier)})
        self.is_crowded = False

    @property
    def pks(self) -> set[int]:
        return {trail.entity.pk for trail in self.frontier}

    @property
    def span(self) -> tuple[int, int]:
        """From when the first of the frontier's trails may hold, until when the last may."""
        bounds = _bounds(self.frontier)
        return min(first for first, _ in bounds), max(last for _, last in bounds)

    @property
    def cost(self) -> tuple[bool, int, int]:
        return self.is_crowded, len(self.frontier), self.frontier[0].length


def connect(canon: Canon, a: EntityRecord, b: EntityRecord, at: Date | None) -> Connection:
    """A mention says little, so it counts only where nothing else joins the two."""
    stated = _shortest(canon, a, b, at, without=(EXISTS, MENTIONS))
    if stated.entities:
        return stated
    mentioned = _shortest(canon, a, b, at, without=(EXISTS,))
    return mentioned._replace(cut=stated.cut or mentioned.cut)


def _shortest(
    canon: Canon, a: EntityRecord, b: EntityRecord, at: Date | None, without: tuple[str, ...]
) -> Connection:
    """No chain is shorter than the routes that the dates allow, so one along those needs no wider search."""
    during = (at.low, at.high) if at else ALWAYS
    routes = shortest_routes(a.pk, b.pk, OuterBounds(canon, without), during)
    if not routes.pks:
        return Connection([], [], Extent.NEVER, Verdict.UNKNOWN, routes.cut)
    # Where else a place is said to lie decides whether a guess at its place stands.
    facts = [
        fact
        for fact in canon.facts(Selection(routes.pks, without=without))
        if fact.object and (fact.object.pk in routes.pks or fact.relation == "LOCATED_IN")
    ]
    found = _Search(canon, at, without, facts).run(a, b)
    return found if len(found.entities) == routes.length + 1 else _Search(canon, at, without).run(a, b)


class _Search:
    """Judges each fact that it comes to: of the whole world, or only of those that it is given."""

    def __init__(
        self, canon: Canon, at: Date | None, without: tuple[str, ...], given: list[FactRecord] | None = None
    ) -> None:
        self._canon = canon
        self._at = at
        self._without = without
        self._given = given
        self._lifespans = Lifespans(canon.calendar)
        self._lifespans.fetch(canon, ends_of(given or ()))

    def run(self, a: EntityRecord, b: EntityRecord) -> Connection:
        near, far = _Side(a), _Side(b)
        allowance, steps = MAX_WALK_NODES, 0
        meetings = self._meetings(near.frontier, far)
        while not meetings and near.frontier and far.frontier:
            side, other = sorted((near, far), key=lambda each: each.cost)
            facts = self._facts_around(side, allowance if side.is_crowded else _CROWD)
            if steps == MAX_WALK_DEPTH or (facts is None and side.is_crowded):
                return Connection([], [], Extent.NEVER, Verdict.UNKNOWN, cut=True)
            side.is_crowded = facts is None
            if facts is None:
                # The last step is the widest, and needs only the facts that end at the other side.
                meetings = self._meetings(self._longer(side, self._facts_between(side, other)), other)
            else:
                allowance, steps = max(1, allowance - len(facts)), steps + 1
                self._advance(side, facts, other)
                meetings = self._meetings(side.frontier, other)
            if side is far:
                meetings = [(second, first) for first, second in meetings]
        if not meetings:
            return Connection([], [], Extent.NEVER, Verdict.UNKNOWN, cut=False)
        first, second = min(meetings, key=lambda m: (m[0].length + m[1].length, self._doubt(*m)))
        trails = [*reversed(first.backward()), *second.backward()]
        entities = [trail.entity for trail in (*reversed(first.backward()), *second.backward()[1:])]
        extent = first.extent & second.extent
        return Connection(
            entities, [t.claim for t in trails if t.claim], extent, self._verdict(extent), False
        )

    def _facts_around(self, side: _Side, most: int) -> list[FactRecord] | None:
        """None if there are too many."""
        pks = side.pks
        if self._given is not None:
            leaving = [fact for fact in self._given if fact.subject.pk in pks]
            return leaving + [fact for fact in self._given if fact.object and fact.object.pk in pks]
        found = self._canon.graph.facts(
            self._canon.viewer,
            Selection(subjects=pks, without=self._without, limit=most),
            Selection(objects=pks, without=self._without, limit=most),
        )
        if any(len(part) == most for part in found):
            return None
        return [fact for part in found for fact in part if fact.object]

    def _facts_between(self, side: _Side, other: _Side) -> list[FactRecord]:
        here, there = side.pks, other.pks
        ways = Selection(here, there, without=self._without), Selection(there, here, without=self._without)
        return [fact for part in self._canon.graph.facts(self._canon.viewer, *ways) for fact in part]

    def _advance(self, side: _Side, facts: list[FactRecord], other: _Side) -> None:
        longer = self._longer(side, facts)
        # A chain passes through the other side's frontier, and so holds only when some trail there does.
        low, high = other.span
        if self._at:
            low, high = max(low, self._at.low), min(high, self._at.high)
        side.frontier = []
        for trail in longer:
            if _adds_time(trail, side.reached[trail.entity.pk], low, high):
                side.reached[trail.entity.pk].append(trail)
                side.frontier.append(trail)

    def _longer(self, side: _Side, facts: list[FactRecord]) -> list[_Trail]:
        """The frontier's trails, each with one more of these facts; the surest first."""
        self._lifespans.fetch(self._canon, ends_of(facts))
        standing: defaultdict[int, list[_Trail]] = defaultdict(list)
        for trail in side.frontier:
            standing[trail.entity.pk].append(trail)
        longer = [
            _Trail(end, trail.extent & claim.extent, trail.length + 1, claim, trail)
            for tie in ties_among(self._canon, facts, self._lifespans)
            if tie.fact.object
            for start, end in ((tie.fact.subject, tie.fact.object), (tie.fact.object, tie.fact.subject))
            for trail in standing.get(start.pk, ())
            for claim in tie.claims
        ]
        return sorted(longer, key=self._doubt)

    def _meetings(self, trails: list[_Trail], other: _Side) -> list[tuple[_Trail, _Trail]]:
        return [
            (trail, opposite)
            for trail in trails
            for opposite in other.reached.get(trail.entity.pk, ())
            if self._verdict(trail.extent & opposite.extent) is not Verdict.NO
        ]

    def _verdict(self, extent: Extent) -> Verdict:
        if self._at:
            return extent.verdict(self._at)
        return Verdict.YES if extent.is_certain else Verdict.MAYBE if extent.is_possible else Verdict.NO

    def _doubt(self, *trails: _Trail) -> tuple[int, int, int]:
        """Of chains as long, the surest is best, and then the one that rests most on stated facts."""
        facts = [step.claim.fact for trail in trails for step in trail.backward() if step.claim]
        extent = trails[0].extent & trails[1].extent if len(trails) > 1 else trails[0].extent
        mentions = sum(fact.relation == MENTIONS for fact in facts)
        return BEST_FIRST.index(self._verdict(extent)), mentions, sum(fact.inferred for fact in facts)


def _bounds(trails: list[_Trail]) -> list[tuple[int, int]]:
    return [(one.start.outer, -one.end.outer) for trail in trails for one in trail.extent.stretches]


def _adds_time(trail: _Trail, earlier: list[_Trail], low: int, high: int) -> bool:
    """Whether it reaches its end at some time from `low` to `high` when no trail as short does."""
    covered = sorted(_bounds(earlier))
    for first, last in _bounds([trail]):
        first = max(first, low)
        for start, end in covered:
            if start <= first:
                first = max(first, end + 1)
        if first <= min(last, high):
            return True
    return False
