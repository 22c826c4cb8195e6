"""Finds the Markdown and HTML tables in a block of lines, and tells infoboxes from other tables."""

import re
from functools import lru_cache
from typing import NamedTuple

from entities.access.audience import GM
from entities.names.keys import field_key
from seed.config.vault import VaultConfig
from seed.readers.notes.keys import BUILT_IN_KEYS
from seed.readers.notes.lines import Line
from seed.readers.notes.markup import plain, without_emphasis, without_links
from seed.readers.notes.spans import TABLE_RULE

_CELL_BREAK = re.compile(r"\[\[[^\[\]]*\]\]|\\\||(\|)")
_HTML_ROW = re.compile(r"<tr\b[^<>]*>((?>(?!</?(?:tr|table)\b).)*+)", re.IGNORECASE | re.DOTALL)
_HTML_CELL = re.compile(r"<t[dh]\b[^<>]*>", re.IGNORECASE)
# An icon's code or an emoji before a key, and a plural in brackets after it.
_DECORATION = re.compile(r"^\s*:\w+:|^\W+|\(s\)")
_KEY_HEADERS = frozenset({"", "attribute", "field", "key", "property", "trait", "stat", "label", "fact"})
_VALUE_HEADERS = frozenset(
    {"", "value", "values", "stat", "stats", "info", "information", "detail", "details"}
)
PERSONAL_KEYS = frozenset({"race", "species", "gender", "age", "occupation", "population", "pronouns"})


class Row(NamedTuple):
    line: Line
    cells: list[str]
    is_header: bool = False


def split_tables(block: list[Line]) -> list[tuple[list[Line], list[Row]]]:
    """The block in order, as pairs of some prose and the table that follows it."""
    if any("<tr" in line.text or "<TR" in line.text for line in block):
        return [_html_table(block)]
    parts: list[tuple[list[Line], list[Row]]] = [([], [])]
    for at, line in enumerate(block):
        prose, rows = parts[-1]
        if _is_rule(line):
            continue
        is_header = at + 1 < len(block) and _is_rule(block[at + 1])
        if "|" in line.text and (
            rows or is_header or line.text[0] == "|" or (at and _is_rule(block[at - 1]))
        ):
            rows.append(Row(line, list(_cells(line.text)), is_header))
        elif rows:
            parts.append(([line], []))
        else:
            prose.append(line)
    return parts


def is_infobox(rows: list[Row], config: VaultConfig) -> bool:
    """Whether the table gives facts about the note's subject, a key and a value to a row."""
    if any(any(row.cells[2:]) for row in rows):
        return False
    first = rows[0]
    if "infobox" in first.line.callout:
        return True
    if first.is_header and not holds_field(first, config):
        left, right = (field_key(cell) for cell in [*first.cells, "", ""][:2])
        if left not in _KEY_HEADERS and right not in _VALUE_HEADERS:
            return False
    return any(
        _is_known(row.cells[0], config) for row in rows if len(row.cells) > 1 and not row.is_header
    ) or (first.is_header and holds_field(first, config))


def holds_field(row: Row, config: VaultConfig) -> bool:
    if len(row.cells) < 2 or not row.cells[1] or not 0 < len(without_links(row.cells[0])) <= 60:
        return False
    if not row.is_header:
        return True
    # Markdown demands a header, so some authors put their first field there.
    value = row.cells[1]
    return _is_known(row.cells[0], config) and ("[[" in value or any(char.isdigit() for char in value))


def key_of(cell: str) -> str:
    return " ".join(_DECORATION.sub("", without_links(cell)).split()).strip(": ")


def _is_known(cell: str, config: VaultConfig) -> bool:
    key = field_key(key_of(cell))
    declared = key in config.fields or key in config.secret_fields or config.ontology.find_relation(key)
    return key in BUILT_IN_KEYS or key in PERSONAL_KEYS or bool(declared)


def _is_rule(line: Line) -> bool:
    return "|" in line.text and bool(TABLE_RULE.match(line.text))


@lru_cache(maxsize=4096)
def _cells(text: str) -> tuple[str, ...]:
    text = text.strip()
    text = plain(text.removeprefix("|"))
    cells, start = [], 0
    for found in _CELL_BREAK.finditer(text):
        if found[1]:
            cells.append(text[start : found.start()])
            start = found.end()
    if text[start:].strip():
        cells.append(text[start:])
    return tuple(without_emphasis(cell).strip() for cell in cells)


def _html_table(block: list[Line]) -> tuple[list[Line], list[Row]]:
    text = "\n".join(line.text for line in block)
    rows: list[Row] = []
    index, counted = 0, 0
    for found in _HTML_ROW.finditer(text):
        index += text.count("\n", counted, found.start())
        counted = found.start()
        pieces = _HTML_CELL.split(found[1].replace("\n", " "))[1:]
        cells = [without_emphasis(plain(piece)).strip() for piece in pieces]
        is_header = not rows and len(cells) > 1 and "<td" not in found[1].lower()
        spanned = block[index : index + found[0].count("\n") + 1]
        hidden = any(line.visibility == GM for line in spanned)
        rows.append(Row(block[index]._replace(visibility=GM) if hidden else block[index], cells, is_header))
    around = _HTML_ROW.sub(lambda found: "\n" * found[0].count("\n"), text).split("\n")
    return [line._replace(text=rest) for line, rest in zip(block, around, strict=True)], rows
