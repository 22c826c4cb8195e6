"""Dates, lives and ties as a violation's details give them. Dates stay in the author's words."""

from dataclasses import replace

from consistency.parties import Party, Said, Tie
from entities.ontology import BEING_TYPES
from timeline import Calendar, Date, Window
from timeline.months import YEAR_TICKS


def when(date: Date) -> str:
    return date.text.strip()


def span(window: Window) -> str:
    start, end = (when(date) if date else "" for date in (window.start, window.end))
    if not start:
        return f"until {end}"
    if start == end:
        return start
    if f"{start}{end}".isdecimal():
        return f"{start}-{end}"
    return f"{start} to {end}" if end else f"from {start}"


def stated(tie: Tie, said: Said | None = None) -> str:
    """Such as `MEMBER_OF House Vyr (240-)`."""
    dates = f" ({span(said.window)})" if said and said.window.dated else ""
    return f"{tie.relation.name} {tie.target}{dates}"


def the_fact(tie: Tie, said: Said | None = None) -> str:
    """As the subject of a sentence."""
    return f"The fact '{tie.subject.name} {stated(tie, said)}'"


def counted(number: int, unit: str) -> str:
    return f"{number:,} {unit}{'' if number == 1 else 's'}"


def beginning(party: Party) -> tuple[str, str]:
    """The verb and the noun for its start."""
    if party.base in BEING_TYPES:
        return "born", "birth"
    return ("founded", "founding") if party.base in ("Faction", "Location") else ("began", "beginning")


def ending(party: Party) -> tuple[str, str]:
    return ("died", "death") if party.base in BEING_TYPES else ("ended", "end")


def nearest(earlier: Date, later: Date) -> tuple[Date, Date]:
    """The last moment of one date and the first of another, between which the least time lies."""
    return replace(earlier, earliest=earlier.latest), replace(later, latest=later.earliest)


def gap(calendar: Calendar, earlier: Date, later: Date) -> str:
    """Such as `95 years `, to go in front of `before` or `after`. Empty where it cannot be measured."""
    ends = nearest(earlier, later)
    least = "at least " if earlier.uncertain or later.uncertain else ""
    # As people count: from 85 to 180 is 95 years, whatever the months.
    years = ends[1].low // YEAR_TICKS - ends[0].high // YEAR_TICKS
    to_the_day = max(earlier.high - earlier.low, later.high - later.low) < YEAR_TICKS - 1
    if to_the_day and years < 3 and (days := calendar.days_between(*ends)):
        exact = calendar.days_between(earlier, later) == days
        return f"{'' if exact else 'at least '}{counted(days[0], 'day')} "
    if (whole := calendar.years_between(*ends)) is None:
        return ""
    years = whole[0] if to_the_day else years
    return f"{least}{counted(years, 'year')} " if years else ""
