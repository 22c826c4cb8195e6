"""Who lies on the shortest routes between two entities, by pks and ticks alone, sought from both ends.

It reads thousands of links for the cost of judging a hundred, and so tells which few are worth judging.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Protocol

from entities.graph.protocol import MAX_WALK_DEPTH, MAX_WALK_NODES, Routes
from timeline.dates import FAR

# The first and the last tick.
Span = tuple[int, int]
ALWAYS: Span = (-FAR, FAR)
# A link from one pk to another, and the first and last tick at which it may hold.
Link = tuple[int, int, int, int]
# By pk: when each may be reached, in order and with no overlaps.
Times = dict[int, list[Span]]

# What each of a frontier is taken to have, until it turns out to be a hub.
_USUAL_LINKS = 4
_FEWEST_READ = 500
# From this weight on, a side first looks for the few links that would end the search.
_WORTH_A_LOOK = 60


class Links(Protocol):
    def around(self, spans: dict[int, Span], most: int) -> list[Link] | None:
        """Those that leave these pks, each within its span. None if there are more than `most`."""

    def between(self, starts: Collection[int], ends: Collection[int]) -> list[Link]: ...


def shortest_routes(a: int, b: int, links: Links, during: Span = ALWAYS) -> Routes:
    """The links of a route must all be able to hold at some one tick."""
    near, far = _Side(a, during), _Side(b, during)
    allowance, length = MAX_WALK_NODES, 0
    while not (met := _shared(near.frontier, far.frontier)):
        if not (near.frontier and far.frontier):
            return Routes(set())
        side, other = sorted((near, far), key=lambda each: each.weight)
        if length == MAX_WALK_DEPTH:
            return Routes(set(), cut=True)
        # A route passes through the other frontier, and so holds only when that is reached.
        side.keep_within(other.span)
        if side.weight >= _WORTH_A_LOOK:
            last = side.step(links.between(side.frontier, other.frontier))
            if _shared(_arrivals(last), other.frontier):
                side.advance(last)
                length += 1
                continue
        if side.weight > allowance:
            return Routes(set(), cut=True)
        # A side that proves much heavier waits, in case the other reaches it first.
        most = min(allowance, max(_FEWEST_READ, 4 * other.weight))
        found = links.around({pk: (times[0][0], times[-1][1]) for pk, times in side.frontier.items()}, most)
        if found is None:
            side.weight = most + 1
        else:
            side.advance(side.step(found))
            allowance, length = allowance - len(found), length + 1
    return Routes(near.leading_to(met) | far.leading_to(met), length)


class _Side:
    def __init__(self, start: int, during: Span) -> None:
        self.frontier: Times = {start: [during]}
        # How many links the next step is expected to read.
        self.weight = _USUAL_LINKS
        self._reached = dict(self.frontier)
        self._steps: list[list[Link]] = []

    @property
    def span(self) -> Span:
        times = self.frontier.values()
        return min(each[0][0] for each in times), max(each[-1][1] for each in times)

    def keep_within(self, span: Span) -> None:
        self.frontier = {
            pk: kept for pk, times in self.frontier.items() if (kept := list(_during(times, *span)))
        }

    def step(self, links: list[Link]) -> list[Link]:
        """Those that reach their ends at a time when nothing has yet, each cut to when it can be taken."""
        taken = []
        for start, end, first, last in links:
            for low, high in _during(self.frontier[start], first, last):
                earlier = self._reached.get(end)
                if not (earlier and any(since <= low and high <= until for since, until in earlier)):
                    taken.append((start, end, low, high))
        return taken

    def advance(self, step: list[Link]) -> None:
        self._steps.append(step)
        self.frontier = _arrivals(step)
        for pk, times in self.frontier.items():
            self._reached[pk] = _joined(self._reached[pk] + times) if pk in self._reached else times
        self.weight = _USUAL_LINKS * len(self.frontier)

    def leading_to(self, goals: Times) -> set[int]:
        """All by way of whom these of the frontier were reached at these times."""
        pks = set(goals)
        for step in reversed(self._steps):
            before: defaultdict[int, list[Span]] = defaultdict(list)
            for start, end, first, last in step:
                if end in goals:
                    before[start] += _during(goals[end], first, last)
            goals = {pk: _joined(times) for pk, times in before.items() if times}
            pks.update(goals)
        return pks


def _arrivals(step: list[Link]) -> Times:
    arrivals: defaultdict[int, list[Span]] = defaultdict(list)
    for _, end, first, last in step:
        arrivals[end].append((first, last))
    return {pk: _joined(times) for pk, times in arrivals.items()}


def _during(times: list[Span], first: int, last: int) -> Iterator[Span]:
    for since, until in times:
        if (low := max(since, first)) <= (high := min(until, last)):
            yield low, high


def _shared(one: Times, other: Times) -> Times:
    pks = one.keys() & other.keys()
    both = {pk: [time for span in one[pk] for time in _during(other[pk], *span)] for pk in pks}
    return {pk: times for pk, times in both.items() if times}


def _joined(times: list[Span]) -> list[Span]:
    if len(times) == 1:
        return times
    joined: list[Span] = []
    for first, last in sorted(times):
        if joined and first <= joined[-1][1] + 1:
            joined[-1] = (joined[-1][0], max(last, joined[-1][1]))
        else:
            joined.append((first, last))
    return joined
