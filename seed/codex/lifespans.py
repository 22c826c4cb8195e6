"""Turns an entity's date fields into the spans of time in which it exists."""

import re
from itertools import zip_longest
from typing import NamedTuple

from entities.audience import GM, PUBLIC
from entities.naming import field_key
from entities.ontology import EXISTS
from seed.codex.keys import EVENT_DATE_KEYS, Meaning, Use
from seed.codex.markup import without_links
from seed.codex.values import is_placeholder
from seed.reading import FactDraft, Ref, Stated
from seed.yaml_text import Node
from timeline import Calendar, is_not_given, split_window, unknown_month

_ASIDE = re.compile(
    r"\n.*|\s\((?![^()]*\b[A-Z]{2})[^()]*\)$|(?:,|\s[-–—]|\s(?:in|at|near))\s\[\[\D.*", re.DOTALL
)
_PLACE = re.compile(r"\s(?:in|at|near)\s(?:the\s)?[A-Z]\D*$")
_YEAR_AND_MONTH = re.compile(r"-?\d+-(?:0\d|1[0-2]?|[2-9])\b")
_NUMBER = re.compile(r"\d+")
_FLAGS = frozenset({"true", "yes", "dead", "deceased", "false", "no", "alive", "ongoing"})
_DATE_PARTS = ("year", "month", "day")


class Dated(NamedTuple):
    use: Use
    key: str
    date: Stated


def date_text(node: Node) -> str | None:
    """A date given as text or as `{year, month, day}`. None when the mapping is something else."""
    if not isinstance(node.value, dict):
        return node.value if isinstance(node.value, str) else None
    given = {field_key(key): part.value for key, part in node.value.items()}
    parts = []
    for name in _DATE_PARTS:
        if not isinstance(part := given.get(name), str) or not part:
            break
        parts.append(part.zfill(2) if parts and part.isdecimal() else part)
    if not parts:
        return None
    era = given.get("era")
    return "-".join(parts) + (f" {era}" if era and isinstance(era, str) else "")


def dates_in(stated: Stated, meaning: Meaning, calendar: Calendar) -> list[Dated] | None:
    """The bounds that one value gives, or None when it is better kept as a property."""
    text, use = stated.value, meaning.use
    if not text.isdecimal():
        if text.lower() in _FLAGS or is_placeholder(text) or is_not_given(text, end=use is Use.END):
            # `died: true` and `died: unknown` mark a death without dating it.
            return None if use is Use.END and meaning.key != "aateventenddate" else []
        text = without_links(_ASIDE.sub("", text[:400])).strip() or text
        if _NUMBER.search(text) and "year" not in text.lower():
            text = _PLACE.sub("", text).rstrip(", ")
    date = stated._replace(value=text)
    if use is not Use.SPAN:
        return [Dated(use, meaning.key, date)]
    is_one_date = text.isdecimal() or _YEAR_AND_MONTH.match(text) or meaning.key in EVENT_DATE_KEYS
    window = None if is_one_date else split_window(text, calendar)
    if window and all(window) and window[0] != window[1]:
        start, end = (date._replace(value=bound or "") for bound in window)
        return [Dated(Use.START, meaning.key, start), Dated(Use.END, meaning.key, end)]
    if window and text.endswith(("-", "–", "..", "present")) and window[0]:
        return [Dated(Use.START, meaning.key, date._replace(value=window[0]))]
    return None if meaning.key in ("lived", "existed") else [Dated(use, meaning.key, date)]


def lifespans(subject: Ref, dated: list[Dated], calendar: Calendar) -> tuple[list[FactDraft], list[Stated]]:
    """The EXISTS facts, and the dates that must be kept as properties because no fact holds them."""
    spare: list[Stated] = []
    chosen = {
        use: _chosen([d for d in dated if d.use is use], calendar, spare) for use in {d.use for d in dated}
    }
    starts, ends, spans = (chosen.get(use, []) for use in (Use.START, Use.END, Use.SPAN))
    if starts:
        spare += [span for span in spans if not _same_date(span, starts[0])]
    else:
        starts, ends = spans, ends or spans
    pairs = list(zip_longest([*(starts or [None]), *chosen.get(Use.RETURN, [])], ends))
    facts = []
    for at, (start, end) in enumerate(pairs):
        given = [date for date in (start, end) if date]
        if (end is None and at < len(pairs) - 1) or (start is None and at):
            # A return with no death before it, or a second death with no return, bounds nothing for sure.
            spare += given if at else []
            if at:
                continue
        if not given:
            continue
        secret = any(date.visibility == GM for date in given) or bool(facts and facts[-1].visibility == GM)
        if secret:
            spare += [date for date in given if date.visibility == PUBLIC]
        fact = FactDraft(subject, EXISTS, visibility=GM if secret else PUBLIC, line=given[0].line)
        fact.valid_from, fact.valid_until = start and start.value, end and end.value
        if end and end.line != fact.line:
            fact.until_line = end.line
        facts.append(fact)
    return facts, spare


def _chosen(dated: list[Dated], calendar: Calendar, spare: list[Stated]) -> list[Stated]:
    """The values of the key that spells this bound best. Other keys that disagree go to `spare`."""
    if len(dated) == 1:
        return [dated[0].date]
    by_key: dict[str, dict[str, Stated]] = {}
    for _, key, date in dated:
        by_key.setdefault(key, {}).setdefault(date.value, date)
    best, *others = sorted(
        (list(dates.values()) for dates in by_key.values()), key=lambda d: _rank(d[0], calendar)
    )
    spare += [date for dates in others for date in dates if not _same_date(date, best[0])]
    return best


def _rank(date: Stated, calendar: Calendar) -> tuple[bool, bool, int, bool]:
    numbers = _NUMBER.findall(date.value)
    month_is_unknown = bool(unknown_month(date.value, calendar))
    words = len(re.findall(r"[^\W\d]{3,}", date.value))
    return not numbers, month_is_unknown, -min(len(numbers) + bool(words), 3), not words


def _same_date(one: Stated, other: Stated) -> bool:
    """Whether two spellings can be of one date: the numbers of one are all in the other."""
    first, second = ({number.lstrip("0") for number in _NUMBER.findall(d.value)} for d in (one, other))
    return bool(first and second) and (first <= second or second <= first)
