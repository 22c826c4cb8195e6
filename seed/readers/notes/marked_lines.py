"""Hides each line that a label, an aside or a tag marks, with all that hangs from it."""

import re
from collections.abc import Callable
from functools import lru_cache

from entities.access.audience import GM
from seed.readers.notes.lines import Line
from seed.readers.notes.markup import plain, without_emphasis
from seed.readers.notes.secret_marks import (
    has_secret_aside,
    has_secret_tag,
    is_bare_label,
    is_secret_block,
    is_secret_title,
    may_be_marked,
    warns_of_the_rest,
)
from seed.readers.notes.spans import TABLE_RULE
from seed.readers.notes.summaries import LIST_ITEM
from seed.readers.notes.tables import key_of

BULLET = r"[ \t]*+(?:(?:[-*+]|\d+[.)]) ++(?:\[.\] )?)?"
LABEL = re.compile(rf"{BULLET}([^\[\]:.,!?]{{1,40}}):(.*)", re.DOTALL)
TAG_LINE = re.compile(r"\s*+(?:[Tt]ags?:)?(?>[\s,]*+#[\w/-]++)++\s*$")
BRACKETED_FIELD = re.compile(
    r"(?<!\\)(?:\[([^\[\]():]{1,60})::((?>(?!::)[^\[\]]|\[\[[^\[\]]*\]\]|\[[^\[\]:]*\])*+)\]"
    r"|\(([^\[\]():]{1,60})::((?>(?!::)[^()]|\([^():]*\))*+)\))"
)
_FIELD_KEY = re.compile(r"(?<![\w-])(?=((?:[\w-]{1,40} )?[\w-]{1,40})[*_]{0,2}::)")
_MARK_SIGN = re.compile(r"#\w|::|!!!|\?\?\?")
_COLON_OUTSIDE_CODE = re.compile(r"(?>[^:`]++|`[^`]*+`)*+:")
_SWITCHED_OFF = re.compile(r"[^:]*+::\s*+(?:false|no|off|0)", re.IGNORECASE)
# MkDocs indents the text of a block under this line.
_INDENTED_BLOCK = re.compile(r"\s*+(?:!!!|\?\?\?\+?) ++([\w-]++)(.*)")
_OWN_START = re.compile(r"\s*+(?:[-*+•] |\d+[.)] |\||\[\^|[^:.,!?]{1,40}:)")


class MarkedLines:
    def __init__(self, lines: list[Line], is_secret_key: Callable[[str], bool]) -> None:
        self.lines = lines
        self.is_secret_key = is_secret_key

    def hide(self) -> list[Line]:
        judged, end = list(self.lines), 0
        for at, line in enumerate(self.lines):
            # The last line of a hidden run may itself be a label for what follows.
            if at < end - 1 or line.visibility == GM or not _may_bear_mark(line.text):
                continue
            if (stop := self._marked_until(at)) > at:
                start = self._sentence_start(at, end)
                judged[start:stop] = [one._replace(visibility=GM) for one in self.lines[start:stop]]
                end = max(end, stop)
        return judged

    def going_with(self, at: int) -> list[Line]:
        """The sentence that this line is in, what is indented under it, and a list that it introduces."""
        end = self._continued(at)
        if _introduces(self.lines[at].text) and LIST_ITEM.match(self._text(start := self._next(at + 1))):
            end = end if LIST_ITEM.match(self.lines[at].text) else self._list_end(at, start)
        return self.lines[self._sentence_start(at, 0) : end]

    def _marked_until(self, at: int) -> int:
        """The end of the run that this line hides, or `at` if it bears no mark."""
        text = self.lines[at].text
        suspect = may_be_marked(text)
        if "<" in text or "[/" in text or "`" in text or "&" in text:
            text = plain(text)
        words = without_emphasis(text).rstrip()
        label = LABEL.match(words) if ":" in words else None
        if label and "::" not in text and self.is_secret_key(key_of(label[1].strip("~"))):
            return self._labelled(at) if label[2].strip() else self._introduced(at)
        if suspect and warns_of_the_rest(words):
            return len(self.lines)
        if suspect and is_bare_label(words):
            # In a list of a god's domains, `- Secrets` is only a word.
            is_word = LIST_ITEM.match(words) and self._indented(at, at + 1) == at + 1
            if not is_word:
                return self._introduced(at)
        if self._has_mark(text, words, suspect):
            return self._introduced(at) if _introduces(words) else self._continued(at)
        return at

    def _has_mark(self, text: str, words: str, suspect: bool) -> bool:
        # A line of tags marks the whole note.
        if (has_secret_tag(text) and not TAG_LINE.match(text)) or (suspect and has_secret_aside(words)):
            return True
        if block := _INDENTED_BLOCK.match(words):
            return is_secret_block(block[1]) or is_secret_title(block[2].strip(' "'))
        # A field in brackets is cut out of its line. Any other has no certain end.
        keys = _FIELD_KEY.findall(BRACKETED_FIELD.sub("", text)) if "::" in text else ()
        return any(map(self.is_secret_key, keys)) and not _SWITCHED_OFF.fullmatch(words)

    def _sentence_start(self, at: int, earliest: int) -> int:
        while at > earliest and self._is_wrapped(at) and not _OWN_START.match(self.lines[at].text):
            at -= 1
        return at

    def _is_wrapped(self, at: int) -> bool:
        """Whether the line goes on with a sentence that the one before began."""
        before, line = self.lines[at - 1].text.rstrip(), self.lines[at].text.lstrip()
        if not before or not line or _OWN_START.match(line):
            return False
        is_open = (before[-1].islower() or before[-1] == ",") and "#" not in before.rpartition(" ")[2]
        return line[0].islower() or line[0] in "(#" or (is_open and "::" not in before)

    def _continued(self, at: int) -> int:
        """The rest of the sentence, or of the table that the line heads, and what is indented under it."""
        end = at + 1
        if "|" in self._text(end) and TABLE_RULE.match(self._text(end)):
            return self._paragraph_end(end)
        while end < len(self.lines) and self._is_wrapped(end):
            end += 1
        return self._indented(at, end)

    def _labelled(self, at: int) -> int:
        """The paragraph up to its next label or item, and what is indented under it."""
        end, callout = at + 1, self.lines[at].callout
        if callout == "quote" and not (at and self._text(at - 1)) and not LIST_ITEM.match(self._text(at)):
            # The label is the quotation's title.
            while self._text(following := self._next(end)) and self.lines[following].callout == callout:
                end = following + 1
            return end
        while self._text(end) and not _OWN_START.match(self._text(end)):
            end += 1
        if not LIST_ITEM.match(self.lines[at].text) and LIST_ITEM.match(self._text(end)):
            return self._list_end(at, end)
        if _introduces(self._text(end - 1)):
            return self._introduced(end - 1)
        return max(self._continued(at), self._indented(at, end))

    def _introduced(self, at: int) -> int:
        """What follows a label that has no text of its own."""
        line, start = self.lines[at], self._next(at + 1)
        if LIST_ITEM.match(line.text):
            end = self._indented(at, at + 1)
            if end > at + 1 or not LIST_ITEM.match(self._text(at + 1)):
                return max(end, self._continued(at))
        if line.text.endswith("::") and (start > at + 1 or "::" in self._text(start)):
            # A field that a template left empty.
            return self._list_end(at, start) if LIST_ITEM.match(self._text(start)) else at + 1
        if start == at + 1 or LIST_ITEM.match(self._text(start)) or self._text(start).startswith("|"):
            return self._list_end(at, start)
        # Nothing says how many paragraphs it stands for, so it is read as a heading.
        while start < len(self.lines) and (
            not self._text(start) or self.lines[start].heading == line.heading
        ):
            start += 1
        return start

    def _list_end(self, at: int, start: int) -> int:
        """The end of the block at `start`. A list goes on past blank lines."""
        is_list = LIST_ITEM.match(self._text(start))
        end = self._indented(at, self._paragraph_end(start))
        while is_list and LIST_ITEM.match(self._text(following := self._next(end))):
            if self.lines[following].heading != self.lines[at].heading:
                break
            end = self._indented(at, self._paragraph_end(following))
        return end

    def _indented(self, at: int, end: int) -> int:
        indent = _indent(self.lines[at])
        while (following := self._next(end)) < len(self.lines) and (
            _indent(self.lines[following]) > indent or (end > at + 1 and self._is_wrapped(following))
        ):
            end = following + 1
        return end

    def _paragraph_end(self, at: int) -> int:
        while self._text(at):
            at += 1
        return at

    def _next(self, at: int) -> int:
        """The first line from `at` on that has text."""
        while at < len(self.lines) and not self.lines[at].text:
            at += 1
        return at

    def _text(self, at: int) -> str:
        return self.lines[at].text if at < len(self.lines) else ""


@lru_cache(maxsize=4096)
def _may_bear_mark(text: str) -> bool:
    return bool(_COLON_OUTSIDE_CODE.match(text) or _MARK_SIGN.search(text)) or may_be_marked(text)


def _introduces(text: str) -> bool:
    """Whether a line ends with a colon, but for its tags and asides."""
    return bool(re.search(r":(?:[\s*_]|#[\w/-]++|\([^():]*\)){0,20}$", text[-200:]))


def _indent(line: Line) -> int:
    text = line.text.expandtabs(4)
    return line.margin + len(text) - len(text.lstrip())
