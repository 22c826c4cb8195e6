"""Dates and windows, in calendars of each kind and in the one that the text itself suggests."""

from contextlib import suppress

from fuzz.target import Target
from timeline import Calendar, DateError, era_hints, era_label, infer_calendar, split_window, unknown_month

_MONTHS = [{"name": "Frostfall", "days": 40}, {"name": "Long Sun", "days": 3}, {"name": "Thaw", "days": 30}]
_AGES = [
    {"id": "dawn", "name": "The Dawn", "aliases": ["BD"], "direction": "backward"},
    {"id": "2nd_age", "name": "Second Age", "aliases": ["SA"], "years": 3441},
    {"id": "3rd_age", "name": "Third Age", "aliases": ["TA"]},
]
_CALENDARS = [
    Calendar.from_config(config)
    for config in ({}, {"order": "dmy"}, {"eras": _AGES, "months": _MONTHS, "current": "345 TA"})
]


def read(text: str) -> None:
    era_label(text)
    for calendar in (*_CALENDARS, Calendar.from_config(infer_calendar(None, era_hints(text)))):
        unknown_month(text, calendar)
        calendar.window(*split_window(text, calendar) or (text, text))
        with suppress(DateError):
            date, other = calendar.parse(text), calendar.parse("1")
            calendar.format(date)
            calendar.years_between(date, other)
            calendar.days_between(other, date)
            calendar.year_of(date)
            calendar.year_around(date)
            calendar.era_around(date)


DATES = Target(
    read,
    samples=(
        *("345", "c. 345 TA", "3rd_age.year_345.month_2.day_3", "12 Frostfall 345 TA", "1850-03-05", "44 BC"),
        *(
            "March 5th, 1850",
            "5/3/1850",
            "240-285",
            "2978-3019 TA",
            "3-5 March 1850",
            "from 240 until present",
        ),
        *("before 300", "between 240 and 250", "240 or 241?", "the 340s", "early 3rd century BC", "-285"),
        *("year 12 of the Second Age", "spring 345", "Third Age", "since the flood", "1,200 DR", "240+"),
    ),
    fragments=(
        *(
            "c. ",
            "before ",
            "after ",
            "between ",
            " and ",
            " or ",
            " to ",
            "until ",
            "from ",
            "early ",
            "late ",
        ),
        *("mid-", " century", " millennium", "th", "s", " TA", " BD", " BC", " AD", "Age ", "age_", "year_"),
        *(
            ".month_",
            ".day_",
            "Long Sun",
            "February ",
            "29",
            "00",
            "999",
            "9999999999",
            "IV",
            "first ",
            "of ",
        ),
        *("the ", "present", "unknown", "?", "~", "–", "..", "T12:00", "±5", "<", "x", " years ago"),
    ),
)
