"""Dates without the ids that their canonical form holds, as in `3rd_age.year_340`."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from timeline import Calendar, Date
from timeline.eras import Era

_IN_PATH_FORM = (
    r"(?:(?P<era>[\w-]+)\.)?year_(?P<year>-?\d+)(?:\.month_(?P<month>\d+))?(?:\.day_(?P<day>\d+))?"
)
# A day, month or year in path form, one in digits, or what may be a whole era.
_PART = re.compile(
    rf"{_IN_PATH_FORM}|(?<![\w.-])(?P<digits>-?\d+(?:-\d+){{0,2}})\b|(?<!\S)(?P<path>\S++)(?= and |$)"
)
_IN_A_TEXT = re.compile(
    rf"(?<![\w/-])(?:{_IN_PATH_FORM}\b|(?P<digits>-?\d{{1,10}}(?:-\d\d){{1,2}})(?![\w-])"
    r"|(?P<word>\w++(?>[.-]\w++)*+))"
)
_BEFORE_A_DATE = re.compile(r"\b(?:from|until|in|of|covers|out|before|after|between|and|c\.) $")
_calendar: ContextVar[Calendar | None] = ContextVar("calendar", default=None)


def understood(calendar: Calendar, date: Date) -> str:
    """A date as the calendar reads it, such as `3 Thaw, year 340, Age of Iron`."""
    if (read := calendar.bound(date.text, end=False)) and read.problem and not read.is_present:
        # A world with no dates yet takes eras that it does not know.
        return date.text
    if date.turn:
        label, _, day = date.canonical.partition(" (")
        story_date = calendar.bound(day.removesuffix(")"), end=False) if date.turn.is_dated else None
        return f"{label}: {understood(calendar, story_date)}" if story_date else date.canonical
    names = {path: era.name for path, era in _eras(calendar).items()}
    around = [era.name for era in calendar.eras_of(date)]

    def spelled(part: re.Match[str]) -> str:
        if path := part["path"]:
            if name := names.get(path):
                around[:] = [other for other in around if other != name]
            return name or path
        if digits := part["digits"]:
            return _point(calendar, *re.findall(r"^-?\d+|\d+", digits))
        point = _point(calendar, part["year"], part["month"], part["day"])
        era = names.get(part["era"])
        return f"{point} of {era}" if era and era not in around else point

    text = _PART.sub(spelled, calendar.format(date).replace("c. ", "about "))
    told = ", ".join([text, *around])
    return told[:1].upper() + told[1:]


@contextmanager
def speaking_of(calendar: Calendar | None) -> Iterator[None]:
    """Whose words `in_own_words` uses while a page is made."""
    token = _calendar.set(calendar)
    try:
        yield
    finally:
        _calendar.reset(token)


def in_own_words(text: object, *, is_date: bool = False) -> str:
    """With `10 Melt 450 AA` for each `age_of_ash.year_450.month_1.day_10`, by the page's calendar."""
    calendar = _calendar.get()
    return _respelled(calendar, str(text), is_date) if calendar else str(text)


def without_ids(calendar: Calendar, text: str) -> str:
    """A date in path form as a writer would type it, if the calendar reads that alike. Any other stays."""
    spelled = _respelled(calendar, text, is_date=True)
    before, after = (calendar.bound(one, end=False) for one in (text, spelled))
    return spelled if before and after and not after.problem and after.canonical == before.canonical else text


def _respelled(calendar: Calendar, text: str, is_date: bool) -> str:
    """In a sentence, only what can be nothing but a date is changed."""
    eras = _eras(calendar)

    def spelled(part: re.Match[str]) -> str:
        if word := part["word"]:
            is_id = "_" in word or "." in word or (is_date and part.end() == len(text))
            return eras[word].name if is_id and word in eras else word
        if digits := part["digits"]:
            year, month, *days = re.findall(r"^-?\d+|\d+", digits)
            is_range = not days and not month.startswith("0") and int(year) <= int(month)
            is_dated = is_date or _BEFORE_A_DATE.search(text, max(part.start() - 10, 0), part.start())
            is_named = not calendar.scheme.eras.listed and _month_name(calendar, month)
            return _day(calendar, year, month, *days) if is_dated and is_named and not is_range else digits
        day = _day(calendar, part["year"], part["month"], part["day"])
        if not (era := eras.get(part["era"])):
            return part[0] if part["era"] else day
        if era.aliases:
            return f"{day} {min(*era.aliases, era.name, key=len)}"
        return day if calendar.scheme.is_continuous else f"{day} {era.name}"

    return _IN_A_TEXT.sub(spelled, text)


def _day(calendar: Calendar, year: str, month: str | None = None, day: str | None = None) -> str:
    if month and (name := _month_name(calendar, month)):
        return " ".join(filter(None, (day and str(int(day)), name, year)))
    return "-".join([year, *(number.zfill(2) for number in (month, day) if number)])


def _point(calendar: Calendar, year: str, month: str | None = None, day: str | None = None) -> str:
    if not month:
        return f"year {year}"
    if name := _month_name(calendar, month):
        return f"{int(day)} {name}, year {year}" if day else f"{name}, year {year}"
    return f"{f'day {int(day)} of ' if day else ''}month {int(month)}, year {year}"


def _month_name(calendar: Calendar, number: str) -> str:
    months = calendar.scheme.months.listed
    return months[int(number) - 1].name if 0 < int(number) <= len(months) else ""


def _eras(calendar: Calendar) -> dict[str, Era]:
    return {era.path: era for eras in calendar.scheme.eras.by_key.values() for era in eras}
