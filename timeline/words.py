"""Cuts a date's text into tokens, and finds the names of eras and months among them."""

import re
import unicodedata
from collections.abc import Mapping
from typing import NamedTuple

# No date is longer, and the limit bounds the work on any text.
LONGEST_DATE = 200

ORDINALS = (
    *("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"),
    *("eleventh", "twelfth", "thirteenth", "fourteenth", "fifteenth", "sixteenth", "seventeenth"),
    *("eighteenth", "nineteenth", "twentieth"),
)
ENGLISH_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
BEFORE_CHRIST = ("bc", "bce")
ANNO_DOMINI = ("ad", "ce")

# Kinds of token. They are single letters so that a run of tokens has a shape, such as "NMN".
NUMBER, DIGITS, ORDINAL, DECADE, WORD, LABEL, ERA, MONTH, MARK = "NDOSWLEM."

_LETTER = r"[^\W\d_]"
_SIGN = r"(?:(?<![\w?#)'-])-)?"
_TOKEN = re.compile(
    rf"""
      (?P<unit>year|month|day)_(?P<count>-?\d+)
    | (?P<named>month_)(?={_LETTER})
    | (?P<L>[^\W_]+(?:_[^\W_]+)+ | \b(?:{_LETTER}\.)+{_LETTER}\b)
    | (?P<age>\b[1-9][AE]\b(?=\ ?\d))
    | (?P<O>\d+(?:st|nd|rd|th)\b)
    | (?P<S>{_SIGN}(?:\d{{1,3}}(?:,\d{{3}})+|\d+)'?s\b)
    | (?P<grouped>{_SIGN}\d{{1,3}}(?:,\d{{3}})+(?!\d))
    | (?P<D>{_SIGN}\d[\d\#]*(?:[-./][\d\#]+)+ | {_SIGN}\d+(?:\#+|x+\b|\?\?+))
    | (?P<N>{_SIGN}\d+)
    | (?P<W>{_LETTER}(?:{_LETTER}|[\u0300-\u036f\u0900-\u0dff]|'(?={_LETTER}))*)
    | (?P<mark>\.{{2,3}}|[<>]=?|[^\s.,_])
    """,
    re.VERBOSE | re.IGNORECASE,
)
_PUNCTUATION = str.maketrans({"−": "-", "‐": "-", "‑": "-", "—": "–", "‒": "–", "’": "'", "≈": "~"})
_LINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]|]*)\]\]")
_CLOCK = re.compile(r"(?<=\d)[T ]\d\d?:\d\d(?::\d\d(?:\.\d+)?)? ?(?:Z|[+-]\d\d:?\d\d)?$", re.IGNORECASE)
_AGE = re.compile(r"([1-9]\d?)(?:st|nd|rd|th) (?:age|era)")


class Token(NamedTuple):
    kind: str
    key: str
    start: int
    end: int


class Vocabulary:
    """The names that a calendar knows, by their keys. Every ordinal age and BC/AD is always an era."""

    def __init__(self, kinds: Mapping[str, str]) -> None:
        self._kinds = dict.fromkeys(BEFORE_CHRIST + ANNO_DOMINI, ERA) | dict(kinds)
        self._longest = 2 * max(2, *(key.count(" ") + 1 for key in self._kinds))

    def tokens(self, text: str) -> list[Token]:
        """The tokens of a tidy text, each known name as one: "Before the Fall" holds no "before"."""
        plain = _tokens(text)
        found: list[Token] = []
        index = 0
        while index < len(plain):
            token, length = self._name_at(plain[index : index + self._longest])
            found.append(token)
            index += length
        return found

    def _name_at(self, run: list[Token]) -> tuple[Token, int]:
        best, key = (run[0], 1), ""
        for length, token in enumerate(run, 1):
            if token.key in ("the", "-"):
                if not key:
                    break
                continue
            key = f"{key} {token.key}".lstrip()
            kind = self._kinds.get(key) or (ERA if age_number(key) else None)
            if kind:
                best = Token(kind, key, run[0].start, token.end), length
        return best


def tidy(text: str) -> str:
    """The text without what editors add: odd spaces and dashes, quotes, link brackets, a time of day."""
    text = " ".join(unicodedata.normalize("NFKC", text).translate(_PUNCTUATION).split())
    return _CLOCK.sub("", _LINK.sub(r"\1", text).replace("(?)", "?").strip("\"'“”*` \ufeff\u200b"))


def name_key(name: str) -> str:
    """What all spellings of a name share: "The Third Age" and "3rd_age" are both "3rd age"."""
    # No date holds a longer name, and normalising a long run of accents takes quadratic time.
    tokens = _tokens(tidy(name[:LONGEST_DATE]))
    return " ".join(token.key for token in tokens if token.key not in ("the", "-"))


def ordinal(number: int) -> str:
    suffix = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"


def age_number(key: str) -> int | None:
    match = _AGE.fullmatch(key)
    return int(match[1]) if match else None


_ORDINAL_KEYS = {word: ordinal(number) for number, word in enumerate(ORDINALS, 1)}
ENGLISH_MONTH_NUMBERS = {
    spelling: number for number, name in enumerate(ENGLISH_MONTHS, 1) for spelling in (name, name[:3])
} | {"sept": 9}
COMMON_WORDS = Vocabulary(dict.fromkeys(ENGLISH_MONTH_NUMBERS, MONTH))


def _tokens(text: str) -> list[Token]:
    tokens = []
    for match in _TOKEN.finditer(text):
        kind, key = match.lastgroup or MARK, match[0].casefold()
        if kind == "named":
            continue
        if kind == "count":
            tokens.append(Token(WORD, match["unit"].casefold(), *match.span("unit")))
            tokens.append(Token(NUMBER, match["count"], *match.span("count")))
            continue
        if kind == LABEL:
            key = name_key(key.replace("_", " ")) if "_" in key else key.replace(".", "")
        elif kind == "age":
            kind, key = LABEL, f"{ordinal(int(key[0]))} age"
        elif kind == "grouped":
            kind, key = NUMBER, key.replace(",", "")
        elif kind == DECADE:
            key = key.rstrip("'s").replace(",", "")
        elif kind == "mark":
            kind = MARK
        elif key in _ORDINAL_KEYS:
            kind, key = ORDINAL, _ORDINAL_KEYS[key]
        elif kind == WORD:
            key = key.replace("'", "")
        tokens.append(Token(kind, key, *match.span()))
    return tokens
