"""Finds the text between an opening and a closing mark: comments, spoilers, hidden HTML and scripts."""

import re
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from seed.readers.notes.secret_marks import MARKS, Kind, Mark

INLINE_CODE = r"`(?<![`\\]`)`*+[^`\n]++`++"
TABLE_RULE = re.compile(r"[ \t|:>]*+-[ \t|:-]*+$")

# Neither lore nor secret.
_SCRIPTS = (
    Mark(Kind.HTML, (), "<%", "%>", needs_closer=True),
    Mark(Kind.HTML, (), r"<(script|style)\b", "</NAME>"),
    # Digital Garden publishes an embedded note in full, between these tags.
    Mark(Kind.HTML, (), '<div class="transclusion', "</div></div>"),
)
# Where one of them may begin. Trying each at every character would be slow.
_START = (
    r"%%|<(?:[%!]|[a-zA-Z])|\|\||\\\|\\\||>!|\{[>#%{/]|/\*|#\+"
    r"|\[(?<!\[\[)(?!!)(?=[^\[\]\n]{1,40}\]:|[\w -]{2,20}[\]=|:])"
)
_CANDIDATE = re.compile(_START)
_CODE_OR_CANDIDATE = re.compile(f"({INLINE_CODE})|{_START}")
# In a table, two bars are an empty cell unless they hug their text, or stand inside a cell of their own.
_SPOILER_IN_ROW = re.compile(
    r"\\\||(?<=[\s(*])\|\|(?=[^\s|])(?>\[\[[^\[\]\n]*\]\]|[^|\n])++(?<=\S)\|\|"
    r"|(?<=\| )\|\|[^|\n]++\|\|(?= \|)"
)
_LONE_BARS = re.compile(r"(?<=\S )\|\| (?!(?>(?!\|\||\n\n).)*+\|\|)", re.DOTALL)
_ROW_START = re.compile(r"[ \t>]*+\|(?!\|)")
_LINE_END = re.compile(r"[ \t]*+(?:\n|\Z)")


class Span(NamedTuple):
    start: int
    end: int
    opener: str
    # None for a script.
    hidden: str | None
    closed: bool = True
    # Whether it ends a line as its mark, as `%% secret %%` does when nothing closes it.
    marks_line: bool = False
    is_comment: bool = False


class Spans:
    """The spans of one text. Ask for them from left to right."""

    def __init__(self, text: str, *, scripts_only: bool = False) -> None:
        self.text = text
        self._scripts_only = scripts_only
        self._candidate = -1
        self._last_closers: dict[re.Pattern[str], int] = {}

    def may_open(self, start: int, end: int) -> bool:
        if self._candidate < start:
            found = _CANDIDATE.search(self.text, start)
            self._candidate = found.start() if found else len(self.text)
        return self._candidate < end

    def first(self, start: int, end: int) -> Span | None:
        """The first that opens in this stretch, outside backticks. It may close anywhere after."""
        for found in _CODE_OR_CANDIDATE.finditer(self.text, start, end):
            if not found[1] and (span := self._opened_at(found.start())):
                return span
        return None

    def __iter__(self) -> Iterator[Span]:
        at = 0
        while span := self.first(at, len(self.text)):
            yield span
            at = span.end

    def _opened_at(self, at: int) -> Span | None:
        if self.text.startswith("||", at):
            in_row = at in self._bars_in_rows
            if not _SPOILER_IN_ROW.match(self.text, at) if in_row else _LONE_BARS.match(self.text, at):
                return None
        for pattern, mark in _openers(self._scripts_only):
            if opener := pattern.match(self.text, at):
                ends = _ends(mark, opener[1].lower() if pattern.groups else "")
                if not mark.needs_closer or self._last_closer(ends) >= opener.end():
                    return self._span(opener, ends, mark)
        return None

    def _span(self, opener: re.Match[str], ends: re.Pattern[str], mark: Mark) -> Span:
        depth, closer = 1, None
        for found in ends.finditer(self.text, opener.end()):
            depth += 1 if found["closer"] is None else -1
            if not depth:
                closer = found
                break
        stop, end = closer.span() if closer else (len(self.text),) * 2
        if mark in _SCRIPTS:
            return Span(opener.start(), end, opener[0], None)
        hidden = "\n" * opener[0].count("\n") + self.text[opener.end() : stop]
        marks_line = not closer and mark.kind is Kind.RANGE and _LINE_END.match(self.text, opener.end())
        is_comment = mark.kind is Kind.COMMENT
        return Span(opener.start(), end, opener[0], hidden, bool(closer), bool(marks_line), is_comment)

    def _last_closer(self, ends: re.Pattern[str]) -> int:
        if ends not in self._last_closers:
            self._last_closers[ends] = max((found.start() for found in ends.finditer(self.text)), default=-1)
        return self._last_closers[ends]

    @cached_property
    def _bars_in_rows(self) -> set[int]:
        """Where `||` stands in a row of a table."""
        bars: set[int] = set()
        lines, offset, in_table = self.text.split("\n"), 0, False
        for line, below in zip(lines, [*lines[1:], ""], strict=True):
            in_table = "|" in line and (in_table or ("|" in below and bool(TABLE_RULE.match(below))))
            if in_table or _ROW_START.match(line):
                bars.update(offset + found.start() for found in re.finditer(r"\|(?=\|)", line))
            offset += len(line) + 1
        return bars


@cache
def _openers(scripts_only: bool) -> list[tuple[re.Pattern[str], Mark]]:
    marks = _SCRIPTS if scripts_only else (*_SCRIPTS, *MARKS)
    return [(re.compile(mark.pattern, re.IGNORECASE | re.DOTALL), mark) for mark in marks if mark.closer]


@lru_cache(maxsize=256)
def _ends(mark: Mark, name: str) -> re.Pattern[str]:
    pattern = f"(?P<closer>{mark.closer})|{mark.inner or '(?!)'}"
    return re.compile(pattern.replace("NAME", re.escape(name)), re.IGNORECASE)


_INNER_MARK = re.compile(r"%%|<!--|-->")


def opened(hidden: str) -> str:
    """Hidden text without the comment marks in it, since they have nothing more to hide."""
    return _INNER_MARK.sub(" ", hidden)


def split_hidden(text: str) -> tuple[str, list[str]]:
    """What a value shows, and each thing that it hides."""
    if not _CANDIDATE.search(text):
        return text, []
    shown: list[str] = []
    hidden: list[str] = []
    at = 0
    for span in Spans(text):
        (hidden if span.marks_line else shown).append(text[at : span.start])
        if span.hidden:
            hidden.append(opened(span.hidden))
        at = span.end
    return "".join([*shown, text[at:]]), hidden
