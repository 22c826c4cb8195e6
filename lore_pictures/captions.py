"""The words on a picture."""

from collections.abc import Iterable
from unicodedata import east_asian_width

from entities.canon import Canon
from entities.phrases import date_range, period
from entities.queries.truth.lifespans import Lifespan
from timeline import Date, Window
from timeline.months import YEAR_TICKS


def clipped(text: str, room: int) -> str:
    """As much of the text as fits the width of `room` ordinary letters."""
    used = 0.0
    for index, letter in enumerate(text):
        used += 2 if east_asian_width(letter) in "WF" else 1.3 if letter.isupper() else 1
        if used > room:
            return f"{text[: index - 1].rstrip()}…"
    return text


def relation_words(relation: str) -> str:
    return relation.replace("_", " ").strip().lower()


def window_words(windows: Iterable[Window]) -> str:
    """In the author's own spelling."""
    return ", ".join(dict.fromkeys(filter(None, map(period, windows))))


def year_words(canon: Canon, slot: int) -> str:
    """A year as its era numbers it, in a spelling that the calendar reads back."""
    eras = canon.calendar.scheme.eras
    return f"{eras.count_at(slot).year(slot)} {era_suffix(canon, slot)}".rstrip()


def era_suffix(canon: Canon, slot: int) -> str:
    scheme = canon.calendar.scheme
    around = scheme.eras.around(slot, slot)
    return min((around[0].name, *around[0].aliases), key=len) if around and not scheme.is_continuous else ""


def life_words(canon: Canon, lifespan: Lifespan) -> str:
    """A life in years alone, which is all that a card has room for."""
    start, end = brief_date(canon, lifespan.birth), brief_date(canon, lifespan.death)
    return date_range(start, end) if start and end else f"b. {start}" if start else f"d. {end}" if end else ""


def brief_date(canon: Canon, date: Date | None) -> str:
    if date is None or date.is_present:
        return ""
    if date.is_undated:
        return "?" if date.is_past else date.text
    return date.text if canon.calendar.year_of(date) is None else year_words(canon, date.low // YEAR_TICKS)
