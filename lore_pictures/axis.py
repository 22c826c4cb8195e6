"""Story time as a line that can be drawn, measured in years from its left end.

Ticks pass JavaScript's exact integers, and an era of unknown length spans billions of unused years. On this
line such an era is only as long as its dates need, and the browser never sees a tick.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from entities.canon import Canon
from lore_pictures.captions import era_suffix
from timeline import Date, Era
from timeline.eras import Count
from timeline.months import GREGORIAN, YEAR_TICKS

_LEAST_MARGIN = 2
_USUAL_MONTH = 31


class Run(NamedTuple):
    """The years of one numbering, from slot `first` to slot `last`, drawn from `x` onward."""

    x: int
    first: int
    last: int
    numbering: Count

    @property
    def years(self) -> int:
        return self.last - self.first + 1


class Axis:
    def __init__(self, canon: Canon, ticks: Collection[int]) -> None:
        """`ticks` are what it must hold: at least one."""
        self._canon = canon
        self._scheme = scheme = canon.calendar.scheme
        self.runs = list(_runs(scheme.eras.counts, sorted({tick // YEAR_TICKS for tick in ticks})))
        self.length = self.runs[-1].x + self.runs[-1].years
        self._days = [month.days or _USUAL_MONTH for month in scheme.months.listed or GREGORIAN.listed]
        self._days_before = [0, *accumulate(self._days)]

    def x(self, tick: int, *, end: bool = False) -> float:
        """Where the tick's day starts, or ends."""
        slot, month, day = self._scheme.day_at(tick)
        if month > len(self._days):
            return self._year_x(slot) + 1
        days = self._days_before[month - 1] + min(day - 1 + end, self._days[month - 1])
        return round(self._year_x(slot) + days / self._days_before[-1], 5)

    def spread(self, most: int) -> set[int]:
        """The slots of evenly spaced years: of every year, if there are no more than `most`."""
        step = -(-self.length // most)
        return {slot for run in self.runs for slot in range(run.first, run.last + 1, step)}

    def describe(self, dates: Collection[Date]) -> dict[str, Any]:
        """What a script needs to rule the line in this calendar."""
        listed = self._scheme.months.listed
        is_english = any(date.names_english_month for date in dates)
        names = [month.name for month in listed] or [
            month.name[:3] if is_english else f"month {number}"
            for number, month in enumerate(GREGORIAN.listed, 1)
        ]
        return {
            "length": self.length,
            "runs": [
                {
                    "x": run.x,
                    "years": run.years,
                    "firstYear": run.numbering.year(run.first),
                    "direction": -1 if run.numbering.backward else 1,
                    "suffix": era_suffix(self._canon, run.first),
                }
                for run in self.runs
            ],
            "months": [{"name": name, "days": days} for name, days in zip(names, self._days, strict=True)],
            "eras": list(self._bands(self._scheme.eras.listed, 0)),
        }

    def _year_x(self, slot: int) -> int:
        run = self.runs[max(0, bisect_right(self.runs, slot, key=lambda run: run.first) - 1)]
        return run.x + min(max(slot - run.first, 0), run.years)

    def _bands(self, eras: Sequence[Era], depth: int) -> Iterator[dict[str, Any]]:
        for era in eras:
            start, end = self._year_x(era.first), self._year_x(era.last + 1)
            if start < end:
                yield {"name": era.name, "from": start, "to": end, "depth": depth}
                yield from self._bands(era.eras, depth + 1)


def _runs(counts: Sequence[Count], slots: list[int]) -> Iterator[Run]:
    x = 0
    for count in counts:
        if count.last < slots[0] or count.first > slots[-1]:
            continue
        inside = slots[bisect_left(slots, count.first) : bisect_right(slots, count.last)]
        used = [slot for slot in inside if not count.is_unused(slot)] or [count.slot(1)]
        margin = max(_LEAST_MARGIN, (used[-1] - used[0]) // 20)
        first, last = count.first, count.last
        if first <= slots[0] or count.is_unused(first):
            first = max(first, used[0] - margin)
        if last >= slots[-1] or count.is_unused(last):
            last = min(last, used[-1] + margin)
        yield Run(x, first, last, count)
        x += last - first + 1
