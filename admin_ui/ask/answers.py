"""A tool's result as headings, lists and tables, in a writer's words. Ids are left to the exact text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.template.loader import render_to_string
from django.utils.html import format_html, format_html_join
from django.utils.safestring import mark_safe

from admin_ui.dates import in_own_words
from admin_ui.lore.facts import Citation, told_apart
from admin_ui.visit import Visit
from admin_ui.words import label, plainly
from entities.phrases import fact_sentence

_FOR_PROGRAMS = ("id", "next_cursor", "dry_run")
_IN_A_FACTS_SENTENCE = ("subject", "relation", "object", "valid_from", "valid_until")
_IN_A_QUOTE = ("source", "file", "line", "text")
_IN_A_VIOLATION = ("label", "severity", "details", "detected_at", "entities", "sources", "locations")
_LABELS = {"valid_from": "From", "valid_until": "Until", "at_time": "When", "canonical": "Date"}
# What a result's texts are, by their keys.
_DATES = {*_LABELS, "date", "start", "end", "since", "until", "born", "died", "current", "default_era"}
_SOURCES = {"source", "sources", "file", "files"}
_MESSAGES = {"reason", "details", "note", "fact"}
_WITH_A_LINE = re.compile(r"(?s)(.*?)(?::(\d{1,9}))?")
# A brief's line ends in `[People/Ada.md:7 #af6fcca8e07bf315; Weir.md]`. A path may hold brackets of its own.
_CITING = re.compile(r"(.*) \[((?>[^\[\]]|\[[^\[\]]*+\])++)\]")
_FACT_ID = re.compile(r" #[0-9a-f]{8,}(?=; |$)")
_MOST_COLUMNS = 8
_LONGEST_CELL = 160


@dataclass(frozen=True)
class Answer:
    visit: Visit
    # Not those of a write, which may have deleted them or only tried to make them.
    links_entities: bool = True

    def readable(self, value: Any, key: str = "") -> str:
        if not _is_nested(value, key):
            return self._in_line(value, key)
        if _is_fact(value):
            return self._fact(value)
        if _is_violation(value):
            return self._violation(value)
        if _is_quote(value):
            return self._quote(value)
        if key == "brief" and isinstance(value, dict):
            return self._brief(value)
        if isinstance(value, dict):
            return format_html('<dl class="lore-answer">{}</dl>', _joined("", self._entries(value)))
        rows = [self._shown(item) for item in value if isinstance(item, dict)]
        columns = list(dict.fromkeys(key for row in rows for key in row))
        fits = len(rows) == len(value) and len(columns) <= _MOST_COLUMNS and all(map(_fits_a_row, rows))
        if fits and not any(_is_fact(row) or _is_quote(row) or _is_violation(row) for row in value):
            return self._table(columns, rows)
        items = format_html_join("", "<li>{}</li>", ([self.readable(item, key)] for item in value))
        return format_html('<ul class="lore-list">{}</ul>', items)

    def _fact(self, fact: dict[str, Any]) -> str:
        subject, relation, target, *dates = (fact.get(key) or "" for key in _IN_A_FACTS_SENTENCE)
        said = fact_sentence(subject, relation, target, *(in_own_words(one, is_date=True) for one in dates))
        rest = _without(self._shown(fact), _IN_A_FACTS_SENTENCE)
        if rest.get("confidence") == 1:
            del rest["confidence"]
        if not _fits_a_row(rest):
            return format_html("<p>{}</p>{}", said, self.readable(rest))
        return format_html('<p>{}</p><p class="lore-help">{}</p>', said, self._in_line(rest) if rest else "")

    def _violation(self, one: dict[str, Any]) -> str:
        tone, severity = ("bad", "Error") if one["severity"] == "error" else ("warn", "Warning")
        places = told_apart([Citation(place["file"], place["line"]) for place in one["locations"]])
        named = [self._in_line(entity) for entity in one["entities"]]
        rest = _without(self._shown(one), _IN_A_VIOLATION)
        if rest.get("status") == "open":
            del rest["status"]
        return format_html(
            '<p><span class="lore-badge lore-{}">{}</span> {}</p><p class="lore-help">{}</p>{}',
            tone,
            severity,
            plainly(one["details"]),
            _joined(" · ", [*named, *(self._source(cited) for cited in places if cited.has_text)]),
            self.readable(rest) if rest else "",
        )

    def _brief(self, sections: dict[str, list[str]]) -> str:
        def line(text: str) -> str:
            if not (found := _CITING.fullmatch(text)):
                return format_html("<li>{}</li>", in_own_words(text))
            places = dict.fromkeys(_FACT_ID.sub("", found[2]).split("; "))
            cited = self._in_line([*places], "sources")
            return format_html('<li>{}<p class="lore-help">{}</p></li>', in_own_words(found[1]), cited)

        parts = ((label(name), _joined("", map(line, lines))) for name, lines in sections.items())
        return format_html_join("", '<h3>{}</h3><ul class="lore-list">{}</ul>', parts)

    def _quote(self, quote: dict[str, Any]) -> str:
        place = self._source(Citation(quote.get("source") or quote["file"], quote["line"] or 0))
        rest = _without(self._shown(quote), _IN_A_QUOTE)
        return format_html(
            '<blockquote class="lore-quote">{}</blockquote><p class="lore-help">{}</p>',
            quote["text"],
            _joined(" · ", [place, self._in_line(rest)]) if rest else place,
        )

    def _source(self, cited: Citation) -> str:
        context = {"visit": self.visit, "cited": cited}
        return mark_safe(render_to_string("admin_ui/lore/parts/citation.html", context).strip())

    def _entries(self, record: dict[str, Any]) -> Iterable[str]:
        entry = '<dt class="{0}">{1}</dt><dd class="{0}">{2}</dd>'
        for key, value in self._shown(record).items():
            shape = "lore-whole" if _is_nested(value, key) else ""
            yield format_html(entry, shape, _label(key), self.readable(value, key))

    def _table(self, columns: list[str], rows: list[dict[str, Any]]) -> str:
        def cells(row: dict[str, Any]) -> str:
            shown = ([self._in_line(row.get(key, ""), key)] for key in columns)
            return format_html_join("", "<td>{}</td>", shown)

        return format_html(
            '<div class="lore-scroll"><table class="lore-table"><thead><tr>{}</tr></thead>{}</table></div>',
            format_html_join("", "<th>{}</th>", ([_label(key)] for key in columns)),
            format_html_join("", "<tr>{}</tr>", ([cells(row)] for row in rows)),
        )

    def _shown(self, record: dict[str, Any]) -> dict[str, Any]:
        shown = {
            key: value
            for key, value in record.items()
            if value is not None and key not in _FOR_PROGRAMS and not key.endswith(("_id", "_ids"))
        }
        if self.links_entities and _is_entity(record):
            shown["name"] = _Link(record["name"], self.visit.url("entity", record["id"]))
        return shown

    def _in_line(self, value: Any, key: str = "") -> str:
        if isinstance(value, bool):
            return "yes" if value else "no"
        if value in (None, [], {}):
            return "none"
        if isinstance(value, _Link):
            return format_html('<a href="{}">{}</a>', value.address, value.name)
        if isinstance(value, list):
            return _joined("; " if _is_nested(value, key) else ", ", (self._in_line(v, key) for v in value))
        if isinstance(value, dict):
            shown = self._shown(value)
            if _is_entity(value) and shown.keys() == {"name", "type"}:
                return self._in_line(shown["name"])
            parts = ((_label(key).lower(), self._in_line(part, key)) for key, part in shown.items())
            return format_html_join(", ", "{}: {}", parts)
        if key in _SOURCES and isinstance(value, str) and value and (found := _WITH_A_LINE.fullmatch(value)):
            return self._source(Citation(found[1], int(found[2] or 0)))
        return format_html("{}", _in_words(str(value), key))


@dataclass(frozen=True)
class _Link:
    name: str
    address: str

    def __str__(self) -> str:
        return self.name


def _in_words(text: str, key: str) -> str:
    if key == "relation":
        return label(text)
    return plainly(text) if key in _MESSAGES else in_own_words(text, is_date=key in _DATES)


def _label(key: str) -> str:
    return _LABELS.get(key) or label(key)


def _joined(separator: str, parts: Iterable[str]) -> str:
    return format_html_join(separator, "{}", ([part] for part in parts))


def _without(record: dict[str, Any], keys: tuple[str, ...]) -> dict[str, Any]:
    return {key: value for key, value in record.items() if key not in keys}


def _fits_a_row(row: dict[str, Any]) -> bool:
    return all(_length(value) <= _LONGEST_CELL for key, value in row.items() if key not in _SOURCES)


def _length(value: Any) -> int:
    """About that of its words on one line."""
    if isinstance(value, dict):
        return sum(len(key) + _length(part) + 4 for key, part in value.items() if key != "id")
    return sum(_length(item) + 2 for item in value) if isinstance(value, list) else len(str(value))


def _is_fact(value: Any) -> bool:
    # A question or a claim has the same parts, but may be false, and so must not read as a statement.
    if not isinstance(value, dict) or "confidence" not in value or value.get("verdict") in ("no", "unknown"):
        return False
    return all(isinstance(value.get(key), str) for key in _IN_A_FACTS_SENTENCE[:2])


def _is_violation(value: Any) -> bool:
    return isinstance(value, dict) and value.keys() >= {*_IN_A_VIOLATION}


def _is_quote(value: Any) -> bool:
    return (
        isinstance(value, dict) and value.keys() >= {"line", "text"} and bool({"source", "file"} & {*value})
    )


def _is_entity(record: dict[str, Any]) -> bool:
    return all(record.get(key) and isinstance(record[key], str) for key in ("id", "name", "type"))


def _is_nested(value: Any, key: str) -> bool:
    if isinstance(value, list):
        longest = _LONGEST_CELL * (10 if key in _SOURCES else 0.25)
        return any(isinstance(item, dict | list) or len(str(item)) > longest for item in value)
    if isinstance(value, dict) and _is_entity(value) and len(value) == 3:
        return False
    return isinstance(value, dict) and bool(value)
