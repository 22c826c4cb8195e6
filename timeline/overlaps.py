"""Yes-or-no questions about windows, asked with the dates' texts."""

from functools import lru_cache

from timeline.calendars import Calendar
from timeline.dates import FAR, Date
from timeline.inference import era_hints, infer_calendar
from timeline.windows import Window


def time_in_window(
    at: str, valid_from: str | None, valid_until: str | None, calendar: Calendar | None = None
) -> bool:
    """Whether any of `at` is in the window. Raises DateError if `at` cannot be read.

    A bound takes in its whole period, so an era matches its years and a year its days. An uncertain date
    counts only if every reading of it would.
    """
    calendar = calendar or _calendar_for(at, valid_from, valid_until)
    date = calendar.parse(at)
    asked = (date.low, date.high) if date.is_stretch else _reach(Window(date, date))
    window = calendar.window(valid_from, valid_until)
    return not window.is_backward and _meet(asked, _reach(window))


def time_windows_overlap(
    from_a: str | None,
    until_a: str | None,
    from_b: str | None,
    until_b: str | None,
    calendar: Calendar | None = None,
) -> bool:
    """Whether two windows share any time, with their bounds taken as in `time_in_window`."""
    calendar = calendar or _calendar_for(from_a, until_a, from_b, until_b)
    a, b = calendar.window(from_a, until_a), calendar.window(from_b, until_b)
    return not a.is_backward and not b.is_backward and _meet(_reach(a), _reach(b))


def _calendar_for(*texts: str | None) -> Calendar:
    return _inferred(frozenset(hint for text in texts if text is not None for hint in era_hints(str(text))))


@lru_cache(maxsize=64)
def _inferred(hints: frozenset[str]) -> Calendar:
    return Calendar.from_config(infer_calendar(None, hints))


def _reach(window: Window) -> tuple[int, int]:
    """The tick by which it has started, and the tick until which it lasts, under every reading."""
    start, end = window.start, window.end
    first = -FAR if start is None else FAR if _is_unset_present(start) else start.last_reading[0]
    last = FAR if end is None or _is_unset_present(end) else end.first_reading[1]
    return first, last


def _is_unset_present(date: Date) -> bool:
    """A present that no calendar gives is later than every date."""
    return date.is_present and date.earliest is None and date.latest is None


def _meet(a: tuple[int, int], b: tuple[int, int]) -> bool:
    return a[0] <= b[1] and b[0] <= a[1]
