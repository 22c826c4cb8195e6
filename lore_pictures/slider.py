"""The dates at which the graph's slider stops, and each verdict along them."""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from typing import NamedTuple

from entities.canon import Canon
from lore_pictures.axis import Axis
from lore_pictures.captions import year_words
from timeline import Date, Extent, Verdict
from timeline.dates import FAR
from timeline.months import YEAR_TICKS

_EVEN_STOPS = 400


class Change(NamedTuple):
    """A verdict that holds from this stop until the next change."""

    stop: int
    verdict: Verdict


class Slider:
    """It stops at each year in which a verdict may change, at even steps between, and at a typed date."""

    def __init__(self, canon: Canon, extents: Iterable[Extent], typed: Date | None) -> None:
        eras = canon.calendar.scheme.eras
        turning = {slot for extent in extents for slot in _turning_years(extent)}
        slots = [slot for slot in turning if not eras.count_at(slot).is_unused(slot)]
        if slots:
            slots = sorted({*slots, *Axis(canon, [slot * YEAR_TICKS for slot in slots]).spread(_EVEN_STOPS)})
        self.stops = [Date(year_words(canon, slot), *canon.calendar.scheme.ticks(slot)) for slot in slots]
        # The index of the typed date.
        self.chosen: int | None = None
        if typed:
            self.chosen = at = bisect_left(self.stops, typed.low, key=lambda stop: stop.low)
            is_a_stop = [(s.low, s.high) for s in self.stops[at : at + 1]] == [(typed.low, typed.high)]
            self.stops[at : at + (is_a_stop and not typed.uncertain)] = [typed]

    @property
    def texts(self) -> list[str]:
        return [stop.text for stop in self.stops]

    def changes(self, extent: Extent, verdict_at: Callable[[Date], Verdict]) -> list[Change]:
        """The verdict is asked for only where the extent has an edge, and around the typed date."""
        asked = {0} if self.chosen is None else {0, self.chosen, self.chosen + 1}
        for slot in _turning_years(extent):
            asked.add(bisect_left(self.stops, slot * YEAR_TICKS, key=lambda stop: stop.low))
        changes: list[Change] = []
        for index in sorted(asked - {len(self.stops)}) if self.stops else ():
            verdict = verdict_at(self.stops[index])
            if not changes or changes[-1].verdict is not verdict:
                changes.append(Change(index, verdict))
        return changes


def _turning_years(extent: Extent) -> set[int]:
    ticks = [
        sign * tick
        for stretch in extent.stretches
        for sign, edge in ((1, stretch.start), (-1, stretch.end))
        for tick in (edge.outer, edge.near, edge.far)
    ]
    return {tick // YEAR_TICKS + step for tick in ticks if abs(tick) < FAR - 1 for step in (-1, 0, 1)}
