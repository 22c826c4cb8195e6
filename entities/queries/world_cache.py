"""Keeps what was worked out from a whole world, and follows small changes without reading it all again."""

import threading
from collections import Counter, OrderedDict
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from entities.access.viewer import Viewer
from entities.models import LoreEvent
from entities.record.unfiltered.entities import any_changed
from entities.worlds import WorldState

Value = TypeVar("Value")

_VERSIONS_KEPT = 3
_MOST_REVISIONS_FOLLOWED = 200


class Changes(NamedTuple):
    # The revision that they came after, and the pks of the entities that they bear on.
    since: int
    touched: set[int]
    # By kind of change, as in a ledger.
    counts: Counter[str]


class Upkeep(Generic[Value]):
    """`follow` brings an older value up to a viewer's revision, or gives None if it must be `read` afresh."""

    def __init__(
        self,
        read: Callable[[Viewer], Value],
        follow: Callable[[Value, Viewer, Changes], Value | None],
        most_viewers: int,
    ) -> None:
        self._read = read
        self._follow = follow
        self._most_viewers = most_viewers
        # Newest first. A reader's snapshot may be a moment older than the newest.
        self._kept: OrderedDict[Viewer, list[tuple[WorldState, Value]]] = OrderedDict()
        self._keeping = threading.Lock()
        # So that a crowd of callers reads a large world once, and not once each.
        self._reading = threading.Lock()

    def current(self, world: WorldState, viewer: Viewer) -> Value:
        if (value := self._followed(world, viewer)) is None:
            with self._reading:
                if (value := self._followed(world, viewer)) is None:
                    value = self._keep(world, viewer, self._read(_at(world, viewer)), afresh=True)
        return value

    def _followed(self, world: WorldState, viewer: Viewer) -> Value | None:
        kept = next((one for one in self._kept.get(viewer, ()) if one[0].revision <= world.revision), None)
        if kept is None:
            return None
        older, value = kept
        if older == world:
            return value
        if (changes := _changes_between(older, world)) is None:
            return None
        followed = self._follow(value, _at(world, viewer), changes)
        return None if followed is None else self._keep(world, viewer, followed)

    def _keep(self, world: WorldState, viewer: Viewer, value: Value, *, afresh: bool = False) -> Value:
        # An entity's row is changed in place, so one that a write under way changed cannot be filtered out.
        if any_changed(world.pk, world.revision, older=True):
            return value
        with self._keeping:
            kept = [(world, value), *([] if afresh else self._kept.get(viewer, ()))]
            self._kept[viewer] = sorted(kept, key=lambda one: -one[0].revision)[:_VERSIONS_KEPT]
            self._kept.move_to_end(viewer)
            if len(self._kept) > self._most_viewers:
                self._kept.popitem(last=False)
        return value


def _at(world: WorldState, viewer: Viewer) -> Viewer:
    """Inside a write, the tables hold rows that may yet be rolled back."""
    return viewer._replace(as_of=world.revision)


def _changes_between(first: WorldState, last: WorldState) -> Changes | None:
    """None unless the change log leads from one to the other, and names all that changed on the way."""
    if not 0 < last.revision - first.revision <= _MOST_REVISIONS_FOLLOWED:
        return None
    log = LoreEvent.objects.filter(world=first.pk, revision__range=(first.revision, last.revision))
    events = list(log.order_by("revision").values_list("stamp", "touched", "counts"))
    if not events or (events[0][0], events[-1][0]) != (first.stamp, last.stamp):
        return None
    # A large revision lists nothing.
    lists = [touched for _, touched, _ in events[1:]]
    counts = sum((Counter(each) for _, _, each in events[1:]), Counter[str]())
    return Changes(first.revision, set().union(*lists), counts) if all(lists) else None
