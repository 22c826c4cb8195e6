"""Finds what may be a field in a note's body: inline fields, labels, and the rows of an infobox.

It finds too much, which does no harm: a change counts only if the note reader bears it out.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Any

from seed.readers.notes.marked_lines import BRACKETED_FIELD, BULLET
from seed.readers.notes.markup import plain, without_emphasis
from seed.readers.notes.tables import key_of
from seed.save.values import Value, line_end, line_start, without_lines

_CELL = r"(?>\[\[[^\[\]\n]{1,500}\]\]|\\\||[^|\n])"
_TO_NEXT_TAG = r"(?>(?!</?t[rdh]\b).)*+"
_LABELLED = re.compile(
    rf"^[> \t]*+{BULLET}(?P<key>[^\[\]:|\n]{{1,60}})::?+[*_]{{0,2}}(?P<value>(?>(?!%%|<!--).)*+)",
    re.MULTILINE,
)
_ROW = re.compile(rf"^[> \t]*+\|?(?P<key>{_CELL}{{1,100}}+)\|(?P<value>{_CELL}*+)\|?", re.MULTILINE)
_HTML_ROW = re.compile(
    rf"<tr\b[^<>]*+>\s*+<t[dh]\b[^<>]*+>(?P<key>{_TO_NEXT_TAG})</t[dh]>\s*+"
    rf"<td\b[^<>]*+>(?P<value>{_TO_NEXT_TAG})</td>\s*+</tr>",
    re.IGNORECASE | re.DOTALL,
)
_BARE_BAR = re.compile(r"(?<!\\)\|")
_ONLY_MARKUP = re.compile(rf"[> \t]*+{BULLET}\s*")
_CALLOUT_TITLE = re.compile(r"> ?\[![^\]]*\][+-]?")


class BodyValue(Value):
    def __init__(self, found: re.Match[str], key: int | str, value: int | str, line: int) -> None:
        self._found, self._note = found, found.string
        self.key = key_of(without_emphasis(plain(found[key])))
        self.text = found[value].strip()
        self._start = found.start(value) + (len(found[value]) - len(found[value].lstrip())) * bool(self.text)
        self.lines = range(line, line + found[0].count("\n") + 1)
        self.is_inline_field = found.re is _LABELLED and self._note.startswith("::", found.end(key))

    def replaced(self, value: Any) -> str:
        text = str(value).lower() if isinstance(value, bool) else str(value)
        text = _BARE_BAR.sub(r"\\|", text) if self._found.re is _ROW else text
        space = " " * (not self.text)
        return self._note[: self._start] + space + text + self._note[self._start + len(self.text) :]

    def removed(self) -> str:
        note, (start, end) = self._note, self._found.span()
        first, last = line_start(note, start), line_end(note, end)
        if not _ONLY_MARKUP.fullmatch(note[first:start] + note[end:last]):
            # A field in brackets is part of its sentence, which keeps the words.
            return note[:start] + self.text * (self._found.re is BRACKETED_FIELD) + note[end:]
        above = line_start(note, max(first - 1, 0))
        if _CALLOUT_TITLE.fullmatch(note, above, first - 1) and not note.startswith(">", last + 1):
            start = above - note.endswith("\n\n", 0, above)
        return without_lines(note, start, end)

    def with_item(self, item: Any, *, listed: bool = False) -> Iterator[str]:
        if isinstance(item, str):
            yield self.replaced(f"{self.text}, {item}" if self.text else item)

    def with_field_below(self, key: str, value: str) -> str:
        at = line_end(self._note, self._found.end())
        lead = self._note[self._found.start() : self._found.start("key")]
        return f"{self._note[:at]}\n{lead}{key}:: {value}{self._note[at:]}"


def body_values(text: str, body_line: int) -> list[BodyValue]:
    starts = [0, *(found.end() for found in re.finditer("\n", text))]
    if body_line > len(starts):
        return []
    return [
        BodyValue(found, *_groups(found), bisect_right(starts, found.start()))
        for pattern in (BRACKETED_FIELD, _LABELLED, _ROW, _HTML_ROW)
        for found in pattern.finditer(text, starts[body_line - 1])
        # A plugin's widget, which shows a field that is kept elsewhere.
        if "`" not in found[_groups(found)[1]]
    ]


def _groups(found: re.Match[str]) -> tuple[int | str, int | str]:
    if found.re is not BRACKETED_FIELD:
        return "key", "value"
    return (1, 2) if found[1] else (3, 4)


def with_block(text: str, body_line: int, block: str) -> Iterator[str]:
    """At the note's end; or at the top of its body, should the end lie in a secret or in code."""
    ending = "\n" * (text.endswith("\n") or not text)
    gap = "" if not text or text.endswith("\n\n") else "\n" if ending else "\n\n"
    yield f"{text}{gap}{block}{ending}"
    *above, body = text.split("\n", body_line - 1)
    yield "\n".join([*above, block, "", body])


def with_secret_field(
    text: str, body_line: int, key: str, value: str, title: str = "secret"
) -> Iterator[str]:
    """In a callout. One that ends the note and holds only fields takes it in."""
    opening, line = f"> [!{title}]", f"> {key}:: {value}"
    _, found, rest = text.rpartition(f"{opening}\n")
    if found and all(one.startswith("> ") and "::" in one for one in rest.splitlines()):
        yield f"{text}{line}\n" if text.endswith("\n") else f"{text}\n{line}"
    yield from with_block(text, body_line, f"{opening}\n{line}")
