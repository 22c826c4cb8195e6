"""Predicates, read and then asked about one entity."""

from contextlib import suppress

from entities.predicates import PredicateError, PredicateFailure, Relative, Subject, holds, parse_predicate
from fuzz.target import Target
from timeline import Calendar

_CALENDAR = Calendar.from_config({"current": "345"})
_SUBJECT = Subject(
    {
        "name": "Ada",
        "level": "3",
        "rich": True,
        "tags": ["npc", "7"],
        "born": _CALENDAR.parse("c. 210"),
        "died": _CALENDAR.parse("280"),
    },
    {"KIN": [Relative("bram", "Bram", "Person", _CALENDAR.parse("before 198")), "a stranger"]},
)


def read(text: str) -> None:
    with suppress(PredicateError, PredicateFailure):
        holds(parse_predicate(text), _SUBJECT, _CALENDAR)


PREDICATES = Target(
    read,
    samples=(
        "level is None or 1 <= level < 20",
        "died - born < 120 and born + 16 <= '240'",
        "all(p.born < born for p in related('KIN') if p != 'Cole')",
        "sum([len(t) for t in tags]) / count('KIN') > abs(-level % 2)",
        "name.lower().startswith(('a', 'b')) if rich else 'npc' not in field('tags')",
        "max(born, died) == min(level, 2.5) * 3 // 2",
    ),
    fragments=(
        *("level", "born", "died", "tags", "name", "rich", "None", "True", "related('KIN')", "(died - born)"),
        *(
            " and ",
            " or ",
            "not ",
            " in ",
            " is ",
            " if ",
            " else ",
            " for p in tags",
            "lambda:",
            " == ",
            " < ",
        ),
        *(
            "+",
            "*",
            "**",
            "%",
            "//",
            "#",
            "max(",
            "sum(",
            "abs(",
            "len(",
            ".born",
            ".lower()",
            "[]",
            "''",
            "f'{",
        ),
        *(
            "1",
            "1e18",
            "1e999",
            "1e-320",
            "1j",
            "0x",
            "b''",
            "...",
            "'current'",
            "'\\N{",
            "'\\ud800'",
            "+born",
        ),
    ),
)
