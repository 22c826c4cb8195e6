"""Checks the values of a calendar's settings, which may all arrive as text."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from timeline.errors import CalendarError, ConfigPath

MAX_YEAR = 9_999_999_999
_LONGEST_NAME = 60


class Section:
    """One mapping of the settings, which knows where it is for the sake of error messages."""

    def __init__(self, value: object, path: ConfigPath, keys: Sequence[str]) -> None:
        self.path = path
        if not isinstance(value, Mapping):
            raise _error(path, f"must be a mapping with keys such as {', '.join(keys[:3])}.")
        for key in value:
            if key not in keys:
                raise _error((*path, str(key)), f"is not a setting. {suggestion(str(key), keys)}")
        self._values: dict[str, Any] = {key: item for key, item in value.items() if item not in (None, "")}

    def __contains__(self, key: str) -> bool:
        return key in self._values

    def error(self, key: str, complaint: str) -> CalendarError:
        return _error((*self.path, key), complaint)

    def text(self, key: str) -> str | None:
        return _text(self._values[key], (*self.path, key)) if key in self else None

    def choice(self, key: str, choices: Sequence[str]) -> str | None:
        text = self.text(key)
        if text is not None and text.lower() not in choices:
            raise self.error(key, f"cannot be {text!r}. {suggestion(text, choices)}")
        return text and text.lower()

    def number(self, key: str, least: int = -MAX_YEAR, most: int = MAX_YEAR) -> int | None:
        if key not in self:
            return None
        text = str(self._values[key]).strip()[:40]
        is_whole = re.fullmatch(r"[-+]?(\d+|\d{1,3}([,_]\d{3})+)", text)
        if not is_whole or not least <= int(text.replace(",", "")) <= most:
            raise self.error(key, f"must be a whole number from {least:,} to {most:,}, not {text!r}.")
        return int(text.replace(",", ""))

    def items(self, key: str) -> list[tuple[object, ConfigPath]]:
        """The items of a list with their paths. One item may stand without the list around it."""
        value = self._values.get(key, [])
        if isinstance(value, list | tuple):
            return [(item, (*self.path, key, index)) for index, item in enumerate(value)]
        return [(value, (*self.path, key))]

    def names(self, key: str) -> tuple[str, ...]:
        return tuple(_name(item, path) for item, path in self.items(key))

    def name(self, key: str) -> str | None:
        return _name(self._values[key], (*self.path, key)) if key in self else None

    def named_sections(self, key: str, keys: Sequence[str], most: int) -> list["Section"]:
        """A list whose items are mappings, or names alone."""
        if key in self and not isinstance(self._values[key], list | tuple):
            raise self.error(key, "must be a list, in order. Start each item's line with '- '.")
        items = self.items(key)
        if len(items) > most:
            raise self.error(key, f"has {len(items):,} items; the most is {most:,}.")
        return [
            Section(item if isinstance(item, Mapping) else {"name": _name(item, path)}, path, keys)
            for item, path in items
        ]


def suggestion(word: str, choices: Sequence[str]) -> str:
    from difflib import get_close_matches  # Slow to import, and only mistakes need it.

    close = get_close_matches(word.lower()[:_LONGEST_NAME], choices, n=1)
    return (f"Did you mean {close[0]!r}? " if close else "") + f"Use one of: {', '.join(choices)}."


def _error(path: ConfigPath, complaint: str) -> CalendarError:
    place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)
    return CalendarError(f"calendar{place} {complaint}", path)


def _text(value: object, path: ConfigPath) -> str:
    if not isinstance(value, str | int) or isinstance(value, bool):
        raise _error(path, "must be one piece of text. Put it in quotes.")
    return str(value).strip()


def _name(value: object, path: ConfigPath) -> str:
    name = _text(value, path)
    if len(name) > _LONGEST_NAME or not any(character.isalpha() for character in name):
        raise _error(path, f"must be a name with a letter in it, of at most {_LONGEST_NAME} characters.")
    return name
