"""Windows and verdicts against a model that lists every day of a tiny world and tries every reading."""

from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from timeline import Calendar, Extent, Verdict

CALENDAR = Calendar.from_config(
    {
        "eras": [{"id": "old", "direction": "backward", "years": 2}, {"id": "new", "years": 3}],
        "months": [{"name": "Wet", "days": 2}, {"name": "Dry", "days": 2, "leap": {"every": 2}}],
    }
)
DAYS = [
    (era, f"year_{year}", f"month_{month}", f"day_{day}")
    for era, year, is_leap in [("old", 2, 0), ("old", 1, 1), ("new", 1, 0), ("new", 2, 1), ("new", 3, 0)]
    for month, length in [(1, 2), (2, 2 + is_leap)]
    for day in range(1, length + 1)
]
PERIODS = {
    ".".join(day[:depth]): frozenset(n for n, other in enumerate(DAYS) if other[:depth] == day[:depth])
    for day in DAYS
    for depth in (1, 2, 3, 4)
}
YEARS = [name for name in PERIODS if name.count(".") == 1]
# Each text with the periods that it may mean.
READINGS = {name: [days] for name, days in PERIODS.items()} | {
    f"between {YEARS[a]} and {YEARS[b]}": [PERIODS[year] for year in YEARS[a : b + 1]]
    for a in range(len(YEARS))
    for b in range(a + 1, len(YEARS))
}
BEFORE_ALL, AFTER_ALL = -1, len(DAYS)

periods = st.sampled_from(YEARS) | st.sampled_from(sorted(PERIODS))
bounds = st.none() | periods | st.sampled_from(sorted(READINGS))
windows = st.tuples(bounds, bounds)
quick = settings(derandomize=True, max_examples=300, deadline=None)


def days_of(text):
    return sorted(frozenset().union(*READINGS[text]))


def readings(window):
    """Every first and last day that the window may have."""
    start, end = window
    starts, ends = days_of(start) if start else [BEFORE_ALL], days_of(end) if end else [AFTER_ALL]
    return [(first, last) for first in starts for last in ends if first <= last]


def possible_days(window):
    return {day for first, last in readings(window) for day in range(first, last + 1)}


def extent(window):
    return Extent.of(CALENDAR.window(*window))


def test_days_are_in_order_and_leave_no_gap():
    dates = [CALENDAR.parse(".".join(day)) for day in DAYS]
    assert [date.latest + 1 for date in dates[:-1]] == [date.earliest for date in dates[1:]]
    assert [CALENDAR.days_between(dates[0], date)[0] for date in dates] == list(range(len(DAYS)))


@quick
@given(windows, periods)
def test_one_window(window, at):
    asked, verdict = PERIODS[at], extent(window).verdict(CALENDAR.parse(at))
    held = [asked & set(range(first, last + 1)) for first, last in readings(window)]
    assert (verdict == Verdict.NO) == (not any(held))
    assert CALENDAR.window(*window).is_backward == (not held)
    if verdict.is_true:
        assert all(held)
    if verdict == Verdict.YES:
        assert asked <= possible_days(window)
    # A bound coarser than the question leaves it open even on the bound's first day.
    is_clear_of_bounds = not any(asked & set(days_of(text)) for text in window if text)
    if held and all(held) and is_clear_of_bounds:
        assert verdict == Verdict.YES


@quick
@given(st.lists(st.tuples(periods, periods), max_size=3), periods)
def test_bounds_within_the_time_asked_count_in_full(several, at):
    asked, held, covered = PERIODS[at], Extent.NEVER, set()
    for window in several:
        if all(PERIODS[text] <= asked or not PERIODS[text] & asked for text in window):
            held |= extent(window)
            covered |= possible_days(window) & asked
    expected = Verdict.YES if covered == asked else Verdict.PARTLY if covered else Verdict.NO
    assert held.verdict(CALENDAR.parse(at)) == expected


@quick
@given(windows, windows, periods)
def test_two_windows_together(a, b, at):
    shared, pairs = extent(a) & extent(b), list(product(readings(a), readings(b)))
    days = possible_days(a) & possible_days(b)
    assert shared.is_possible == bool(days)
    # Whoever ends on the day that another starts may have gone before the other came.
    assert shared.is_certain == (bool(pairs) and all(x[0] < y[1] and y[0] < x[1] for x, y in pairs))
    date = CALENDAR.parse(at)
    verdicts = {extent(a).verdict(date), extent(b).verdict(date)}
    assert (shared.verdict(date) == Verdict.NO) == (not days & PERIODS[at])
    if Verdict.MAYBE not in verdicts:
        assert (shared.verdict(date) == Verdict.YES) == (verdicts == {Verdict.YES})


@quick
@given(windows, st.lists(windows.filter(readings), min_size=1, max_size=2), periods)
def test_a_fact_is_false_exactly_where_it_or_its_party_cannot_be(fact, lives, at):
    window, date = CALENDAR.window(*fact), CALENDAR.parse(at)
    verdict = Extent.within(window, [CALENDAR.window(*life) for life in lives]).verdict(date)
    days = possible_days(fact) & set().union(*map(possible_days, lives))
    assert (verdict == Verdict.NO) == (not days & PERIODS[at])
    if verdict != Verdict.NO:
        assert window.earliest is None or window.earliest <= date.latest
        assert window.latest is None or window.latest >= date.earliest


@quick
@given(windows, st.sampled_from(sorted(READINGS.keys() - PERIODS.keys())))
def test_an_uncertain_question_is_yes_or_no_only_if_every_reading_is(window, at):
    each = {extent(window).verdict(CALENDAR.parse(year)) for year in YEARS if PERIODS[year] in READINGS[at]}
    expected = each.pop() if each in ({Verdict.YES}, {Verdict.NO}) else Verdict.MAYBE
    assert extent(window).verdict(CALENDAR.parse(at)) == expected
