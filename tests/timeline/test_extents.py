"""Verdicts on windows, alone, joined, chained and limited by lives."""

import pytest

from timeline import Calendar, DateError, Extent, split_window, time_in_window, time_windows_overlap

CALENDAR = Calendar.from_config({"eras": ["2nd_age", "3rd_age"], "current": "345"})


def windows(text):
    return [CALENDAR.window(*(split_window(part, CALENDAR) or (None, None))) for part in text.split("|")]


def extent(text):
    result = Extent.NEVER
    for window in windows(text):
        result |= Extent.of(window)
    return result


def check(held, expected):
    asked = dict(pair.split("=") for pair in expected.split(", "))
    assert {at: held.verdict(CALENDAR.bound(at, end=False)) for at in asked} == asked


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", "250=yes, before 250=yes, 3rd_age=yes, gibberish=yes"),
        ("until 285", "285=yes, 285-01-01=maybe, 285-06=maybe, 286=no, 3rd_age=partly, 2nd_age=yes"),
        ("240-285", "239=no, 240=yes, c. 260=yes, c. 283=maybe, c. 300=no, after 250=maybe, gibberish=maybe"),
        ("240-285", "the 250s=yes, the 280s=partly, winter 284=yes, winter 285=maybe, 284 or 285=yes"),
        ("240-250|251-260", "the 250s=yes"),
        ("240-250|252-260", "the 250s=partly, 251=no"),
        ("2nd_age|3rd_age.year_1..", "2nd_age=yes, 3rd_age=yes, 2nd_age.year_5=maybe"),
        ("240 to c. 285", "280=yes, 281=maybe, 290=maybe, 291=no, the 280s=partly, the 290s=maybe"),
        ("210ish to the 300s", "204=no, 208=maybe, 250=yes, 350=maybe, 400=no"),
        ("c. 250", "250=maybe, the 200s=partly, the 240s=maybe"),
        ("240..240-03-05", "240-03-05=yes, 240-02=maybe, 240=partly, 240-04=no"),
        ("until winter 285", "284=yes, 285=partly"),
        ("240 to the flood", "239=no, 240=yes, 241=maybe, 3rd_age=partly"),
        ("since the flood", "250=maybe"),
        ("240-present", "345=yes, 345-12-30=yes, now=yes, 400=maybe"),
        ("400-present", "399=no, 400=yes"),
        ("479-421", "450=no, 3rd_age=no"),
    ],
)
def test_verdicts(text, expected):
    check(extent(text), expected)


@pytest.mark.parametrize(
    ("a", "b", "possible", "certain"),
    [
        ("240-", "260-285", True, True),
        ("240-260", "260-285", True, False),
        ("240-261", "260-285", True, True),
        ("240-259", "260-285", False, False),
        ("240 to c. 262", "260-285", True, False),
        ("240..260-03-05", "260-03-05..", True, False),
        ("260", "240-285", True, True),
        ("260", "260", True, False),
        ("c. 260", "240-285", True, True),
        ("240 to the flood", "260-285", True, False),
        ("270 to the flood", "260-285", True, True),
        ("240-present", "345-", True, True),
        ("240-250|270-", "255-275", True, True),
    ],
)
def test_overlap(a, b, possible, certain):
    for shared in (extent(a) & extent(b), extent(b) & extent(a)):
        assert (shared.is_possible, shared.is_certain) == (possible, certain)


@pytest.mark.parametrize(
    ("fact", "lives", "expected"),
    [
        ("240-", ["220-298"], "290=yes, 298=yes, 298-06=maybe, 345=no"),
        ("", ["220-298", "250-"], "240=no, 260=yes, 299=no"),
        ("240-", ["220 to c. 298"], "293=yes, 300=maybe, 304=no"),
        ("240-285", ["220 to c. 283"], "284=yes, 285=yes, 286=no"),
        ("240-285", ["220 to c. 270"], "275=yes, 276=no"),
        ("240-285", ["220-270"], "270=yes, 270-06=maybe, 271=no"),
        ("240-", ["since the flood"], "240=yes, 250=yes"),
        ("until 285", ["since the flood"], "250=maybe"),
        ("240-03-05..", ["3rd_age.."], "240-03-06=yes"),
        ("250-", ["200 to c. 248"], "250=yes, 252=maybe"),
        ("210-280", ["200-240|250-290"], "230=yes, 245=no, 260=yes, 285=no"),
        ("210-280", ["200-240|c. 250-290"], "243=no, 247=maybe, 260=yes"),
        ("300-310", ["220-298"], "305=no"),
        ("440-450", ["479-421"], "445=yes"),
        ("", ["479-421"], "445=maybe"),
    ],
)
def test_lives_limit_a_fact(fact, lives, expected):
    check(Extent.within(windows(fact)[0], [], *map(windows, lives)), expected)


def test_periods_are_merged_and_keep_the_authors_dates():
    plain = Calendar.from_config({"current": "345"})
    held = Extent.NEVER
    for bounds in [("300", "now"), ("251", "c. 285"), (None, "250"), ("255", "260")]:
        held |= Extent.of(plain.window(*bounds))
    assert held.periods(plain) == [(None, "c. 285"), ("300", "present")]
    assert (held & Extent.of(plain.window("240", "290"))).periods(plain) == [("240", "c. 285")]
    assert (Extent.ALWAYS.periods(plain), Extent.NEVER.periods(plain)) == ([(None, None)], [])


def test_the_envelope_does_not_depend_on_the_present():
    window = CALENDAR.window("now", "present")
    assert (window.earliest, window.latest, window.dated, window.is_backward) == (None, None, True, False)


@pytest.mark.parametrize(
    ("at", "start", "end", "inside"),
    [
        ("3rd_age.year_345", "3rd_age.year_340", "3rd_age.year_350", True),
        ("3rd_age.year_351", "3rd_age.year_340", "3rd_age.year_350", False),
        ("3rd_age.year_350.month_3", None, "3rd_age.year_350", True),
        ("3rd_age.year_345", "3rd_age", "3rd_age", True),
        ("3rd_age", "3rd_age.year_340", "3rd_age.year_350", True),
        ("2nd_age.year_345", "3rd_age", None, False),
        ("3rd_age.year_9", "3rd_age.year_10", "3rd_age.year_100", False),
        ("345", None, None, True),
        ("current", "340", None, True),
        ("current", "340", "350", False),
        ("345", "340", "current", True),
        ("50 PR", "-10 PR", "60", True),
        ("283", "240", "c. 285", False),
        ("c. 260", "240", "285", True),
        ("c. 283", "240", "285", False),
        ("250", "240", "the flood", False),
        ("3rd_age", "479", "421", False),
    ],
)
def test_time_in_window(at, start, end, inside):
    assert time_in_window(at, start, end) is inside


def test_time_in_window_with_a_calendar():
    assert time_in_window("current", "340", "350", CALENDAR)
    assert not time_in_window("400", "340", "current", CALENDAR)
    with pytest.raises(DateError):
        time_in_window("banana", None, None)


@pytest.mark.parametrize(
    ("a", "b", "overlap"),
    [
        (("240", "260"), ("260", "285"), True),
        (("240", "259"), ("260", None), False),
        (("3rd_age", "3rd_age"), ("3rd_age.year_5", "3rd_age.year_6"), True),
        (("2nd_age", "2nd_age"), ("3rd_age.year_5", None), False),
        ((None, None), ("240", "current"), True),
        ((None, None), ("479", "421"), False),
    ],
)
def test_time_windows_overlap(a, b, overlap):
    assert time_windows_overlap(*a, *b) is time_windows_overlap(*b, *a) is overlap
