"""Reads the spelling of one era, year, month or day, with no word of doubt around it."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from timeline.words import DECADE, DIGITS, ERA, LABEL, MARK, MONTH, NUMBER, ORDINAL, WORD, Token

_FILLERS = frozenset({"the", "of", "in", "on", "during", "year", "yr", "-", "/"})
_NEVER_NAMES = frozenset(
    {"ago", "years", "yrs", "old", "days", "weeks", "months", "am", "pm", "and", "or", "to", "not"}
    | {"before", "after", "until", "from", "since", "between", "day", "month", "century", "millennium"}
)
# GEDCOM marks dates of these calendars, whose years are not the world's.
_OTHER_CALENDARS = frozenset({"hebrew", "french r"})
_YEARS_IN = {"century": 100, "millennium": 1000}
_NUMERIC = re.compile(r"(-?[\d#]+)(?:([-./])([\d#]+)(?:\2([\d#]+))?)?")


@dataclass(frozen=True, slots=True)
class Name:
    """An era's or month's name as it was written. It is `known` if the vocabulary has it."""

    key: str
    text: str
    known: bool
    # Shaped like an era's label, as "TA" and "after_fall" are, or placed where only one can be.
    is_label: bool = False


@dataclass(frozen=True, slots=True)
class Point:
    """What a date says, before any calendar gives it a meaning."""

    eras: tuple[Name, ...] = ()
    year: int | None = None
    # Of a decade or century.
    last_year: int | None = None
    month: Name | int | None = None
    day: int | None = None
    # "03/04/1200": the month and day may be the other way round.
    unordered: bool = False
    # "03/04/12": year first, unless the calendar has an order.
    short_slashed: bool = False

    @property
    def has_stray_word(self) -> bool:
        """Whether the word in the era's place is unlikely to be one: "12 ships", "12 Blossomveil"."""
        if not self.eras or self.eras[0].known or self.eras[0].is_label or self.year is None:
            return False
        word = self.eras[0].text
        could_be_a_day = self.month is None and 0 < self.year < 100 and " " not in word
        return len(word) > 3 and (could_be_a_day or word[0].islower())


def read_point(text: str, tokens: list[Token]) -> Point | None:
    if tokens and tokens[0].kind != ERA and tokens[0].key in _OTHER_CALENDARS:
        return None
    parts = _parts(text, tokens)
    eras = _take_eras(text, parts)
    if not parts:
        return Point(eras) if eras else None
    point = _counted(text, parts) or _by_shape(text, parts, has_era=bool(eras))
    return replace(point, eras=eras) if point else None


def _parts(text: str, tokens: list[Token]) -> list[Token]:
    """The tokens that carry meaning, with each run of unknown words as one."""
    parts: list[Token] = []
    for index, token in enumerate(tokens):
        if token.key == "years" and [following.kind for following in tokens[index + 1 :]] == [ERA]:
            continue
        if token.kind in (WORD, MARK) and token.key in _FILLERS:
            if token.key == "year" and index and tokens[index - 1].kind == ORDINAL:
                parts[-1] = parts[-1]._replace(kind=NUMBER, key=parts[-1].key[:-2])
            if token.key == "year" and parts and parts[-1].kind == WORD and _is_name(parts[-1]):
                parts[-1] = parts[-1]._replace(kind=LABEL)
            continue
        if token.kind == WORD and _is_name(token):
            written = text[token.start : token.end]
            after_year_of = [t.key for t in tokens[:1] + tokens[2:3]] == ["year", "of"] and index > 2
            if written.isupper() and len(written) <= 5:
                token = token._replace(kind=LABEL)
            elif parts and (parts[-1].kind == WORD or after_year_of) and _is_name(parts[-1]):
                last = parts.pop()
                token = Token(last.kind, f"{last.key} {token.key}", last.start, token.end)
            elif after_year_of:
                token = token._replace(kind=LABEL)
        parts.append(token)
    return parts


def _is_name(token: Token) -> bool:
    return token.kind in (WORD, LABEL) and token.key not in _NEVER_NAMES


def _name(text: str, token: Token) -> Name:
    written = text[token.start : token.end]
    if "." in written:
        written = written.replace(".", "")
    return Name(token.key, written, token.kind in (ERA, MONTH), token.kind == LABEL)


def _take_eras(text: str, parts: list[Token]) -> tuple[Name, ...]:
    """Removes the era and its sub-eras from `parts`."""
    shape = "".join(part.kind for part in parts)
    if ERA in shape:
        found = re.search("E[EL]*|$", shape)
    elif len(parts) > 1 and _is_name(parts[-1]) and shape[-2] != ORDINAL and shape != "NWW":
        found = re.search("L*.$", shape)
    else:
        # Between two numbers, capitals are a month: "15 THAW 212".
        found = re.search("(?<![NO])L+|(?<=[NO][MW])L|^W(?=[DS])", shape)
    if not found:
        return ()
    eras = tuple(_name(text, part) for part in parts[found.start() : found.end()])
    del parts[found.start() : found.end()]
    return eras


def _counted(text: str, parts: list[Token]) -> Point | None:
    """The spellings that name their units: "345 month 3 day 12" and "5th century"."""
    keys = [part.key for part in parts]
    shape = "".join(part.kind for part in parts)
    if shape == "OW" and keys[1] in _YEARS_IN and (count := int(keys[0][:-2])):
        size = _YEARS_IN[keys[1]]
        return Point(year=(count - 1) * size + 1, last_year=count * size)
    if (shape, keys[1::2]) in (("NWN", ["month"]), ("NWNWN", ["month", "day"])):
        return _numbered(*keys[::2])
    if shape == "NMWN" and keys[2] == "day":
        return Point(year=int(keys[0]), month=_name(text, parts[1]), day=int(keys[3]))
    return None


def _by_shape(text: str, parts: list[Token], *, has_era: bool) -> Point | None:
    if len(parts) == 4 and parts[0].kind == ORDINAL and parts[1].key == "day":
        del parts[1]
    if any(part.kind == WORD and not _is_name(part) for part in parts):
        return None
    shape = "".join(MONTH if _is_name(part) else part.kind for part in parts)
    keys = [part.key for part in parts]
    if shape == NUMBER:
        return Point(year=int(keys[0]))
    if shape == DIGITS:
        return _numeric(keys[0])
    if shape == DECADE:
        year = abs(int(keys[0]))
        return None if year % 10 else _years_from(keys[0], 100 if year and year % 100 == 0 else 10)
    if shape not in ("MN", "NM", "NMN", "OMN", "MNN", "MON", "NMO"):
        return None
    return _with_named_month(text, parts, shape, has_era=has_era)


def _with_named_month(text: str, parts: list[Token], shape: str, *, has_era: bool) -> Point | None:
    month = _name(text, parts[shape.index(MONTH)])
    numbers = [part for part in parts if part.kind in (NUMBER, ORDINAL)]
    gaps = [text[a.end : b.start].strip().casefold() for a, b in pairwise(parts)]
    # "Killed in 240" and "2d6" name no month.
    if not month.known and (len(month.key) < 3 or (shape == "MN" and gaps[0] in ("in", "on", "during"))):
        return None
    if len(numbers) == 1:
        year = int(numbers[0].key)
        # "12 March" and "Session 12" have no year.
        is_year = has_era or _only_a_year(numbers[0].key) or (month.known and year > 31)
        return Point(year=year, month=month) if is_year else None
    # With one hyphen it is a range: "12 BBY-40 ABY".
    if shape == "NMN" and gaps.count("-") == 1:
        return None
    day, year = (int(part.key.rstrip("stndrh")) for part in numbers)
    if shape == "NMO" or (shape == "NMN" and _year_is_first(text, *numbers)):
        day, year = year, day
    return Point(year=year, month=month, day=day) if day >= 0 else None


def _year_is_first(text: str, first: Token, last: Token) -> bool:
    if _only_a_year(last.key):
        return False
    return _only_a_year(first.key) or text[first.end] == "-"


def _only_a_year(digits: str) -> bool:
    return len(digits) > 2 or digits.startswith("-")


def _numeric(digits: str) -> Point | None:
    match = _NUMERIC.fullmatch(digits.replace("x", "#").replace("?", "#"))
    if not match:
        return None
    first, separator, second, third = match.groups()
    if "#" in first:
        known = first.rstrip("#")
        blanks = len(first) - len(known)
        return None if "#" in known else _years_from(known + "0" * blanks, 10**blanks)
    if not _only_a_year(first) and (third or second).isdigit() and len(third or second) > 2:
        if third is None:
            return _numbered(second, first) if separator == "/" else None
        return replace(_numbered(third, second, first), unordered=True)
    if len(second) > 2 and third is None:
        return None
    short_slashed = separator == "/" and third is not None and not _only_a_year(first)
    return replace(_numbered(first, second, third or ""), short_slashed=short_slashed)


def _numbered(year: str, month: str, day: str = "") -> Point:
    """A month or day of 00 or ## is not known."""
    month_number, day_number = (int(part) if part and "#" not in part else 0 for part in (month, day))
    return Point(year=int(year), month=month_number or None, day=(month_number and day_number) or None)


def _years_from(digits: str, count: int) -> Point:
    year = int(digits)
    return Point(year=year, last_year=year + (1 - count if digits.startswith("-") else count - 1))
