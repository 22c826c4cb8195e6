"""Goes through a note's body line by line, dropping code and telling what is secret."""

import re
from functools import lru_cache
from typing import NamedTuple

from entities.access.audience import GM, PUBLIC, Visibility
from entities.links import link_targets
from lore_base.yaml_text import YamlError
from seed.readers.conventions import BLOCKS, PLUGIN_COMMENT
from seed.readers.notes.code_blocks import Piece, pieces_of
from seed.readers.notes.markup import plain, without_emphasis, without_links
from seed.readers.notes.secret_marks import is_secret_block, is_secret_title
from seed.readers.notes.spans import Spans, opened, split_hidden

# The callout of the lines in a stat block.
# The callout that tells those whom it names, and hides nothing.
ALSO = "also"
STAT_BLOCK = "statblock"

_BULLETS = r"(?>(?:[-*+]|\d{1,9}[.)]) ++(?:\[.\] ++)?)*+"
_QUOTE = re.compile(rf"(?>[ \t]*+{_BULLETS}>(?!!(?!\[)))++ ?")
# Stack Exchange's spoiler, which has no closing mark.
_SPOILER_QUOTE = re.compile(rf"[ \t]*+{_BULLETS}>!(?!\[)")
_FENCE = re.compile(rf"[ \t]*+{_BULLETS}(`{{3,}}+(?=[^`]*$)|~{{3,}}+(?=[^~]*$))[ \t]*(\S*)")
_CONTAINER = re.compile(rf"[ \t]*+{_BULLETS}(:{{3,}}+)[ \t]*+(\{{[^{{}}]*\}}|[\w-]*+)(.*)")
_STAT_LANGUAGE = re.compile(r"stat-?block|stats$")
_YAML_COMMENT = re.compile(r"(?<!\S)# ")
_CALLOUT = re.compile(rf"\s*+{_BULLETS}\[!((?>[^\[\]]|\[\[[^\[\]]*\]\])*+)\][+-]?(.*)")
_HEADING = re.compile(r" {0,3}(#{1,6})(?:[ \t]+(.*)|$)")
_TAGGED_HEADING = re.compile(r"\s*(?:<details[^<>]*>\s*)?(?:[<\[]h([1-6])|<summary)\b", re.IGNORECASE)
_HEADING_END = re.compile(r"[<\[]/(?:h[1-6]|summary)[>\]]", re.IGNORECASE)
_BOLD_HEADING = re.compile(r"(\*\*|__)[^*]{1,60}\1:?(?> ++(?:#[\w/-]++|\([^()]*\)))*+\s*$")
_UNDERLINE = re.compile(r"(?:=+|--+)\s*$")
_ADMONITION_OPTION = re.compile(r"(title|collapse|icon|color):(.*)")
# Below every Markdown heading, so that any of them ends the section.
_LOWEST_LEVEL = 7


class Line(NamedTuple):
    """A line without its quote marks. An empty one ends a paragraph."""

    number: int
    text: str
    visibility: Visibility = PUBLIC
    heading: str = ""
    # The callout's kind and title, "quote" in a plain quotation, and empty outside both.
    callout: str = ""
    is_title: bool = False
    # How far its quote marks were indented.
    margin: int = 0


_BREAK = Line(0, "")


# The first line of a secret callout, and the names after its bar.
_Told = tuple[int, str]


class _Enclosure(NamedTuple):
    depth: int
    label: str
    secret: bool
    told: _Told | None = None


class _Admonition(NamedTuple):
    """A block of prose between two fences, of backticks or of colons."""

    marks: str
    secret: bool
    number: int
    opener: str


class _LinkedTitle(NamedTuple):
    depth: int
    level: int
    # Its own, and those of the titles that it stands under.
    targets: tuple[str, ...]
    is_underlined: bool


class Scanner:
    """Call `scan` once. Hidden spans come last in its result, so that they do not split their paragraph."""

    def __init__(self, visibility: Visibility = PUBLIC, heading: str = "") -> None:
        self.visibility = visibility
        self.heading = heading
        self.quoted_heading = ""
        self.lines: list[Line] = []
        self.margin = 0
        self.fence, self.fence_depth, self.language = "", 0, ""
        # The lines so far of a plugin's code block, and the faults in those that have ended.
        self.block: list[tuple[int, str]] = []
        self.block_errors: list[YamlError] = []
        self.admonitions: list[_Admonition] = []
        self.callouts: list[_Enclosure] = []
        # The level and quote depth of the heading that began the secret section.
        self.secret_section: tuple[int, int] | None = None
        self.linked_titles: list[_LinkedTitle] = []
        self.links_above: dict[int, tuple[str, ...]] = {}
        self.told_at: dict[int, _Told] = {}
        # The lines of each callout such as `[!secret|Ila]`, as they would be if it were public.
        self.told: dict[_Told, list[Line]] = {}
        self.spans = Spans("")
        # Where the last span ends.
        self.resume = 0
        self.hidden: list[tuple[int, str, str]] = []
        # The line and the words of a mark that nothing closes, and so hides the rest of the note.
        self.unclosed: tuple[int, str] | None = None

    def scan(self, body: str, first_line: int) -> list[Line]:
        self.spans, end = Spans(body, scripts_only=self.visibility == GM), -1
        for number, text in enumerate(body.split("\n"), first_line):
            end += len(text) + 1
            if self.resume <= end - len(text):
                self._line(number, text, end)
            elif self.resume < end and (rest := self._outside_spans(number, self.resume, end)).strip():
                self._text(number, rest, 0)
        self._end_block()
        self._gather_told()
        if block := next((block for block in self.admonitions if block.secret), None):
            self.unclosed = (block.number, block.opener)
        for number, heading, text in self.hidden:
            if not PLUGIN_COMMENT.match(text):
                self.lines += [_BREAK, *Scanner(GM, heading).scan(opened(text), number)]
        return self.lines

    def _gather_told(self) -> None:
        told = None
        for line in self.lines if self.told_at else ():
            if line.text and (told := self.told_at.get(line.number)):
                self.told.setdefault(told, []).append(line._replace(visibility=PUBLIC))
            elif told:
                self.told[told].append(_BREAK)

    def _line(self, number: int, text: str, end: int) -> None:
        depth = self.margin = 0
        if ">" in text:
            text, depth, self.margin = _unquoted(text)
        if self.fence and self._in_code(number, text, depth):
            return
        if ("```" in text or "~~~" in text) and (fence := _FENCE.match(text)):
            self._open_fence(number, fence[1], fence[2].lower(), depth)
        elif ":::" in text and (container := _CONTAINER.match(text)):
            self._container(number, container, depth)
        elif ">!" in text and "!<" not in text and (spoiler := _SPOILER_QUOTE.match(text)):
            if not (self.callouts and self.callouts[-1].secret):
                self._callout(number, "spoiler", "", depth + 1)
            rest = self._outside_spans(number, end - len(text) + spoiler.end() - 2, end)
            self._text(number, rest.removeprefix(">!").lstrip(), depth + 1)
        elif not text or text.isspace():
            self._leave_quotes(depth)
        else:
            if self.spans.may_open(end - len(text), end):
                text = self._outside_spans(number, end - len(text), end).rstrip()
            if text:
                self._text(number, text, depth)

    def _text(self, number: int, text: str, depth: int) -> None:
        if (
            not text
            or (text[0].isalpha() and not self.admonitions)
            or not self._structure(number, text, depth)
        ):
            self._emit(number, text, depth)

    def _in_code(self, number: int, text: str, depth: int) -> bool:
        stripped = text.strip()
        # A fence in a quotation ends with the quotation, closed or not.
        if depth < self.fence_depth and (not stripped or self._starts_a_block(text, depth)):
            self.fence = ""
            self._end_block()
            return False
        if (stripped.startswith(self.fence) and not stripped.strip(self.fence[0])) or (
            stripped.endswith("%%") and stripped[:-2].strip() == self.fence
        ):
            self.fence = ""
            self._end_block()
            if self.language:
                self.lines.append(_BREAK)
        elif self.language in BLOCKS:
            self.block.append((number, text))
        elif self.language and stripped:
            self._stat(number, text, depth)
        return True

    def _starts_a_block(self, text: str, depth: int) -> bool:
        if depth:
            return bool(_CALLOUT.match(text))
        # In a plugin's block it may be a comment, and in a secret one it must not end the secret.
        return not (self.language or any(one.secret for one in self.callouts)) and bool(_HEADING.match(text))

    def _end_block(self) -> None:
        """What a plugin's block says takes its place, and is as secret as that place."""
        if not self.block:
            return
        first, source = self.block[0][0], "\n".join(text for _, text in self.block)
        self.block = []
        try:
            pieces = list(pieces_of(self.language, source, first))
        except YamlError as error:
            self.block_errors.append(error)
            pieces = [Piece(first, " ".join(source.split()), is_secret=True)]
        self._emit(first, "", self.fence_depth)
        place = self.lines.pop()
        for number, markdown, is_secret in pieces:
            for line in Scanner(GM if is_secret else place.visibility).scan(markdown, number):
                self.lines.append(line._replace(number=number, heading=place.heading, margin=place.margin))
            self.lines.append(_BREAK)

    def _stat(self, number: int, text: str, depth: int) -> None:
        shown, hidden = split_hidden(text)
        self.hidden += [(number, self.heading, words) for words in hidden]
        if self.language == STAT_BLOCK and (comment := _YAML_COMMENT.search(shown)):
            self.hidden.append((number, self.heading, shown[comment.end() :]))
            shown = shown[: comment.start()]
        if shown.strip():
            self._emit(number, shown, depth)
            self.lines[-1] = self.lines[-1]._replace(callout=STAT_BLOCK)

    def _open_fence(self, number: int, marks: str, language: str, depth: int) -> None:
        self.lines.append(_BREAK)
        if language.startswith("ad-") or is_secret_block(language):
            self._open_admonition(number, marks, language, is_secret_block(language))
        elif self.admonitions and not language and marks.startswith(self.admonitions[-1].marks):
            self.admonitions.pop()
        else:
            self.fence, self.fence_depth = marks, depth
            # No other code is kept.
            self.language = language if language in BLOCKS or _STAT_LANGUAGE.search(language) else ""

    def _container(self, number: int, fence: re.Match[str], depth: int) -> None:
        marks, kind, rest = fence.groups()
        self.lines.append(_BREAK)
        title = rest.strip(" :[]")
        if kind or title:
            self._open_admonition(number, marks, kind, is_secret_block(kind) or is_secret_title(title))
            self._emit(number, split_hidden(title)[0], depth)
            self.lines.append(_BREAK)
        elif self.admonitions and self.admonitions[-1].marks[0] == ":":
            self.admonitions.pop()

    def _open_admonition(self, number: int, marks: str, kind: str, secret: bool) -> None:
        self.admonitions.append(
            _Admonition(marks, secret or self._in_secret_admonition(), number, marks + kind)
        )

    def _in_secret_admonition(self) -> bool:
        return bool(self.admonitions) and self.admonitions[-1].secret

    def _outside_spans(self, number: int, at: int, end: int) -> str:
        """What shows of this stretch of a line."""
        body, kept = self.spans.text, []
        while at < end and (span := self.spans.first(at, end)):
            kept.append(body[at : span.start])
            at = self.resume = span.end
            if span.hidden is None:
                continue
            before = ""
            if span.marks_line:
                before, kept = "".join(kept), []
            self.hidden.append((number, self.heading, before + span.hidden))
            if not span.closed:
                self.unclosed = (number, span.opener)
        return "".join([*kept, body[at:end]])

    def _leave_quotes(self, depth: int) -> None:
        self.lines.append(_BREAK)
        while self.callouts and self.callouts[-1].depth > depth:
            self.callouts.pop()
        while self.linked_titles and self.linked_titles[-1].depth > depth:
            self.linked_titles.pop()
        if not depth:
            self.quoted_heading = ""
        if self.secret_section and self.secret_section[1] > depth:
            self.secret_section = None

    def _structure(self, number: int, text: str, depth: int) -> bool:
        """Take in a heading or a callout's first line, and say whether the line was one."""
        if heading := _HEADING.match(text):
            self._heading(number, (heading[2] or "").rstrip("# \t"), len(heading[1]), depth)
        elif callout := _CALLOUT.match(text):
            self._callout(number, callout[1], callout[2], max(depth, 1))
        elif tagged := _TAGGED_HEADING.match(text):
            title, *rest = _HEADING_END.split(text, 1)
            self._heading(number, title + "[/h1]", int(tagged[1] or _LOWEST_LEVEL), depth)
            self._emit(number, "".join(rest), depth)
        elif _BOLD_HEADING.match(text) and is_secret_title(text):
            self._heading(number, text, _LOWEST_LEVEL, depth)
        elif _UNDERLINE.match(text):
            self._underline(text, depth)
        elif self.admonitions and (option := _ADMONITION_OPTION.match(text)):
            if option[1] == "title" and is_secret_title(option[2]):
                self.admonitions[-1] = self.admonitions[-1]._replace(secret=True)
        else:
            return False
        return True

    def _underline(self, text: str, depth: int) -> None:
        above = self.lines[-1] if self.lines else _BREAK
        alone = len(self.lines) < 2 or not self.lines[-2].text
        title, level = above.text.strip(), 1 if text[0] == "=" else 2
        has_link = "[" in title and title[0] != "!" and link_targets(_title_of(title))
        words = without_links(_title_of(title)) if has_link else title
        # Authors put a rule straight under a sentence far more often than they mean a heading.
        is_title = 0 < len(words) <= 60 and words[-1] not in ".!?]|" and ":" not in words[:-1]
        if is_title and is_secret_title(words):
            self.lines.pop()
            self._heading(above.number, title, level, depth)
        elif is_title and alone and words[0].isalpha() and not self.secret_section:
            self.lines.pop()
            self._heading(above.number, title, level, depth, is_underlined=True)
        else:
            self.lines.append(_BREAK)

    def _heading(self, number: int, text: str, level: int, depth: int, is_underlined: bool = False) -> None:
        title = _title_of(text)
        if not depth and not text.startswith(("<", "*")):
            self._leave_quotes(0)
        section = self.secret_section
        if section and level <= section[0] and depth <= section[1] and not self.admonitions:
            section = None
        # A class or a struck-out word is no part of the title, and still marks it.
        if is_secret_title(without_links(title)) or _has_dropped_mark(text):
            section = section or (level, depth)
            self.callouts[-1:] = [callout._replace(told=None) for callout in self.callouts[-1:]]
        self.secret_section = section
        self._enter_title(title, depth, level, is_underlined)
        self.links_above.pop(number, None)
        title = title if any(char.isalnum() for char in title) else ""
        if depth or self.admonitions or self.callouts:
            self.quoted_heading = title[:200]
        else:
            self.heading = title[:200]
        self._title(number, text, depth)

    def _callout(self, number: int, kind: str, title: str, depth: int) -> None:
        # Without a blank line between them, a second callout is still inside a secret one.
        secret = bool(self.callouts) and self.callouts[-1].secret
        while self.callouts and self.callouts[-1].depth >= depth and not secret:
            self.callouts.pop()
        is_nested = bool(self.callouts) and depth > self.callouts[-1].depth
        if secret:
            depth = min(depth, self.callouts[-1].depth)
        (mark, _, names), kind = kind.partition("|"), kind.lower()
        told = self.callouts[-1].told if self.callouts and is_nested else None
        if is_secret_block(kind) or is_secret_title(_title_of(title)):
            secret, told = True, (number, names) if names and is_secret_block(mark.lower()) else None
        elif names and mark.lower() == ALSO:
            told = number, names
        self.callouts.append(_Enclosure(depth, f"{kind} {title.strip().lower()}"[:100], secret, told))
        self.quoted_heading = ""
        self._enter_title(_title_of(title), depth, 0)
        self.lines.append(_BREAK)
        # The first line of a callout often holds all that it has to say.
        words = title.split()
        if len(words) > (2 if secret else 4) and any(word.islower() and len(word) > 3 for word in words):
            self._emit(number, title, depth)
        else:
            self._title(number, title, depth)

    def _enter_title(self, title: str, depth: int, level: int, is_underlined: bool = False) -> None:
        titles = self.linked_titles
        while titles and titles[-1][:2] >= (depth, level):
            # An underline may be only a rule, so it ends no section but one that began with an underline.
            if is_underlined and not titles[-1].is_underlined:
                level = titles[-1].level + 1
                break
            titles.pop()
        if targets := link_targets(title):
            above = titles[-1].targets if titles else ()
            titles.append(_LinkedTitle(depth, level, (*above, *targets), is_underlined))

    def _title(self, number: int, text: str, depth: int) -> None:
        self.lines.append(_BREAK)
        if "[" in text:
            self._emit(number, text, depth, is_title=True)
            self.lines.append(_BREAK)

    def _emit(self, number: int, text: str, depth: int, is_title: bool = False) -> None:
        callout, secret = "quote" if depth else "", self.secret_section is not None
        told = None
        if self.callouts:
            _, callout, in_secret_callout, told = self.callouts[-1]
            secret = secret or in_secret_callout
        if self.admonitions:
            callout, secret = callout or "admonition", secret or self._in_secret_admonition()
        visibility = GM if secret else self.visibility
        heading = self.quoted_heading if secret and self.quoted_heading else self.heading
        if told and text and not self._in_secret_admonition():
            self.told_at[number] = told
            # The title of a secret section is a secret too.
            heading = self.quoted_heading if self.secret_section else heading
        if self.linked_titles:
            self.links_above[number] = self.linked_titles[-1].targets
        self.lines.append(Line(number, text, visibility, heading, callout, is_title, self.margin))


# Notes that were made from one template share most of their lines.
@lru_cache(maxsize=4096)
def _unquoted(line: str) -> tuple[str, int, int]:
    """A line's text, and the number and margin of its quote marks."""
    if not (quote := _QUOTE.match(line)):
        return line, 0, 0
    return line[quote.end() :], quote[0].count(">"), len(line[: line.index(">")].expandtabs(4))


@lru_cache(maxsize=4096)
def _title_of(text: str) -> str:
    return " ".join(without_emphasis(plain(text)).split())


def _has_dropped_mark(heading: str) -> bool:
    return ("{" in heading or "~~" in heading) and is_secret_title(without_links(heading))
