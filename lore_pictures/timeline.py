"""The timeline, as the data that its script lays out afresh at each zoom."""

from collections.abc import Callable
from typing import Any

from entities.canon import Canon
from entities.graph.protocol import EntityRecord
from entities.ontology import BEING_TYPES
from entities.queries.events.spans import position
from lore_pictures.axis import Axis
from lore_pictures.captions import window_words
from lore_pictures.timeline_items import EVENTS, GROUPS, LIVES, OTHERS, OWN, REIGNS, TIES, TimelineItem
from timeline import Date, Window
from timeline.dates import FAR
from timeline.months import YEAR_TICKS

_HEADINGS = {
    EVENTS: "Events",
    REIGNS: "Reigns",
    TIES: "Ties",
    LIVES: "Lives",
    OTHERS: "Places, powers and things",
}


def draw_timeline(
    canon: Canon,
    entries: list[TimelineItem],
    span: Window,
    link: Callable[[EntityRecord], str],
    at: Date | None = None,
) -> dict[str, Any] | None:
    """None if no entry has a date that can be placed. A line marks `at`, or else the present."""
    ends = [(entry, *_ticks(canon, entry.window)) for entry in entries]
    placed = [(entry, start, end) for entry, start, end in ends if (start, end) != (None, None)]
    if not placed:
        return None
    ticks = [tick for _, *pair in placed for tick in pair if tick is not None]
    axis = Axis(canon, ticks)
    present = _tick(canon, at or canon.present, late=True)
    ongoing = axis.x(max(ticks), end=True)
    groups: dict[str, list[dict[str, Any]]] = {group: [] for group in GROUPS}
    for entry, start, end in placed:
        known = [axis.x(tick, end=bool(side)) for side, tick in enumerate((start, end)) if tick is not None]
        # What has no end still holds. A life with no end is more likely to lack its date.
        if end is None and not (
            entry.group in (OWN, LIVES) and canon.ontology.is_a(entry.entity.type, *BEING_TYPES)
        ):
            known.append(ongoing)
        dates = [date for date in (entry.window.start, entry.window.end) if date]
        groups[entry.group].append(
            {
                "label": entry.label,
                "when": window_words([entry.window]),
                "url": link(entry.entity),
                "from": min(known),
                "to": max(known),
                "open": "start" if start is None else "end" if end is None else "",
                "vague": entry.window.is_backward or any(date.uncertain for date in dates),
                "secret": entry.is_secret,
                "guess": entry.is_guess,
            }
        )
    first, last = _ticks(canon, span)
    bounds = [date for entry in entries for date in (entry.window.start, entry.window.end) if date]
    return {
        "axis": axis.describe(bounds),
        "view": [
            0 if first is None else axis.x(first),
            axis.length if last is None else axis.x(last, end=True),
        ],
        "present": axis.x(present, end=True) if present is not None and present <= max(ticks) else None,
        "presentWords": at.text if at else "The present",
        "unplaced": len(entries) - len(placed),
        "groups": [
            {"kind": group, "heading": _HEADINGS.get(group, ""), "items": sorted(items, key=_reading_order)}
            for group, items in groups.items()
            if items
        ],
    }


def _reading_order(item: dict[str, Any]) -> tuple[float, float, str]:
    return item["from"], -item["to"], item["url"]


def _ticks(canon: Canon, window: Window) -> tuple[int | None, int | None]:
    return _tick(canon, window.start, late=False), _tick(canon, window.end, late=True)


def _tick(canon: Canon, date: Date | None, *, late: bool) -> int | None:
    """Where a date is drawn. One that names an era of unknown length goes at the end that is known."""
    if date is None:
        return None
    eras = canon.calendar.scheme.eras
    for tick in (position(date, late=late), date.low, date.high):
        if abs(tick) < FAR and not eras.count_at(tick // YEAR_TICKS).is_unused(tick // YEAR_TICKS):
            return tick
    return None
