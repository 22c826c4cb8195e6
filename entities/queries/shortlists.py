"""Spares a search through the whole world, by keeping the few entities in which it can find anything."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from entities.access.viewer import Viewer
from entities.canon import Canon
from entities.queries.world_cache import Changes, Upkeep
from entities.record.ledger import Ledger
from entities.worlds import WorldState

# Those of these entities, or of all, in whose own rows or paths a viewer finds what is sought.
Search = Callable[[Viewer, Collection[int] | None], set[int]]

# Past this many, it is as fast to search all.
_MOST_TOUCHED = 2000
_WRITE: ContextVar[tuple[WorldState, Ledger] | None] = ContextVar("write", default=None)


@contextmanager
def following(before: WorldState, ledger: Ledger) -> Iterator[None]:
    """For the length of a write, whose reads must find what it has done so far."""
    token = _WRITE.set((before, ledger))
    try:
        yield
    finally:
        _WRITE.reset(token)


class Shortlist:
    """It holds secrets, and some that no longer match, so it only narrows a viewer's own search."""

    def __init__(self, search: Search) -> None:
        self._search = search
        self._kept = Upkeep(self._read, self._follow, most_viewers=64)

    def of(self, canon: Canon) -> frozenset[int] | None:
        """None if all must be searched."""
        world, touched = canon.world, set[int]()
        if (write := _WRITE.get()) and write[0].pk == world.pk:
            world, ledger = write
            touched = ledger.touched
            if ledger.counts["sources_moved"] or len(touched) > _MOST_TOUCHED:
                return None
        if canon.viewer.as_of is not None:
            return None
        return self._kept.current(world, Viewer(world.pk)) | touched

    def _read(self, viewer: Viewer) -> frozenset[int]:
        return frozenset(self._search(viewer, None))

    def _follow(self, before: frozenset[int], viewer: Viewer, changes: Changes) -> frozenset[int] | None:
        # The log does not say whose note has moved.
        return None if changes.counts["sources_moved"] else before | self._search(viewer, changes.touched)
